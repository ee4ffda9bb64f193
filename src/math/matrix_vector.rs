//! Level 2 of BLAS, apart from the solves. Full, band and packed storage differ only in the view, so they share
//! these functions. For a real matrix, Hermitian means symmetric.

use crate::array::{Banded, View};
use crate::engine::Work;
use crate::error::Result;
use crate::kernels::formula::{by_column, by_row, scalar};
use crate::kernels::map::{Map, map};
use crate::kernels::matvec::{multiply, symv};
use crate::kernels::{Factor, Formula};
use crate::shaders::formulas::blas;

/// y ← αAx + βy
pub fn gemv(work: &mut Work, alpha: &Factor, a: &Banded, x: &View, beta: &Factor, y: &View) -> Result {
    multiply(work, a, x, &Formula::blend(alpha, beta, y))
}

/// y ← Ax
pub fn trmv(work: &mut Work, a: &Banded, x: &View, y: &View) -> Result {
    multiply(work, a, x, &Formula::store(y))
}

/// y ← αAx + βy, where `a` is one triangle of a Hermitian matrix
pub fn hemv(work: &mut Work, alpha: &Factor, a: &Banded, x: &View, beta: &Factor, y: &View) -> Result {
    symv(work, &a.view, a.band, x, &Formula::blend(alpha, beta, y))
}

/// A ← αxyᵀ + A, or with yᴴ if `conjugated`
pub fn ger(work: &mut Work, alpha: &Factor, x: &View, y: &View, conjugated: bool, a: &View) -> Result {
    let function = if conjugated { &blas::CONJUGATE_RANK_ONE } else { &blas::RANK_ONE };
    map(work, a.dtype, function.updating([scalar(alpha), by_row(x, a), by_column(y, a)], [a]))
}

/// A ← αxxᴴ + A, on one triangle of a Hermitian matrix, for a real α
pub fn her(work: &mut Work, alpha: &Factor, x: &View, Banded { view: a, band }: &Banded) -> Result {
    let formula = blas::OWN_RANK_ONE.updating([scalar(alpha), by_row(x, a), by_column(x, a)], [&a.hermitian_if(true)]);
    Map { band: *band, ..Map::new(a.dtype) }.run(work, formula)
}

/// A ← αxyᴴ + conj(α)·yxᴴ + A, on one triangle of a Hermitian matrix
pub fn her2(work: &mut Work, alpha: &Factor, x: &View, y: &View, Banded { view: a, band }: &Banded) -> Result {
    let inputs = [scalar(alpha), by_row(x, a), by_row(y, a), by_column(x, a), by_column(y, a)];
    Map { band: *band, ..Map::new(a.dtype) }.run(work, blas::RANK_TWO.updating(inputs, [&a.hermitian_if(true)]))
}
