//! Scales matrices by powers of two, which is exact, so that nothing overflows or underflows inside a factorisation.

use super::matrix::{Field, Matrix};
use crate::array::Dtype;
use crate::kernels::elementary;
use crate::kernels::scalar::Scalar;
use crate::kernels::sums::in_lanes;

const BIAS: i32 = f64::MAX_EXP - 1;
const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
/// That of zero, infinity and NaN, which tell nothing of a scale. It is far below all others, even once it has been scaled.
pub const NO_LEVEL: i32 = -10000;
/// A level that leaves room for elimination to make numbers 2²⁷ times larger.
const ROOMY: i32 = BIAS - 28;

/// The binary digits of a type, and its largest exponent.
pub fn digits_of(dtype: Dtype) -> (i32, i32) {
    if dtype.is_double() {
        (f64::MANTISSA_DIGITS as i32, BIAS)
    } else {
        (f32::MANTISSA_DIGITS as i32, f32::MAX_EXP - 1)
    }
}

/// The exponent of the larger part.
#[inline]
pub fn level<T: Scalar>(x: T) -> i32 {
    match x.size() {
        size if size.is_normal() => (size.to_bits() >> FRACTION_BITS) as i32 - BIAS,
        size if size.is_subnormal() => libm::ilogb(size),
        _ => NO_LEVEL,
    }
}

pub fn is_level(level: i32) -> bool {
    level > NO_LEVEL / 2
}

/// x · 2^power
#[inline]
pub fn scaled<T: Scalar>(x: T, power: i32) -> T {
    if power.abs() < BIAS {
        return x.times_real(T::real(f64::from_bits(((power + BIAS) as u64) << FRACTION_BITS)));
    }
    T::of(elementary::scaled(x.wide(), power))
}

#[inline(never)]
pub fn scale_all<T: Scalar>(elements: &mut [T], power: i32) {
    if power != 0 {
        elements.iter_mut().for_each(|x| *x = scaled(*x, power));
    }
}

/// It passes over infinity and NaN, which have no level.
#[inline(always)]
fn larger<T: Scalar>(size: f64, x: T) -> f64 {
    if (x.size() > size) & (x.size() < f64::INFINITY) { x.size() } else { size }
}

/// Where the largest element is brought.
#[derive(Clone, Copy)]
pub enum Range {
    /// To between 1 and 2, for methods that square the elements.
    Unit,
    /// Up to 1, but down only as far as it must go, which keeps the small elements of a graded matrix.
    Roomy,
}

impl Range {
    /// The power of two that brings numbers up to this level into it.
    pub fn power_for(self, level: i32) -> i32 {
        match self {
            _ if !is_level(level) => 0,
            Self::Unit => -level,
            Self::Roomy => level.clamp(0, ROOMY) - level,
        }
    }
}

/// A list of powers has zeros past its end.
fn power_at(powers: &[i32], at: usize) -> i32 {
    powers.get(at).copied().unwrap_or(0)
}

pub fn negated(powers: &[i32]) -> Vec<i32> {
    powers.iter().map(|power| -power).collect()
}

impl<T: Field> Matrix<T> {
    /// Multiplies each element by 2 to the powers of its row and its column, and by 2^`common`, all at once.
    #[inline(never)]
    pub fn scale(&mut self, of_rows: &[i32], of_columns: &[i32], common: i32) {
        let first = power_at(of_rows, 0);
        if (0..self.rows).any(|row| power_at(of_rows, row) != first) {
            return self.change(|row, col, x| scaled(x, power_at(of_rows, row) + power_at(of_columns, col) + common));
        }
        (0..self.cols).for_each(|col| scale_all(self.column_mut(col), first + power_at(of_columns, col) + common));
    }

    /// The highest level in each column, once the rows are scaled.
    #[inline(never)]
    pub fn levels_of_columns(&self, of_rows: &[i32]) -> Vec<i32> {
        if of_rows.is_empty() {
            let largest =
                |col| in_lanes(self.column(col), 0.0, |size, &x| larger(size, x)).into_iter().fold(0.0, larger);
            return (0..self.cols).map(|col| level(largest(col))).collect();
        }
        let levels = |col| self.column(col).iter().enumerate().map(|(row, &x)| level(x) + power_at(of_rows, row));
        (0..self.cols).map(|col| levels(col).fold(NO_LEVEL, i32::max)).collect()
    }

    /// And the other way round.
    #[inline(never)]
    pub fn levels_of_rows(&self, of_columns: &[i32]) -> Vec<i32> {
        if of_columns.is_empty() {
            let mut sizes = vec![0.0; self.rows];
            for col in 0..self.cols {
                sizes.iter_mut().zip(self.column(col)).for_each(|(size, &x)| *size = larger(*size, x));
            }
            return sizes.into_iter().map(level).collect();
        }
        let mut levels = vec![NO_LEVEL; self.rows];
        for col in 0..self.cols {
            let power = power_at(of_columns, col);
            levels
                .iter_mut()
                .zip(self.column(col))
                .for_each(|(highest, &x)| *highest = (level(x) + power).max(*highest));
        }
        levels
    }

    /// The power that brings it into the range as a whole.
    pub fn power_for(&self, range: Range) -> i32 {
        range.power_for(self.levels_of_columns(&[]).into_iter().fold(NO_LEVEL, i32::max))
    }

    /// Applies that, and gives it.
    pub fn scale_whole(&mut self, range: Range) -> i32 {
        let power = self.power_for(range);
        self.scale(&[], &[], power);
        power
    }

    /// Scales its rows as given, and each column by a power of its own, which it gives.
    pub fn scale_columns(&mut self, of_rows: &[i32], range: Range) -> Vec<i32> {
        let powers: Vec<i32> =
            self.levels_of_columns(of_rows).into_iter().map(|level| range.power_for(level)).collect();
        self.scale(of_rows, &powers, 0);
        powers
    }
}
