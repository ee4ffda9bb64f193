//! The gradients of attention; see shaders/attention/backward.wgsl.

use super::{Attention, SEATS, THREADS};
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::gpu::binder::Launch;
use crate::shaders::attention::BACKWARD;

/// The others that a workgroup takes at a time.
const TILE: u32 = 4 * SEATS.1;

impl Attention<'_> {
    /// Adds to the gradients of q, the keys and the values. `grad` is that of the output.
    pub fn backward(&self, work: &mut Work, grad: &View, [q_grad, keys_grad, values_grad]: [&View; 3]) -> Result {
        if q_grad.is_empty() {
            return Ok(());
        }
        self.bounds().check(work, self.positions)?;
        let (heads, packs) = (self.keys.cols / self.head_size, self.head_size / 4);
        let queries = self.q.rows * self.sharing();
        let totals = View::scratch(work, Dtype::U32x4, (heads, queries), q_grad.batch.count)?;
        // A thread has registers for about 64 sums of each gradient.
        let each = if self.share() <= 2 { 4 } else { 2 };
        let own = each * SEATS.0;
        // Both parts of what is staged fit WebGPU's default 16 KiB.
        let strip = (1..=8).rfind(|strip| packs.is_multiple_of(*strip)).unwrap_or(1);
        let scorers = 1 << (64 / packs).min(SEATS.1).ilog2();
        // Each of the others takes a thread several rounds of its loops. Long runs go in pieces, each adding to the last.
        let piece = (work.tuning.longest_run() / 4).next_multiple_of(TILE);
        let (none, no_positions) = (grad.absent(Dtype::F32), grad.absent(Dtype::U32));

        for (is_totals, for_keys, own_grad) in [(true, false, &none), (false, false, q_grad), (false, true, keys_grad)]
        {
            let (count, others) = if for_keys { (self.keys.rows, queries) } else { (queries, self.keys.rows) };
            let mut launch = Launch::new("attention backward", Dtype::F32, 4, &[&BACKWARD]);
            launch.lean(true);
            launch
                .constant("THREADS", THREADS)
                .constant("PACKS", packs)
                .constant("EACH", each)
                .constant("SHARE", self.share())
                .constant("STRIP", strip)
                .constant("SCORERS", scorers)
                .constant("OWN_LOADS", (strip * own).div_ceil(THREADS))
                .constant("OTHER_LOADS", (strip * TILE).div_ceil(THREADS))
                .constant("WHOLE_LOADS", (4 * scorers * packs).div_ceil(THREADS))
                .flag("TOTALS", is_totals)
                .flag("FOR_KEYS", for_keys)
                .flag("UNROLLED", work.tuning.unrolls())
                .param("begin", 0)
                .param("end", 0)
                .read("grad", grad, true)
                .read("positions", if is_totals { self.positions } else { &no_positions }, false)
                .update("totals", &totals, false)
                .update("own_grad", own_grad, true)
                .update("values_grad", if for_keys { values_grad } else { &none }, true);
            let bound = self.describe(&mut launch).bound(work)?;
            let groups = u64::from(count.div_ceil(own)) * u64::from(heads);
            for begin in (0..others.max(1)).step_by(piece as usize) {
                let end = others.min(begin + piece);
                let cost = u64::from((end - begin).next_multiple_of(TILE)) * u64::from(24 * own * self.head_size);
                bound.run(work, &[begin, end], groups, cost)?;
            }
        }
        Ok(())
    }
}
