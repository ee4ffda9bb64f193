//! Solutions of least residual and least norm: by QR for a matrix of full rank, and by the SVD for any.

use super::elements::{Sought, apply, copy_band, fill_with, find, number, product, room, spread, word};
use super::scaling::{Range, Scaled, rescale, rescale_twice, summarise_powers};
use super::shortest::Spaces;
use super::svd::Svd;
use super::triangles::check_diagonal;
use super::{qr, unless_failed};
use crate::array::{Band, Banded, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Formula;
use crate::kernels::formula::{Input, read};
use crate::kernels::linalg::Rescale;
use crate::math::solve::solve;
use crate::shaders::linalg::{formulas, shortest};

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

/// The SVD of a scaled matrix, with zeros for the singular values that do not count.
pub struct Truncated {
    u: View,
    values: View,
    v: View,
    /// For each unknown, as a vector; or one for all.
    powers: View,
}

/// NumPy's default is ε·max(m, n). But rounding errors grow only as the root of the longer side, and in f32 a million
/// rows would drop a tenth of the range. So that side counts as this many times its root, and never as more than it is.
const ROOTS_OF_LONGER_SIDE: f64 = 2.0;

fn default_rcond(a: &View) -> f64 {
    let [short, long] = [a.rows.min(a.cols), a.rows.max(a.cols)].map(f64::from);
    a.dtype.epsilon() * short.max(long.min(ROOTS_OF_LONGER_SIDE * long.sqrt()))
}

impl Truncated {
    /// A value counts if it is more than `rcond` times the largest. Without `rcond`, each column is brought to one
    /// size first, so that its unit has no say.
    pub fn new(work: &mut Work, a: &View, rcond: Option<f64>, with_vectors: bool, info: &View) -> Result<Self> {
        let (k, count, real) = (a.rows.min(a.cols), a.batch.count, a.dtype.real());
        let Scaled { view, power } = match rcond {
            Some(_) => Scaled::whole(work, a, Band::ALL, Range::Unit)?,
            None => Scaled::by_column(work, a, Range::Unit, count)?,
        };
        if with_vectors && power.cols > 1 {
            let all = summarise_powers(work, &power)?;
            apply(work, real, shortest::POWER_UNLESS_ZEROS.updating([spread(&all, &power)], [&power]))?;
        }
        let mut vectors =
            |rows| if with_vectors { room(work, a.dtype, (rows, k), count) } else { Ok(a.absent(a.dtype)) };
        let (u, v) = (vectors(a.rows)?, vectors(a.cols)?);
        let (all, values) = (room(work, real, (k, 1), count)?, room(work, real, (k, 1), count)?);
        Svd { u: &u, values: &all, v: &v, info }.of(work, &view)?;
        let inputs = [read(&all), spread(&all.row_range(0..1), &all), number(real, rcond.unwrap_or(default_rcond(a)))];
        apply(work, real, formulas::SIGNIFICANT.writing(inputs, [&values]))?;
        Ok(Self { u, values, v, powers: power.transposed() })
    }

    pub fn rank(&self, work: &mut Work, out: &View) -> Result {
        let formula = formulas::COUNT_BEFORE.writing([Input::Value, word(self.values.rows as i32)], [out]);
        find(work, Sought::Zero, &self.values, &formula)
    }

    /// The shortest solution, in the scaled unknowns, from c = Uᴴb. `c` is overwritten.
    fn finish(&self, work: &mut Work, c: &View) -> Result<View> {
        apply(work, c.dtype, formulas::OVER_UNLESS_ZERO.writing([read(c), spread(&self.values, c)], [c]))?;
        let x = room(work, c.dtype, (self.v.rows, c.cols), c.batch.count)?;
        product(work, &self.v, c, true, Formula::store(&x))?;
        if self.powers.rows > 1 {
            Spaces { v: &self.v, values: &self.values, powers: &self.powers }.shorten(work, c, &x)?;
        }
        Ok(x)
    }

    /// x ← A⁺b
    pub fn solve(&self, work: &mut Work, b: &View, x: &View) -> Result {
        let Scaled { view, power } = Scaled::by_column(work, b, Range::Unit, b.batch.count)?;
        let c = room(work, b.dtype, (self.values.rows, b.cols), x.batch.count)?;
        product(work, &self.u.adjoint(), &view, true, Formula::store(&c))?;
        let scaled = self.finish(work, &c)?;
        rescale_twice(work, &scaled, Band::ALL, [(&power, Rescale::Divide), (&self.powers, Rescale::Multiply)], x)
    }

    /// out ← A⁺
    pub fn invert(&self, work: &mut Work, out: &View) -> Result {
        let c = room(work, out.dtype, (self.u.cols, self.u.rows), out.batch.count)?;
        copy_band(work, &self.u.adjoint(), Band::ALL, &c)?;
        let scaled = self.finish(work, &c)?;
        rescale(work, &scaled, Band::ALL, (&self.powers, Rescale::Multiply), out)
    }
}
