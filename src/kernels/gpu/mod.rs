//! Launches shaders. Each family of them has a module here, which picks the variant, the parameters and the
//! grid. Every kernel runs over a batch if its outputs are one, and obeys the status of `status::unless_set`.

mod attention;
mod binder;
pub mod compact;
mod convolution;
mod fourier;
pub mod gemm;
pub mod guest;
pub mod indexed;
mod indices;
pub mod linalg;
mod mapping;
pub mod matvec;
pub mod reduce;
mod rotary;
pub mod scan;
pub mod select;
pub mod sort;
mod sparse;
pub mod status;
pub mod substitute;
mod symv;
mod tally;
pub mod token;
pub mod transfer;

use super::{Bounds, Factor, Formula, Operand, formula, map, tasks};
