//! LAPACK's solutions of least residual and least norm, for a matrix of full rank.

use super::elements::{fill_with, room};
use super::scaling::{Range, Scaled, rescale, rescale_twice};
use super::triangles::check_diagonal;
use super::{qr, unless_failed};
use crate::array::{Band, Banded, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::linalg::Rescale;
use crate::math::solve::solve;

/// LAPACK's `gels`, for A or its `adjoint`. A becomes its QR or LQ factors. b has the longer side's rows, of which the
/// first hold the right-hand sides, and later the solutions. It stays as it is if R has a zero on its diagonal.
pub fn of_full_rank(work: &mut Work, a: &View, adjoint: bool, b: &View, info: &View) -> Result {
    let is_wide = a.rows < a.cols;
    let (factors, q) = qr::factor(work, &if is_wide { a.adjoint() } else { a.clone() })?;
    let (long, n) = factors.view.shape();
    let (r, of_columns) = (factors.view.row_range(0..n), factors.power.transposed());
    let stored = Scaled { view: factors.view.conjugated_if(is_wide), power: factors.power.clone() };
    stored.restore_factors(work, &if is_wide { a.transposed() } else { a.clone() })?;
    check_diagonal(work, &r, info)?;
    if adjoint == is_wide {
        let Scaled { view, power } = Scaled::by_column(work, b, Range::Unit, b.batch.count)?;
        q.apply(work, true, &view)?;
        solve(work, &Banded { view: r, band: Band::UPPER }, &view.row_range(0..n))?;
        return unless_failed(work, info, &|work| {
            let shifts = [(&power, Rescale::Divide), (&of_columns, Rescale::Multiply)];
            rescale_twice(work, &view.row_range(0..n), Band::ALL, shifts, &b.row_range(0..n))?;
            rescale(work, &view.row_range(n..long), Band::ALL, (&power, Rescale::Divide), &b.row_range(n..long))
        });
    }
    let padded = room(work, a.dtype, b.shape(), b.batch.count)?;
    rescale(work, &b.row_range(0..n), Band::ALL, (&of_columns, Rescale::Multiply), &padded.row_range(0..n))?;
    fill_with(work, &padded.row_range(n..long), 0.0)?;
    let scaled = Scaled::by_column(work, &padded, Range::Unit, b.batch.count)?;
    solve(work, &Banded { view: r.adjoint(), band: Band::LOWER }, &scaled.view.row_range(0..n))?;
    q.apply(work, false, &scaled.view)?;
    unless_failed(work, info, &|work| scaled.restore(work, Band::ALL, b))
}
