//! The table of what an expression may contain. JavaScript's parser gets its names from here.

use crate::shaders::expressions::{bits, complex, complex_functions, composed, functions, operators};
use crate::shaders::scalar::complex as scalar;
use crate::shaders::{Definition, Function, elementary, expressions};

/// How much work an operation is.
#[derive(Clone, Copy, PartialEq)]
pub enum Weight {
    /// It only looks at bits.
    Light,
    Arithmetic,
    Division,
    /// It needs the files of shaders/elementary.
    Elementary,
    /// The same, and it takes several of their functions.
    Special,
    /// It works on the bits of 32-bit integers, which only f64 holds.
    Bits,
    /// `%`, which may go through every power of two in the range.
    Remainder,
}

impl Weight {
    /// Roughly, in f32 operations.
    pub fn cost(self, is_double: bool) -> u32 {
        [[8, 16], [2, 100], [50, 800], [80, 2500], [300, 5000], [40, 40], [1000, 16_000]][self as usize]
            [usize::from(is_double)]
    }
}

pub struct Operation {
    /// As it is written. A sign in front of one operand has an underscore after it.
    pub name: &'static str,
    pub arity: usize,
    pub weight: Weight,
    /// Only its name counts, so a function that each precision has may be taken from either.
    pub real: &'static Definition,
    /// For complex operands, if it takes them, with whether its result is complex too.
    pub complex: Option<(&'static Definition, bool)>,
}

const fn operation<const ARITY: usize>(
    name: &'static str,
    weight: Weight,
    real: &'static Function<ARITY, 1>,
) -> Operation {
    Operation { name, arity: ARITY, weight, real: &real.0, complex: None }
}

impl Operation {
    /// How many of its first operands stay real, whatever the others are: the test of `?:`.
    pub fn tests(&self) -> usize {
        usize::from(self.arity == 3)
    }

    pub fn needs_double(&self) -> bool {
        self.weight == Bits
    }

    /// The size and the root of a complex number need `hypot`.
    pub fn weight_for(&self, has_complex: bool) -> Weight {
        if has_complex && matches!(self.name, "abs" | "sqrt") { Elementary } else { self.weight }
    }

    const fn or_complex<const ARITY: usize>(self, function: &'static Function<ARITY, 1>) -> Self {
        Self { complex: Some((&function.0, true)), ..self }
    }

