//! Element types, and strided views over a buffer.

mod band;
mod dtype;
mod overlap;
mod structure;
mod view;

pub use self::band::Band;
pub use self::dtype::Dtype;
pub use self::structure::Structure;
pub use self::view::View;
