//! Fourier transforms of the columns of a batch of matrices, for any length.

mod launch;
mod passes;
mod roots;
mod split;

use self::launch::{Input, Output};
use self::passes::Passes;
use super::tasks::Transform;
use crate::array::View;
use crate::error::Result;
use crate::gpu::Work;
use crate::tuning::Choice;

/// The scratch memory that the lines which are transformed together may take, as a power of two.
const SCRATCH_BITS: u32 = 26;
impl Transform {
    /// Either side may be real. If `out` is, `x` has the first half of a spectrum, which the second mirrors.
    pub fn run(self, work: &mut Work, x: &View, out: &View) -> Result {
        let Self { scalar, length, is_inverse, scale } = self;
        let working = self.working_length();
        let passes = Passes::new(work, scalar, working, x, out)?;
        let chirp = if working == length { None } else { Some(self.chirp(work, &passes)?) };
        let needs_scratch = chirp.is_some() || !passes.is_single();
        let room = (1 << work.tuning.choose(Choice::FourierScratch, SCRATCH_BITS)) / scalar.bytes();
        let most_lines = if needs_scratch { (room / u64::from(working)).max(1) as u32 } else { u32::MAX };

        few_at_a_time(&x.row_range(0..x.rows.min(length)), out, most_lines, &mut |x, out| {
            // The inverse is the transform of the conjugate, conjugated.
            let input = Input { whole: length, conjugates: is_inverse, mirrors: !out.dtype.is_complex(), ..x.into() };
            let output = Output { conjugates: is_inverse, scale, ..out.into() };
            let Some([chirp, spectrum]) = &chirp else { return passes.run(work, &input, &output) };
            let between = View::scratch(work, scalar, (working, x.cols), x.batch.count)?;
            passes.run(work, &Input { factors: Some(chirp), ..input }, &(&between).into())?;
            passes.run(
                work,
                &Input { factors: Some(spectrum), whole: length, conjugates: true, ..(&between).into() },
                &Output {
                    factors: Some(chirp),
                    is_of_real: !x.dtype.is_complex(),
                    scale: scale / f64::from(working),
                    ..output
                },
            )
        })
    }

    /// Bluestein's method makes a transform a convolution with the chirp exp(-πik²/n), and that may be padded to any length.
    /// Gives the chirp and its spectrum, as rows.
    fn chirp(self, work: &mut Work, passes: &Passes) -> Result<[View; 2]> {
        let chirp = roots::chirp(work, self.scalar, self.length, self.working_length())?;
        let spectrum = View::scratch(work, self.scalar, chirp.shape(), 1)?;
        passes.run(work, &(&chirp.transposed()).into(), &(&spectrum.transposed()).into())?;
        Ok([chirp, spectrum])
    }
}

/// Hands over whole matrices if they have at most this many columns, and else some columns of one.
fn few_at_a_time(x: &View, out: &View, most: u32, plan: &mut dyn FnMut(&View, &View) -> Result) -> Result {
    let (count, cols, matrices) = (out.batch.count, out.cols, (most / out.cols).max(1));
    for first in (0..count).step_by(matrices as usize) {
        for start in (0..cols).step_by(most as usize) {
            let some = |view: &View| {
                view.matrices(first, matrices.min(count - first))
                    .column_range(start..cols.min(start.saturating_add(most)))
            };
            plan(&some(x), &some(out))?;
        }
    }
    Ok(())
}