    const fn or_of_complex<const ARITY: usize>(self, function: &'static Function<ARITY, 1>) -> Self {
        Self { complex: Some((&function.0, false)), ..self }
    }
}

use Weight::{Arithmetic, Bits, Division, Elementary, Light, Remainder, Special};

/// These come first, so that a square, or a division by a power of two, can be told and made a product.
pub const MULTIPLY: usize = 0;
pub const POWER: usize = 1;
pub const DIVIDE: usize = 2;

pub static OPERATIONS: &[Operation] = &[
    operation("*", Arithmetic, &expressions::f32::OP_MULTIPLY).or_complex(&complex::COMPLEX_MULTIPLY),
    operation("**", Elementary, &functions::OP_POW).or_complex(&complex_functions::COMPLEX_POW),
    operation("/", Division, &expressions::f32::OP_DIVIDE).or_complex(&complex::COMPLEX_DIVIDE),
    operation("+", Arithmetic, &expressions::f32::OP_ADD).or_complex(&scalar::ADD),
    operation("-", Arithmetic, &operators::OP_SUBTRACT).or_complex(&complex::COMPLEX_SUBTRACT),
    operation("%", Remainder, &operators::OP_REMAINDER),
    operation("+_", Light, &operators::OP_SAME).or_complex(&complex::COMPLEX_SAME),
    operation("-_", Light, &operators::OP_NEGATE).or_complex(&scalar::NEG),
    operation("!_", Light, &operators::OP_NOT),
    operation("<", Light, &operators::OP_LESS),
    operation("<=", Light, &operators::OP_AT_MOST),
    operation(">", Light, &operators::OP_GREATER),
    operation(">=", Light, &operators::OP_AT_LEAST),
    operation("==", Light, &operators::OP_EQUAL).or_of_complex(&complex::COMPLEX_EQUAL),
    operation("!=", Light, &operators::OP_UNEQUAL).or_of_complex(&complex::COMPLEX_UNEQUAL),
    operation("&&", Light, &operators::OP_AND),
    operation("||", Light, &operators::OP_OR),
    operation("?:", Light, &operators::OP_CHOOSE).or_complex(&complex::COMPLEX_CHOOSE),
    operation("&", Bits, &bits::OP_BITS_AND),
    operation("|", Bits, &bits::OP_BITS_OR),
    operation("^", Bits, &bits::OP_BITS_XOR),
    operation("~_", Bits, &bits::OP_BITS_NOT),
    operation("<<", Bits, &bits::OP_SHIFT_LEFT),
    operation(">>", Bits, &bits::OP_SHIFT_RIGHT),
    operation(">>>", Bits, &bits::OP_SHIFT_RIGHT_UNSIGNED),
    operation("abs", Light, &operators::OP_ABS).or_of_complex(&complex::COMPLEX_ABS),
    operation("conj", Light, &operators::OP_SAME).or_complex(&scalar::CONJ),
    operation("re", Light, &operators::OP_SAME).or_of_complex(&scalar::RE),
    operation("im", Light, &operators::OP_ZERO).or_of_complex(&scalar::IM),
    operation("isNaN", Light, &operators::OP_IS_NAN).or_of_complex(&complex::COMPLEX_IS_NAN),
    operation("isFinite", Light, &operators::OP_IS_FINITE).or_of_complex(&complex::COMPLEX_IS_FINITE),
    operation("sign", Light, &operators::OP_SIGN),
    operation("min", Light, &operators::OP_MIN),
    operation("max", Light, &operators::OP_MAX),
    operation("copysign", Light, &operators::OP_COPYSIGN),
    operation("nextafter", Light, &operators::OP_NEXTAFTER),
    operation("ldexp", Arithmetic, &operators::OP_LDEXP),
    operation("trunc", Light, &operators::OP_TRUNC),
    operation("floor", Arithmetic, &operators::OP_FLOOR),
    operation("ceil", Arithmetic, &operators::OP_CEIL),
    operation("round", Arithmetic, &operators::OP_ROUND),
    operation("sqrt", Division, &operators::OP_SQRT).or_complex(&complex_functions::COMPLEX_SQRT),
    operation("hypot", Elementary, &functions::OP_HYPOT),
    operation("exp", Elementary, &elementary::f32::OP_EXP).or_complex(&complex_functions::COMPLEX_EXP),
    operation("expm1", Elementary, &functions::OP_EXPM1),
    operation("log", Elementary, &functions::OP_LOG).or_complex(&complex_functions::COMPLEX_LOG),
    operation("log1p", Elementary, &functions::OP_LOG1P),
    operation("log2", Elementary, &functions::OP_LOG2),
    operation("sin", Elementary, &functions::OP_SIN),
    operation("cos", Elementary, &functions::OP_COS),
    operation("tan", Elementary, &functions::OP_TAN),
    operation("atan2", Elementary, &functions::OP_ATAN2),
    operation("tanh", Elementary, &functions::OP_TANH),
    operation("erf", Elementary, &functions::OP_ERF),
    operation("sigmoid", Elementary, &functions::OP_SIGMOID),
    operation("log10", Elementary, &functions::OP_LOG10),
    operation("cbrt", Special, &functions::OP_CBRT),
    operation("erfc", Special, &functions::OP_ERFC),
    operation("asin", Special, &composed::OP_ASIN),
    operation("acos", Special, &composed::OP_ACOS),
    operation("atan", Elementary, &composed::OP_ATAN),
    operation("sinh", Special, &composed::OP_SINH),
    operation("cosh", Special, &composed::OP_COSH),
    operation("asinh", Special, &composed::OP_ASINH),
    operation("acosh", Special, &composed::OP_ACOSH),
    operation("atanh", Special, &composed::OP_ATANH),
    operation("lgamma", Special, &composed::OP_LGAMMA),
];

/// The place in `OPERATIONS` of one that is known to be there.
pub fn code_of(name: &str) -> usize {
    OPERATIONS.iter().position(|operation| operation.name == name).unwrap_or_default()
}
