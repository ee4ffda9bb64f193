//! Writes an expression's steps as a WGSL function. It is made only of the table's names and of numbers, so none of
//! a user's text reaches a shader.

use std::fmt::Write;

use super::operations::OPERATIONS;
use crate::array::Dtype;
use crate::shaders::scalar::{TURN_BITS, TURNS};
use crate::shaders::{Source, elementary, expressions};

/// A step of a recipe is four numbers. The first is one of these kinds.
///
/// The function's next argument. Then comes its type.
pub const ARGUMENT: u32 = 0;
/// A number. Then come its two words.
pub const CONSTANT: u32 = 1;
/// This plus a place in `OPERATIONS`. Then come the numbers of the steps that made its operands.
pub const FIRST_OPERATION: u32 = 2;

/// The files that define the operations, for a kernel that computes in `scalar`.
pub fn sources(scalar: Dtype, with_elementary: bool) -> &'static [&'static Source] {
    use elementary::{F32_FITS, F64_CONSTANTS, LONG};
    use expressions::{BITS, COMPLEX, COMPLEX_FUNCTIONS, COMPOSED, FUNCTIONS, OPERATORS};
    // Those before OPERATORS are only for complex numbers, and those from FUNCTIONS on only for elementary functions.
    static SINGLE: [&Source; 10] = [
        &COMPLEX,
        &COMPLEX_FUNCTIONS,
        &OPERATORS,
        &expressions::F32,
        &FUNCTIONS,
        &COMPOSED,
        &TURNS,
        &TURN_BITS,
        &elementary::F32,
        &F32_FITS,
    ];
    static DOUBLE: [&Source; 12] = [
        &COMPLEX,
        &COMPLEX_FUNCTIONS,
        &OPERATORS,
        &expressions::F64,
        &BITS,
        &FUNCTIONS,
        &COMPOSED,
        &TURNS,
        &TURN_BITS,
        &elementary::F64,
        &F64_CONSTANTS,
        &LONG,
    ];
    let all: &[_] = if scalar.is_double() { &DOUBLE } else { &SINGLE };
    let place_of = |file: &Source| all.iter().position(|known| std::ptr::eq(*known, file)).unwrap_or_default();
    let first = if scalar.is_complex() { 0 } else { place_of(&OPERATORS) };
    &all[first..if with_elementary { all.len() } else { place_of(&FUNCTIONS) }]
}

/// Complex to real has no meaning, and is never asked for.
fn converted(value: &str, from: Dtype, to: Dtype) -> String {
    let function = match (from.real(), to.real()) {
        _ if from == to => return value.into(),
        _ if to.is_complex() => {
            let part = |part: &str| converted(&format!("{value}{part}"), from.real(), to.real());
            let (re, im) = match from {
                Dtype::C32 => (part(".x"), part(".y")),
                Dtype::C64 => (part(".xy"), part(".zw")),
                // naga writes invalid SPIR-V for a constant that has `vec2u()` in it.
                _ => (part(""), format!("{}(0)", to.real().format().wgsl)),
            };
            return format!("{}({re}, {im})", to.format().wgsl);
        }
        (Dtype::U32, _) => "from_integer",
        (_, Dtype::U32) => "to_integer",
        (Dtype::I32, _) => "from_signed",
        (_, Dtype::I32) => "to_signed",
        (Dtype::F64, Dtype::F32) => "to_single",
        (Dtype::F64, _) => "to_odd_single",
        (_, Dtype::F64) => "from_single",
        _ => return value.into(),
    };
    format!("{function}({value})")
}

/// `recipe` has the type to compute in, that of the result, and then the steps.
pub fn function(recipe: &[u32]) -> String {
    let dtype = |code: u32| Dtype::ALL[code as usize];
    let (scalar, out, steps) = (dtype(recipe[0]), dtype(recipe[1]), recipe[2..].as_chunks::<4>().0);
    let (mut parameters, mut body) = (String::new(), String::new());
    // That of each step's value.
    let mut types: Vec<Dtype> = Vec::new();
    let type_of = |is_complex: bool| if is_complex { scalar } else { scalar.real() };
    for (at, &[kind, ref details @ ..]) in steps.iter().enumerate() {
        let (made, is_complex) = match (kind, details) {
            (ARGUMENT, &[code, ..]) => {
                let own = dtype(code);
                _ = write!(parameters, "p{at}: {}, ", own.format().wgsl);
                (converted(&format!("p{at}"), own, type_of(own.is_complex())), own.is_complex())
            }
            (CONSTANT, [low, high, _]) if scalar.is_double() => (format!("vec2u({low}u, {high}u)"), false),
            (CONSTANT, [bits, ..]) => (format!("constant({bits}u)"), false),
            _ => {
                let operation = &OPERATIONS[(kind - FIRST_OPERATION) as usize];
                let operands = &details[..operation.arity];
                let has_complex = operands.iter().any(|&step| types[step as usize].is_complex());
                let (function, is_complex) =
                    operation.complex.filter(|_| has_complex).unwrap_or((operation.real, false));
                let mut call = format!("{}(", function.name);
                for (place, &step) in operands.iter().enumerate() {
                    let wanted = type_of(has_complex && place >= operation.tests());
                    _ = write!(call, "{}, ", converted(&format!("v{step}"), types[step as usize], wanted));
                }
                (call + ")", is_complex)
            }
        };
        _ = writeln!(body, "let v{at} = {made};");
        types.push(type_of(is_complex));
    }
    let last = steps.len() - 1;
    let result = converted(&format!("v{last}"), types[last], out);
    format!("fn generated({parameters}) -> {} {{\n{body}return {result};\n}}\n", out.format().wgsl)
}
