//! The steps that all mathematics comes down to. The files here say what is asked of a kernel. Each engine has a folder that
//! does it, under the same names.

mod bounds;
#[cfg(feature = "processor")]
mod cpu;
mod factor;
pub mod formula;
#[cfg(feature = "gpu")]
mod gpu;
mod lengths;
pub mod map;
mod operand;
pub mod tasks;

pub use self::bounds::Bounds;
#[cfg(feature = "processor")]
pub use self::cpu::*;
pub use self::factor::Factor;
pub use self::formula::Formula;
#[cfg(feature = "gpu")]
pub use self::gpu::*;
pub use self::operand::Operand;
