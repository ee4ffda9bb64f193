//! Expressions, joining and random numbers. Conversions, and the functions that make arrays from nothing, are expressions too.

use super::prelude::*;
use crate::kernels::Factor;
use crate::math::expression::assign;
use crate::math::random::draw;

const SHAPE: Param = size("shape", N).listed().option();
const DTYPE: Param = option("dtype", Kind::Dtype);

fn evaluate_rule(_: &Work, [expression, shape, dtype, is_precise, out]: &mut [Value; 5]) -> Result {
    let (operands, given) = (expression.operands(), out.arrays().first().map(|out| &out.tensor));
    let wanted = shape.sizes().map(Vec::from).or(given.filter(|_| dtype.is_absent()).map(Tensor::shape));
    let (own, shape) = (&operands.shape, wanted.as_ref().unwrap_or(&operands.shape));
    ensure!(
        own == shape || shape::common(own, shape).as_ref() == Some(shape),
        "the value has shape {}, which does not broadcast to that of the result, {}",
        shape::shown(own),
        shape::shown(shape)
    );
    let stored = dtype.named_dtype().or(given.map(Tensor::dtype));
    let least = if is_precise.is_set() { Dtype::F64 } else { stored.unwrap_or(Dtype::F32) };
    let [own, _] = operands.build(shape, least)?;
    let dtype = stored.unwrap_or(own);
    ensure!(
        dtype.is_complex() || !own.is_complex(),
        "a {} cannot hold complex numbers: use re(), im() or abs() in an expression",
        dtype.name()
    );
    out.gives(shape, dtype).map(drop)
}

fn join_rule(_: &Work, [list, axis, out]: &mut [Value; 3]) -> Result {
    let (first, axis) = (list.shape(), axis.axis().unwrap_or(0));
    let (mut shape, mut dtype, mut length) = (first.clone(), list.tensor().dtype().moved(), 0u32);
    for (at, part) in list.arrays_mut().iter_mut().enumerate() {
        let (own, own_dtype) = (part.tensor.shape(), part.tensor.dtype().moved());
        shape[axis] = own.get(axis).copied().unwrap_or(0);
        ensure!(
            own == shape,
            "shapes may differ only along axis {axis}, but list[0] has {} and list[{at}] has {}",
            shape::shown(&first),
            shape::shown(&own)
        );
        dtype = if own_dtype == dtype { dtype } else { dtype.widened(own_dtype) };
        length = length.saturating_add(own[axis]);
        if part.need.dtype.has_blocks() {
            part.need.dtype = own_dtype;
        }
    }
    shape[axis] = length;
    out.gives(&shape, dtype).map(drop)
}

fn join(work: &mut Work, [list, axis, out]: &[Value; 3]) -> Result {
    let (axis, mut start) = (axis.axis().unwrap_or(0), 0);
    list.arrays().iter().try_for_each(|part| {
        let end = start + part.tensor.axes[axis].0;
        assign(work, &part.tensor, &out.tensor().part(axis, std::mem::replace(&mut start, end)..end))
    })
}

pub static PRIMITIVES: &[Primitive] = &[
    export! {
        /// An expression, for each element. Its shape and type are those given, or else those of out, or else its own.
        /// If it `isPrecise`, it is computed in f64 and rounded once.
        "evaluate",
        [Param::EXPRESSION, SHAPE, DTYPE, flag("isPrecise"), OUT.in_place()],
        |work, [expression, .., out]| expression.operands().take().store(work, out.tensor()),
        evaluate_rule
    }
    .primitive(HasRule),
    export! {
        /// One or more arrays, end to end along an axis.
        "join",
        [operand("list").listed(), AXIS, OUT],
        join,
        join_rule
    }
    .primitive(HasRule),
    export! {
        /// Random numbers: uniform, or normal. The seed has two words. If the low one is on the GPU, it is moved on.
        "draw",
        [SHAPE, DTYPE, flag("isNormal"), scalar_param("seed", Range::Any).of(Integers), size("high", K), OUT],
        |work, [_, _, is_normal, low, high, out]| {
            let seed = [low.scalar().clone(), Factor::real(Dtype::U32, high.size().into())];
            draw(work, is_normal.is_set(), &seed, out.view())
        },
        |_, [shape, dtype, .., out]| {
            let dtype = dtype.named_dtype().unwrap_or(Dtype::F32);
            let is_float = Dtypes::FLOATS.contains(dtype);
            ensure!(is_float, "dtype must be Float32Array or Float64Array; received {}", dtype.name());
            out.gives(shape.sizes().unwrap_or_default(), dtype).map(|out| out.cut([0, 0]))
        }
    }
    .primitive(Derivative::None("it has no operand that varies smoothly")),
];
