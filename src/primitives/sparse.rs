//! A sparse matrix times a dense one.

use super::prelude::*;
use crate::kernels::tasks::Sparse;

fn rule(_: &Work, [shares, long_rows, _, starts, columns, places, values, x, out]: &mut [Value; 9]) -> Result {
    let (shape, dtype) = (x.shape(), Dtype::F32.widened(values.tensor().dtype()).widened(x.tensor().dtype()));
    let (axis, rows) = (shape.len().saturating_sub(2), starts.shape()[0] - 1);
    values.loaded_as(dtype);
    [shares, long_rows, starts, columns, places, values].into_iter().for_each(|array| array.cut([0, 1]));
    x.loaded_as(dtype).cut([axis, axis + 1]);
    out.gives(&shape::replacing(&shape, axis, &[rows]), dtype).map(|out| out.cut([axis, axis + 1]))
}

fn plan(work: &mut Work, [shares, long_rows, parts, starts, columns, places, values, x, out]: &[Value; 9]) -> Result {
    let [shares, long_rows, starts, columns, values] = [shares, long_rows, starts, columns, values].map(Value::view);
    let matrix = Sparse { shares, long_rows, parts: parts.size(), starts, columns, places: places.given(), values };
    matrix.multiply(work, x.view(), out.view())
}

pub static PRIMITIVES: &[Primitive] = &[export! {
    /// A matrix in compressed rows times a vector, or times each matrix along the leading axes. src/kernels/tasks.rs
    /// describes the parts, whose sizes and indices the caller has checked.
    "sparseProduct",
    [
        operand("shares"),
        operand("longRows"),
        size("parts", K),
        operand("starts"),
        operand("columns"),
        operand("places").option(),
        operand("values"),
        operand("x"),
        OUT
    ],
    plan,
    rule
}
.primitive(HasRule)];
