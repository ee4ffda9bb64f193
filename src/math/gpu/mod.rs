//! The GPU's methods, where those of the processor are others.

pub mod choosing;
pub mod linalg;
pub mod lines;
mod norm_gradients;
mod passes;
pub mod sorting;
pub mod statistics;
pub(super) mod substitution;
pub(super) mod totals;
