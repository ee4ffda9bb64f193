//! Reduces an expression along some axes, without storing its elements. A plain array is the simplest expression.

use super::prelude::*;
use crate::call::MAX_ELEMENTS;
use crate::math::expression::Expression;
use crate::math::{statistics, vectors};

const KINDS: &[Word] = &[
    Word::Sum,
    Word::Mean,
    Word::Variance,
    Word::Deviation,
    Word::Norm,
    Word::Min,
    Word::Max,
    Word::Argmin,
    Word::Argmax,
];

fn is_among(kind: &Value, words: &[Word]) -> bool {
    words.iter().any(|word| kind.is(*word))
}

fn is_position(kind: &Value) -> bool {
    is_among(kind, &[Word::Argmin, Word::Argmax])
}

fn compares(kind: &Value) -> bool {
    is_position(kind) || is_among(kind, &[Word::Min, Word::Max])
}

/// Whether it is real even for complex numbers.
fn is_size(kind: &Value) -> bool {
    is_among(kind, &[Word::Variance, Word::Deviation, Word::Norm])
}

/// Without a list of axes, all are.
fn is_reduced(axes: &Value, axis: usize) -> bool {
    axes.sizes().is_none_or(|axes| axes.contains(&(axis as u32)))
}

/// How many terms each element of the result has.
fn length_of(shape: &[u32], axes: &Value) -> u64 {
    shape::count(&(0..shape.len()).filter(|&axis| is_reduced(axes, axis)).map(|axis| shape[axis]).collect::<Vec<_>>())
}

fn rule(_: &Work, [expression, kind, axes, keeps_dims, _, out]: &mut [Value; 6]) -> Result {
    let (operands, shape) = (expression.operands(), &expression.shape());
    let (plain, length) = (operands.plain_dtype(), length_of(shape, axes));
    let least = plain.filter(|_| !compares(kind)).map_or(Dtype::F32, Dtype::summed);
    let [own, computed] = operands.build(shape, least)?;
    let (dtype, needed) = match plain {
        _ if is_position(kind) => (Dtype::U32, Dtype::U32),
        _ if is_size(kind) => (own.real(), computed.real()),
        Some(plain) if compares(kind) => (plain.moved(), plain.compared()),
        _ => (own, computed),
    };
    if compares(kind) {
        check_ordered(own)?;
        ensure!(length > 0, "there are no elements to choose from, in shape {}", shape::shown(shape));
    }
    ensure!(
        length <= MAX_ELEMENTS,
        TooLarge,
        "shape {} has more than {MAX_ELEMENTS} terms for each result: reduce fewer axes at a time",
        shape::shown(shape)
    );
    let size = |(axis, &size): (usize, &u32)| {
        if is_reduced(axes, axis) { keeps_dims.is_set().then_some(1) } else { Some(size) }
    };
    out.gives(&shape.iter().enumerate().filter_map(size).collect::<Vec<_>>(), dtype)?.loaded_as(needed);
    Ok(())
}

fn plan(work: &mut Work, [expression, kind, axes, keeps_dims, ddof, out]: &[Value; 6]) -> Result {
    let (plain, mut expression) = (expression.operands().plain_dtype(), expression.operands().take());
    let (length, mut out) = (length_of(&expression.shape, axes), out.tensor().clone());
    if length == 0 {
        let mut constant = Expression::new(out.dtype(), out.shape());
        constant.push_constant(if is_among(kind, &[Word::Sum, Word::Norm]) { 0.0 } else { f64::NAN });
        return constant.store(work, &out);
    }
    if !keeps_dims.is_set() {
        let mut kept = out.axes.into_iter();
        let axis = |axis| if is_reduced(axes, axis) { None } else { kept.next() }.unwrap_or((1, 0));
        out.axes = (0..expression.shape.len()).map(axis).collect();
    }
    if is_size(kind) {
        expression = expression.stored(work)?;
    }
    let dtype = plain.filter(|_| compares(kind)).map_or(expression.dtype(), Dtype::compared);
    let (terms, out) = &expression.terms(work, dtype, &out, is_position(kind))?;
    let Value::Word(word) = kind else { unreachable!("declared as a word") };
    match word {
        Word::Sum => statistics::sums(work, terms, out),
        Word::Mean => statistics::means(work, terms, out),
        Word::Norm => vectors::norms(work, &terms.a.view, out),
        Word::Variance | Word::Deviation => {
            let freedom = (length as f64 - ddof.number().unwrap_or(0.0)).max(0.0);
            statistics::spreads(work, &terms.a.view, freedom, *word == Word::Deviation, out)
        }
        _ => statistics::extremes(work, terms, is_among(kind, &[Word::Max, Word::Argmax]), is_position(kind), out),
    }
}

pub static PRIMITIVES: &[Primitive] = &[export! {
    /// One number for each line of an expression along the axes. Positions count through those in row-major order.
    "reduce",
    [
        Param::EXPRESSION,
        word("kind", KINDS),
        AXIS.listed(),
        flag("keepDims"),
        option("ddof", Kind::Number(f64::INFINITY)),
        OUT
    ],
    plan,
    rule
}
.primitive(HasRule)];
