//! Solves an f64 system with f32 factors, which are several times quicker to find. Each step computes the residual in
//! f64 and solves for a correction. A fixed number of steps is queued, and the GPU skips those that are not needed.

use super::elements::{
    apply, copy_band, fill_with, largest, largest_of_rows, number, product, room, spread, taken_from, word, words,
};
use super::scaling::{Range, Scaled, rescale_twice};
use super::triangles::Triangles;
use crate::array::{Band, Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Factor;
use crate::kernels::formula::{Input, read};
use crate::kernels::linalg::Rescale;
use crate::kernels::reduce::keep;
use crate::kernels::status::unless_set;
use crate::math::expression::convert;
use crate::math::vectors::{axpy, sums_of_magnitudes};
use crate::shaders::linalg::formulas;

/// Enough for a condition number of about 10⁷, near where f32 factors stop being of any use.
const MOST_SOLVES: i32 = 11;

/// Factors the f32 matrix, and sets `info`.
pub type Factorise<'a> = &'a dyn Fn(&mut Work, &View, &View) -> Result<Triangles>;

/// x ← A⁻¹b, and `iterations` ← LAPACK's `iter`. If that is negative, refinement has failed, and x is a copy of b.
pub fn solve(work: &mut Work, a: &View, factorise: Factorise, b: &View, x: &View, iterations: &View) -> Result {
    let double = Dtype::F64;
    let Scaled { view: a, power } = Scaled::whole(work, a, Band::ALL, Range::Unit)?;
    let (narrow, info) = (room(work, Dtype::F32, a.shape(), 1)?, words(work, 1)?);
    convert(work, &a, &narrow)?;
    let factors = factorise(work, &narrow, &info)?;
    if b.is_empty() {
        let inputs = [word(1), read(&info)];
        return apply(work, double, formulas::ITERATIONS.writing(inputs, [iterations]));
    }
    let (row_sums, norm) = (room(work, double, (a.rows, 1), 1)?, room(work, double, (1, 1), 1)?);
    sums_of_magnitudes(work, &a, &row_sums)?;
    largest(work, &row_sums.transposed(), Band::ALL, &keep(&norm))?;
    // Half of what LAPACK allows, which leaves room for the rounding of another's residual.
    let tolerance = f64::from(a.rows).sqrt() * f64::EPSILON / 4.0;

    let wanted = Scaled::by_column(work, b, Range::Unit, 1)?;
    let (solution, residual) = (room(work, double, b.shape(), 1)?, room(work, double, b.shape(), 1)?);
    let (correction, short) = (room(work, Dtype::F32, b.shape(), 1)?, room(work, double, (b.cols, 1), 1)?);
    // How many solves were needed, or 0 until the solution is good enough.
    let solves = words(work, 1)?;
    fill_with(work, &solves, 0.0)?;
    fill_with(work, &solution, 0.0)?;
    copy_band(work, &wanted.view, Band::ALL, &residual)?;
    for step in 1..=MOST_SOLVES {
        unless_set(work, &solves, &|work| {
            convert(work, &residual, &correction)?;
            factors.solve(work, &correction, &correction)?;
            convert(work, &correction, &residual)?;
            axpy(work, &Factor::real(double, 1.0), &residual, &solution)?;
            copy_band(work, &wanted.view, Band::ALL, &residual)?;
            product(work, &a, &solution, false, taken_from(&residual))?;
            let sizes = largest_of_rows(work, &solution.transposed(), Band::ALL)?;
            let inputs = [Input::Value, read(&sizes), spread(&norm, &sizes), number(double, tolerance)];
            largest(work, &residual.transposed(), Band::ALL, &formulas::SHORTFALL.writing(inputs, [&short]))
        })?;
        largest(
            work,
            &short.transposed(),
            Band::ALL,
            &formulas::WITH_SUCCESS.updating([Input::Value, word(step)], [&solves]),
        )?;
    }
    rescale_twice(
        work,
        &solution,
        Band::ALL,
        [(&wanted.power, Rescale::Divide), (&power, Rescale::Multiply)],
        &solution,
    )?;
    apply(work, double, formulas::UNLESS_FAILED.writing([read(b), spread(&solves, b), read(&solution)], [x]))?;
    apply(work, double, formulas::ITERATIONS.writing([read(&solves), read(&info)], [iterations]))
}
