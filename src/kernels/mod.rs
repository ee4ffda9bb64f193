//! Launches shaders. Each family of them has a module here, which picks the variant, the parameters and the
//! grid. Every kernel runs over a batch if its outputs are one, and obeys the status of `status::unless_set`.

pub mod attention;
mod binder;
pub mod compact;
pub mod convolution;
mod factor;
pub mod formula;
pub mod fourier;
pub mod gemm;
pub mod guest;
pub mod indexed;
pub mod indices;
pub mod linalg;
pub mod map;
pub mod reduce;
pub mod rotary;
pub mod scan;
pub mod select;
pub mod sort;
pub mod sparse;
pub mod status;
pub mod substitute;
pub mod symv;
mod tally;
pub mod token;
pub mod transfer;

pub use self::binder::Operand;
pub use self::factor::Factor;
pub use self::formula::Formula;
