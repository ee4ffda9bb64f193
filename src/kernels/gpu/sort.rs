//! A stable merge sort of each row. Workgroups sort short runs, and each later pass doubles their length.

use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::gpu::binder::Launch;
use crate::shaders::Source;
use crate::shaders::sort::{BARE, MERGE, MERGING, SPLITS, TAGGED, TILES};

const GROUP_COST: u64 = 1 << 20;
/// A thread's share of workgroup memory. It takes one item fewer than fit, since their number must be odd.
const BYTES_EACH: u32 = 64;

/// What is sorted: scratch memory of one, two or four words for each item.
#[derive(Clone, Copy, PartialEq)]
pub enum Items {
    /// See shaders/sort/tagged.wgsl. Those with equal keys keep their order, or else go by their tags.
    Tagged,
    TaggedForTies,
    /// See shaders/sort/bare.wgsl.
    Integers,
    KeysOfFloats,
}

/// `items` is overwritten.
pub fn sort(work: &mut Work, items: View, kind: Items) -> Result<View> {
    let (dtype, (rows, cols), count) = (items.dtype, items.shape(), items.batch.count);
    // A tile must fit the 16 KiB of workgroup memory that every device has.
    let (threads, each) = (work.tuning.threads, BYTES_EACH / dtype.bytes() as u32 - 1);
    let (order, has_long_keys) = match kind {
        Items::Tagged => (&TAGGED, dtype == Dtype::U32x4),
        Items::TaggedForTies => (&TAGGED, true),
        Items::Integers | Items::KeysOfFloats => (&BARE, dtype == Dtype::U32x2),
    };
    let launch = |variant, kernel: &'static Source, run| {
        let mut launch = Launch::new(variant, dtype, 1, &[order, &MERGING, kernel]);
        launch.constant("THREADS", threads).constant("EACH", each).flag("LONG_KEYS", has_long_keys);
        launch.flag("OF_FLOATS", kind == Items::KeysOfFloats).param("rows", rows).param("cols", cols).param("run", run);
        launch
    };
    let lanes = cols.div_ceil(each).min(threads).next_power_of_two();
    let mut run = lanes * each;
    let tiles = u64::from(rows) * u64::from(cols.div_ceil(run));
    launch("sort tiles", &TILES, run).update("items", &items, false).run(
        work,
        tiles.div_ceil((threads / lanes).into()),
        GROUP_COST,
    )?;
    if run >= cols {
        return Ok(items);
    }
    let spare = View::scratch(work, dtype, (rows, cols), count)?;
    let splits = View::scratch(work, Dtype::U32, (rows, cols.div_ceil(run)), count)?;
    let (mut from, mut to) = (&items, &spare);
    while run < cols {
        launch("sort splits", &SPLITS, run).read("items", from, false).write("splits", &splits, false).run(
            work,
            tiles.div_ceil(threads.into()),
            GROUP_COST,
        )?;
        launch("sort merge", &MERGE, run)
            .read("items", from, false)
            .read("splits", &splits, false)
            .write("sorted", to, false)
            .run(work, tiles, GROUP_COST)?;
        (from, to, run) = (to, from, 2 * run);
    }
    Ok(from.clone())
}
