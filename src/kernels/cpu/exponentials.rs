//! exp, and what is made of it. libm's exp has branches, which rule out SIMD, and its tanh, pow and erfc can be over 1 ULP out in f64.

use std::f64::consts::{FRAC_2_SQRT_PI, LOG2_E};

use super::pairs::Pair;
use super::scalar::Real;

/// ln 2, with a first part so short that its multiples are exact.
const LN_2: Pair = Pair(0.6931471805592082, 7.371002565167799e-13);
/// The last power in the series of eʳ for |r| ≤ ½ ln 2, in f32 and in f64.
const LAST_POWERS: [usize; 2] = [8, 14];
/// Past these, eˣ is zero or infinite, in f32 and in f64.
const REACH: [f64; 2] = [110.0, 750.0];

const INVERSE_FACTORIALS: [f64; 18] = {
    let (mut inverses, mut factorial, mut n) = ([1.0; 18], 1.0, 1);
    while n < inverses.len() {
        factorial *= n as f64;
        inverses[n] = 1.0 / factorial;
        n += 1;
    }
    inverses
};

/// 1/first! + x/(first + step)! + x²/(first + 2 · step)! + …, as far as 1/last!
#[inline(always)]
pub fn taylor(x: f64, first: usize, step: usize, last: usize) -> f64 {
    // The even and the odd powers are summed apart, so that two multiplications can be under way at once.
    let every_other = |first: usize| {
        let coefficient = |at: usize| INVERSE_FACTORIALS[first + 2 * step * at];
        let count = (last - first) / (2 * step);
        (0..count).rev().fold(coefficient(count), |sum, at| sum * (x * x) + coefficient(at))
    };
    every_other(first) + x * every_other(first + step)
}

/// The low bits of a whole number, by an addition that SIMD has, where it has no conversion.
#[inline(always)]
pub fn bits_of(whole: f64) -> u64 {
    const HAS_NO_FRACTION: f64 = (3u64 << (f64::MANTISSA_DIGITS - 2)) as f64;
    (whole + HAS_NO_FRACTION).to_bits()
}

#[inline(always)]
fn two_to(power: f64) -> f64 {
    f64::from_bits(bits_of(power + f64::from(f64::MAX_EXP - 1)) << (f64::MANTISSA_DIGITS - 1))
}

/// Gives k and m, where eˣ = 2ᵏ(1 + m).
#[inline(always)]
fn split<R: Real>(x: f64) -> (f64, Pair) {
    let precision = usize::from(R::IS_DOUBLE);
    let x = x.clamp(-REACH[precision], REACH[precision]);
    let power = (x * LOG2_E).round_ties_even();
    let (high, low) = (x - power * LN_2.0, power * LN_2.1);
    let rest = high - low;
    (power, Pair(high, rest * rest * taylor(rest, 2, 1, LAST_POWERS[precision]) - low))
}

/// The same with a few more digits, for an x that is within reach.
#[inline(always)]
fn split_finely(x: Pair) -> (f64, Pair) {
    let power = (x.0 * LOG2_E).round_ties_even();
    let Pair(rest, lost) = Pair::sum(x.0 - power * LN_2.0, x.1 - power * LN_2.1);
    let square = Pair::product(rest, rest);
    let later = rest * square.0 * taylor(rest, 3, 1, LAST_POWERS[1] + 1) + (square.1 / 2.0 + lost * (1.0 + rest));
    (power, Pair(rest, 0.0) + Pair(square.0 / 2.0, later))
}

/// x · 2ᵏ in two steps, since 2ᵏ itself may be out of range.
#[inline(always)]
fn scaled(x: f64, power: f64) -> f64 {
    let half = (power / 2.0).floor();
    x * two_to(half) * two_to(power - half)
}

/// With the digits that `R` needs, as the next two have.
#[inline(always)]
pub fn exp<R: Real>(x: f64) -> f64 {
    match (split::<R>(x), R::IS_DOUBLE) {
        ((power, more), true) => scaled(Pair(1.0, more.1).plus(more.0).rounded(), power),
        ((power, more), false) => (1.0 + more.rounded()) * two_to(power),
    }
}

#[inline(always)]
pub fn sigmoid<R: Real>(x: f64) -> f64 {
    if !R::IS_DOUBLE {
        return 1.0 / (1.0 + exp::<R>(-x));
    }
    let (power, more) = split::<R>(-x.abs());
    let small = Pair::ONE + more;
    let whole = Pair::ONE + Pair(scaled(small.0, power), scaled(small.1, power));
    let (part, power) = if x < 0.0 { (small, power) } else { (Pair::ONE, 0.0) };
    scaled((part / whole).0, power)
}

#[inline(always)]
pub fn tanh<R: Real>(x: f64) -> f64 {
    // From here on it rounds to 1.
    const LARGE: f64 = 20.0;
    let doubled = 2.0 * x.abs().clamp(0.0, LARGE);
    let (power, more) = if R::IS_DOUBLE { split_finely(doubled.into()) } else { split::<R>(doubled) };
    let unit = two_to(power);
    let size = if R::IS_DOUBLE {
        let less_one = Pair(unit * more.0, unit * more.1) + Pair::sum(unit, -1.0);
        (less_one / less_one.plus(2.0)).0
    } else {
        let less_one = unit * more.rounded() + (unit - 1.0);
        less_one / (less_one + 2.0)
    };
    size.copysign(x)
}

/// With JavaScript's special cases. libm's loses digits where a huge power of a number near 1 is in range.
pub fn pow(x: f64, y: f64) -> f64 {
    const HUGE: f64 = (1u64 << 31) as f64;
    let result = if y.is_nan() || x.abs() == 1.0 && y.is_infinite() { f64::NAN } else { libm::pow(x, y) };
    if y.abs() < HUGE || x.abs() == 1.0 || result == 0.0 || !result.is_finite() {
        return result;
    }
    let gap = x.abs() - 1.0;
    let log = Pair::from(gap) + Pair::product(gap, gap) * Pair::sum(-0.5, gap / 3.0 - gap * gap / 4.0);
    let (power, more) = split_finely(log * y.into());
    scaled((Pair::ONE + more).0, power).copysign(result)
}

/// In f64. libm's is accurate where the result is not small, and where it is 0.
pub fn erfc(x: f64) -> f64 {
    const OWN: std::ops::Range<f64> = 0.25..27.3;
    // The series serves up to here, and the continued fraction after. Neither needs more terms than these.
    const CHANGE: f64 = 2.5;
    const TERMS: u32 = 50;
    const FACTOR: Pair = Pair(FRAC_2_SQRT_PI, 1.533545961316588e-17);
    if !OWN.contains(&x) {
        return libm::erfc(x);
    }
    let (square, whole) = (Pair::product(x, x), |n: u32| Pair::from(f64::from(n)));
    if x < CHANGE {
        let step = |later: Pair, n: u32| Pair::ONE / whole(2 * n + 1) - later * square / whole(n + 1);
        return (Pair::ONE - FACTOR * Pair::from(x) * (0..TERMS).rev().fold(Pair::default(), step)).0;
    }
    let doubled = Pair::from(2.0 * x);
    let fraction = (1..TERMS).rev().fold(doubled, |later, n| doubled + whole(2 * n) / later);
    let (power, more) = split_finely(-square);
    scaled((FACTOR * (Pair::ONE + more) / fraction).0, power)
}
