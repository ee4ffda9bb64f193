//! Solves with a matrix that is given as triangular factors.

use super::elements::{Sought, find, identity};
use super::scaling::{Range, Scaled, rescale, rescale_twice};
use crate::array::{Band, Banded, Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
pub use crate::kernels::linalg::small::Triangles;
use crate::kernels::linalg::{Rescale, panels, small};
use crate::kernels::reduce::keep;
use crate::math::solve::solve;

/// `info` gets the first column whose diagonal element is zero.
pub fn check_diagonal(work: &mut Work, a: &View, info: &View) -> Result {
    find(work, Sought::Zero, &a.diagonal(), &keep(info))
}

impl Triangles {
    /// Of one scaled triangle.
    pub fn single(Scaled { view, power }: &Scaled, band: Band) -> Self {
        let none = view.absent(view.dtype);
        let (lower, upper) = if band.is_lower() { (view.clone(), none) } else { (none, view.clone()) };
        Self {
            lower,
            upper,
            pivots: view.absent(Dtype::U32),
            exchanges_last: false,
            power: power.clone(),
            to_true_solution: Rescale::Multiply,
            row_powers: view.absent(Dtype::U32),
        }
    }

    /// Of a triangle as the caller has it. With a unit diagonal it cannot be scaled, and cannot be singular.
    pub fn given(work: &mut Work, a: &Banded, info: &View) -> Result<Self> {
        if a.view.structure.unit {
            super::fill_with(work, info, 0.0)?;
            return Ok(Self::single(&Scaled { view: a.view.clone(), power: a.view.absent(Dtype::U32) }, a.band));
        }
        let scaled = Scaled::whole(work, &a.view, a.band, Range::Roomy)?;
        check_diagonal(work, &scaled.view, info)?;
        Ok(Self::single(&scaled, a.band))
    }

    /// Those of the transposed matrix, if it is scaled as a whole.
    pub fn transposed(self) -> Self {
        Self {
            lower: self.upper.transposed(),
            upper: self.lower.transposed(),
            exchanges_last: !self.exchanges_last,
            ..self
        }
    }

    pub fn conjugated_if(self, wanted: bool) -> Self {
        Self { lower: self.lower.conjugated_if(wanted), upper: self.upper.conjugated_if(wanted), ..self }
    }

    /// x ← A⁻¹b
    pub fn solve(&self, work: &mut Work, b: &View, x: &View) -> Result {
        if x.is_empty() {
            return Ok(());
        }
        if small::solves(work, x) {
            return small::solve(work, self, b, x);
        }
        let Scaled { view, power } = Scaled::by_column_after(work, b, &self.row_powers, Range::Roomy, x.batch.count)?;
        let exchange = |work: &mut Work, is_last: bool| match self.pivots.is_empty() || is_last != self.exchanges_last {
            true => Ok(()),
            false => panels::exchange(work, &view, &self.pivots, 0..view.rows, is_last),
        };
        exchange(work, false)?;
        for (triangle, band) in [(&self.lower, Band::LOWER), (&self.upper, Band::UPPER)] {
            if !triangle.is_empty() {
                solve(work, &Banded { view: triangle.clone(), band }, &view)?;
            }
        }
        exchange(work, true)?;
        match self.power.is_empty() {
            true => rescale(work, &view, Band::ALL, (&power, Rescale::Divide), x),
            false => rescale_twice(
                work,
                &view,
                Band::ALL,
                [(&power, Rescale::Divide), (&self.power, self.to_true_solution)],
                x,
            ),
        }
    }

    /// out ← A⁻¹
    pub fn invert(&self, work: &mut Work, out: &View) -> Result {
        let ones = identity(work, out.dtype, out.shape(), 1)?;
        self.solve(work, &ones, out)
    }
}
