//! WGSL takes a shift count modulo 32, but naga passes it to SPIR-V as it is, where 32 or more is
//! undefined. So each count must be plainly under 32: a constant, or masked, or capped by `min`.

use naga::{Arena, BinaryOperator, Expression, Handle, Literal, MathFunction, Module};

fn is_under_32(module: &Module, expressions: &Arena<Expression>, count: Handle<Expression>) -> bool {
    let small = |part: &Handle<Expression>| is_under_32(module, expressions, *part);
    match &expressions[count] {
        Expression::Literal(Literal::U32(value)) => *value < 32,
        Expression::ZeroValue(_) => true,
        Expression::Constant(name) => is_under_32(module, &module.global_expressions, module.constants[*name].init),
        Expression::Splat { value, .. } => small(value),
        Expression::Compose { components, .. } => components.iter().all(small),
        Expression::Binary { op: BinaryOperator::And, left, right }
        | Expression::Math { fun: MathFunction::Min, arg: left, arg1: Some(right), .. } => small(left) || small(right),
        _ => false,
    }
}

/// The text of the first shift whose count is not known to be under 32.
pub fn first_unbounded<'a>(module: &Module, text: &'a str) -> Option<&'a str> {
    let functions = module.functions.iter().map(|(_, function)| function);
    functions.chain(module.entry_points.iter().map(|entry| &entry.function)).find_map(|function| {
        let expressions = &function.expressions;
        expressions.iter().find_map(|(handle, expression)| match expression {
            Expression::Binary { op: BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight, right, .. }
                if !is_under_32(module, expressions, *right) =>
            {
                Some(&text[expressions.get_span(handle)])
            }
            _ => None,
        })
    })
}
