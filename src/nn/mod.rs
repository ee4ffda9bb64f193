//! Declares the exports of `nn`. Those that work element by element apply a formula here, and the others
//! call a function of src/math.

mod activations;
mod choosing;
mod elementwise;
mod indexing;
mod linear;
mod losses;
mod optimizers;
mod params;
mod products;
mod rows;
mod transformer;

use crate::call::Export;

pub static GROUPS: [&[Export]; 10] = [
    elementwise::OPERATIONS,
    rows::OPERATIONS,
    products::OPERATIONS,
    linear::OPERATIONS,
    activations::OPERATIONS,
    losses::OPERATIONS,
    indexing::OPERATIONS,
    choosing::OPERATIONS,
    optimizers::OPERATIONS,
    transformer::OPERATIONS,
];
