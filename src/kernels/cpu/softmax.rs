//! Softmax of one line.

use super::exponentials::exp;

/// Replaces the logits by their shares, and gives the largest and the logarithm of Σ exp(logit − largest). With NaN, +∞ or
/// nothing but −∞, all of those are NaN.
pub fn softmax(line: &mut [f64]) -> (f64, f64) {
    let largest = line.iter().fold(f64::NEG_INFINITY, |largest, &logit| if logit > largest { logit } else { largest });
    line.iter_mut().for_each(|logit| *logit = exp::<f64>(*logit - largest));
    let total: f64 = line.iter().sum();
    line.iter_mut().for_each(|share| *share /= total);
    (largest, libm::log(total))
}
