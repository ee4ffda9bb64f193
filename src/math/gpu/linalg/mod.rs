//! Factorisations, and what is solved with them. The shapes of all their steps are known beforehand, so none waits for
//! the GPU. Each works on a scaled copy in scratch memory, so its outputs may be the same memory as its inputs.
//!
//! `info` is a u32 for each matrix, which gets LAPACK's status: 0, or else the column that failed, counted from 1.
//! An output that is not wanted may be `View::absent`. Matrices must not be empty.

mod any_rank;
mod balance;
mod cholesky;
mod eigen;
mod elements;
pub mod functions;
mod least_squares;
pub mod limits;
mod lu;
mod qr;
mod refine;
pub mod routines;
mod scaling;
mod shortest;
mod survey;
mod svd;
mod triangles;
mod tridiagonal;
mod truncated;
mod trust;

use std::ops::Range;

pub use self::elements::{fill_with, fill_with_identity, report_first_failure};
use crate::array::View;
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::map::duplicate;
use crate::kernels::status::unless_set;

/// Something to do to a range of columns.
type Action<'a> = &'a dyn Fn(&mut Work, Range<u32>) -> Result;
/// Brings the second range of columns up to date with the first, which is done.
type Update<'a> = &'a dyn Fn(&mut Work, Range<u32>, Range<u32>) -> Result;

/// Factors a range of columns by halving it, down to panels of `width`. That gives the products between the halves a
/// long inner dimension, which f64 needs. No first half is wider than `widest`.
fn by_halves(work: &mut Work, cols: Range<u32>, [width, widest]: [u32; 2], panel: Action, update: Update) -> Result {
    let mut rest = cols;
    while rest.end - rest.start > width {
        let middle = rest.start + ((rest.end - rest.start).div_ceil(2).next_multiple_of(width)).min(widest);
        by_halves(work, rest.start..middle, [width, widest], panel, update)?;
        update(work, rest.start..middle, middle..rest.end)?;
        rest.start = middle;
    }
    panel(work, rest)
}

/// Skips what `plan` does to each matrix that has failed. It obeys a copy, as `info` may share a buffer with an output.
fn unless_failed(work: &mut Work, info: &View, plan: &dyn Fn(&mut Work) -> Result) -> Result {
    let status = duplicate(work, info)?;
    unless_set(work, &status, plan)
}
