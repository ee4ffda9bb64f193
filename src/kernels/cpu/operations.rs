//! What each operation of src/math/expression/operations.rs does to a run of elements. Arithmetic rounds in the expression's
//! own precision. The other functions are computed in f64, and rounded once more for f32.

use super::angles::{self, quick_sine};
use super::elementary::{self, low_bits};
use super::exponentials::{self, exp, sigmoid, tanh};
use super::scalar::{C64, Complex, Real};
use super::tiles::{Run, each};
use crate::cpu::recast;

/// A run of complex numbers has the parts of each side by side.
pub enum Operation<R> {
    /// From the runs of up to three operands.
    OfRuns(fn(Run<R>, [Run<R>; 3])),
    /// The same for one operand, and a slower function that is asked wherever the first gives NaN.
    Mended(fn(Run<R>, Run<R>), fn(f64) -> f64),
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
    OfComplex(fn(C64, C64) -> f64),
    Complex(fn(C64, C64) -> C64),
}

use Operation::{Binary, Mended, OfComplex, OfRuns, Unary};

/// Makes complex numbers of real ones.
pub const TO_COMPLEX: &str = "complex";

/// a · b + c, rounded twice.
pub const MULTIPLY_ADD: &str = "*+";

fn pairs<R: Real>(run: Run<'_, R>) -> Run<'_, Complex<R>> {
    recast(run)
}

fn wide<R: Real>(z: Complex<R>) -> C64 {
    C64::new(z.re.re(), z.im.re())
}

fn truth<R: Real>(holds: bool) -> R {
    if holds { R::one() } else { R::zero() }
}

fn is_true<R: Real>(a: R) -> bool {
    a.abs() > R::zero()
}

/// Of two equal numbers, it gives −0 if either is.
fn least<R: Real>(a: R, b: R) -> R {
    if (a < b) | a.is_nan() | ((a == b) & a.is_sign_negative()) { a } else { b }
}

/// Halves go up.
fn round<R: Real>(a: R) -> R {
    (a.floor() + truth(a - a.floor() >= R::real(0.5))).copysign(a)
}

#[inline(never)]
fn sines<R: Real>(out: Run<R>, angles: Run<R>, quarters: f64) {
    each(out, [angles], |[angle]| R::real(quick_sine::<R>(angle.re(), quarters)));
}

macro_rules! each {
    (|$($name:ident),+| $body:expr) => {
        OfRuns(|out, [$($name),+, ..]| each(out, [$($name),+], |[$($name),+]| $body))
    };
}

impl<R: Real> Operation<R> {
    pub fn real(name: &str) -> Self {
        match name {
            "+" => each!(|a, b| a + b),
            "-" => each!(|a, b| a - b),
            "*" => each!(|a, b| a * b),
            MULTIPLY_ADD => each!(|a, b, c| a * b + c),
            "/" => each!(|a, b| a / b),
            "+_" | "conj" | "re" => each!(|a| a),
            "-_" => each!(|a| -a),
            "im" => Unary(|_| 0.0),
            "<" => each!(|a, b| truth(a < b)),
            "<=" => each!(|a, b| truth(a <= b)),
            ">" => each!(|a, b| truth(a > b)),
            ">=" => each!(|a, b| truth(a >= b)),
            "==" => each!(|a, b| truth(a == b)),
            "!=" => each!(|a, b| truth(a != b)),
            "!_" => each!(|a| truth(!is_true(a))),
            "&&" => each!(|a, b| if is_true(a) { b } else { a }),
            "||" => each!(|a, b| if is_true(a) { a } else { b }),
            "?:" => each!(|test, a, b| if is_true(test) { a } else { b }),
            "isNaN" => each!(|a| truth(a.is_nan())),
            "isFinite" => each!(|a| truth(a.abs() < R::infinity())),
            "abs" => each!(|a| a.abs()),
            "sign" => each!(|a| if is_true(a) { R::one().copysign(a) } else { a }),
            "min" => each!(|a, b| least(a, b)),
            "max" => each!(|a, b| -least(-a, -b)),
            "copysign" => each!(|a, b| a.copysign(b)),
            "nextafter" => each!(|a, b| a.next_after(b)),
            "trunc" => each!(|a| a.trunc()),
            "floor" => each!(|a| a.floor()),
            "ceil" => each!(|a| a.ceil()),
            "round" => each!(|a| round(a)),
            "sqrt" => each!(|a| a.sqrt()),
            "exp" => each!(|a| R::real(exp::<R>(a.re()))),
            "sigmoid" => each!(|a| R::real(sigmoid::<R>(a.re()))),
            "tanh" => each!(|a| R::real(tanh::<R>(a.re()))),
            "sin" => Mended(|out, a| sines(out, a, 0.0), libm::sin),
            "cos" => Mended(|out, a| sines(out, a, 1.0), libm::cos),
            "erfc" if R::IS_DOUBLE => Unary(exponentials::erfc),
            "atan2" if R::IS_DOUBLE => Binary(angles::atan2),
            TO_COMPLEX => OfRuns(|out, [a, ..]| each(pairs(out), [a], |[a]| Complex::new(a, R::zero()))),
            _ => Self::in_double(name),
        }
    }

    fn in_double(name: &str) -> Self {
        match name {
            "%" => Binary(libm::fmod),
            "**" => Binary(exponentials::pow),
            "ldexp" => Binary(elementary::ldexp),
            "hypot" => Binary(libm::hypot),
            "atan2" => Binary(libm::atan2),
            "&" => Binary(|a, b| (low_bits(a) & low_bits(b)).into()),
            "|" => Binary(|a, b| (low_bits(a) | low_bits(b)).into()),
            "^" => Binary(|a, b| (low_bits(a) ^ low_bits(b)).into()),
            "~_" => Unary(|a| (!low_bits(a)).into()),
            "<<" => Binary(|a, b| low_bits(a).wrapping_shl(low_bits(b) as u32).into()),
            ">>" => Binary(|a, b| low_bits(a).wrapping_shr(low_bits(b) as u32).into()),
            ">>>" => Binary(|a, b| (low_bits(a) as u32).wrapping_shr(low_bits(b) as u32).into()),
            "expm1" => Unary(libm::expm1),
            "log" => Unary(libm::log),
            "log1p" => Unary(libm::log1p),
            "log2" => Unary(libm::log2),
            "log10" => Unary(libm::log10),
            "cbrt" => Unary(libm::cbrt),
            "tan" => Unary(libm::tan),
            "asin" => Unary(libm::asin),
            "acos" => Unary(libm::acos),
            "atan" => Unary(libm::atan),
            "sinh" => Unary(libm::sinh),
            "cosh" => Unary(libm::cosh),
            "asinh" => Unary(libm::asinh),
            "acosh" => Unary(libm::acosh),
            "atanh" => Unary(libm::atanh),
            "erf" => Unary(libm::erf),
            "erfc" => Unary(libm::erfc),
            "lgamma" => Unary(libm::lgamma),
            _ => unreachable!("the processor lacks the operation {name}"),
        }
    }

    /// All operands are complex, but for the test of `?:`.
    pub fn complex(name: &str) -> Self {
        match name {
            "+" | "-" | "+_" | "-_" => Self::real(name),
            "*" => OfRuns(|out, [a, b, _]| each(pairs(out), [pairs(a), pairs(b)], |[a, b]| a * b)),
            "conj" => OfRuns(|out, [a, ..]| each(pairs(out), [pairs(a)], |[a]| a.conj())),
            "re" => OfRuns(|out, [a, ..]| each(out, [pairs(a)], |[a]| a.re)),
            "im" => OfRuns(|out, [a, ..]| each(out, [pairs(a)], |[a]| a.im)),
            "?:" => OfRuns(|out, [tests, a, b]| {
                for (at, place) in out.iter().enumerate() {
                    place.set(if is_true(tests[at / 2].get()) { a } else { b }[at].get());
                }
            }),
            "==" => OfComplex(|a, b| truth(a == b)),
            "!=" => OfComplex(|a, b| truth(a != b)),
            "isNaN" => OfComplex(|a, _| truth(a.is_nan())),
            "isFinite" => OfComplex(|a, _| truth(a.is_finite())),
            "abs" => OfComplex(|a, _| elementary::abs(a)),
            "/" => Self::Complex(elementary::divide),
            "**" => Self::Complex(elementary::complex_pow),
            "sqrt" => Self::Complex(|a, _| elementary::sqrt(a)),
            "exp" => Self::Complex(|a, _| elementary::exp(a)),
            "log" => Self::Complex(|a, _| elementary::log(a)),
            _ => unreachable!("the processor lacks the complex operation {name}"),
        }
    }

    /// An operand that it does not have repeats the first.
    pub fn run(&self, out: Run<R>, operands @ [a, b, _]: [Run<R>; 3]) {
        match *self {
            OfRuns(function) => function(out, operands),
            Mended(quick, slow) => {
                quick(out, a);
                let missed = out.iter().zip(a).filter(|(place, _)| place.get().is_nan());
                missed.for_each(|(place, a)| place.set(R::real(slow(a.get().re()))));
            }
            Unary(function) => each(out, [a], |[a]| R::real(function(a.re()))),
            Binary(function) => each(out, [a, b], |[a, b]| R::real(function(a.re(), b.re()))),
            OfComplex(function) => each(out, [pairs(a), pairs(b)], |[a, b]| R::real(function(wide(a), wide(b)))),
            Self::Complex(function) => each(pairs(out), [pairs(a), pairs(b)], |[a, b]| {
                let result = function(wide(a), wide(b));
                Complex::new(R::real(result.re), R::real(result.im))
            }),
        }
    }
}
