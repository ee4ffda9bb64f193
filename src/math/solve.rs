//! Solves triangular systems. Nothing is inverted, so NaN and infinity spread as they do in plain substitution.

use super::Side;
pub use super::substitution::solve;
use crate::array::{Banded, View};
use crate::engine::Work;
use crate::error::Result;
use crate::kernels::Factor;
use crate::kernels::formula::scalar;
use crate::kernels::map::map;
use crate::shaders::formulas::blas;

/// B ← αA⁻¹B or αBA⁻¹, where A is triangular
pub fn trsm(work: &mut Work, side: Side, alpha: &Factor, a: &Banded, b: &View) -> Result {
    if side == Side::Right {
        return trsm(work, Side::Left, alpha, &a.transposed(), &b.transposed());
    }
    if !alpha.is(1.0) {
        map(work, b.dtype, blas::WEIGH.updating([scalar(alpha)], [b]))?;
    }
    if !alpha.is(0.0) {
        solve(work, a, b)?;
    }
    // α = 0 must give zeros even if A is singular. Where only the GPU knows α, it has to see to that itself.
    if alpha.known().is_none() {
        map(work, b.dtype, blas::UNLESS_ZERO.updating([scalar(alpha)], [b]))?;
    }
    Ok(())
}
