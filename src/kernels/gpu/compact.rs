//! Keeps the elements of a row whose mask is not 0; see shaders/compact.wgsl.

use super::binder::Launch;
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::shaders::COMPACT;

/// In each round, a thread takes this many packs of this many elements.
const PACKS: u32 = 2;
const PACK: u32 = 4;
/// A row has about this many pieces at most, since each workgroup adds up the counts of those before its own.
const PIECES: u32 = 4096;

/// All are single rows with some elements. `count` gets how many are kept, and the rest of `out` stays as it is.
pub fn compact(work: &mut Work, x: &View, mask: &View, out: &View, count: &View) -> Result {
    let threads = work.tuning.threads;
    let round = threads * PACKS * PACK;
    let piece = mask.cols.div_ceil(round * PIECES) * round;
    let pieces = mask.cols.div_ceil(piece);
    let (counts, nothing) = (View::scratch(work, Dtype::U32, (1, pieces), 1)?, mask.absent(Dtype::U32));
    let mut pass = |is_first: bool, [x, counts, out, total]: [&View; 4]| {
        Launch::new("compact", mask.dtype.computed(), PACK, &[&COMPACT])
            .constant("THREADS", threads)
            .constant("PACKS", PACKS)
            .flag("COUNTS_ONLY", is_first)
            .param("length", mask.cols)
            .param("piece", piece)
            .read("mask", mask, true)
            .read("x", x, false)
            .read("counts", counts, false)
            .write("out", out, false)
            .write("total", total, false)
            .run(work, pieces.into(), u64::from(piece) * 256)
    };
    pass(true, [&nothing, &nothing, &nothing, &counts])?;
    let [x, out] = [x, out].map(|view| if x.dtype.is_narrow() { view.clone() } else { view.as_words() });
    pass(false, [&x, &counts, &out, count])
}
