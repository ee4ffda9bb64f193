//! Applies rotary position embedding, with a thread for each pair of elements.

use super::binder::Launch;
use super::tasks::Rotary;
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::shaders::ROTARY;
use crate::shaders::scalar::{CIRCLE, TURN_BITS, TURNING, TURNS};

const THREADS: u32 = 128;

impl Rotary<'_> {
    pub fn run(&self, work: &mut Work, x: &View, out: &View) -> Result {
        let mut launch = Launch::new("rotary", Dtype::F32, 1, &[&ROTARY, &TURNING, &CIRCLE, &TURNS, &TURN_BITS]);
        if self.is_backward { launch.update("out", out, false) } else { launch.write("out", out, false) }
            .constant("THREADS", THREADS)
            .flag("DOWN", !out.runs_along_rows())
            .flag("BACKWARD", self.is_backward)
            .param("rows", x.rows)
            .param("pairs", x.cols / 2)
            .param("half", self.frequencies.rows)
            .param("interleaved", self.interleaved.into())
            .read("x", x, false)
            .read("frequencies", self.frequencies, false)
            .read("positions", self.positions, false)
            .run(work, (x.len() / 2).div_ceil(THREADS.into()), 1 << 15)
    }
}
