//! Gathers and scatters rows by a vector of indices.

use super::Bounds;
use super::binder::Launch;
use super::formula::{Input, read};
use super::map::map;
use super::sort::{Items, sort};
use super::tally;
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::shaders::formulas::keys::INDEX_KEY;
use crate::shaders::scatter::{BLOCKS, ROWS, RUNS};
use crate::shaders::{GATHER, INDICES, Source};

/// A block holds 2^this rows, or blocks of the level below; see shaders/scatter/runs.wgsl.
const BLOCK_BITS: u32 = 8;

/// The elements of a row that one thread moves, or adds up. Sums are of whole packs only.
fn pack_of(rows: &View, adds: bool) -> u32 {
    if rows.cols >= 4 && !rows.dtype.is_double() && (!adds || rows.cols.is_multiple_of(4)) { 4 } else { 1 }
}

/// The rows that a thread loads before it adds any. Long runs need many in flight, and short ones would waste them.
fn rows_ahead(work: &Work, x: &View, table: &View) -> u32 {
    if x.rows / 4 > table.rows && work.tuning.unrolls() { 8 } else { 2 }
}

/// A launch with a thread for each pack of `rows`, and how many workgroups that takes.
fn launch<'a>(
    threads: u32,
    variant: &'static str,
    sources: &[&'static Source],
    rows: &View,
    bounds: Bounds,
    pack: u32,
) -> (Launch<'a>, u64) {
    let mut launch = Launch::new(variant, rows.dtype.computed(), pack, sources);
    launch
        .lean(pack > 1)
        .constant("THREADS", threads)
        .param("rows", rows.rows)
        .param("cols", rows.cols)
        .param("table_rows", bounds.count)
        .param("allows_none", bounds.allows_none.into())
        .include(&[&INDICES])
        .reporting(Some(bounds.explain()));
    (launch, (u64::from(rows.rows) * u64::from(rows.cols.div_ceil(pack))).div_ceil(threads.into()))
}

/// `indices` has one for each row of `out`, or one for each element. `bounds` are those of the table's rows. An index that
/// stands for none gives zeros.
pub fn gather(work: &mut Work, table: &View, indices: &View, bounds: Bounds, out: &View) -> Result {
    let pack = if indices.cols == 1 { pack_of(out, false) } else { 1 };
    let indices = &indices.broadcast(out.shape());
    let (mut launch, groups) = launch(work.tuning.threads, "gather", &[&GATHER], out, bounds, pack);
    launch.flag("DOWN", out.cols > 1 && !out.runs_along_rows());
    launch.read("table", table, true).read("indices", indices, false).write("out", out, true).run(work, groups, 1 << 16)
}

/// The sums of the blocks that have a single index, level after level.
fn sum_blocks(work: &mut Work, x: &View, order: &View, levels: u32, table: &View) -> Result<View> {
    let (threads, blocks) = (work.tuning.threads, |level: u32| x.rows >> (level * BLOCK_BITS));
    let (pack, count) = (pack_of(x, true), table.batch.count);
    let sums = View::scratch(work, x.dtype.computed(), ((1..=levels).map(blocks).sum(), x.cols), count)?;
    for level in 1..=levels {
        let groups = (u64::from(blocks(level)) * u64::from(x.cols / pack)).div_ceil(threads.into());
        Launch::new("scatter blocks", sums.dtype, pack, &[&RUNS, &BLOCKS])
            .lean(pack > 1)
            .constant("THREADS", threads)
            .constant("BLOCK_BITS", BLOCK_BITS)
            .constant("AHEAD", rows_ahead(work, x, table))
            .param("rows", x.rows)
            .param("cols", x.cols)
            .param("levels", level - 1)
            .read("x", x, true)
            .read("order", order, false)
            .update("sums", &sums, true)
            .run(work, groups, 1 << (16 + BLOCK_BITS))?;
    }
    Ok(sums)
}

/// Sorting the indices brings repeats together, in order, for one thread to handle. `bounds` are those of the table's rows.
pub fn scatter(work: &mut Work, x: &View, indices: &View, bounds: Bounds, table: &View, accumulate: bool) -> Result {
    if accumulate && tally::suits(work, x, table) {
        return tally::add_rows(work, x, indices, bounds, table);
    }
    let mut order = indices.transposed();
    if indices.rows > 1 {
        let keys = View::scratch(work, Dtype::U32x2, (1, indices.rows), indices.batch.count)?;
        map(work, Dtype::F32, INDEX_KEY.writing([read(&order), Input::Column], [&keys]))?;
        order = sort(work, keys, Items::Tagged)?;
    }
    let levels = if accumulate { x.rows.max(1).ilog2() / BLOCK_BITS } else { 0 };
    let sums = if levels > 0 { sum_blocks(work, x, &order, levels, table)? } else { x.block(0, 0, 0, 0) };
    let (mut launch, groups) =
        launch(work.tuning.threads, "scatter", &[&RUNS, &ROWS], x, bounds, pack_of(x, accumulate));
    launch
        .constant("BLOCK_BITS", BLOCK_BITS)
        .constant("AHEAD", if accumulate { rows_ahead(work, x, table) } else { 1 })
        .flag("DOWN", table.cols > 1 && !table.runs_along_rows())
        .flag("ACCUMULATE", accumulate)
        .param("levels", levels)
        .masked(true)
        .read("x", x, true)
        .read("order", &order, false)
        .read("sums", &sums, true)
        .update("table", table, true)
        // A workgroup takes as long as its slowest thread, which may have a whole run to add up.
        .run(work, groups, if accumulate { 1 << 22 } else { 1 << 16 })
}
