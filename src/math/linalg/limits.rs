//! Refuses a problem whose working memory no binding of the device can hold, before any of it is allocated.

use super::tridiagonal::leaves;
use crate::array::Dtype;
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::linalg::small;

/// Past these, some thread's loops would run too long.
const MOST_OF_SHORTER_SIDE: u32 = 1 << 15;
const MOST_OF_LONGER_SIDE: u32 = 1 << 25;

/// What is done with a matrix, as far as that decides the largest buffer.
#[derive(Clone, Copy, PartialEq)]
pub enum Job {
    /// It is copied, and perhaps factored.
    Copy,
    Eigen,
    Svd,
}

pub fn check(work: &Work, job: Job, dtype: Dtype, (rows, cols): (u32, u32), count: u32) -> Result {
    let (short, long) = (rows.min(cols), rows.max(cols));
    if short == 0 {
        return Ok(());
    }
    ensure!(
        short <= MOST_OF_SHORTER_SIDE && long <= MOST_OF_LONGER_SIDE,
        TooLarge,
        "a {rows} × {cols} matrix is too large for this device: its sides may be {MOST_OF_SHORTER_SIDE} and \
         {MOST_OF_LONGER_SIDE} at most"
    );
    let bytes = |dtype: Dtype, (rows, cols): (u32, u32)| {
        (u64::from(rows) * u64::from(cols) * dtype.bytes()).next_multiple_of(16)
    };
    // A wide matrix may be copied as its transpose.
    let copy = |rows: u32, cols: u32| bytes(dtype, (rows, if cols == 1 { 1 } else { cols.next_multiple_of(4) }));
    let spectral = match job {
        Job::Copy => 0,
        _ if small::takes(work, (short, short)) => bytes(dtype, small::spill_shape((short, short), true)),
        _ => {
            let (leaf, leaves) = leaves(work, if job == Job::Svd { 2 * short } else { short });
            bytes(dtype.real(), (leaf * leaves, short.next_multiple_of(4).max(leaf * leaves / 2)))
        }
    };
    let needed = copy(rows, cols).max(copy(cols, rows)).max(spectral).saturating_mul(count.into());
    let limit = work.gpu.limits.max_storage_buffer_binding_size;
    ensure!(
        needed <= limit,
        TooLarge,
        "{count} × {rows} × {cols} is too large for this device: it needs {needed} bytes of working memory in one buffer, \
         and maxStorageBufferBindingSize is {limit}"
    );
    Ok(())
}
