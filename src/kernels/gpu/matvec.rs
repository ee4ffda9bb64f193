//! Multiplies a matrix by a vector.

use super::Formula;
use super::reduce::{Reduction, Terms, reduce};
pub use super::symv::symv;
use crate::array::{Banded, View};
use crate::error::Result;
use crate::gpu::Work;

/// Gives each element of Ax to the formula.
pub fn multiply(work: &mut Work, a: &Banded, x: &View, formula: &Formula) -> Result {
    reduce(work, Reduction::products(x.dtype), &Terms { band: a.band, ..Terms::with_vector(&a.view, x) }, formula)
}
