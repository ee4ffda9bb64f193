//! Tells a pivot that is only rounding error from one that is merely small, whatever the scales of the rows and columns.
//!
//! Let Ux = eₖ and Lᵀy = eₖ. Then a change δ in element (i, j) changes pivot k by yᵢ·δ·xⱼ of itself. Elimination makes
//! such a change whenever it rounds a product lᵢₘuₘⱼ. Taken as independent, all those have the variance
//! Σₘ (Σᵢ |yᵢlᵢₘ|²)(Σⱼ |uₘⱼxⱼ|²) times the square of one rounding, in which all scales cancel. That is worked out for the
//! weakest pivot, at the cost of one solve.

use super::elements::{apply, largest_of_rows, room, search, spread, word, words};
use crate::array::{Band, Banded, Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::formula::{Input, read};
use crate::kernels::reduce::{Reduction, Terms, keep, reduce};
use crate::math::solve::solve;
use crate::shaders::linalg::{SQUARED_PRODUCTS, WEAKEST, trust};
use crate::shaders::reductions::REAL_SUM;

/// The key of the weakest pivot; see shaders/linalg/trust.wgsl.
fn weakest(work: &mut Work, factors: &View, row_sizes: &View) -> Result<View> {
    let key = words(work, factors.batch.count)?;
    let terms = Terms::pairs(&factors.diagonal().transposed(), &row_sizes.transposed());
    reduce(work, search(Reduction::merged(&WEAKEST, factors.dtype, Dtype::U32)), &terms, &keep(&key))?;
    Ok(key)
}

/// Σⱼ |uₘⱼxⱼ|² for each row m of an upper triangle.
fn squares_along(work: &mut Work, upper: &View, key: &View) -> Result<View> {
    let (dtype, shape, count) = (upper.dtype, (upper.rows, 1), upper.batch.count);
    let (x, squares) = (room(work, dtype, shape, count)?, room(work, dtype.real(), shape, count)?);
    apply(work, dtype, trust::UNIT_AT_WEAKEST.writing([spread(key, &x), Input::Row], [&x]))?;
    solve(work, &Banded { view: upper.clone(), band: Band::UPPER }, &x)?;
    let reduction = search(Reduction::new([&REAL_SUM, &SQUARED_PRODUCTS], dtype, dtype.real()));
    reduce(work, reduction, &Terms { band: Band::UPPER, ..Terms::with_vector(upper, &x) }, &keep(&squares))?;
    Ok(squares)
}

fn conclude(work: &mut Work, [down, along]: [&View; 2], key: &View, is_cholesky: bool, info: &View) -> Result {
    let terms = Terms::pairs(&down.transposed(), &along.transposed());
    let formula = trust::WITH_DOUBT.updating([Input::Value, read(key), word(is_cholesky.into())], [info]);
    reduce(work, search(Reduction::products(down.dtype)), &terms, &formula)
}

/// Unless `info` has a failure already, it gets the column of a pivot that is only noise.
pub fn check_lu(work: &mut Work, factors: &View, info: &View) -> Result {
    let key = weakest(work, factors, &factors.absent(factors.dtype.real()))?;
    let down = squares_along(work, &factors.unit_if(true).transposed(), &key)?;
    let along = squares_along(work, factors, &key)?;
    conclude(work, [&down, &along], &key, false, info)
}

/// The same for the lower triangle of `l`.
pub fn check_cholesky(work: &mut Work, l: &View, info: &View) -> Result {
    let row_sizes = largest_of_rows(work, l, Band::LOWER)?;
    let key = weakest(work, l, &row_sizes)?;
    let down = squares_along(work, &l.transposed(), &key)?;
    conclude(work, [&down, &down], &key, true, info)
}
