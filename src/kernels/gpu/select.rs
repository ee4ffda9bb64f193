//! Finds the largest few of each row without sorting it. The row is dealt out to groups, and the k largest can only be in
//! the k groups with the largest leaders. So only the leaders and those groups are sorted.

use super::binder::Launch;
use super::formula::{Input, read};
use super::map::map;
use super::sort::{Items, sort};
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::shaders::Source;
use crate::shaders::formulas::{KEYS, keys::DESCENDING_KEY};
use crate::shaders::select::{GROUPS, LEADERS, MEMBERS};

/// One thread goes through a whole group.
const MOST_MEMBERS: u32 = 64;
/// A row shorter than this many times k is sorted whole. So are keys that take only a dispatch or two to sort.
const LEAST_GAIN: u32 = 16;
const QUICKLY_SORTED: u32 = 1024;

/// The first `kept` keys of each row, in order; see `descending_key`. `x` has f32 numbers, or such keys in scratch memory, which are overwritten.
pub fn largest(work: &mut Work, x: &View, kept: u32) -> Result<View> {
    let ((rows, cols), count, is_keyed) = (x.shape(), x.batch.count, x.dtype == Dtype::U32x2);
    let first = |work: &mut Work, keys| Ok(sort(work, keys, Items::TaggedForTies)?.column_range(0..kept));
    let gains_little = cols / LEAST_GAIN < kept;
    if is_keyed && (gains_little || cols <= QUICKLY_SORTED) {
        return first(work, x.clone());
    }
    if gains_little {
        let keys = View::scratch(work, Dtype::U32x2, (rows, cols), count)?;
        map(work, Dtype::F32, DESCENDING_KEY.writing([read(x), Input::Column], [&keys]))?;
        return first(work, keys);
    }
    // With √(cols · kept) groups, the two sorts are equally long.
    let balanced = 1 << (cols.ilog2() + kept.ilog2()).div_ceil(2);
    let groups = cols.div_ceil(MOST_MEMBERS).next_power_of_two().max(balanced);
    let members = cols.div_ceil(groups);

    let (no_numbers, no_keys) = (x.absent(Dtype::F32), x.absent(Dtype::U32x2));
    let pass = |work: &mut Work, variant, kernel: &'static Source, leaders: &View, width: u32| {
        let (threads, out) = (work.tuning.threads, View::scratch(work, Dtype::U32x2, (rows, width), count)?);
        Launch::new(variant, Dtype::F32, 1, &[&KEYS, &GROUPS, kernel])
            .constant("THREADS", threads)
            .flag("KEYED", is_keyed)
            .flag("DOWN", !x.runs_along_rows())
            .param("rows", rows)
            .param("cols", cols)
            .param("groups", groups)
            .param("members", members)
            .param("kept", kept)
            .read("x", if is_keyed { &no_numbers } else { x }, false)
            .read("keys", if is_keyed { x } else { &no_keys }, false)
            .read("leaders", leaders, false)
            .write("out", &out, false)
            .run(work, out.len().div_ceil(threads.into()), 1 << 19)?;
        Result::Ok(out)
    };
    let leaders = pass(work, "select leaders", &LEADERS, &no_keys, groups)?;
    let best = largest(work, &leaders, kept)?;
    let candidates = pass(work, "select members", &MEMBERS, &best, kept * members)?;
    first(work, candidates)
}
