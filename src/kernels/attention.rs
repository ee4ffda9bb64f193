//! Causal grouped-query attention, with no matrix of scores. Few queries cannot fill a GPU, and a long
//! cache is too much for one workgroup, so then the keys are shared out and the pieces merged by a reduction.

use super::binder::Launch;
use super::formula::Input;
use super::map::copy;
use super::reduce::{Reduction, Terms, reduce};
use super::{Factor, Formula};
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::shaders::formulas::attention::{ATTENDED, PIECE_OF_ATTENTION};
use crate::shaders::{ATTENTION, reductions};
use crate::tuning::Choice;

/// Each thread scores one key at a time, so this is also the number of keys in a tile.
const THREADS: u32 = 128;
pub const MAX_HEAD_SIZE: u32 = 256;
/// The most memory for the pieces' totals. If the queries need more, they go in several rounds.
const MAX_SCRATCH: u64 = 32 << 20;

fn finish(out: &View) -> Formula {
    ATTENDED.writing([Input::Value], [out])
}

pub struct Attention<'a> {
    pub q: &'a View,
    pub keys: &'a View,
    pub values: &'a View,
    pub positions: &'a View,
    pub head_size: u32,
    pub scale: Factor,
}

impl Attention<'_> {
    pub fn run(&self, work: &mut Work, out: &View) -> Result {
        // The positions are on the GPU, so the work is planned for a full cache.
        let enough = u64::from(work.tuning.profile.attention_groups / out.batch.count);
        let filling = (enough / self.groups().max(1)).min(self.keys.rows.div_ceil(THREADS).into());
        let fewest = self.keys.rows.div_ceil(work.tuning.longest_run());
        let pieces = work.tuning.choose(Choice::AttentionPieces, filling as u32).max(fewest);
        if pieces <= 1 || out.is_empty() {
            return self.launch(work, 1, &finish(out));
        }
        let row_bytes = u64::from(pieces) * u64::from(out.cols) * u64::from(out.batch.count) * Dtype::U32x4.bytes();
        let step = (MAX_SCRATCH / row_bytes).max(1) as u32;
        for first in (0..out.rows).step_by(step as usize) {
            let part = |view: &View| view.row_range(first..out.rows.min(first + step));
            let (q, positions) = (&part(self.q), &part(self.positions));
            Attention { q, positions, scale: self.scale.clone(), ..*self }.run_in_pieces(work, pieces, &part(out))?;
        }
        Ok(())
    }

    fn run_in_pieces(&self, work: &mut Work, pieces: u32, out: &View) -> Result {
        // The reduction writes a vector, so rows with gaps between them are copied into place after it.
        let Some(flat) = out.flattened() else {
            let whole = View::scratch(work, Dtype::F32, out.shape(), out.batch.count)?;
            self.run_in_pieces(work, pieces, &whole)?;
            return copy(work, &whole, out);
        };
        let partials = View::scratch(work, Dtype::U32x4, (pieces * out.rows, out.cols), out.batch.count)?;
        self.launch(work, pieces, &PIECE_OF_ATTENTION.writing([Input::Value], [&partials]))?;
        let by_element = partials.arranged((flat.cols, pieces), (1, flat.cols.into()));
        let merging = Reduction::merged(&reductions::ATTENDED, Dtype::F32, Dtype::U32x4);
        reduce(work, merging, &Terms::of(&by_element), &finish(&flat.transposed()))
    }

    /// How many heads of q share each head of the cache.
    fn sharing(&self) -> u32 {
        self.q.cols / self.keys.cols
    }

    /// A workgroup takes four queries that share a head of the cache.
    fn groups(&self) -> u64 {
        (u64::from(self.q.rows) * u64::from(self.sharing())).div_ceil(4) * u64::from(self.keys.cols / self.head_size)
    }

    fn launch(&self, work: &mut Work, pieces: u32, formula: &Formula) -> Result {
        let packs = self.head_size / 4;
        let cost = 64 * u64::from(self.head_size) * u64::from(self.keys.rows.div_ceil(pieces));
        Launch::new("attention", Dtype::F32, 4, &[&ATTENTION])
            .constant("THREADS", THREADS)
            .constant("PACKS", packs)
            .constant("STEPS", THREADS.div_ceil(THREADS / packs))
            .flag("UNROLLED", work.tuning.unrolls())
            .param("rows", self.q.rows)
            .param("heads", self.keys.cols / self.head_size)
            .param("sharing", self.sharing())
            .param("capacity", self.keys.rows)
            .param("pieces", pieces)
            .scalar("scale", &self.scale)
            .read("q", self.q, true)
            .read("keys", self.keys, true)
            .read("values", self.values, true)
            .read("positions", self.positions, false)
            .formula(formula, Dtype::U32x4, false)
            .run(work, self.groups() * u64::from(pieces), cost)
    }
}
