//! Grouped-query attention, with no matrix of scores. Few queries cannot fill a GPU, and a long
//! cache is too much for one workgroup, so then the keys are shared out and the pieces merged by a reduction.

mod backward;

use super::Formula;
use super::binder::Launch;
use super::formula::Input;
use super::map::copy;
use super::reduce::{Reduction, Terms, reduce};
use super::tasks::Attention;
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::shaders::attention::{FEW, MANY, QUERIES};
use crate::shaders::formulas::attention::{ATTENDED, PIECE_OF_ATTENTION};
use crate::shaders::{INDICES, reductions};
use crate::tuning::Choice;

const THREADS: u32 = 128;
/// The most memory for the pieces' totals. If the queries need more, they go in several rounds.
const MAX_SCRATCH: u64 = 32 << 20;

fn finish(out: &View) -> Formula {
    ATTENDED.writing([Input::Value], [out])
}

/// What a workgroup takes at a time.
#[derive(Clone, Copy)]
struct Tile {
    queries: u32,
    keys: u32,
    /// What many.wgsl stages at a time: some packs of each key, and the values of the keys that some seats scored.
    strip: u32,
    scorers: u32,
}

/// That of shaders/attention/few.wgsl.
const FOR_FEW: Tile = Tile { queries: 4, keys: THREADS / 4, strip: 0, scorers: 0 };
/// The rows and columns in which the threads of many.wgsl sit.
const SEATS: (u32, u32) = (8, 16);

