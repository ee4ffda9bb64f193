//! Splits a transform's length into passes, and those into stages.

/// The bits that a radix takes in a word of them; see shaders/fourier/roots.wgsl.
pub const RADIX_BITS: u32 = 5;
pub const LARGEST_RADIX: u32 = (1 << RADIX_BITS) - 1;
const MOST_STAGES: usize = (u32::BITS / RADIX_BITS) as usize;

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

pub fn is_smooth(length: u32) -> bool {
    small_factors(length).iter().product::<u32>() == length
}

/// A length that is quick to transform, and at least this.
pub fn smooth_length_from(least: u32) -> u32 {
    [1, 3, 5].into_iter().fold(u32::MAX, |best, odd| best.min(odd * least.div_ceil(odd).next_power_of_two()))
}

/// Few factors of about one size. Each is prime, or else `fits`, which is also told how many there are.
fn evenly(length: u32, fits: &dyn Fn(u32, usize) -> bool) -> Vec<u32> {
    let (primes, mut count) = (small_factors(length), 1);
    loop {
        let mut factors = vec![1; count];
        for prime in &primes {
            factors.iter_mut().min().into_iter().for_each(|smallest| *smallest *= prime);
        }
        if factors.iter().all(|&factor| factor == 1 || primes.contains(&factor) || fits(factor, count)) {
            return factors;
        }
        count += 1;
    }
}

pub fn radices(length: u32, largest: u32) -> Vec<u32> {
    evenly(length, &|radix, _| radix <= largest)
}

/// The lengths of the passes. A single one may be as long as `alone`, and each of several as `shared`.
pub fn passes(length: u32, [alone, shared]: [u32; 2], largest_radix: u32) -> Vec<u32> {
    evenly(length, &|own, count| {
        own <= if count == 1 { alone } else { shared } && radices(own, largest_radix).len() <= MOST_STAGES
    })
}
