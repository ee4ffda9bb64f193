//! Says what the bytes of a buffer mean: element types, arrays of any rank, and the matrices that kernels see.

mod axes;
mod band;
mod dtype;
mod dtypes;
mod folds;
mod overlap;
pub mod shape;
mod structure;
mod tensor;
mod view;

pub use self::axes::{Axis, regroup};
pub use self::band::{Band, Banded};
pub use self::dtype::Dtype;
pub use self::dtypes::Dtypes;
pub use self::folds::{Fold, for_elements, for_lines};
pub use self::structure::Structure;
pub use self::tensor::{Cuts, Tensor};
pub use self::view::{Batch, View};
#[cfg(feature = "gpu")]
pub use self::{dtype::Storage, folds::as_matrices};
