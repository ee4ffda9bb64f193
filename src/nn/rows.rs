//! Declares the operations between a matrix and a vector with an element for each of its rows or columns.

use super::params::*;
use crate::array::View;
use crate::engine::Work;
use crate::error::Result;
use crate::kernels::Factor;
use crate::kernels::formula::{by_row, read};
use crate::kernels::map::{copy, fill, map};
use crate::kernels::reduce::Terms;
use crate::math::lines::add_sums;
use crate::math::statistics::sums;
use crate::shaders::formulas::sum::SUM_OF;

const fn floats(name: &'static str, shape: Shape) -> Param {
    array(name, shape).stored(Dtypes::FLOATS)
}

const MATRIX: Param = floats("x", matrix(M, N));
const PADDED: Shape = Shape::Custom(Classes::Matrix, |values, _| {
    let (x, out) = (values[0].view(), values[1].view());
    (Dimensions::Matrix(x.rows, x.cols.max(out.cols)), "x, or wider")
});

const fn biased(length: Size) -> [Param; 3] {
    [MATRIX, floats("bias", vector(length)), floats("out", matrix(M, N)).in_place().or_first()]
}

/// outᵢⱼ ← xᵢⱼ + biasᵢ
fn add_bias(work: &mut Work, x: &View, bias: &View, out: &View) -> Result {
    map(work, out.dtype, SUM_OF.writing([read(x), by_row(bias, x)], [out]))
}

pub static OPERATIONS: &[Export] = &[
    export!(
        "padRows",
        "Each row of x, then zeros up to `out.cols`.",
        [MATRIX, floats("out", PADDED).in_place()],
        |work, [x, out]| {
            let (x, out) = (x.view(), out.view());
            copy(work, x, &out.block(0, 0, x.rows, x.cols))?;
            fill(work, &out.block(0, x.cols, x.rows, out.cols - x.cols), &Factor::real(out.dtype, 0.0))
        }
    ),
    export!("rowSum", "out[i] = Σⱼ x[i, j].", [MATRIX, floats("out", vector(M)).written()], |work, [x, out]| {
        sums(work, &Terms::of(x.view()), out.view())
    }),
    export!("addBias", "out[i, j] = x[i, j] + bias[i].", biased(M), |work, [x, bias, out]| add_bias(
        work,
        x.view(),
        bias.view(),
        out.view()
    )),
    export!("addRowBias", "out[i, j] = x[i, j] + bias[j].", biased(N), |work, [x, bias, out]| add_bias(
        work,
        &x.view().transposed(),
        bias.view(),
        &out.view().transposed()
    )),
    export!(
        "addBiasBackward",
        "Adds the sum of each row of grad to biasGrad.",
        [floats("grad", matrix(M, N)), floats("biasGrad", vector(M)).written()],
        |work, [grad, bias_grad]| add_sums(work, grad.view(), bias_grad.view())
    ),
    export!(
        "addRowBiasBackward",
        "Adds the sum of each column of grad to biasGrad.",
        [floats("grad", matrix(M, N)), floats("biasGrad", vector(N)).written()],
        |work, [grad, bias_grad]| add_sums(work, &grad.view().transposed(), bias_grad.view())
    ),
];
