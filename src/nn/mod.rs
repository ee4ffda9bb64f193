//! What each neural-network operation means, in terms of kernels. Its argument checks, JavaScript
//! export and types all come from its declaration.

mod activations;
pub mod call;
mod choosing;
mod elementwise;
mod indexing;
mod losses;
pub mod operation;
mod optimizers;
mod products;
mod rows;
mod transformer;

use self::operation::Operation;

pub fn operations() -> impl Iterator<Item = &'static Operation> {
    [
        elementwise::OPERATIONS,
        rows::OPERATIONS,
        products::OPERATIONS,
        activations::OPERATIONS,
        losses::OPERATIONS,
        indexing::OPERATIONS,
        choosing::OPERATIONS,
        optimizers::OPERATIONS,
        transformer::OPERATIONS,
    ]
    .into_iter()
    .flatten()
}
