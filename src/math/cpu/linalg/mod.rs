//! Factorisations on faer, and what is solved with them. Each matrix of a batch is copied into double precision and scaled, so
//! outputs may be the same memory as inputs. What counts as rounding error still goes by the caller's own precision.
//!
//! Statuses, scalings and the tests for failure are those of ../../gpu/linalg, whose files of the same names explain them.

mod any_rank;
mod balance;
mod cholesky;
mod eig;
pub mod functions;
mod lu;
pub mod matrix;
mod qr;
pub mod routines;
mod scaling;
mod shortest;
mod spectra;
mod survey;
mod triangles;
mod trust;

use numerics::Failure;

use crate::array::View;
use crate::cpu::{Work, out_of_memory};
use crate::engine::Explain;
use crate::error::Result;
use crate::kernels::Factor;
use crate::kernels::map::fill;

/// 0, or else LAPACK's `info`.
type Status = u32;

pub mod limits {
    use crate::array::Dtype;
    use crate::cpu::Work;
    use crate::error::Result;
    use crate::math::conventions::{Job, check_sides};

    /// Whether the working memory can be had shows only when it is asked for.
    pub fn check(_: &Work, _: Job, _: Dtype, (rows, cols): (u32, u32), _: u32) -> Result {
        if rows.min(cols) == 0 { Ok(()) } else { check_sides(rows, cols) }
    }
}

/// What faer gives, or none if it did not converge.
fn converged<T>(outcome: std::result::Result<T, Failure>) -> Result<Option<T>> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(Failure::NoConvergence) => Ok(None),
        Err(Failure::OutOfMemory(bytes)) => Err(out_of_memory(bytes as u64)),
    }
}

/// The number from 1 of the first that `is_at_fault`, or 0.
fn first_of(count: usize, is_at_fault: impl Fn(usize) -> bool) -> Status {
    (0..count).find(|&at| is_at_fault(at)).map_or(0, |at| at as Status + 1)
}

/// Does something for each matrix of `a`, and stores its status.
fn for_each_matrix(
    work: &mut Work,
    a: &View,
    info: &View,
    action: &dyn Fn(&mut Work, u32) -> Result<Status>,
) -> Result {
    (0..a.batch.count).try_for_each(|matrix| {
        let status = action(work, matrix)?;
        info.to_replace(work)
            .map(|statuses| (!info.is_empty()).then(|| statuses.set(matrix, 0, 0, f64::from(status))))
            .map(drop)
    })
}

/// The matrices of `out` that one of `a` serves: its own, or all if they share it.
fn served_by(a: &View, matrix: u32, out: &View) -> std::ops::Range<u32> {
    if a.batch.count == 1 { 0..out.batch.count } else { matrix..matrix + 1 }
}

pub fn fill_with(work: &mut Work, out: &View, value: f64) -> Result {
    fill(work, out, &Factor::real(out.dtype, value))
}

pub fn fill_with_identity(work: &mut Work, out: &View) -> Result {
    fill_with(work, out, 0.0)?;
    fill_with(work, &out.diagonal(), 1.0)
}

/// Spoils all that the call writes if any matrix has failed. `explain` gets the place of the first, and its status.
pub fn report_first_failure(work: &mut Work, info: &View, explain: Explain) -> Result {
    let statuses = info.to_read(work)?;
    let mut all = (0..info.batch.count).map(|matrix| [matrix, statuses.at::<f64>(matrix, 0, 0) as u32, 0]);
    if let Some(failed) = all.find(|[_, status, _]| *status != 0) {
        work.report(&|| explain(failed));
    }
    Ok(())
}
