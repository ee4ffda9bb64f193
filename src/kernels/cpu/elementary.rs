//! The functions of an expression that libm lacks, or has with other special cases than JavaScript. All are in double precision.

use std::f64::consts::LN_2;

use super::scalar::{C64, Scalar};

/// a · 2ⁿ, where n is rounded to an integer
pub fn ldexp(a: f64, n: f64) -> f64 {
    if n.is_nan() { n } else { libm::scalbn(a, n.round_ties_even() as i32) }
}

/// The whole part modulo 2³². NaN and infinity give 0.
pub fn low_bits(a: f64) -> i32 {
    const WORD: f64 = (1u64 << u32::BITS) as f64;
    (if a.abs() < WORD { a } else { a % WORD }) as i64 as i32
}

/// z · 2^power, for any power
pub fn scaled(z: C64, power: i32) -> C64 {
    if power == 0 { z } else { C64::new(libm::scalbn(z.re, power), libm::scalbn(z.im, power)) }
}

/// An even power of two that takes a number safely away from the ends of the range.
fn safe_power(z: C64) -> i32 {
    match z.size() {
        size if size > f64::MAX / 4.0 => -2,
        size if size < f64::MIN_POSITIVE / f64::EPSILON => 2 * f64::MANTISSA_DIGITS as i32,
        _ => 0,
    }
}

/// Smith's method, which squares nothing.
pub fn quotient(dividend: C64, divisor: C64) -> C64 {
    let (up, down) = (safe_power(dividend), safe_power(divisor));
    let (mut a, mut b) = (scaled(dividend, up), scaled(divisor, down));
    // Turning both by −i makes the real part of the divisor its larger one.
    if b.re.abs() < b.im.abs() {
        (a, b) = (C64::new(a.im, -a.re), C64::new(b.im, -b.re));
    }
    let ratio = b.im / b.re;
    scaled(C64::new(a.re + ratio * a.im, a.im - ratio * a.re) / (b.re + b.im * ratio), down - up)
}

/// The same with C's results for zero and infinity. A number is infinite if either part is, even if the other is NaN.
pub fn divide(a: C64, b: C64) -> C64 {
    let is_infinite = |z: C64| z.re.is_infinite() || z.im.is_infinite();
    let unit = |part: f64| f64::from(u8::from(part.is_infinite())).copysign(part);
    let direction = |z: C64| C64::new(unit(z.re), unit(z.im));
    match (is_infinite(a), is_infinite(b), b == C64::ZERO) {
        (true, true, _) => C64::new(f64::NAN, f64::NAN),
        (is_huge, _, true) => (if is_huge { direction(a) } else { a }) * f64::INFINITY.copysign(b.re),
        (true, ..) => quotient(direction(a), b) * f64::INFINITY,
        (_, true, _) => quotient(a, direction(b)) * 0.0,
        _ => quotient(a, b),
    }
}

pub fn exp(z: C64) -> C64 {
    // The size may overflow where a part does not, so a large one is applied in two halves.
    const LARGE: f64 = 700.0;
    let size = libm::exp(if z.re > LARGE { z.re / 2.0 } else { z.re });
    if size == 0.0 && !z.im.is_finite() {
        return C64::ZERO;
    }
    let (again, (sine, cosine)) = (if z.re > LARGE { size } else { 1.0 }, libm::sincos(z.im));
    C64::new(size * cosine * again, if z.im == 0.0 { z.im } else { size * sine * again })
}

pub fn abs(z: C64) -> f64 {
    libm::hypot(z.re, z.im)
}

pub fn log(z: C64) -> C64 {
    let power = safe_power(z);
    let size = abs(scaled(z, power));
    let (large, small) = (z.size(), z.re.abs().min(z.im.abs()));
    // Rounding a size near 1 would lose most of its logarithm.
    let log_size = match power == 0 && 0.5 < size && size < 2.0 {
        true => libm::log1p((large - 1.0) * (large + 1.0) + small * small) / 2.0,
        false => libm::log(size) - f64::from(power) * LN_2,
    };
    C64::new(log_size, libm::atan2(z.im, z.re))
}

pub fn sqrt(given: C64) -> C64 {
    if given.im.is_infinite() || given == C64::ZERO {
        return C64::new(given.im.abs(), given.im);
    }
    let power = safe_power(given);
    let z = scaled(given, power);
    // The larger part of the root has no cancellation, and gives the other by a division.
    let large = ((z.re.abs() + abs(z)) / 2.0).sqrt();
    let small = z.im.abs() / (2.0 * large);
    let (re, im) = if z.re.is_sign_negative() { (small, large) } else { (large, small) };
    scaled(C64::new(re, im.copysign(z.im)), -power / 2)
}

pub fn complex_pow(z: C64, w: C64) -> C64 {
    // Whole exponents below this are taken by multiplying, so that i ** 2 is exactly −1.
    const SMALL: f64 = 128.0;
    if w == C64::ZERO {
        return C64::ONE;
    }
    if z == C64::ZERO {
        return if w.re > 0.0 { C64::ZERO } else { C64::new(f64::NAN, f64::NAN) };
    }
    if !(w.im == 0.0 && w.re.abs() < SMALL && w.re.fract() == 0.0) {
        return exp(w * log(z));
    }
    let count = w.re.abs() as u32;
    let step = |power: C64, bit: u32| if count >> bit & 1 == 1 { power * power * z } else { power * power };
    let power = (0..count.ilog2()).rev().fold(z, step);
    if w.re < 0.0 { divide(C64::ONE, power) } else { power }
}
