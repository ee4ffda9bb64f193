//! Plans the passes of a transform whose length has only small factors: one if it fits in workgroup memory, and else several.

use super::launch::{Input, Output};
use super::{roots, split};
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::lengths;
use crate::tuning::Choice;

/// The elements that a thread has at most, before rounding up to whole butterflies.
pub const SHARE: u32 = 16;
/// Workgroup memory has a gap after this many elements of an unrolled pass.
pub const GAP_EVERY: u32 = 16;
/// The largest radix in f64 that is not prime.
pub const FEW: u32 = 8;
/// See `Term` in shaders/fourier/f64.wgsl.
const BYTES_OF_DOUBLE_TERM: u32 = 24;
/// Strands that lie side by side go together until they span this, or at least half of it, so that memory is fetched in whole pieces.
pub const SIDE_BY_SIDE_BYTES: u32 = 128;
/// With fewer elements in all, compiling a kernel for the length would take longer than it could ever save.
const FEWEST_UNROLLED: u64 = 1 << 12;

pub struct Pass {
    pub length: u32,
    pub radices: Vec<u32>,
    pub twiddles: View,
}

pub struct Passes {
    pub scalar: Dtype,
    pub length: u32,
    passes: Vec<Pass>,
    is_unrolled: bool,
    /// The elements that a workgroup can have.
    pub capacity: u32,
}

/// Whether neighbouring lines are nearer in memory than the elements of one are.
pub fn runs_across(view: &View) -> bool {
    let between = if view.cols > 1 { view.col_stride } else { view.batch.stride };
    between != 0 && between.abs() < view.row_stride.abs()
}

impl Passes {
    /// Plans the tables, which serve any number of runs on parts of `x` and `out`.
    pub fn new(work: &mut Work, scalar: Dtype, length: u32, x: &View, out: &View) -> Result<Self> {
        let (tuning, bytes) = (&work.tuning, scalar.bytes() as u32);
        let count = u64::from(length) * u64::from(out.cols) * u64::from(out.batch.count);
        // Emulated f64 is far slower than any loop around it, and the butterfly of a large prime would be too long.
        let may_unroll = !scalar.is_double() && lengths::small_factors(length).iter().all(|&prime| prime <= SHARE);
        let is_kept = work.engine.is_recording() && !work.engine.is_rehearsing();
        let is_worth_it = tuning.unrolls() && (count >= FEWEST_UNROLLED || is_kept);
        let is_unrolled = may_unroll && tuning.choose(Choice::FourierUnroll, is_worth_it.into()) != 0;
        let room = work.engine.limits.max_compute_workgroup_storage_size;
        let (capacity, fewest, largest_radix) = match scalar.is_double() {
            // Its arithmetic takes so long that scattered loads hardly matter.
            true => ((1 << (room / BYTES_OF_DOUBLE_TERM).ilog2()).min(tuning.threads * FEW), 1, FEW),
            // The gaps take room, and each strand has one more at its end. A very short line needs a team of several threads, or
            // their loads would be far apart.
            false => (
                ((room / bytes - tuning.threads) / (GAP_EVERY + 1) * GAP_EVERY).min(tuning.threads * SHARE),
                SIDE_BY_SIDE_BYTES / bytes / 2,
                if length <= SHARE { 4 } else { SHARE },
            ),
        };
        let together = if out.cols > 1 {
            out.cols
        } else if runs_across(x) {
            out.batch.count
        } else {
            1
        };
        let longest = [together.min(fewest).next_power_of_two(), fewest]
            .map(|strands| tuning.choose(Choice::FourierLongest, u32::MAX).min(capacity / strands));
        let largest_radix = tuning.choose(Choice::FourierRadix, largest_radix);

        let mut passes: Vec<Pass> = Vec::new();
        for length in split::passes(length, longest, largest_radix) {
            let radices = split::radices(length, largest_radix);
            let twiddles = match passes.iter().find(|earlier| earlier.length == length) {
                Some(earlier) => earlier.twiddles.clone(),
                None => roots::twiddles(work, scalar, &radices)?,
            };
            passes.push(Pass { length, radices, twiddles });
        }
        Ok(Self { scalar, length, passes, is_unrolled, capacity })
    }

    pub fn is_single(&self) -> bool {
        self.passes.len() == 1
    }

    pub fn run(&self, work: &mut Work, input: &Input, output: &Output) -> Result {
        let (mut done, mut so_far) = (1, None);
        for pass in &self.passes {
            let (cols, count) = (output.view.cols, output.view.batch.count);
            let is_last = done * pass.length == self.length;
            let next = if is_last { None } else { Some(View::scratch(work, self.scalar, (self.length, cols), count)?) };
            let from = so_far.as_ref().map_or(*input, |view| Input { whole: input.whole, ..Input::from(view) });
            let ends = (&from, &next.as_ref().map_or(*output, Output::from));
            if self.launch(work, pass, done, ends, self.is_unrolled)? {
                self.launch(work, pass, done, ends, false)?;
            }
            (done, so_far) = (done * pass.length, next);
        }
        Ok(())
    }
}
