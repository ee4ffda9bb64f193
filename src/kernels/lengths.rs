//! Which lengths a Fourier transform takes as they are, and which it turns into a convolution, by Bluestein's method.

use super::tasks::Transform;
use crate::engine::Work;
use crate::error::Result;

/// The bits that a radix takes in a word of them; see shaders/fourier/roots.wgsl.
pub const RADIX_BITS: u32 = 5;
pub const LARGEST_RADIX: u32 = (1 << RADIX_BITS) - 1;
/// So that three times the period of a chirp fits in a word.
const MAX_LENGTH: u32 = 1 << 28;

/// Under this length, Bluestein's error is large beside a plain sum's. More padding leaves more of it in terms that are dropped.
const SHORT: u32 = 64;

/// The prime factors that can be radices, from the largest.
pub fn small_factors(mut length: u32) -> Vec<u32> {
    let mut factors = Vec::new();
    for factor in 2..=LARGEST_RADIX {
        while length.is_multiple_of(factor) {
            factors.insert(0, factor);
            length /= factor;
        }
    }
    factors
}

/// The product of those.
pub fn smooth_part(length: u32) -> u32 {
    if length.is_power_of_two() { length } else { small_factors(length).iter().product() }
}

/// A length that is quick to transform, and at least this.
fn smooth_length_from(least: u32) -> u32 {
    [1, 3, 5].into_iter().fold(u32::MAX, |best, odd| best.min(odd * least.div_ceil(odd).next_power_of_two()))
}

impl Transform {
    /// The length that is really transformed: its own, or that of Bluestein's convolution.
    pub fn working_length(self) -> u32 {
        match self.length {
            length if smooth_part(length) == length => length,
            length @ ..SHORT => smooth_length_from(4 * length),
            length => smooth_length_from(2 * length - 1),
        }
    }

    pub fn check_length(self, work: &Work) -> Result {
        let (length, limit) = (self.length, work.engine.limits.max_storage_buffer_binding_size);
        ensure!(length <= MAX_LENGTH, TooLarge, "a length of {length} is too large: the most is {MAX_LENGTH}");
        let bytes = u64::from(self.working_length()) * self.scalar.bytes();
        ensure!(
            bytes <= limit,
            TooLarge,
            "a length of {length} is too large for this device: a line needs {bytes} bytes, and \
             maxStorageBufferBindingSize is {limit}"
        );
        Ok(())
    }
}
