//! The random numbers of shaders/formulas. They depend only on the seed and the element's place, so both engines draw the same.

use super::mapping::word_of;
use super::scalar::Scalar;
use crate::array::Dtype;

/// Threefry-2x32 with 20 rounds (Salmon, Moraes, Dror and Shaw, 2011).
fn threefry(counter: [u32; 2], [low, high]: [u32; 2]) -> [u32; 2] {
    const PARITY: u32 = 0x1bd1_1bda;
    const ROTATIONS: [[u32; 4]; 2] = [[17, 29, 16, 24], [13, 15, 26, 6]];
    let keys = [low, high, low ^ high ^ PARITY];
    let (mut x, mut y) = (counter[0].wrapping_add(low), counter[1].wrapping_add(high));
    for group in 1..=5 {
        for rotation in ROTATIONS[group % 2] {
            x = x.wrapping_add(y);
            y = y.rotate_left(rotation) ^ x;
        }
        x = x.wrapping_add(keys[group % 3]);
        y = y.wrapping_add(keys[(group + 1) % 3]).wrapping_add(group as u32);
    }
    [x, y]
}

/// The first so many bits, as a number from 0 up to 1.
fn fraction(bits: u64, digits: u32) -> f64 {
    (bits >> (u64::BITS - digits)) as f64 / (1u64 << digits) as f64
}

/// From an element's place and the two words of the seed. Each `stream` gives another number for those.
pub fn uniform<T: Scalar>(words: [T; 3], stream: u32) -> T {
    let [place, low, high] = words.map(word_of);
    let [low, high] = threefry([place, stream], [low, high]).map(u64::from);
    let digits = if T::DTYPE == Dtype::F32 { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
    T::real(fraction(high << u32::BITS | low, digits))
}

/// Box and Muller's method. `turn` is 2π.
pub fn normal<T: Scalar>(words: [T; 3], turn: T) -> T {
    let radius = (-2.0 * libm::log1p(-uniform(words, 1).re())).sqrt();
    T::real(radius * libm::cos((turn * uniform(words, 2)).re()))
}

pub fn dropout_factor([row, column, seed]: [u32; 3], rate: f32) -> f32 {
    let chance = fraction(u64::from(threefry([row, column], [seed, 0])[0]) << u32::BITS, f32::MANTISSA_DIGITS);
    match (0.0..1.0).contains(&rate) {
        true if chance < rate.into() => 0.0,
        true => 1.0 / (1.0 - rate),
        false => f32::NAN,
    }
}

/// MurmurHash3's finaliser.
fn scrambled(word: u32) -> u32 {
    let word = (word ^ word >> 16).wrapping_mul(0x85eb_ca6b);
    let word = (word ^ word >> 13).wrapping_mul(0xc2b2_ae35);
    word ^ word >> 16
}

pub fn next_seed(seed: u32) -> u32 {
    const GOLDEN_STEP: u32 = 0x9e37_79b9;
    seed.wrapping_add(GOLDEN_STEP)
}

/// What noise is divided by, so that no temperature can make it overflow.
pub const NOISE_DIVISOR: f64 = 64.0;

/// Gumbel's noise, so divided.
pub fn noise([row, column, seed]: [u32; 3]) -> f32 {
    let stream = scrambled(scrambled(next_seed(seed)).wrapping_add(row));
    let bits = scrambled(scrambled(stream.wrapping_add(column)) ^ next_seed(stream));
    let wait = -libm::log1p(-(f64::from(bits) + 0.5) / (1u64 << u32::BITS) as f64);
    (libm::log(wait) / -NOISE_DIVISOR) as f32
}
