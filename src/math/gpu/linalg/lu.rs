//! LU with partial pivoting, PA = LU, and the determinant.

use std::f64::consts::LN_2;
use std::ops::Range as Columns;

use super::balance::Balanced;
use super::by_halves;
use super::elements::{product, room, taken_from, words};
use super::scaling::{Range, Scaled};
use super::triangles::Triangles;
use crate::array::{Band, Banded, Dtype, Tensor, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::linalg::{panels, small};
use crate::math::expression::{Expression, code_of};
use crate::math::solve::solve;

/// U is scaled, and L is not. A singular matrix is factored to the end all the same.
pub fn factor(work: &mut Work, a: &View, pivots: &View, info: &View) -> Result<Scaled> {
    if small::takes(work, a.shape()) {
        let (view, power) = (room(work, a.dtype, a.shape(), a.batch.count)?, words(work, a.batch.count)?);
        small::eliminate(work, a, &view, &power, Some(pivots), info)?;
        return Ok(Scaled { view, power });
    }
    let scaled = Scaled::whole(work, a, Band::ALL, Range::Roomy)?;
    factor_in_place(work, &scaled.view, pivots, info)?;
    Ok(scaled)
}

/// `a` is in scratch memory, and scaled.
pub fn factor_in_place(work: &mut Work, a: &View, pivots: &View, info: &View) -> Result {
    let (lu, steps) = (a, a.rows.min(a.cols));
    let update = |work: &mut Work, done: Columns<u32>, next: Columns<u32>| {
        let (left, right) = (lu.column_range(done.clone()), lu.column_range(next));
        let order = done.end - done.start;
        let (corner, top) =
            (lu.block(done.start, done.start, order, order).unit_if(true), right.row_range(done.clone()));
        solve(work, &Banded { view: corner, band: Band::LOWER }, &top)?;
        if done.end == a.rows {
            return Ok(());
        }
        product(work, &left.row_range(done.end..a.rows), &top, false, taken_from(&right.row_range(done.end..a.rows)))
    };
    let width = panels::width(work, a.dtype);
    let panel = |work: &mut Work, cols: Columns<u32>| {
        let narrower = panels::lu_width(work, lu, cols.start);
        by_halves(work, cols, [narrower, width], &|work, cols| panels::lu(work, lu, cols, pivots, info), &update)
    };
    by_halves(work, 0..steps, [width, steps], &panel, &update)?;
    if steps < a.cols {
        update(work, 0..steps, steps..a.cols)?;
    }
    Ok(())
}

pub fn factor_into(work: &mut Work, a: &View, out: &View, pivots: &View, info: &View) -> Result {
    if small::takes(work, a.shape()) {
        return small::eliminate(work, a, out, &a.absent(Dtype::U32), Some(pivots), info);
    }
    factor(work, a, pivots, info)?.restore_factors(work, out)
}

/// From what `factor` gave.
pub fn triangles(factors: &Scaled, pivots: &View) -> Triangles {
    Triangles { lower: factors.view.unit_if(true), pivots: pivots.clone(), ..Triangles::single(factors, Band::UPPER) }
}

/// From the caller's factors. It fails at a zero on U's diagonal.
pub fn given(work: &mut Work, factors: &View, pivots: &View, info: &View) -> Result<Triangles> {
    let upper = Triangles::given(work, &Banded { view: factors.clone(), band: Band::UPPER }, info)?;
    Ok(Triangles { lower: factors.unit_if(true), pivots: pivots.clone(), ..upper })
}

/// value ← det A; or with `log_abs`, its sign and the logarithm of its magnitude.
pub fn determinant(work: &mut Work, a: &View, value: &View, log_abs: Option<&View>) -> Result {
    let (real, count) = (a.dtype.real(), a.batch.count);
    let info = words(work, count)?;
    let Balanced { factors, powers, pivots } = Balanced::factor(work, a, false, &info)?;
    let Some(log_abs) = log_abs else {
        return small::determinant(work, &factors, &powers, &pivots, value, &a.absent(real));
    };
    let parts = View::scratch(work, real, (2, 1), count)?;
    small::determinant(work, &factors, &powers, &pivots, value, &parts)?;
    let log_abs = &Tensor::from(log_abs);
    let mut sum = Expression::new(real, log_abs.shape());
    sum.push_array(&(&parts.row_range(0..1)).into());
    sum.apply(code_of("log"))?;
    sum.push_array(&(&parts.row_range(1..2)).into());
    sum.push_constant(LN_2);
    sum.apply(code_of("*"))?;
    sum.apply(code_of("+"))?;
    sum.store(work, log_abs)
}
