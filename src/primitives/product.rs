//! NumPy's `@`.

use super::prelude::*;
use crate::math::products::multiply;

/// The axes before those of a matrix, and the sides that it has: one for a vector, or two.
fn split(shape: &[u32]) -> (&[u32], &[u32]) {
    shape.split_at(shape.len().saturating_sub(2))
}

fn rule(_: &Work, [a, b, out]: &mut [Value; 3]) -> Result {
    let (a_shape, b_shape) = (a.shape(), b.shape());
    let ((a_leading, a_sides), (b_leading, b_sides)) = (split(&a_shape), split(&b_shape));
    // On the left a vector is a row, and on the right a column. The result lacks the side that it lacks.
    let ((&k, rows), (&depth, cols)) = a_sides.split_last().zip(b_sides.split_first()).expect("arrays have an axis");
    let shapes = || format!("shapes {} and {}", shape::shown(&a_shape), shape::shown(&b_shape));
    let advice = if cols == [k] { ". For the transpose, use b.T" } else { "" };
    ensure!(k == depth, "{} do not match: a has rows of {k}, and b columns of {depth}{advice}", shapes());
    let Some(leading) = shape::common(a_leading, b_leading) else {
        fail!("{} have different numbers of matrices: their leading axes must broadcast", shapes());
    };
    let (dtype, count) = (Dtype::F32.widened(a.tensor().dtype()).widened(b.tensor().dtype()), leading.len());
    a.spread_over(&[&leading, a_sides].concat()).loaded_as(dtype).cut([count, count + rows.len()]);
    b.spread_over(&[&leading, b_sides].concat()).loaded_as(dtype).cut([count, count + 1]);
    out.gives(&[&leading, rows, cols].concat(), dtype).map(|out| out.cut([count, count + rows.len()]))
}

pub static PRIMITIVES: &[Primitive] = &[export! {
    /// The products of matrices, whose leading axes broadcast.
    "product",
    [operand("a"), operand("b"), OUT],
    |work, [a, b, out]| multiply(work, &a.view().shared_if_repeated(), &b.view().shared_if_repeated(), out.view()),
    rule
}
.primitive(HasRule)];
