//! Numbers with twice the digits of f64.

use std::ops::{Add, Div, Mul, Neg, Sub};

/// A number, and what rounding has taken from it.
#[derive(Clone, Copy, Default)]
pub struct Pair(pub f64, pub f64);

/// Two numbers of half the digits each, whose products with others like them are exact.
#[inline]
fn halves(number: f64) -> (f64, f64) {
    const SPLITTER: f64 = ((1u64 << f64::MANTISSA_DIGITS.div_ceil(2)) + 1) as f64;
    let large = number * SPLITTER;
    let high = large - (large - number);
    (high, number - high)
}

impl Pair {
    pub const ONE: Self = Self(1.0, 0.0);

    /// Exact.
    #[inline]
    pub fn sum(a: f64, b: f64) -> Self {
        let (sum, taken) = (a + b, a + b - a);
        Self(sum, (a - (sum - taken)) + (b - taken))
    }

    /// Exact, unless a factor or the result is near an end of the range.
    #[inline]
    pub fn product(a: f64, b: f64) -> Self {
        let (product, (a_high, a_low), (b_high, b_low)) = (a * b, halves(a), halves(b));
        Self(product, a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low)
    }

    /// Quicker than `+`, but the second part may grow past the last digit of the first.
    #[inline]
    pub fn plus(self, term: f64) -> Self {
        let Self(sum, lost) = Self::sum(self.0, term);
        Self(sum, self.1 + lost)
    }

    #[inline]
    pub fn rounded(self) -> f64 {
        self.0 + self.1
    }
}

impl From<f64> for Pair {
    fn from(number: f64) -> Self {
        Self(number, 0.0)
    }
}

impl Neg for Pair {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0, -self.1)
    }
}

impl Add for Pair {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let Self(sum, lost) = self.plus(other.0);
        Self::sum(sum, lost + other.1)
    }
}

impl Sub for Pair {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.add(other.neg())
    }
}

impl Mul for Pair {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let Self(product, lost) = Self::product(self.0, other.0);
        Self::sum(product, lost + (self.0 * other.1 + self.1 * other.0))
    }
}

impl Div for Pair {
    type Output = Self;

    #[inline(always)]
    fn div(self, divisor: Self) -> Self {
        let first = self.0 / divisor.0;
        Self::sum(first, (self - divisor * first.into()).0 / divisor.0)
    }
}
