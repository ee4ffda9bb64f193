//! The processor's methods. The functions of the same names in ../gpu say what each gives.

pub mod choosing;
mod evaluation;
pub mod linalg;
pub mod lines;
mod norms;
pub mod sorting;
pub mod statistics;
pub(super) mod substitution;
pub(super) mod totals;
