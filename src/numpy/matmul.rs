//! NumPy's `@`.

use super::call::{Call, Writes};
use super::tensor::Shape;
use crate::array::Dtype;
use crate::error::Result;
use crate::math::products::multiply;

pub fn matmul(call: &mut Call) -> Result {
    let (a, mut b) = (call.tensor("a")?, call.tensor("b")?);
    let (a_shape, b_shape) = (a.shape(), b.shape());
    // On the right, a vector is a column.
    if b.rank == 1 {
        b.view = b.view.transposed();
    }
    let ([a_count, m, k], [b_count, depth, n]) = (a.shape().sizes, b.shape().sizes);
    let advice = if b.rank > 1 && k == n { ". For the transpose, use b.T" } else { "" };
    ensure!(
        k == depth,
        "shapes {a_shape} and {b_shape} do not match: a has rows of {k}, and b columns of {depth}{advice}"
    );
    let count = if a_count == 1 { b_count } else { a_count };
    ensure!(b_count == 1 || b_count == count, "shapes {a_shape} and {b_shape} have different numbers of matrices");

    // The result lacks the axes that a vector lacks.
    let present = [a.rank.max(b.rank) == 3, a.rank > 1, b.rank > 1];
    let sizes: Vec<u32> = [count, m, n].into_iter().zip(present).filter_map(|(size, is)| is.then_some(size)).collect();
    let dtype = Dtype::F32.widened(a.dtype()).widened(b.dtype());
    let Some(out) = call.result(Shape::new(&sizes), dtype, Writes::AnyLayout)? else { return Ok(()) };
    let mut axes = [(1, 0); 3];
    let slots = axes.iter_mut().zip(present).filter(|(_, is)| *is).rev();
    slots.zip(out.view.axes().into_iter().rev()).for_each(|((slot, _), axis)| *slot = axis);

    let work = &mut call.work;
    let (a, b) = (a.computed_in(work, dtype)?, b.computed_in(work, dtype)?);
    multiply(work, &a.view, &b.view, &out.view.with_axes(axes))
}
