//! Causal grouped-query attention, with no matrix of scores. Few queries cannot fill a GPU, so then
//! the keys are shared out too, and the pieces merged by a reduction.

use super::binder::Launch;
use super::formula::{Arg, Factor, Formula, write};
use super::reduce::{Reduction, Terms, reduce};
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::{Work, sources};

sources! {
    ATTENTION = "attention.wgsl";
    ENDINGS = "formulas/attention.wgsl";
    ATTENDED = "reductions/attended.wgsl";
}

/// Also the keys in a tile.
const THREADS: u32 = 128;
pub const MAX_HEAD_SIZE: u32 = 256;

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
        let finish = |out: &View| Formula::new(&ENDINGS, "attended", [Arg::Value, write(out)]);
        // The positions are on the GPU, so the work is planned for a full cache.
        let enough = if work.gpu.is_software { 1 } else { 512 };
        let pieces = (enough / self.groups().max(1)).min(self.keys.rows.div_ceil(THREADS).into());
        let pieces = work.gpu.choose("attention.pieces", pieces as u32);
        let Some(flat) = out.flattened().filter(|_| pieces > 1) else { return self.launch(work, 1, &finish(out)) };
        let partials = View::scratch(work, Dtype::C64, pieces, flat.cols)?;
        self.launch(
            work,
            pieces,
            &Formula::new(&ENDINGS, "piece_of_attention", [Arg::Value, write(&partials.layered(out.shape()))]),
        )?;
        reduce(
            work,
            Reduction::merged(&ATTENDED, Dtype::F32, Dtype::C64),
            &Terms::of(&partials.transposed()),
            &finish(&flat.transposed()),
        )
    }

    /// The heads of q for each of the cache.
    fn sharing(&self) -> u32 {
        self.q.cols / self.keys.cols
    }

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
            .flag("UNROLLED", work.gpu.unrolls())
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
            .formula(formula, Dtype::C64, false)
            .run(work, self.groups() * u64::from(pieces), cost)
    }
}