impl Attention<'_> {
    pub fn run(&self, work: &mut Work, out: &View) -> Result {
        let tile = self.tile(work);
        // The positions are on the GPU, so the work is planned for a full cache.
        let enough = u64::from(work.tuning.profile.attention_groups / out.batch.count);
        let tiles = self.keys.rows.div_ceil(tile.keys);
        // Each piece adds to the merge that follows, even if the cache is nearly empty. A power of two suits that best.
        let worthwhile = tiles.min(16).max(1 << (tiles / 4).max(1).ilog2());
        // A workgroup with many queries does more, so fewer fill the GPU.
        let enough = if tile.queries == FOR_FEW.queries { enough } else { enough / 2 };
        let filling = (enough / self.groups(tile).max(1)).min(worthwhile.into());
        let fewest = self.keys.rows.div_ceil(work.tuning.longest_run());
        let pieces = work.tuning.choose(Choice::AttentionPieces, filling as u32).max(fewest);
        if pieces <= 1 || out.is_empty() {
            return self.launch(work, tile, 1, &finish(out));
        }
        let row_bytes = u64::from(pieces) * u64::from(out.cols) * u64::from(out.batch.count) * Dtype::U32x4.bytes();
        let step = (MAX_SCRATCH / row_bytes).max(1) as u32;
        for first in (0..out.rows).step_by(step as usize) {
            let part = |view: &View| view.row_range(first..out.rows.min(first + step));
            let (q, positions) = (&part(self.q), &part(self.positions));
            Attention { q, positions, scale: self.scale.clone(), ..*self }.run_in_pieces(
                work,
                tile,
                pieces,
                &part(out),
            )?;
        }
        Ok(())
    }

    fn run_in_pieces(&self, work: &mut Work, tile: Tile, pieces: u32, out: &View) -> Result {
        // The reduction writes a vector, so rows with gaps between them are copied into place after it.
        let Some(flat) = out.flattened() else {
            let whole = View::scratch(work, Dtype::F32, out.shape(), out.batch.count)?;
            self.run_in_pieces(work, tile, pieces, &whole)?;
            return copy(work, &whole, out);
        };
        let partials = View::scratch(work, Dtype::U32x4, (pieces * out.rows, out.cols), out.batch.count)?;
        self.launch(work, tile, pieces, &PIECE_OF_ATTENTION.writing([Input::Value], [&partials]))?;
        let by_element = partials.arranged((flat.cols, pieces), (1, flat.cols.into()));
        let merging = Reduction::merged(&reductions::ATTENDED, Dtype::F32, Dtype::U32x4);
        reduce(work, merging, &Terms::of(&by_element), &finish(&flat.transposed()))
    }

    /// The packs of the values that each thread of many.wgsl adds up.
    fn share(&self) -> u32 {
        (self.head_size / 4).div_ceil(SEATS.1)
    }

    /// The largest that the queries fill, and that workgroup memory has room for.
    fn tile(&self, work: &Work) -> Tile {
        let wanted = work.tuning.choose(Choice::AttentionQueries, self.q.rows.saturating_mul(self.sharing()));
        let fits = |&Tile { queries, keys, strip, scorers }: &Tile| {
            let staged = (strip * (keys + 1)).max(SEATS.1 * (queries + 1) + scorers * self.head_size);
            let bytes = 4 * queries * (self.head_size + 2) + 16 * staged + 32;
            queries <= wanted && bytes <= work.engine.limits.max_compute_workgroup_storage_size
        };
        let loads = 2 * self.share().min(2);
        // The queries of each thread, and the packs of the values that it stages at a time.
        let tiles = [(4, loads), (4, 2), (2, loads), (2, 2), (2, 1)].map(|(each, loads): (u32, u32)| {
            let scorers = 1 << (loads * THREADS / self.head_size).clamp(1, SEATS.1).ilog2();
            let strip = (1..=4 * loads.min(2)).rfind(|strip| (self.head_size / 4).is_multiple_of(*strip)).unwrap_or(1);
            Tile { queries: each * SEATS.0, keys: 4 * SEATS.1, strip, scorers }
        });
        tiles.into_iter().find(fits).unwrap_or(FOR_FEW)
    }

    fn groups(&self, tile: Tile) -> u64 {
        let all = u64::from(self.q.rows) * u64::from(self.sharing());
        all.div_ceil(tile.queries.into()) * u64::from(self.keys.cols / self.head_size)
    }

    fn launch(&self, work: &mut Work, tile: Tile, pieces: u32, formula: &Formula) -> Result {
        let (packs, is_few) = (self.head_size / 4, tile.queries == FOR_FEW.queries);
        // With few queries, loads take longer than the arithmetic.
        let per_key = u64::from(self.head_size) * if is_few { 64 } else { 6 * u64::from(tile.queries) };
        let (variant, kernel) = if is_few { ("attention few", &FEW) } else { ("attention many", &MANY) };
        let mut launch = Launch::new(variant, Dtype::F32, 4, &[&QUERIES, kernel, &INDICES]);
        launch.lean(true).reporting(Some(self.bounds().explain()));
        match is_few {
            true => launch.constant("STEPS", tile.keys.div_ceil(THREADS / packs)),
            false => launch
                .constant("EACH", tile.queries / SEATS.0)
                .constant("SCORERS", tile.scorers)
                .constant("VALUE_LOADS", (4 * tile.scorers * packs).div_ceil(THREADS))
                .constant("SHARE", self.share())
                .constant("STRIP", tile.strip)
                .constant("KEY_LOADS", (tile.strip * tile.keys).div_ceil(THREADS)),
        };
        launch
            .constant("THREADS", THREADS)
            .constant("PACKS", packs)
            .constant("QUERIES", tile.queries)
            .flag("UNROLLED", work.tuning.unrolls())
            .param("pieces", pieces)
            .read("positions", self.positions, false);
        self.describe(&mut launch).formula(formula, Dtype::U32x4, false).run(
            work,
            self.groups(tile) * u64::from(pieces),
            per_key * u64::from(self.keys.rows.div_ceil(pieces)),
        )
    }

    /// What every kernel of attention is given.
    fn describe<'a, 'b>(&'a self, launch: &'b mut Launch<'a>) -> &'b mut Launch<'a> {
        launch
            .param("rows", self.q.rows)
            .param("heads", self.keys.cols / self.head_size)
            .param("sharing", self.sharing())
            .param("capacity", self.keys.rows)
            .param("causal", self.is_causal.into())
            .scalar("scale", &self.scale)
            .read("q", self.q, true)
            .read("keys", self.keys, true)
            .read("values", self.values, true)
    }
}
