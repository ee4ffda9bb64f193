//! Projects a single token, with its norm, its rotary embedding and its write to a cache in the same dispatch. A decoder
//! spends most of its time waiting for one short dispatch after another, so each that is saved counts.

use super::binder::Launch;
use super::tasks::{CACHE_POSITION, Layer, Projection};
use super::{Bounds, Factor};
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::shaders::formulas::{ACTIVATIONS, NORMS};
use crate::shaders::scalar::{CIRCLE, TURN_BITS, TURNING, TURNS};
use crate::shaders::{INDICES, TOKEN};
use crate::tuning::{Choice, Tuning};

const THREADS: u32 = 128;
/// What the shader calls the operands of each part.
const PARTS: [[&str; 3]; 3] =
    [["weights0", "bias0", "out0"], ["weights1", "bias1", "out1"], ["weights2", "bias2", "out2"]];

/// The parts of stacks that a dispatch's parameters have room for.
const MAX_STACKED_PARTS: u32 = 12;

/// Does the whole layer, if this kernel suits it.
pub fn as_one_token(work: &mut Work, layer: &Layer, projections: &[Projection]) -> Option<Result> {
    layer.suits_token_kernel(&work.tuning, projections).then(|| layer.project_token(work, projections))
}

/// Otherwise: how many projections one matrix product has bindings for.
pub fn most_side_by_side(work: &Work, x: &View, projections: &[Projection]) -> usize {
    // x takes a binding, and so do the sums of a long product, and a status.
    let taken = 1 + u32::from(x.cols > work.tuning.longest_run()) + u32::from(work.status.is_some());
    let free = work.engine.limits.max_storage_buffers_per_shader_stage.min(MAX_STACKED_PARTS + 1) - taken;
    let each = if projections.iter().any(|one| one.bias.is_some()) { 3 } else { 2 };
    (free / each).max(1) as usize
}

/// The elements that a thread loads at once from each of these.
fn pack_of(projections: &[Projection]) -> u32 {
    let widest = |weights: &View| if weights.dtype.has_blocks() { 16 } else { 16 / weights.dtype.bytes() as u32 };
    projections.iter().map(|one| widest(&one.weights)).min().unwrap_or(1)
}

