//! LAPACK's routines, which work in place; src/compat/lapack.rs describes them. Those for a positive definite matrix get its
//! lower triangle. If that `is_transposed`, it is one of the conjugate of A.

use super::qr::Reflectors;
use super::triangles::Triangles;
use super::{cholesky, lu, qr, refine, unless_failed};
use crate::array::View;
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::map::duplicate;
use crate::math::expression::convert;

pub use super::cholesky::invert as potri;
pub use super::eigen::eigh as syevd;
pub use super::least_squares::of_full_rank as gels;

fn solve_unless_failed(work: &mut Work, a: &Triangles, b: &View, info: &View) -> Result {
    unless_failed(work, info, &|work| a.solve(work, b, b))
}

/// `potrf`, and with `b` also `potrs`.
pub fn posv(work: &mut Work, a: &View, is_transposed: bool, b: Option<&View>, info: &View) -> Result {
    let factor = cholesky::factor(work, a, info)?;
    cholesky::restore(work, &factor, a)?;
    b.map_or(Ok(()), |b| solve_unless_failed(work, &cholesky::triangles(&factor).conjugated_if(is_transposed), b, info))
}

pub fn potrs(work: &mut Work, l: &View, is_transposed: bool, b: &View, info: &View) -> Result {
    cholesky::given(work, l, info)?.conjugated_if(is_transposed).solve(work, b, b)
}

/// `getrf`, and with `b` also `getrs`.
pub fn gesv(work: &mut Work, [a, pivots]: [&View; 2], b: Option<&View>, info: &View) -> Result {
    let Some(b) = b else { return lu::factor_into(work, a, a, pivots, info) };
    let factors = lu::factor(work, a, pivots, info)?;
    factors.restore_factors(work, a)?;
    solve_unless_failed(work, &lu::triangles(&factors, pivots), b, info)
}

pub fn getrs(
    work: &mut Work,
    [a, pivots]: [&View; 2],
    [transposes, conjugates]: [bool; 2],
    b: &View,
    info: &View,
) -> Result {
    let factors = lu::given(work, a, pivots, info)?.conjugated_if(conjugates);
    (if transposes { factors.transposed() } else { factors }).solve(work, b, b)
}

pub fn getri(work: &mut Work, [a, pivots]: [&View; 2], info: &View) -> Result {
    // As in LAPACK, it is XA − I that comes out small. L is copied, since the result takes its place.
    let copy = duplicate(work, a)?;
    let factors = lu::given(work, &copy, pivots, info)?.transposed();
    unless_failed(work, info, &|work| factors.invert(work, &a.transposed()))
}

pub fn geqrf(work: &mut Work, [a, tau]: [&View; 2]) -> Result {
    let (factors, q) = qr::factor(work, a)?;
    factors.restore_factors(work, a)?;
    convert(work, &q.tau, tau)
}

pub fn orgqr(work: &mut Work, [a, tau]: [&View; 2]) -> Result {
    let q = Reflectors { vectors: a.clone(), tau: tau.clone() }.columns(work, a.cols)?;
    convert(work, &q, a)
}

/// From the left.
pub fn ormqr(work: &mut Work, [a, tau]: [&View; 2], adjoint: bool, c: &View) -> Result {
    Reflectors { vectors: a.clone(), tau: tau.clone() }.multiply(work, adjoint, c, c)
}

/// The first try of `dsgesv`, or without pivots of `dsposv`. It gets the whole of A.
pub fn refined(work: &mut Work, a: &View, pivots: Option<&View>, [b, x, iterations]: [&View; 3]) -> Result {
    let factorise = |work: &mut Work, a: &View, info: &View| match pivots {
        Some(pivots) => Ok(lu::triangles(&lu::factor(work, a, pivots, info)?, pivots)),
        None => Ok(cholesky::triangles(&cholesky::factor(work, a, info)?)),
    };
    refine::solve(work, a, &factorise, b, x, iterations)
}
