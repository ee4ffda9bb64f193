//! Splits a transform's length into passes, and those into stages.

use crate::kernels::lengths::{RADIX_BITS, small_factors};

const MOST_STAGES: usize = (u32::BITS / RADIX_BITS) as usize;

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
