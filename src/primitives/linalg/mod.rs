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
use crate::math::linalg::survey::{Expected, Survey, Yardstick};

const A: Param = operand("A");
/// It takes the status of each matrix, so that a failure spoils nothing.
const INFO: Param = operand("info").replaced().option();
const LOWER: Param = flag("lower");

/// The matrix with the triangle that the option `lower` names as its lower one.
fn as_lower(a: &View, lower: &Value) -> View {
    if lower.choice() == Some(false) { a.adjoint() } else { a.clone() }
}

/// Runs `plan` on a matrix whose lower triangle is the one that `lower` names, or else the one that a survey finds.
fn on_lower(
    work: &mut Work,
    (a, lower): (&View, &Value),
    expected: Expected,
    info: &View,
    plan: &dyn Fn(&mut Work, &View) -> Result,
) -> Result {
    if !lower.is_absent() {
        return plan(work, &as_lower(a, lower));
    }
    let survey = Survey::of(work, a, expected, Yardstick::LargestElement)?;
    plan(work, &survey.matrix)?;
    survey.conclude(work, info)
}
