//! Slides filters over pictures. Their channels come in *sets* that do not mix, which PyTorch calls groups. The filters are
//! not flipped, so strictly this is a correlation.

mod direct;
mod patches;

use crate::array::Tensor;
use crate::error::Result;
use crate::gpu::Work;
use crate::tuning::Choice;

/// A matrix product gains nothing with fewer pixels, or with fewer outputs unless each has many channels to load at once.
const FEWEST_PIXELS: u32 = 16;
const FEWEST_OUTPUTS: u32 = 8;
const FEWEST_CHANNELS: u32 = 16;

/// How the filter moves along one axis. Tap k of result i is at i · step + k · dilation − before, and beyond the edges are zeros.
#[derive(Clone, Copy)]
pub struct Slide {
    pub step: u32,
    pub dilation: u32,
    pub before: u32,
}

pub struct Convolution<'a> {
    /// Pictures × rows × columns × sets × channels.
    pub x: &'a Tensor,
    /// Outputs × rows × columns × sets × channels.
    pub filter: &'a Tensor,
    /// Pictures × rows × columns × sets × outputs, and row-major.
    pub out: &'a Tensor,
    /// Down, and across.
    pub slides: [Slide; 2],
}

const PICTURE: usize = 0;
const ROW: usize = 1;
const COLUMN: usize = 2;
const SET: usize = 3;
const CHANNEL: usize = 4;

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
