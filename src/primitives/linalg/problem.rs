//! What the rules of `linalg` share, and where a plan's status goes.

use std::rc::Rc;

use super::failure::Failure;
use crate::math::conventions::Job;
use crate::math::linalg::{fill_with, limits, report_first_failure};
use crate::primitives::prelude::*;

/// The sizes and the type that a call works with.
pub struct Problem {
    /// The axes that count the matrices.
    pub leading: Vec<u32>,
    pub rows: u32,
    pub cols: u32,
    pub dtype: Dtype,
}

fn count_of(leading: &[u32]) -> u32 {
    shape::count(leading).min(u32::MAX.into()) as u32
}

/// Has the plan get an array that has `sides` axes for each matrix as a batch, in which a vector is a column.
fn cut_after(value: &mut Value, leading: usize, sides: usize) {
    value.cut([leading, leading + sides.min(1)]);
}

impl Problem {
    pub fn of(work: &Work, name: &str, a: &mut Value, job: Job) -> Result<Self> {
        let shape = a.shape();
        let [ref leading @ .., rows, cols] = shape[..] else {
            fail!("{name} must be a matrix or a batch of them; received shape {}", shape::shown(&shape));
        };
        let dtype = Dtype::F32.widened(a.tensor().dtype());
        limits::check(work, job, dtype, (rows, cols), count_of(leading))?;
        cut_after(a.stored_as(dtype), leading.len(), 2);
        Ok(Self { leading: leading.into(), rows, cols, dtype })
    }

    pub fn square(work: &Work, name: &str, a: &mut Value, job: Job) -> Result<Self> {
        let this = Self::of(work, name, a, job)?;
        ensure!(this.rows == this.cols, "{name} must be square; received shape {}", shape::shown(&a.shape()));
        Ok(this)
    }

    /// Broadcasts an input to the leading axes, unless it is a single matrix, which a batch can share as it is.
    pub fn spread(&self, value: &mut Value, sides: usize) {
        let shape = value.shape();
        let (own, sides) = shape.split_at(shape.len() - sides);
        let leading = if count_of(own) == 1 { own } else { &self.leading };
        cut_after(value.spread_over(&[leading, sides].concat()), leading.len(), sides.len());
    }

    /// Takes in the right-hand sides B, and says what X is, where AX = B.
    pub fn solving(mut self, work: &Work, [a, b, x]: [&mut Value; 3], job: Job) -> Result<Self> {
        let (a_shape, b_shape) = (a.shape(), b.shape());
        let (b_leading, sides) = b_shape.split_at(b_shape.len().saturating_sub(2));
        let shapes = || format!("shapes {} and {}", shape::shown(&a_shape), shape::shown(&b_shape));
        let is_vector_for_each = !self.leading.is_empty() && b_shape == a_shape[..a_shape.len() - 1];
        let advice = if is_vector_for_each { ". For a vector for each matrix, pass B.slice`..., None`" } else { "" };
        ensure!(sides[0] == self.rows, "{} do not match: B needs {} rows{advice}", shapes(), self.rows);
        let Some(leading) = shape::common(&self.leading, b_leading) else {
            fail!("{} have different numbers of matrices: their leading axes must broadcast", shapes());
        };
        (self.leading, self.dtype) = (leading, self.dtype.widened(b.tensor().dtype()));
        self.spread(a.stored_as(self.dtype), 2);
        self.spread(b.stored_as(self.dtype), sides.len());
        let longer = (self.rows.max(self.cols), sides.get(1).copied().unwrap_or(1));
        limits::check(work, job, self.dtype, (self.rows, self.cols), matrices_in(a))?;
        limits::check(work, Job::Copy, self.dtype, longer, count_of(&self.leading))?;
        self.gives(x, &[&[self.cols], &sides[1..]].concat(), self.dtype)?;
        Ok(self)
    }

    /// Says what a result is. It has these sides for each matrix: none for a number.
    pub fn gives(&self, out: &mut Value, sides: &[u32], dtype: Dtype) -> Result {
        out.gives(&[&self.leading, sides].concat(), dtype).map(|out| cut_after(out, self.leading.len(), sides.len()))
    }

    /// How many vectors a side of this length has, by the option `full`.
    pub fn vectors_along(&self, work: &Work, length: u32, full: &Value) -> Result<u32> {
        let wanted = if full.is_set() { length } else { self.rows.min(self.cols) };
        limits::check(work, Job::Copy, self.dtype, (length, wanted), count_of(&self.leading)).map(|()| wanted)
    }
}

fn matrices_in(a: &Value) -> u32 {
    count_of(&a.shape()[..a.tensor().rank() - 2])
}

pub fn check_info(a: &Value, info: &mut Value) -> Result {
    let (count, Some(given)) = (matrices_in(a), info.arrays().first().map(|info| &info.tensor)) else { return Ok(()) };
    ensure!(
        given.len() == u64::from(count) && given.dtype() == Dtype::U32,
        "info must be of Uint32Array, with an element for each matrix, which makes {count}; received shape {} of {}",
        shape::shown(&given.shape()),
        given.dtype().name()
    );
    cut_after(info, given.rank(), 0);
    Ok(())
}

/// For a function from a square matrix to another of its size.
pub fn square_rule(work: &Work, [a, info, out]: [&mut Value; 3]) -> Result {
    let problem = Problem::square(work, "A", a, Job::Copy)?;
    check_info(a, info)?;
    problem.gives(out, &[problem.rows; 2], problem.dtype)
}

/// A word for each matrix.
pub fn room_for_statuses(work: &mut Work, a: &View) -> Result<View> {
    let count = a.batch.count;
    Ok(View::scratch(work, Dtype::U32, (count, 1), 1)?.with_axes([(count, 1), (1, 1), (1, 1)]))
}

/// Runs `plan` on A and a place for its status, unless A is empty. Without `info`, a failure spoils the results.
pub fn with_status(
    work: &mut Work,
    (name, failure): (&'static str, Failure),
    [a, info]: [&Value; 2],
    plan: &dyn Fn(&mut Work, &View, &View) -> Result,
) -> Result {
    let (is_batch, a) = (a.tensor().rank() > 2, a.view());
    if a.is_empty() {
        return info.given().map_or(Ok(()), |info| fill_with(work, info, 0.0));
    }
    if let Some(info) = info.given() {
        return plan(work, a, info);
    }
    let (info, shape, dtype) = (room_for_statuses(work, a)?, a.shape(), a.dtype);
    plan(work, a, &info)?;
    let explain =
        move |[at, info, _]: [u32; 3]| failure.explain(is_batch.then_some(at), shape, dtype, info).within(name);
    report_first_failure(work, &info, Rc::new(explain))
}
