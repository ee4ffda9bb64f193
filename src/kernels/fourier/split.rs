//! Splits a transform's length into passes, and those into stages.

/// The bits that a radix takes in a word of them; see shaders/fourier/roots.wgsl.
pub const RADIX_BITS: u32 = 5;
pub const LARGEST_RADIX: u32 = (1 << RADIX_BITS) - 1;
const MOST_STAGES: usize = (u32::BITS / RADIX_BITS) as usize;

/// The prime factors that can be radices, from the largest.
fn small_factors(mut length: u32) -> Vec<u32> {
    let mut factors = Vec::new();
    for factor in 2..=LARGEST_RADIX {
        while length.is_multiple_of(factor) {
            factors.insert(0, factor);
            length /= factor;
        }
    }
    factors
}

pub fn is_smooth(length: u32) -> bool {
    small_factors(length).iter().product::<u32>() == length
}

/// A length that is quick to transform, and at least this.
pub fn smooth_length_from(least: u32) -> u32 {
    [1, 3, 5].into_iter().fold(u32::MAX, |best, odd| best.min(odd * least.div_ceil(odd).next_power_of_two()))
}

/// The radices of a pass. Its twos are shared evenly among stages of at most `most_twos`.
pub fn radices(length: u32, most_twos: u32) -> Vec<u32> {
    let mut twos = length.trailing_zeros();
    let mut radices = small_factors(length >> twos);
    for stages_left in (1..=twos.div_ceil(most_twos)).rev() {
        let share = twos.div_ceil(stages_left);
        radices.push(1 << share);
        twos -= share;
    }
    if radices.is_empty() { vec![1] } else { radices }
}

/// The lengths of the fewest passes. A single one may be as long as `alone`, and each of several as `shared`.
pub fn passes(length: u32, [alone, shared]: [u32; 2], most_twos: u32) -> Vec<u32> {
    let mut count = 1;
    loop {
        let mut lengths = vec![1; count];
        for factor in small_factors(length) {
            lengths.iter_mut().min().into_iter().for_each(|shortest| *shortest *= factor);
        }
        let longest = if count == 1 { alone } else { shared }.max(LARGEST_RADIX);
        if lengths.iter().all(|&own| own <= longest && radices(own, most_twos).len() <= MOST_STAGES) {
            return lengths;
        }
        count += 1;
    }
}
