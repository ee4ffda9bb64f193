//! The types that kernels compute in.

use std::ops::Neg;

use bytemuck::Pod;
pub use num_complex::Complex;
use num_traits::{Float, NumAssign};

use crate::array::Dtype;

pub type C64 = Complex<f64>;

pub trait Scalar: Pod + NumAssign + Neg<Output = Self> {
    const DTYPE: Dtype;

    /// A real type drops the imaginary part.
    fn of(number: C64) -> Self;
    fn wide(self) -> C64;
    /// The product with a number that is known to be real. A complex product would turn an infinite part into NaN.
    fn times_real(self, real: Self) -> Self;
    /// The quotient, with no overflow on the way.
    fn over(self, divisor: Self) -> Self;

    fn real(number: f64) -> Self {
        Self::of(number.into())
    }

    fn re(self) -> f64 {
        self.wide().re
    }

    fn conjugate(self) -> Self {
        Self::of(self.wide().conj())
    }

    fn to<T: Scalar>(self) -> T {
        T::of(self.wide())
    }

    /// The larger of the magnitudes of its parts, or NaN if either is.
    fn size(self) -> f64 {
        let Complex { re, im } = self.wide();
        if im.abs() > re.abs() || im.is_nan() { im.abs() } else { re.abs() }
    }
}

pub trait Real: Scalar + Float {
    const IS_DOUBLE: bool = size_of::<Self>() == size_of::<f64>();

    /// The neighbour that lies towards `target`.
    fn next_after(self, target: Self) -> Self;
}

macro_rules! precision {
    ($real:ty, $dtype:ident, $complex:ident, $next_after:path) => {
        impl Scalar for $real {
            const DTYPE: Dtype = Dtype::$dtype;

            fn of(number: C64) -> Self {
                number.re as Self
            }

            fn wide(self) -> C64 {
                f64::from(self).into()
            }

            fn times_real(self, real: Self) -> Self {
                self * real
            }

            fn over(self, divisor: Self) -> Self {
                self / divisor
            }
        }

        impl Real for $real {
            fn next_after(self, target: Self) -> Self {
                $next_after(self, target)
            }
        }

        impl Scalar for Complex<$real> {
            const DTYPE: Dtype = Dtype::$complex;

            fn of(number: C64) -> Self {
                Self::new(number.re as $real, number.im as $real)
            }

            fn wide(self) -> C64 {
                C64::new(self.re.into(), self.im.into())
            }

            fn times_real(self, real: Self) -> Self {
                self * real.re
            }

            fn over(self, divisor: Self) -> Self {
                Self::of(super::elementary::quotient(self.wide(), divisor.wide()))
            }
        }
    };
}

precision!(f32, F32, C32, libm::nextafterf);
precision!(f64, F64, C64, libm::nextafter);

/// Calls a generic function with the type that holds every element of a `Dtype`.
macro_rules! for_dtype {
    ($dtype:expr, $function:ident($($argument:expr),*)) => {
        match $dtype.widened($crate::array::Dtype::F32) {
            $crate::array::Dtype::F32 => $function::<f32>($($argument),*),
            $crate::array::Dtype::F64 => $function::<f64>($($argument),*),
            $crate::array::Dtype::C32 => $function::<num_complex::Complex<f32>>($($argument),*),
            _ => $function::<num_complex::Complex<f64>>($($argument),*),
        }
    };
}

/// The same in double precision, whatever that of the `Dtype` is.
macro_rules! for_wide {
    ($dtype:expr, $function:ident($($argument:expr),*)) => {
        match $dtype.is_complex() {
            false => $function::<f64>($($argument),*),
            true => $function::<num_complex::Complex<f64>>($($argument),*),
        }
    };
}

/// The same with the type of its real part.
macro_rules! for_real {
    ($dtype:expr, $function:ident($($argument:expr),*)) => {
        match $dtype.widened($crate::array::Dtype::F32).is_double() {
            false => $function::<f32>($($argument),*),
            true => $function::<f64>($($argument),*),
        }
    };
}

pub(crate) use {for_dtype, for_real, for_wide};
