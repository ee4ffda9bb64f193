//! sin and cos with no branches, so that they can use SIMD, and an atan2 that is within 1 ULP in f64, as libm's is not.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, FRAC_PI_4};

use super::exponentials::{bits_of, taylor};
use super::pairs::Pair;
use super::scalar::Real;

/// Their sum is π/2. The first two are so short that their multiples are exact, for angles up to `LARGEST`.
const QUARTER_TURN: [f64; 3] = [1.5707963267341256, 6.077100506303966e-11, 2.0222662487959506e-21];
const LARGEST: f64 = (1 << 20) as f64;
/// Closer to a multiple of π/2, those three would have too few digits.
const CLOSEST: f64 = 1e-9;
/// The last power in the series of the cosine for |r| ≤ π/4, in f32 and in f64. The sine's is the next.
const LAST_POWERS: [usize; 2] = [10, 16];

/// sin(x + `quarters` · π/2), with the digits that `R` needs. NaN where it cannot tell.
#[inline(always)]
pub fn quick_sine<R: Real>(x: f64, quarters: f64) -> f64 {
    let (turns, last) = ((x * FRAC_2_PI).round_ties_even(), LAST_POWERS[usize::from(R::IS_DOUBLE)]);
    let [first, second, third] = QUARTER_TURN.map(|part| -turns * part);
    let Pair(rest, lost) = Pair::sum(x + first, second).plus(third);
    let square = rest * rest;
    let (odd, even) = (-rest * square * taylor(-square, 3, 2, last + 1), square * square * taylor(-square, 4, 2, last));
    let (sine, cosine) = match R::IS_DOUBLE {
        true => {
            (rest + (odd + lost * (1.0 - square / 2.0)), Pair(1.0, even - rest * lost).plus(-square / 2.0).rounded())
        }
        false => (rest + odd, 1.0 - square / 2.0 + even),
    };
    let quadrant = bits_of(turns + quarters);
    let size = if quadrant & 1 == 0 { sine } else { cosine };
    let result = f64::from_bits(size.to_bits() ^ (quadrant >> 1 << (u64::BITS - 1)));
    if (x.abs() < LARGEST) & (rest.abs() > CLOSEST) { result } else { f64::NAN }
}

const RIGHT_ANGLE: Pair = Pair(FRAC_PI_2, 6.123233995736766e-17);
/// The arctangents of 0, ¼, ½, ¾ and 1.
const OF_QUARTERS: [Pair; 5] = [
    Pair(0.0, 0.0),
    Pair(0.24497866312686414, 1.0698755618734451e-17),
    Pair(0.4636476090008061, 2.2698777452961687e-17),
    Pair(0.6435011087932844, 1.5834785051444286e-17),
    Pair(FRAC_PI_4, 3.061616997868383e-17),
];
/// Those of the arctangent's series, for slopes up to ⅛.
const TERMS: u32 = 10;

pub fn atan2(y: f64, x: f64) -> f64 {
    let (small, large) = (x.abs().min(y.abs()), x.abs().max(y.abs()));
    // Near an axis libm's is accurate, and it has the special cases.
    if !(x.is_finite() && y.is_finite() && small / large > f64::EPSILON * f64::EPSILON) {
        return libm::atan2(y, x);
    }
    let [small, large] = [small, large].map(|side| Pair::from(libm::scalbn(side, -libm::ilogb(large))));
    let quarters = (4.0 * small.0 / large.0).round_ties_even();
    let known = Pair::from(quarters / 4.0);
    let slope = (small - known * large) / (large + known * small);
    let square = slope.0 * slope.0;
    let later = (1..TERMS).rev().fold(0.0, |later, n| square * (1.0 / f64::from(2 * n + 1) - later));
    let mut angle = OF_QUARTERS[quarters as usize] + slope.plus(-slope.0 * later);
    if y.abs() > x.abs() {
        angle = RIGHT_ANGLE - angle;
    }
    (if x < 0.0 { RIGHT_ANGLE + RIGHT_ANGLE - angle } else { angle }).0.copysign(y)
}
