//! Decides how threads share a reduction. It aims at enough workgroups to fill the GPU, with several
//! loads for each thread, and with neighbouring threads reading neighbouring memory.

use crate::array::Dtype;
use crate::kernels::map::MOST_COST_IN_PACKS;
use crate::tuning::{Choice, Tuning};

/// What the decision depends on.
pub struct Workload {
    pub rows: u32,
    pub length: u32,
    /// The most terms that a row has in the band.
    pub reach: u32,
    pub batch_count: u32,
    /// Whether the rows run along memory, or else across it.
    pub along: bool,
    /// The elements in one load.
    pub pack: u32,
    pub stored: Dtype,
    /// Whether the arithmetic is f64, which then outweighs the loads.
    pub emulated: bool,
    /// Whether there is a second operand, and whether it is the same for every row.
    pub has_b: bool,
    pub has_common_vector: bool,
    /// The work of computing a term, in f32 operations, if it is not just loaded.
    pub cost: u32,
}

pub struct Layout {
    pub along: bool,
    pub pack: u32,
    /// The loads that each thread starts before it waits for any.
    pub unroll: u32,
    /// The threads that sit side by side along memory.
    pub lanes: u32,
    /// The rows that one thread works on.
    pub totals: u32,
    /// Workgroups that together cover the rows.
    pub blocks: u32,
    /// What each row has in the band is cut into `pieces` of this length, with a partial total each.
    pub piece: u32,
    pub pieces: u32,
}

/// How the threads of one workgroup are arranged.
struct Team {
    lanes: u32,
    blocks: u32,
    /// The terms of a row that they take together, if each thread loads once.
    stride: u32,
    /// The terms that a workgroup has to walk through.
    span: u32,
}

/// In one *round*, each thread loads this many times.
const LOADS_PER_ROUND: u32 = 4;
/// A row with no more rounds than this is never cut, since a second dispatch would cost more than it saves.
const ROUNDS_NOT_WORTH_CUTTING: u32 = 8;
/// A row is cut so that no piece has more rounds than this. Short running sums lose less to rounding.
const MOST_ROUNDS: u32 = 64;
const LONG_COLUMN: u32 = 4096;
/// Computed terms may have loops of their own, so a thread's rounds may not cost more than this for one load of each.
const MOST_COST_OF_ROUNDS: u32 = 1 << 16;

fn power_of_two_within(count: u32, most: u32) -> u32 {
    count.clamp(1, most).next_power_of_two()
}

impl Layout {
    pub fn choose(tuning: &Tuning, workload: &Workload, may_split: bool) -> Self {
        let totals = workload.rows_per_thread(tuning);
        let team =
            if workload.along { workload.team_along(tuning, totals) } else { workload.team_across(tuning, may_split) };
        let round = LOADS_PER_ROUND * team.stride;
        let rounds = team.span.div_ceil(round).max(1);
        let wanted = if may_split { workload.pieces(tuning, rounds, team.blocks) } else { 1 };
        let piece = rounds.div_ceil(wanted) * round;
        Self {
            along: workload.along,
            pack: workload.pack,
            unroll: workload.unroll(tuning),
            lanes: team.lanes,
            totals,
            blocks: team.blocks,
            piece,
            pieces: team.span.div_ceil(piece).max(1),
        }
    }
}

impl Workload {
    /// The workgroups that one matrix needs, for the batch to fill the GPU.
    fn enough_groups(&self, tuning: &Tuning) -> u32 {
        let wants_fewer = !self.along || self.cost > 0 || self.stored.format().bits == 8;
        let groups = if wants_fewer { tuning.profile.reduce_groups_fewer } else { tuning.profile.reduce_groups };
        groups.div_ceil(self.batch_count)
    }

    /// Whether long columns are read an element at a time. They repay more loads in flight, and more lanes side by side.
    fn has_long_narrow_columns(&self) -> bool {
        !self.along && self.pack == 1 && !self.emulated && !self.has_b && self.length >= LONG_COLUMN
    }

    fn loads_each(&self, tuning: &Tuning) -> u32 {
        let profile = &tuning.profile;
        if self.emulated {
            // Merging two threads' totals costs more than a term does.
            return 4 * profile.reduce_loads_each;
        }
        if self.stored.has_blocks() { profile.reduce_quantised_loads_each } else { profile.reduce_loads_each }
    }

    /// Loads in flight hide the wait for memory. Where each brings much arithmetic, there is none to hide.
    fn unroll(&self, tuning: &Tuning) -> u32 {
        let preferred = match (
            self.emulated || self.stored.has_blocks() || self.cost > MOST_COST_IN_PACKS,
            self.along && self.pack > 1,
        ) {
            (true, _) if self.emulated && self.pack > 1 && !self.along && self.length >= LONG_COLUMN => 2,
            (true, _) => 1,
            (_, true) => 2,
            _ if self.has_long_narrow_columns() => 8,
            _ => 4,
        };
        tuning.choose(Choice::ReduceUnroll, preferred)
    }

    fn rows_per_thread(&self, tuning: &Tuning) -> u32 {
        if !self.along {
            // One load across the rows has an element of each.
            return self.pack;
        }
        if self.pack == 1 || self.emulated || !self.has_common_vector {
            return 1;
        }
        // A thread with several rows loads the vector once for all of them. The smaller the matrix's elements,
        // the more of the traffic is the vector's, and so the more rows should share it.
        let elements = u64::from(self.rows) * u64::from(self.length);
        let large = self.rows >= 64 && self.length >= 1024 && elements >= u64::from(tuning.profile.share_vector_from);
        let preferred = match (large && self.has_b, self.stored.has_blocks()) {
            (false, _) => 1,
            (true, false) => 2,
            (true, true) => 4,
        };
        tuning.choose(Choice::ReduceTotals, preferred)
    }

