//! How threads share a reduction.

use super::{Reduction, Terms};
use crate::array::{Band, Dtype};
use crate::gpu::{Choice, Gpu};

/// Enough workgroups to fill a large GPU. Across columns, and for 8-bit weights, half as many are quicker.
const ENOUGH_GROUPS: u32 = 1024;

/// `lanes` threads sit side by side along memory.
pub struct Layout {
    /// Whether the rows run along memory.
    pub along: bool,
    pub pack: u32,
    /// Loads that each thread has in flight.
    pub unroll: u32,
    pub lanes: u32,
    /// The rows that one thread works on.
    pub totals: u32,
    /// Workgroups that together cover the rows.
    pub blocks: u32,
    /// What each row has in the band is cut into `pieces` of this length, with a partial total each.
    pub piece: u32,
    pub pieces: u32,
}

fn power_of_two_within(count: u32, most: u32) -> u32 {
    count.clamp(1, most).next_power_of_two()
}

impl Layout {
    pub fn choose(gpu: &Gpu, reduction: Reduction, terms: &Terms, may_split: bool) -> Self {
        let (threads, (rows, length)) = (gpu.limits.threads, terms.a.shape());
        let reach = terms.band.width().min(length.into()) as u32;
        let narrow = reach < length && reach <= 64;
        let along = narrow || rows == 1 || terms.a.view.runs_along_rows();
        let memory = if along { terms.a.view.clone() } else { terms.a.view.transposed() };
        let emulated = reduction.scalar.is_double();
        let quantised = memory.dtype.digit_bits().is_some();
        let widest = match (quantised, along) {
            (true, true) => 16,
            _ => (16 / memory.dtype.bytes() as u32).min(if along { 8 } else { 4 }),
        };
        // A tiny problem gains nothing from wide accesses, so it needs no more pipelines.
        let worthwhile = !emulated && rows.max(length) > 16 && memory.cols >= widest;
        let pack = if worthwhile && memory.is_packed(widest) { widest } else { 1 };
        let unroll = match (emulated || quantised, along && pack > 1) {
            (true, _) => 1,
            (_, true) => 2,
            _ => 4,
        };
        let unroll = gpu.choose(Choice::ReduceUnroll, unroll);
        // A software adapter has few cores, and pays dearly for each barrier.
        let enough = gpu.choose(
            Choice::ReduceGroups,
            if gpu.is_software() { 4 } else { ENOUGH_GROUPS >> u32::from(!along || memory.dtype == Dtype::Q8) },
        );
        let each = gpu.choose(Choice::ReduceEach, if gpu.is_software() { 64 } else { 8 << u32::from(quantised) });

        // The narrower the weights, the more of the loads are the vector's, unless rows share them.
        let shares = pack > 1 && along && terms.b.view.row_stride == 0 && terms.band == Band::ALL;
        let large = rows >= 64 && length >= 1024 && u64::from(rows) * u64::from(length) >= 1 << 22;
        let sharing = match (large && terms.b.view.cols > 0, quantised) {
            (false, _) => 1,
            (true, false) => 2,
            (true, true) => 4,
        };
        let totals = if shares {
            gpu.choose(Choice::ReduceTotals, sharing)
        } else if along {
            1
        } else {
            pack
        };

        let (lanes, blocks, depth) = if along {
            let rows = rows.div_ceil(totals);
            // Several terms a thread where rows are plenty; else as many threads as there are packs.
            let packs = reach.div_ceil(pack);
            let filling = (enough * threads).div_ceil(rows.max(1));
            let lanes = (packs / each).max(filling.max(8).min(packs / 2)).max(packs.min(2));
            let lanes = gpu.choose(Choice::ReduceLanes, power_of_two_within(lanes, threads));
            (lanes, rows.div_ceil(threads / lanes), lanes * pack)
        } else {
            let packs = rows.div_ceil(pack);
            // Narrow workgroups need fewer pieces; short columns leave nothing to share out.
            let lanes = 32.max(threads / power_of_two_within(length / each, threads));
            let lanes = gpu.choose(Choice::ReduceLanes, power_of_two_within(packs, lanes));
            (lanes, packs.div_ceil(lanes), threads / lanes)
        };

        // The columns of one workgroup meet a band at different heights.
        let covered = if along { reach } else { length.min(reach + lanes * pack) };

        // A round gives each thread four packs. A second dispatch must be worth its launch, and a
        // thread's running sum stays short, for accuracy.
        let round = 4 * depth;
        let rounds = covered.div_ceil(round).max(1);
        let filling = (enough / blocks.max(1)).min(rounds / 2);
        let pieces = if rounds > 8 { filling.max(rounds.div_ceil(64)) } else { 1 };
        let pieces = if may_split { gpu.choose(Choice::ReducePieces, pieces) } else { 1 };
        let piece = rounds.div_ceil(pieces) * round;
        Self { along, pack, unroll, lanes, totals, blocks, piece, pieces: covered.div_ceil(piece).max(1) }
    }
}
