//! Moves rows by a vector of indices.

use super::binder::Launch;
use super::formula::{Arg, Formula, read, write};
use super::map::map;
use super::sort::{KEYS, sort};
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::{Source, Work, sources};

sources! {
    GATHER = "gather.wgsl";
    SCATTER = "scatter.wgsl";
}

const THREADS: u32 = 256;

/// A thread for each pack of `rows`, and the count of workgroups.
fn launch<'a>(variant: &'static str, source: &'static Source, rows: &View, table: &View) -> (Launch<'a>, u64) {
    let pack = if rows.cols >= 4 && !rows.dtype.is_double() { 4 } else { 1 };
    let mut launch = Launch::new(variant, rows.dtype.computed(), pack, &[source]);
    launch
        .constant("THREADS", THREADS)
        .param("rows", rows.rows)
        .param("cols", rows.cols)
        .param("table_rows", table.rows);
    (launch, (u64::from(rows.rows) * u64::from(rows.cols.div_ceil(pack))).div_ceil(THREADS.into()))
}

pub fn gather(work: &mut Work, table: &View, indices: &View, out: &View) -> Result {
    let (mut launch, groups) = launch("gather", &GATHER, out, table);
    launch.read("table", table, true).read("indices", indices, false).write("out", out, true).run(work, groups, 1 << 16)
}

/// Sorting the indices brings repeats together, in order, for one thread to handle.
pub fn scatter(work: &mut Work, x: &View, indices: &View, table: &View, accumulate: bool) -> Result {
    let mut order = indices.transposed();
    if indices.rows > 1 {
        let keys = View::scratch(work, Dtype::F64, 1, indices.rows)?;
        map(work, Dtype::F32, Formula::new(&KEYS, "index_key", [read(&order), Arg::Column, write(&keys)]))?;
        order = sort(work, keys, indices.rows)?;
    }
    let (mut launch, groups) = launch("scatter", &SCATTER, x, table);
    launch.flag("ACCUMULATE", accumulate).masked(true).read("x", x, true).read("order", &order, false);
    launch.update("table", table, true).run(work, groups, 1 << 16)
}
