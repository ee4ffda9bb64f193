//! Says what the bytes of a buffer mean: element types, and matrices as strided views.

mod axes;
mod band;
mod dtype;
mod dtypes;
mod overlap;
mod structure;
mod view;

pub use self::axes::regroup;
pub use self::band::{Band, Banded};
pub use self::dtype::{Dtype, Storage};
pub use self::dtypes::Dtypes;
pub use self::structure::Structure;
pub use self::view::{Batch, View};
