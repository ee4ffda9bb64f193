//! Chooses how a convolution is computed.

mod direct;
mod patches;

use super::tasks::{CHANNEL, COLUMN, Convolution, PICTURE, ROW, SET};
use crate::error::Result;
use crate::gpu::Work;
use crate::tuning::Choice;

/// A matrix product gains nothing with fewer pixels, or with fewer outputs unless each has many channels to load at once.
const FEWEST_PIXELS: u32 = 16;
const FEWEST_OUTPUTS: u32 = 8;
const FEWEST_CHANNELS: u32 = 16;

impl Convolution<'_> {
    pub fn run(&self, work: &mut Work) -> Result {
        let (pixels, outputs) = (self.out.shape()[..SET].iter().product::<u32>(), self.out.axes[CHANNEL].0);
        let (channels, stride) = self.x.axes[CHANNEL];
        let suits =
            pixels >= FEWEST_PIXELS && (outputs >= FEWEST_OUTPUTS || channels >= FEWEST_CHANNELS && stride == 1);
        let is_product = work.tuning.choose(Choice::ConvolutionKernel, suits.into()) != 0;
        match patches::padded_shape(work, self).filter(|_| is_product) {
            Some(shape) => patches::multiply(work, self, &shape),
            None => direct::sum(work, self),
        }
    }
}
