//! Level 3 of BLAS, apart from the solves. To multiply by a transpose, pass a transposed view.

use super::Side;
use crate::array::{Banded, View};
use crate::engine::Work;
use crate::error::Result;
use crate::kernels::formula::{Input, scalar};
use crate::kernels::gemm::{self, Product};
use crate::kernels::map::duplicate;
use crate::kernels::{Factor, Formula};
use crate::shaders::Function;
use crate::shaders::formulas::blas;

/// C ← αAB + βC, on the elements of C that are in its band
pub fn gemm(work: &mut Work, alpha: &Factor, a: &View, b: &View, beta: &Factor, c: &Banded) -> Result {
    let product = Product { band: c.band, ..Product::new(c.view.dtype, a, b) };
    gemm::gemm(work, product, Formula::blend(alpha, beta, &c.view))
}

/// C ← AB
pub fn multiply(work: &mut Work, a: &View, b: &View, c: &View) -> Result {
    // Matrices that share their right operand are one tall matrix.
    if c.batch.count > 1
        && b.batch.count == 1
        && let (Some(a), Some(c)) = (a.stacked(), c.stacked())
    {
        return multiply(work, &a, b, &c);
    }
    gemm::gemm(work, Product::new(c.dtype, a, b), Formula::store(c))
}

/// C ← αAB + βC or αBA + βC, where `a` is one triangle of a symmetric matrix. If its view is marked
/// `hermitian_if(true)`, it is one of a Hermitian matrix.
pub fn symm(work: &mut Work, side: Side, alpha: &Factor, a: &Banded, b: &View, beta: &Factor, c: &View) -> Result {
    // Writing out the whole of A costs little beside the product, which can then load it in wide accesses.
    let a = &duplicate(work, &a.view.mirrored(a.band))?;
    let (left, right) = if side == Side::Left { (a, b) } else { (b, a) };
    gemm(work, alpha, left, right, beta, &Banded::whole(c))
}

/// C ← αAAᵀ + βC, on one triangle
pub fn syrk(work: &mut Work, alpha: &Factor, a: &View, beta: &Factor, c: &Banded) -> Result {
    gemm(work, alpha, a, &a.transposed(), beta, c)
}

/// C ← αABᵀ + αBAᵀ + βC, on one triangle
pub fn syr2k(work: &mut Work, alpha: &Factor, a: &View, b: &View, beta: &Factor, c: &Banded) -> Result {
    gemm(work, alpha, a, &b.transposed(), beta, c)?;
    gemm(work, alpha, b, &a.transposed(), &Factor::real(a.dtype, 1.0), c)
}

/// C ← blend(α, ABᴴ, β, C), on one triangle, keeping the diagonal real.
fn hermitian_update(
    work: &mut Work,
    blend: &'static Function<4, 1>,
    [alpha, beta]: [&Factor; 2],
    [a, b]: [&View; 2],
    c: &Banded,
) -> Result {
    let product = Product { band: c.band, ..Product::new(a.dtype, a, &b.adjoint()) };
    gemm::gemm(work, product, blend.updating([scalar(alpha), Input::Value, scalar(beta)], [&c.view.hermitian_if(true)]))
}

/// C ← αAAᴴ + βC, on one triangle, for real α and β. For a real A it is `syrk`.
pub fn herk(work: &mut Work, alpha: &Factor, a: &View, beta: &Factor, c: &Banded) -> Result {
    if !a.dtype.is_complex() {
        return syrk(work, alpha, a, beta, c);
    }
    hermitian_update(work, &blas::BLEND_BY_REALS, [alpha, beta], [a, a], c)
}

/// C ← αABᴴ + conj(α)·BAᴴ + βC, on one triangle, for a real β. For real matrices it is `syr2k`.
pub fn her2k(work: &mut Work, alpha: &Factor, a: &View, b: &View, beta: &Factor, c: &Banded) -> Result {
    if !a.dtype.is_complex() {
        return syr2k(work, alpha, a, b, beta, c);
    }
    hermitian_update(work, &blas::BLEND_BY_REAL_BETA, [alpha, beta], [a, b], c)?;
    hermitian_update(work, &blas::BLEND_BY_CONJUGATE, [alpha, &Factor::real(a.dtype, 1.0)], [b, a], c)
}

/// B ← αAB or αBA, where A is triangular
pub fn trmm(work: &mut Work, side: Side, alpha: &Factor, a: &Banded, b: &View) -> Result {
    if side == Side::Right {
        return trmm(work, Side::Left, alpha, &a.transposed(), &b.transposed());
    }
    // Workgroups would otherwise overwrite parts of B that others have yet to read.
    let before = duplicate(work, b)?;
    let product = Product { a_band: a.band, ..Product::new(b.dtype, &a.view, &before) };
    gemm::gemm(work, product, blas::WEIGH.writing([scalar(alpha), Input::Value], [b]))
}