impl Layer<'_> {
    /// Whether this is one token, with weights whose rows are whole packs, and short enough for one workgroup each.
    fn suits_token_kernel(&self, tuning: &Tuning, projections: &[Projection]) -> bool {
        let (pack, depth) = (pack_of(projections), self.x.cols);
        let is_possible = self.x.rows == 1 && (1..=tuning.longest_run()).contains(&depth) && depth.is_multiple_of(pack);
        is_possible
            && projections.iter().all(|one| one.weights.is_packed(pack))
            && tuning.choose(Choice::TokenKernel, 1) != 0
    }

    /// As many projections go in each dispatch as it has bindings for.
    fn project_token(&self, work: &mut Work, projections: &[Projection]) -> Result {
        let epsilon_on_gpu = self.norm.is_some_and(|(_, epsilon)| epsilon.known().is_none());
        let optional = [self.norm.is_some(), epsilon_on_gpu, self.positions.is_some(), self.rotary.is_some()];
        let taken = 1 + optional.iter().filter(|is| **is).count() + usize::from(work.status.is_some());
        let free = work.engine.limits.max_storage_buffers_per_shader_stage as usize - taken;
        let each = if projections.iter().any(|one| one.bias.is_some()) { 3 } else { 2 };
        let most = if self.is_gated { 2 } else { (free / each).clamp(1, PARTS.len()) };
        for group in projections.chunks(most) {
            let mut bounds =
                group.iter().find(|one| one.is_cached).map(|one| Bounds::or_none(CACHE_POSITION, one.out.rows));
            let shares_binding = |pair: &&[Projection]| {
                let [first, second] = [&pair[0].out.buffer, &pair[1].out.buffer];
                first.id == second.id && first.size <= work.engine.limits.max_storage_buffer_binding_size
            };
            let is_full = group.len() * each - group.windows(2).filter(shares_binding).count() >= free;
            // Reporting takes a binding, and a check of its own is quicker than a second pass over x.
            if let Some((bounds, positions)) = bounds.take_if(|_| is_full).zip(self.positions) {
                bounds.check(work, positions)?;
            }
            self.launch(work, group, bounds)?;
        }
        Ok(())
    }

    /// The lanes of a team, the pairs of rows that it has, and the packs of a row that a lane loads in one turn.
    fn layout(&self, tuning: &Tuning, parts: &[Projection], pack: u32, count: u32) -> (u32, u32, u32) {
        let rows = parts.iter().fold(0, |rows: u32, one| rows.saturating_add(one.weights.rows));
        let (loads, is_quantised) = (self.x.cols / pack, parts[0].weights.dtype.has_blocks());
        // The smaller the weights, the more of the traffic is x's, and so the more rows should share it.
        let is_large = u64::from(rows) * u64::from(self.x.cols) >= u64::from(tuning.profile.share_vector_from);
        let pairs = tuning.choose(Choice::ReduceTotals, if is_large && is_quantised { 4 } else { 2 }).div_ceil(2);
        let teams = rows.div_ceil(2 * pairs).saturating_mul(count);
        let to_fill = 1 << (tuning.profile.reduce_groups * THREADS / teams).max(8).ilog2();
        // Many lanes keep a long row's loads under way together. On a short one, they would cost more to add up.
        let each = match (is_quantised, loads >= 2 * THREADS) {
            (true, _) => 8,
            (_, true) => 2,
            _ => 16,
        };
        let preferred = to_fill.max(loads / each).min(loads).next_power_of_two();
        let lanes = tuning.choose(Choice::ReduceLanes, preferred).min(THREADS);
        // Where decoding takes long, a second load keeps the memory busy meanwhile.
        let is_decoded = is_quantised || parts[0].weights.dtype == Dtype::F16;
        let steps = tuning.choose(Choice::ReduceUnroll, if is_large && is_decoded && tuning.unrolls() { 2 } else { 1 });
        (lanes, pairs, if loads.is_multiple_of(steps * lanes) { steps } else { 1 })
    }

    fn launch(&self, work: &mut Work, parts: &[Projection], bounds: Option<Bounds>) -> Result {
        let (pack, depth) = (pack_of(parts), self.x.cols);
        let (lanes, pairs, steps) = self.layout(&work.tuning, parts, pack, parts[0].out.batch.count);
        let stored = if self.is_gated { &parts[..1] } else { parts };
        let heights = [0, 1, 2].map(|at| stored.get(at).map_or(0, |one| one.weights.rows));
        let rows_per_group = THREADS / lanes * pairs * if self.is_gated { 1 } else { 2 };
        let groups = heights.map(|height| height.div_ceil(rows_per_group));
        // A load takes as long as many operations.
        let cost = 34 * u64::from(THREADS / lanes * 2 * pairs * (depth + lanes));

        let (nothing, no_integers) = (self.x.absent(Dtype::F32), self.x.absent(Dtype::U32));
        let no_epsilon = Factor::real(Dtype::F32, 0.0);
        let (norm, epsilon) = self.norm.unwrap_or((&nothing, &no_epsilon));
        let (frequencies, interleaved) = self.rotary.unwrap_or((&nothing, false));
        let (norm, cache) = (norm.transposed(), parts.iter().find(|one| one.is_cached));

        let mut launch = Launch::new(
            "token",
            Dtype::F32,
            pack,
            &[&TOKEN, &ACTIVATIONS, &NORMS, &TURNING, &CIRCLE, &TURNS, &TURN_BITS],
        );
        for (at, [weights, bias, out]) in PARTS.into_iter().enumerate() {
            let own = stored.get(at).map_or(&nothing, |one| &one.out);
            launch.read(weights, parts.get(at).map_or(&nothing, |one| &one.weights), true);
            launch.read(bias, parts.get(at).and_then(|one| one.bias.as_ref()).unwrap_or(&nothing), false);
            _ = if self.accumulates { launch.update(out, own, false) } else { launch.write(out, own, false) };
        }
        launch
            .lean(true)
            .include(&[&INDICES])
            .reporting(bounds.map(Bounds::explain))
            .constant("THREADS", THREADS)
            .constant("PARTS", stored.len() as u32)
            .constant("LANES", lanes)
            .constant("LEVELS", lanes.ilog2().div_ceil(3))
            .constant("PAIRS", pairs)
            .constant("STEPS", steps)
            .constant("SUMS", 2 * pairs + u32::from(self.norm.is_some()))
            .flag("UNROLLED", work.tuning.unrolls())
            .flag("NORMED", self.norm.is_some())
            .flag("ROTARY", self.rotary.is_some())
            .flag("GATED", self.is_gated)
            .flag("ACCUMULATE", self.accumulates)
            .masked(cache.is_some())
            .param("depth", depth)
            .param("height0", heights[0])
            .param("height1", heights[1])
            .param("height2", heights[2])
            .param("start1", groups[0])
            .param("start2", groups[0] + groups[1])
            .param("turned", parts.iter().filter(|one| one.is_turned).count() as u32)
            .param("uncached", parts.iter().filter(|one| !one.is_cached).count() as u32)
            .param("capacity", cache.map_or(0, |one| one.out.rows))
            .param("half", frequencies.rows)
            .param("gap", if interleaved { 1 } else { frequencies.rows })
            .scalar("epsilon", epsilon)
            .read("x", self.x, true)
            .read("norm", &norm, true)
            .read("frequencies", frequencies, false)
            .read("positions", self.positions.unwrap_or(&no_integers), false)
            .run(work, groups.iter().copied().map(u64::from).sum(), cost)
    }
}
