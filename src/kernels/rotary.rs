//! Applies rotary position embedding, with a thread for each pair of elements.

use super::binder::Launch;
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::shaders::ROTARY;
use crate::shaders::scalar::{TURN_BITS, TURNING, TURNS};

const THREADS: u32 = 128;

pub fn rotary(
    work: &mut Work,
    x: &View,
    frequencies: &View,
    positions: &View,
    out: &View,
    interleaved: bool,
) -> Result {
    Launch::new("rotary", Dtype::F32, 1, &[&ROTARY, &TURNING, &TURNS, &TURN_BITS])
        .constant("THREADS", THREADS)
        .flag("DOWN", !out.runs_along_rows())
        .param("rows", x.rows)
        .param("pairs", x.cols / 2)
        .param("half", frequencies.rows)
        .param("interleaved", interleaved.into())
        .read("x", x, false)
        .read("frequencies", frequencies, false)
        .read("positions", positions, false)
        .write("out", out, false)
        .run(work, (x.len() / 2).div_ceil(THREADS.into()), 1 << 15)
}
