//! The kernels of the processor. They compute at once, and most go through their operands a *tile* at a time: a rectangle of
//! elements that stays in the nearest cache.

mod angles;
mod attention;
pub mod compact;
mod convolution;
pub mod elementary;
pub mod elements;
pub mod evaluator;
mod exponentials;
mod formulas;
mod fourier;
pub mod gemm;
pub mod guest;
pub mod indexed;
mod mapping;
pub mod matvec;
pub mod multiply;
mod network;
mod operations;
mod pairs;
mod quantised;
pub mod random;
pub mod reduce;
mod rotary;
pub mod scalar;
pub mod scan;
pub mod softmax;
mod sparse;
pub mod sums;
pub mod tiles;
pub mod token;

use super::{Bounds, Factor, Formula, Operand, formula, map, tasks};
