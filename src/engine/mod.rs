//! The engine of this build, under the names by which the layers above know either. The crate is built twice: with the
//! feature `gpu` for WebGPU, and with `processor` for `ferroblas/cpu`.

mod marks;
mod refusal;

pub use self::marks::*;
pub use self::refusal::{Refusal, Refusals};
#[cfg(feature = "processor")]
pub use crate::cpu::{Buffer, Pooled, Processor as Engine, Work};
#[cfg(feature = "gpu")]
pub use crate::gpu::{Buffer, Gpu as Engine, Pooled, Work};
