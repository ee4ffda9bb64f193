//! Running sums or products along each row.

use super::binder::{Launch, operation_cost};
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::shaders::{SCAN, SCAN_ENDS};
use crate::tuning::Choice;

/// The bytes that a thread takes in each round.
const RUN_BYTES: u32 = 32;
/// A piece has no more rounds than this, since short running sums lose less to rounding.
const MOST_ROUNDS: u32 = 64;
/// Nor is a row with only this many cut up, as that takes two more dispatches.
const ROUNDS_NOT_WORTH_CUTTING: u32 = 8;

/// outᵢⱼ ← xᵢ₀ + … + xᵢⱼ. `out` may be exactly `x`.
///
/// If it `multiplies`, the product of any stretch of a row must be within the range, since stretches are taken by themselves.
pub fn scan(work: &mut Work, x: &View, multiplies: bool, out: &View) -> Result {
    let (scalar, (rows, cols), count) = (out.dtype, out.shape(), out.batch.count);
    let (threads, run) = (work.tuning.threads, RUN_BYTES / scalar.bytes() as u32);
    // Where the rows lie side by side in memory, a thread to each is what makes neighbours read neighbouring memory.
    let is_across = !out.runs_along_rows() && rows >= 8;
    let lanes = if is_across { 1 } else { cols.div_ceil(run).min(threads).next_power_of_two() };
    let rounds = cols.div_ceil(lanes * run);
    let teams_wanted = work.tuning.profile.reduce_groups * (threads / lanes);
    let to_fill = if rounds > ROUNDS_NOT_WORTH_CUTTING { teams_wanted / count / rows } else { 1 };
    let preferred = rounds.div_ceil(to_fill.max(1)).min(MOST_ROUNDS);
    let piece = work.tuning.choose(Choice::ScanRounds, preferred) * lanes * run;
    let pieces = cols.div_ceil(piece);

    let pass = |work: &mut Work, totals_only: bool, before: &View, turns: &View, out: &View| {
        let pieces = pieces - u32::from(totals_only);
        Launch::new("scan", scalar, run / 2, &[&SCAN, &SCAN_ENDS])
            .constant("THREADS", threads)
            .constant("PACKS", 2)
            .constant("RUN", run)
            .flag("TOTALS_ONLY", totals_only)
            .flag("MULTIPLIES", multiplies)
            .param("rows", rows)
            .param("cols", cols)
            .param("lane_bits", lanes.ilog2())
            .param("piece", piece)
            .param("pieces", pieces)
            .read("x", x, true)
            .read("before", before, false)
            .update("turns", turns, false)
            .write("out", out, !totals_only)
            .run(
                work,
                (u64::from(rows) * u64::from(pieces)).div_ceil((threads / lanes).into()),
                u64::from(threads / lanes * piece) * (64 + 4 * operation_cost(scalar)),
            )
    };
    let nothing = out.block(0, 0, 0, 0);
    if pieces == 1 {
        return pass(work, false, &nothing, &out.absent(Dtype::U32x4), out);
    }
    // The last piece comes before no other, so its total is not needed.
    let mut for_pieces = |dtype| match is_across {
        true => View::scratch(work, dtype, (pieces - 1, rows), count).map(|view| view.transposed()),
        false => View::scratch(work, dtype, (rows, pieces - 1), count),
    };
    let (totals, turns) = (for_pieces(scalar)?, for_pieces(Dtype::U32x4)?);
    pass(work, true, &nothing, &turns, &totals)?;
    scan(work, &totals, multiplies, &totals)?;
    pass(work, false, &totals, &turns, out)
}