    /// The lanes share a row, and a workgroup has as many such teams as fit.
    fn team_along(&self, tuning: &Tuning, totals: u32) -> Team {
        let (rows, loads) = (self.rows.div_ceil(totals), self.reach.div_ceil(self.pack));
        let for_long_rows = loads / self.loads_each(tuning);
        // Few rows need more lanes to fill the GPU, down to two loads for each.
        let to_fill = (self.enough_groups(tuning) * tuning.threads).div_ceil(rows.max(1));
        // Neighbouring lanes read whole lines of the cache. In f64, a short row does not repay merging their totals.
        let side_by_side = if self.emulated { (loads / 8).min(8) } else { (loads / 2).min(8).max(loads.min(2)) };
        let preferred =
            power_of_two_within(for_long_rows.max(to_fill.min(loads / 2)).max(side_by_side), tuning.threads);
        let lanes = tuning.choose(Choice::ReduceLanes, preferred);
        Team { lanes, blocks: rows.div_ceil(tuning.threads / lanes), stride: lanes * self.pack, span: self.reach }
    }

    /// Each lane has a pack of rows, and the other threads of the workgroup share out their terms.
    fn team_across(&self, tuning: &Tuning, may_split: bool) -> Team {
        let packs = self.rows.div_ceil(self.pack);
        // 32 lanes are enough for whole memory transactions, and leave the most threads to share a long row.
        // Short rows have no work for so many, so those threads become more lanes.
        let mut sharing = self.length / self.loads_each(tuning);
        if self.pack == 1 {
            // Narrow loads need longer runs, so the threads share a row only as far as that helps to fill the GPU.
            sharing = sharing.min(LOADS_PER_ROUND * self.enough_groups(tuning) * tuning.threads / packs.max(1));
        }
        let sharing = power_of_two_within(sharing, tuning.threads);
        let most = match self.has_long_narrow_columns() {
            true => (tuning.threads / sharing).max(128),
            // With more lanes, a few totals in f64 would leave one workgroup with a long chain of merges.
            false if self.emulated && !may_split && packs < self.enough_groups(tuning) => 2,
            false => (tuning.threads / sharing).max(32),
        };
        let preferred = power_of_two_within(packs, most);
        let lanes = tuning.choose(Choice::ReduceLanes, preferred);
        // A band starts one term later in each row, so a workgroup's rows together reach further than one does.
        let span = self.length.min(self.reach + lanes * self.pack);
        Team { lanes, blocks: packs.div_ceil(lanes), stride: tuning.threads / lanes, span }
    }

    fn pieces(&self, tuning: &Tuning, rounds: u32, blocks: u32) -> u32 {
        let to_fill = (self.enough_groups(tuning) / blocks.max(1)).min(rounds / 2);
        let most = MOST_ROUNDS.min(MOST_COST_OF_ROUNDS / self.cost.max(1));
        let preferred =
            if rounds > ROUNDS_NOT_WORTH_CUTTING.min(most) { to_fill.max(rounds.div_ceil(most)) } else { 1 };
        tuning.choose(Choice::ReducePieces, preferred)
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::{Dtype, LOADS_PER_ROUND, Layout, MOST_ROUNDS, Tuning, Workload};
    use crate::tuning::Profile;

    fn gemv(rows: u32, length: u32, along: bool, batch_count: u32) -> Workload {
        let (stored, reach) = (Dtype::F32, length);
        Workload {
            rows,
            length,
            reach,
            batch_count,
            along,
            pack: 4,
            stored,
            emulated: false,
            has_b: true,
            has_common_vector: true,
            cost: 0,
        }
    }

    #[wasm_bindgen_test]
    fn every_term_has_a_thread_and_no_thread_has_too_many() {
        let sizes = [1, 7, 64, 1000, 4099, 1 << 20];
        for (profile, threads) in Profile::extremes().into_iter().zip([256, 128].into_iter().cycle()) {
            for (rows, length) in sizes.into_iter().flat_map(|rows| sizes.map(|length| (rows, length))) {
                for along in [true, false] {
                    let layout = Layout::choose(&Tuning::new(threads, profile), &gemv(rows, length, along, 1), true);
                    let (teams, sharing) = match along {
                        true => (threads / layout.lanes, layout.lanes * layout.pack),
                        false => (layout.lanes, threads / layout.lanes),
                    };
                    assert!(layout.lanes.is_power_of_two() && layout.lanes <= threads);
                    assert!(layout.blocks * teams * layout.totals >= rows);
                    assert!(layout.pieces * layout.piece >= length && (layout.pieces - 1) * layout.piece < length);
                    assert!(layout.piece / sharing <= LOADS_PER_ROUND * MOST_ROUNDS);
                }
            }
        }
    }

    #[wasm_bindgen_test]
    fn a_long_row_is_cut_to_fill_the_gpu_unless_a_batch_does_that() {
        let pieces = |reduce_groups, batch_count| {
            let tuning = Tuning::new(256, Profile { reduce_groups, ..Profile::LARGE_GPU });
            Layout::choose(&tuning, &gemv(1, 1 << 23, true, batch_count), true).pieces
        };
        assert_eq!([pieces(1024, 1), pieces(64, 1), pieces(1024, 8)], [1024, 64, 128]);
    }
}
