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
    export! {
        /// Copies each row of a matrix into a longer one, and fills the rest with zeros.
        /// @param x An m × n matrix.
        /// @param out A matrix of m rows, and n columns or more.
        /// @python np.pad
        /// @see pad
        /// @example
        /// const out = zeros([2, 3]);
        /// await nn.padRows(device, ones([2, 2]), out);
        /// console.log(await out.toArray()); // → [[1, 1, 0], [1, 1, 0]]
        "padRows",
        [MATRIX, floats("out", PADDED).in_place()],
        |work, [x, out]| {
            let (x, out) = (x.view(), out.view());
            copy(work, x, &out.block(0, 0, x.rows, x.cols))?;
            fill(work, &out.block(0, x.cols, x.rows, out.cols - x.cols), &Factor::real(out.dtype, 0.0))
        }
    },
    export! {
        /// Adds up each row of a matrix: out[i] = Σⱼ x[i, j].
        /// @param x An m × n matrix.
        /// @param out A vector of m.
        /// @python np.sum
        /// @see sum
        /// @example
        /// const out = zeros(2);
        /// await nn.rowSum(device, ones([2, 3]), out);
        /// console.log(await out.toArray()); // → [3, 3]
        "rowSum",
        [MATRIX, floats("out", vector(M)).written()],
        |work, [x, out]| { sums(work, &Terms::of(x.view()), out.view()) }
    },
    export! {
        /// Adds one number to all of each row: out[i, j] = x[i, j] + bias[i].
        ///
        /// With a sample in each row, a layer's bias is `nn.addRowBias`.
        /// @param x An m × n matrix.
        /// @param bias A vector of m.
        /// @python none
        /// @see expr
        /// @example
        /// const x = array([[1, 2], [3, 4]]);
        /// await nn.addBias(device, x, array([10, 20]));
        /// console.log(await x.toArray()); // → [[11, 12], [23, 24]]
        "addBias",
        biased(M),
        |work, [x, bias, out]| add_bias(work, x.view(), bias.view(), out.view())
    },
    export! {
        /// Adds a vector to each row, as a layer's bias: out[i, j] = x[i, j] + bias[j].
        /// @param x An m × n matrix.
        /// @param bias A vector of n.
        /// @python none
        /// @see expr
        /// @example
        /// const x = array([[1, 2], [3, 4]]);
        /// await nn.addRowBias(device, x, array([10, 20]));
        /// console.log(await x.toArray()); // → [[11, 22], [13, 24]]
        "addRowBias",
        biased(N),
        |work, [x, bias, out]| add_bias(work, &x.view().transposed(), bias.view(), &out.view().transposed())
    },
    export! {
        /// The gradient of `nn.addBias`: adds the sum of each row of grad to biasGrad.
        /// @param grad The gradient of its result, m × n.
        /// @param biasGrad A vector of m, which is added to.
        /// @python none
        /// @example
        /// const biasGrad = zeros(2);
        /// await nn.addBiasBackward(device, ones([2, 3]), biasGrad);
        /// console.log(await biasGrad.toArray()); // → [3, 3]
        "addBiasBackward",
        [floats("grad", matrix(M, N)), floats("biasGrad", vector(M)).written()],
        |work, [grad, bias_grad]| add_sums(work, grad.view(), bias_grad.view())
    },
    export! {
        /// The gradient of `nn.addRowBias`: adds the sum of each column of grad to biasGrad.
        /// @param grad The gradient of its result, m × n.
        /// @param biasGrad A vector of n, which is added to.
        /// @python none
        /// @example
        /// const biasGrad = zeros(3);
        /// await nn.addRowBiasBackward(device, ones([2, 3]), biasGrad);
        /// console.log(await biasGrad.toArray()); // → [2, 2, 2]
        "addRowBiasBackward",
        [floats("grad", matrix(M, N)), floats("biasGrad", vector(N)).written()],
        |work, [grad, bias_grad]| add_sums(work, &grad.view().transposed(), bias_grad.view())
    },
];
