//! The shortest solution of least residual, for a matrix of any rank, by an SVD without the singular values that do not count.

use super::elements::{Sought, apply, find, number, product, room, spread, word};
use super::shortest::Spaces;
use super::svd::Svd;
use crate::array::View;
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Formula;
use crate::kernels::formula::{Input, read};
use crate::shaders::linalg::formulas;

/// AX = B, where both have been scaled. Without B, only the rank of A is wanted.
pub struct System {
    pub a: View,
    pub b: View,
    /// Those by which A's columns were scaled, as a vector; or one for all.
    pub powers: View,
    /// A singular value counts if it is more than this times the largest.
    pub rcond: f64,
}

impl System {
    /// out ← X, in the scaled unknowns, or the rank
    pub fn truncate(&self, work: &mut Work, info: &View, out: &View) -> Result {
        let Self { a, b, powers, rcond } = self;
        let (k, count, real) = (a.rows.min(a.cols), a.batch.count, a.dtype.real());
        let mut vectors =
            |rows| if b.is_empty() { Ok(a.absent(a.dtype)) } else { room(work, a.dtype, (rows, k), count) };
        let (u, v) = (vectors(a.rows)?, vectors(a.cols)?);
        let (all, values) = (room(work, real, (k, 1), count)?, room(work, real, (k, 1), count)?);
        Svd { u: &u, values: &all, v: &v, info }.of(work, a)?;
        let inputs = [read(&all), spread(&all.row_range(0..1), &all), number(real, *rcond)];
        apply(work, real, formulas::SIGNIFICANT.writing(inputs, [&values]))?;
        if b.is_empty() {
            return find(
                work,
                Sought::Zero,
                &values,
                &formulas::COUNT_BEFORE.writing([Input::Value, word(k as i32)], [out]),
            );
        }
        let c = room(work, b.dtype, (k, b.cols), out.batch.count)?;
        product(work, &u.adjoint(), b, true, Formula::store(&c))?;
        apply(work, c.dtype, formulas::OVER_UNLESS_ZERO.writing([read(&c), spread(&values, &c)], [&c]))?;
        product(work, &v, &c, true, Formula::store(out))?;
        if powers.rows > 1 { Spaces { v: &v, values: &values, powers }.shorten(work, &c, out) } else { Ok(()) }
    }
}
