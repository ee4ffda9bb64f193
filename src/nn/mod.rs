//! Declares the exports of `nn`. Those that work element by element apply a formula here, and the others
//! call a function of src/math.

mod activations;
mod attention;
mod choosing;
mod dropout;
mod elementwise;
mod indexing;
mod linear;
mod losses;
mod norms;
mod optimizers;
mod params;
mod products;
mod rotary;
mod rows;

use crate::call::Export;

pub static GROUPS: [&[Export]; 13] = [
    elementwise::OPERATIONS,
    rows::OPERATIONS,
    products::OPERATIONS,
    linear::OPERATIONS,
    activations::OPERATIONS,
    losses::OPERATIONS,
    indexing::OPERATIONS,
    choosing::OPERATIONS,
    optimizers::OPERATIONS,
    dropout::OPERATIONS,
    norms::OPERATIONS,
    rotary::OPERATIONS,
    attention::OPERATIONS,
];
