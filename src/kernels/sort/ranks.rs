//! Sorts each row of a matrix of distinct keys, which are pairs of words.

use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::binder::Launch;
use crate::shaders::sort::RANKS;

/// Returns the `keep` smallest keys of each row, in order. Longer runs than that are cut short
/// after every pass, so keeping few is quick.
pub fn sort(work: &mut Work, mut keys: View, keep: u32) -> Result<View> {
    let (threads, mut run) = (work.tuning.threads, 1);
    while run < keys.cols {
        // Short runs are searched quickly, so many are merged at once.
        let ways = (64 / run).max(8);
        let span = run.saturating_mul(ways).min(keys.cols);
        let longer = span.min(keep);
        let kept = keys.cols / span * longer + longer.min(keys.cols % span);
        let merged = View::scratch(work, Dtype::U32x2, (keys.rows, kept), keys.batch.count)?;
        Launch::new("sort", Dtype::U32, 1, &[&RANKS])
            .constant("THREADS", threads)
            .param("rows", keys.rows)
            .param("cols", keys.cols)
            .param("run", run)
            .param("span", span)
            .param("longer", longer)
            .read("keys", &keys, false)
            .write("merged", &merged, false)
            .run(work, keys.len().div_ceil(threads.into()), 1 << 20)?;
        (keys, run) = (merged, longer);
    }
    Ok(keys)
}
