//! Refuses a problem whose working memory no binding of the device can hold, before any of it is allocated.

use super::tridiagonal::leaves;
use crate::array::Dtype;
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::linalg::small;
use crate::math::conventions::{Job, check_sides};

pub fn check(work: &Work, job: Job, dtype: Dtype, (rows, cols): (u32, u32), count: u32) -> Result {
    let short = rows.min(cols);
    if short == 0 {
        return Ok(());
    }
    check_sides(rows, cols)?;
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
    let limit = work.engine.limits.max_storage_buffer_binding_size;
    ensure!(
        needed <= limit,
        TooLarge,
        "{count} × {rows} × {cols} is too large for this device: it needs {needed} bytes of working memory in one buffer, \
         and maxStorageBufferBindingSize is {limit}"
    );
    Ok(())
}
