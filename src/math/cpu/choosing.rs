//! Picks positions in each row of an f32 matrix by their values.

use super::sorting::ranked;
use crate::array::View;
use crate::cpu::Work;
use crate::error::Result;
use crate::kernels::random::NOISE_DIVISOR;

pub fn top_k(work: &mut Work, x: &View, values: &View, indices: &View) -> Result {
    if values.is_empty() { Ok(()) } else { ranked(work, x, true, [Some(values), Some(indices)]) }
}

/// The position of the largest logit + noise. None wins if all are masked, or if any is NaN.
fn winner(logits: &[f64], noise: &[f64]) -> Option<usize> {
    if logits.iter().any(|logit| logit.is_nan()) || noise.iter().any(|noise| !noise.is_finite()) {
        return None;
    }
    // The two are never added, since a large logit would swallow its noise.
    let beats = |at: usize, best: usize| (logits[at] - logits[best]) / NOISE_DIVISOR > noise[best] - noise[at];
    (0..logits.len())
        .filter(|&at| logits[at] > f64::NEG_INFINITY)
        .reduce(|best, at| if beats(at, best) { at } else { best })
}

pub fn winners(work: &mut Work, logits: &View, noise: &View, out: &View) -> Result {
    let (of_logits, of_noise, target) = (logits.to_read(work)?, noise.to_read(work)?, out.to_replace(work)?);
    let (mut logits, mut noise) = (of_logits.new_row()?, of_noise.new_row()?);
    for line @ (matrix, row) in out.all_rows() {
        of_logits.load_row(line, &mut logits);
        of_noise.load_row(line, &mut noise);
        target.set(matrix, row, 0, winner(&logits, &noise).map_or(u32::MAX.into(), |at| at as f64));
    }
    Ok(())
}
