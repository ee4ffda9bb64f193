//! Cholesky's factorisation A = LLᴴ. Only lower triangles are read.

use super::elements::{fill_band, identity, room, taken_from, words};
use super::scaling::{Range, Scaled, rescale};
use super::survey::{Expected, Survey, Yardstick};
use super::triangles::{Triangles, check_diagonal};
use super::{by_halves, trust};
use crate::array::{Band, Banded, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Formula;
use crate::kernels::gemm::{Product, gemm};
use crate::kernels::linalg::{Rescale, panels, small};
use crate::math::solve::solve;

/// The lower triangle of the result is L, scaled by the square root of the matrix's scale.
pub fn factor(work: &mut Work, a: &View, info: &View) -> Result<Scaled> {
    if small::takes(work, a.shape()) {
        let (view, power) = (room(work, a.dtype, a.shape(), a.batch.count)?, words(work, a.batch.count)?);
        small::eliminate(work, a, &view, &power, None, info)?;
        return Ok(Scaled { view, power });
    }
    let scaled = Scaled::whole(work, &a.hermitian_if(true), Band::LOWER, Range::RoomyEven)?;
    let (l, n, kernel) = (&scaled.view, a.rows, panels::Cholesky::new(work, &scaled.view, info)?);
    let width = panels::width(work, a.dtype);
    by_halves(work, 0..n, [width, n], &|work, cols| kernel.panel(work, cols), &|work, done, next| {
        let below = l.row_range(next.start..n);
        let known = below.column_range(done);
        let across = known.row_range(0..next.end - next.start).adjoint();
        // No element of a row of L exceeds the root of A's diagonal, by which Cholesky's errors are measured anyway.
        let product = Product { band: Band::LOWER, normwise: true, ..Product::new(a.dtype, &known, &across) };
        gemm(work, product, taken_from(&below.column_range(next)))
    })?;
    kernel.finish(work)?;
    Ok(scaled)
}

/// Stores the lower triangle of what `factor` gave.
pub fn restore(work: &mut Work, factor: &Scaled, out: &View) -> Result {
    rescale(work, &factor.view, Band::LOWER, (&factor.power, Rescale::DivideByRoot), out)
}

/// out ← L, with zeros above. Unlike in LAPACK, a pivot that is only rounding error fails. If it `surveys`, both
/// triangles are looked at.
pub fn factor_into(work: &mut Work, a: &View, surveys: bool, out: &View, info: &View) -> Result {
    if small::takes(work, a.shape()) {
        return small::careful_cholesky(work, a, surveys, out, info);
    }
    let survey = surveys.then(|| Survey::of(work, a, Expected::Symmetric, Yardstick::Diagonal)).transpose()?;
    let scaled = factor(work, survey.as_ref().map_or(a, |survey| &survey.matrix), info)?;
    trust::check_cholesky(work, &scaled.view, info)?;
    restore(work, &scaled, out)?;
    fill_band(work, out, Band::ABOVE, 0.0)?;
    survey.map_or(Ok(()), |survey| survey.conclude(work, info))
}

/// From what `factor` gave.
pub fn triangles(factor: &Scaled) -> Triangles {
    Triangles { upper: factor.view.adjoint(), ..Triangles::single(factor, Band::LOWER) }
}

/// From the caller's L. It fails at a zero on the diagonal.
pub fn given(work: &mut Work, l: &View, info: &View) -> Result<Triangles> {
    let lower = Triangles::given(work, &Banded { view: l.clone(), band: Band::LOWER }, info)?;
    // L and its adjoint each have the whole scale.
    Ok(Triangles { upper: lower.lower.adjoint(), to_true_solution: Rescale::MultiplyTwice, ..lower })
}

/// Replaces L by the lower triangle of A⁻¹, unless L has a zero on its diagonal.
pub fn invert(work: &mut Work, l: &View, info: &View) -> Result {
    let Scaled { view, power } = Scaled::whole(work, l, Band::LOWER, Range::Roomy)?;
    check_diagonal(work, &view, info)?;
    let inverse = identity(work, l.dtype, l.shape(), l.batch.count)?;
    solve(work, &Banded { view: view.clone(), band: Band::LOWER }, &inverse)?;
    let product = Product { band: Band::LOWER, ..Product::new(l.dtype, &inverse.adjoint(), &inverse) };
    gemm(work, product, Formula::store(&view))?;
    super::unless_failed(work, info, &|work| {
        rescale(work, &view.hermitian_if(true), Band::LOWER, (&power, Rescale::MultiplyTwice), l)
    })
}
