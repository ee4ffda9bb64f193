//! One module per shader family. Each picks the variant, the parameters and the grid.

pub mod attention;
mod binder;
pub mod formula;
pub mod gemm;
pub mod indexed;
pub mod map;
pub mod reduce;
pub mod rotary;
pub mod sort;
pub mod substitute;
pub mod symv;
pub mod transfer;

pub use self::binder::Operand;
pub use self::formula::{Factor, Formula};
