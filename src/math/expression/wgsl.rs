//! Writes an expression's steps as a WGSL function. It is made only of the table's names and of numbers, so none of
//! a user's text reaches a shader.

use std::fmt::Write;

use super::operations::OPERATIONS;
use crate::array::Dtype;
use crate::shaders::scalar::{TURN_BITS, TURNS};
use crate::shaders::{Source, elementary, expressions};

/// What a stack machine does: one of the kinds below, and two numbers that go with it.
pub type Step = [u32; 3];
/// Pushes an argument. It has a number that tells it from the others, and its type.
pub const ARGUMENT: u32 = 0;
/// Pushes a number, with these two words.
pub const CONSTANT: u32 = 1;
/// Pushes the top of the stack again.
pub const REPEAT: u32 = 2;
/// Replaces operands by a result. It has a place in `OPERATIONS`, and 1 if the operands are complex.
pub const APPLY: u32 = 3;

/// The numbers and types of the arguments, each once, in the order in which the function takes them.
pub fn arguments(steps: &[Step]) -> Vec<[u32; 2]> {
    let mut found = Vec::with_capacity(8);
    for &[kind, number, dtype] in steps {
        if kind == ARGUMENT && !found.contains(&[number, dtype]) {
            found.push([number, dtype]);
        }
    }
    found
}

/// The files that define the operations, for a kernel that computes in `scalar`.
pub fn sources(scalar: Dtype, with_elementary: bool) -> &'static [&'static Source] {
    use expressions::{COMPLEX, FUNCTIONS, OPERATORS};
    static SINGLE: [&Source; 8] = [
        &COMPLEX,
        &OPERATORS,
        &expressions::F32,
        &FUNCTIONS,
        &TURNS,
        &TURN_BITS,
        &elementary::F32,
        &elementary::F32_FITS,
    ];
    static DOUBLE: [&Source; 9] = [
        &COMPLEX,
        &OPERATORS,
        &expressions::F64,
        &FUNCTIONS,
        &TURNS,
        &TURN_BITS,
        &elementary::F64,
        &elementary::F64_CONSTANTS,
        &elementary::LONG,
    ];
    let all: &[_] = if scalar.is_double() { &DOUBLE } else { &SINGLE };
    &all[usize::from(!scalar.is_complex())..if with_elementary { all.len() } else { 3 }]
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
                _ => (part(""), format!("{}()", to.real().format().wgsl)),
            };
            return format!("{}({re}, {im})", to.format().wgsl);
        }
        (Dtype::U32, _) => "from_integer",
        (_, Dtype::U32) => "to_integer",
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
    let (scalar, out, steps) = (dtype(recipe[0]), dtype(recipe[1]), recipe[2..].as_chunks().0);
    let mut text = String::from("fn generated(");
    for [number, code] in arguments(steps) {
        _ = write!(text, "p{number}: {}, ", dtype(code).format().wgsl);
    }
    _ = writeln!(text, ") -> {} {{", out.format().wgsl);
    // The step that made each value, and whether that is complex.
    let mut stack: Vec<(usize, bool)> = Vec::new();
    let type_of = |is_complex: bool| if is_complex { scalar } else { scalar.real() };
    let value = |(step, is_complex): (usize, bool), wanted| converted(&format!("v{step}"), type_of(is_complex), wanted);
    for (at, &[kind, first, second]) in steps.iter().enumerate() {
        let (made, is_complex) = match kind {
            ARGUMENT => {
                let own = dtype(second);
                (converted(&format!("p{first}"), own, type_of(own.is_complex())), own.is_complex())
            }
            CONSTANT if scalar.is_double() => (format!("vec2u({first}u, {second}u)"), false),
            CONSTANT => (format!("constant({first}u)"), false),
            REPEAT => {
                stack.push(stack[stack.len() - 1]);
                continue;
            }
            _ => {
                let operation = &OPERATIONS[first as usize];
                let (function, is_complex) =
                    operation.complex.filter(|_| second == 1).unwrap_or((operation.real, false));
                let (mut call, start) = (format!("{}(", function.name), stack.len() - operation.arity);
                for (place, &operand) in stack[start..].iter().enumerate() {
                    _ = write!(call, "{}, ", value(operand, type_of(second == 1 && place >= operation.tests())));
                }
                stack.truncate(start);
                (call + ")", is_complex)
            }
        };
        _ = writeln!(text, "let v{at} = {made};");
        stack.push((at, is_complex));
    }
    _ = writeln!(text, "return {};\n}}", value(stack[0], out));
    text
}
