//! Finds the shortest of many solutions. The SVD is that of A with its columns scaled, so what it gives is the shortest
//! only in the scaled unknowns. This moves it, without changing its fit, to the shortest in the caller's own.
//!
//! That takes a projection, onto singular vectors with the scales put back. It is made with their Gram matrix, which is far
//! quicker than another decomposition but squares their condition number. So the diagonal is raised a little, and the
//! projection is repeated on what is left. Directions that it cannot resolve even so stay as they were.

use super::cholesky;
use super::elements::{apply, largest_of_rows, number, product, replace_failed, room, spread, taken_from, words};
use super::scaling::{Range, Scaled, rescale_twice};
use super::triangles::Triangles;
use crate::array::{Band, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Formula;
use crate::kernels::formula::{Input, read};
use crate::kernels::linalg::Rescale;
use crate::math::conventions::{GRAM_RAISE, PROJECTION_ROUNDS};
use crate::shaders::formulas::{arithmetic, sum};
use crate::shaders::linalg::{formulas, shortest};

/// Columns of about one size, and the means to solve with their Gram matrix.
struct Basis {
    columns: Scaled,
    gram: Triangles,
    /// Not 0 if that could not be factored.
    info: View,
}

impl Basis {
    /// Of the vectors with each row scaled by its power.
    fn new(work: &mut Work, vectors: &View, row_powers: &View) -> Result<Self> {
        let (dtype, k, count) = (vectors.dtype, vectors.cols, vectors.batch.count);
        let columns = Scaled::by_column_after(work, vectors, row_powers, Range::Unit, count)?;
        let (gram, info) = (room(work, dtype, (k, k), count)?, words(work, count)?);
        product(work, &columns.view.adjoint(), &columns.view, false, Formula::store(&gram))?;
        let factor = number(dtype.real(), 1.0 + GRAM_RAISE * f64::from(k + 1) * dtype.epsilon());
        apply(work, dtype, shortest::RAISED.updating([factor], [&gram.diagonal()]))?;
        let gram = cholesky::triangles(&cholesky::factor(work, &gram, &info)?);
        Ok(Self { columns, gram, info })
    }

    /// z ← G⁻¹z, or 0
    fn solve(&self, work: &mut Work, z: &View) -> Result {
        self.gram.solve(work, z, z)?;
        replace_failed(work, z, &self.info, 0.0, z)
    }
}

/// The right singular vectors of A · diag(2^powers), and its values, with zeros for those that do not count.
pub struct Spaces<'a> {
    pub v: &'a View,
    pub values: &'a View,
    pub powers: &'a View,
}

impl Spaces<'_> {
    /// x is V·c, in the scaled unknowns.
    pub fn shorten(&self, work: &mut Work, c: &View, x: &View) -> Result {
        if self.v.rows == self.v.cols { self.leave_null_space(work, x) } else { self.enter_row_space(work, c, x) }
    }

    /// Takes from x what it has along the null space. At full rank that is exactly nothing.
    fn leave_null_space(&self, work: &mut Work, x: &View) -> Result {
        let Self { v, values, powers } = *self;
        let ratios = room(work, values.dtype, values.shape(), values.batch.count)?;
        let inputs = [spread(&values.row_range(0..1), values), read(values)];
        apply(work, values.dtype, formulas::OVER_UNLESS_ZERO.writing(inputs, [&ratios]))?;
        let condition = largest_of_rows(work, &ratios.transposed(), Band::ALL)?;
        let null = room(work, v.dtype, v.shape(), v.batch.count)?;
        let inputs = [read(v), spread(&values.transposed(), v), spread(&condition, v)];
        apply(work, v.dtype, shortest::IN_NULL_SPACE.writing(inputs, [&null]))?;
        let basis = Basis::new(work, &null, powers)?;
        let z = room(work, x.dtype, x.shape(), x.batch.count)?;
        for _ in 0..PROJECTION_ROUNDS {
            let own = Scaled::by_column_after(work, x, powers, Range::Unit, x.batch.count)?;
            product(work, &basis.columns.view.adjoint(), &own.view, true, Formula::store(&z))?;
            basis.solve(work, &z)?;
            let shifts = [(&basis.columns.power.transposed(), Rescale::Multiply), (&own.power, Rescale::Divide)];
            rescale_twice(work, &z, Band::ALL, shifts, &z)?;
            product(work, v, &z, true, taken_from(x))?;
        }
        Ok(())
    }

    /// For a wide matrix, whose null space is not at hand: builds x afresh from the rows of A, so that Vᴴx is still c.
    fn enter_row_space(&self, work: &mut Work, c: &View, x: &View) -> Result {
        let Self { v, values, powers } = *self;
        let rows = room(work, v.dtype, v.shape(), v.batch.count)?;
        apply(work, v.dtype, shortest::IN_ROW_SPACE.writing([read(v), spread(&values.transposed(), v)], [&rows]))?;
        let inverses = room(work, powers.dtype, powers.shape(), powers.batch.count)?;
        apply(work, v.dtype.real(), shortest::INVERSE_POWER.writing([read(powers)], [&inverses]))?;
        let basis = Basis::new(work, &rows, &inverses)?;
        let (rest, step) =
            (room(work, c.dtype, c.shape(), c.batch.count)?, room(work, x.dtype, x.shape(), x.batch.count)?);
        super::fill_with(work, x, 0.0)?;
        let find_rest = |work: &mut Work| {
            product(work, &rows.adjoint(), x, true, arithmetic::TAKEN_FROM.writing([Input::Value, read(c)], [&rest]))
        };
        for _ in 0..PROJECTION_ROUNDS {
            find_rest(work)?;
            let z =
                Scaled::by_column_after(work, &rest, &basis.columns.power.transposed(), Range::Unit, c.batch.count)?;
            basis.solve(work, &z.view)?;
            product(work, &basis.columns.view, &z.view, true, Formula::store(&step))?;
            rescale_twice(
                work,
                &step,
                Band::ALL,
                [(&inverses, Rescale::Multiply), (&z.power, Rescale::Divide)],
                &step,
            )?;
            apply(work, x.dtype, sum::SUM_OF.updating([read(&step)], [x]))?;
        }
        // Whatever is still missing of the fit is made up as in the scaled unknowns.
        find_rest(work)?;
        product(work, &rows, &rest, true, sum::SUM_OF.updating([Input::Value], [x]))
    }
}
