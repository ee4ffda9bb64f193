//! The primitives of `linalg`. Each takes a matrix, or an array of them along its leading axes.

mod checks;
mod factorisations;
mod failure;
mod problem;
mod solvers;

pub use self::checks::CHECKS;
pub use self::factorisations::FACTORISATIONS;
pub use self::solvers::SOLVERS;
use super::prelude::*;

const A: Param = operand("A");
/// It takes the status of each matrix, so that a failure spoils nothing.
const INFO: Param = operand("info").replaced().option();
const LOWER: Param = flag("lower");

/// The matrix with the triangle that the option `lower` names as its lower one.
fn as_lower(a: &View, lower: &Value) -> View {
    if lower.choice() == Some(false) { a.adjoint() } else { a.clone() }
}
