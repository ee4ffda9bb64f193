//! Declares the plain matrix product.

use super::params::*;
use crate::kernels::Factor;
use crate::math::products::gemm;

pub static OPERATIONS: &[Export] = &[export! {
    /// Multiplies two matrices: out = a · b.
    /// @param a An m × k matrix, or k × m with `transA`.
    /// @param b A k × n matrix, or n × k with `transB`.
    /// @param out The m × n result.
    /// @option transA Transposes a first.
    /// @option transB Transposes b first.
    /// @python np.matmul
    /// @see matmul
    /// @example
    /// const [a, out] = [array([[1, 2], [3, 4]], { dtype: Float32Array }), zeros([2, 2])];
    /// await nn.matmul(device, a, a, out, { transB: true });
    /// console.log(await out.toArray()); // → [[5, 11], [11, 25]]
    "matmul",
    [
        array("a", Shape::after(Switch::TransA, M, K)).stored(Dtypes::FLOATS),
        array("b", Shape::after(Switch::TransB, K, N)).stored(Dtypes::FLOATS),
        array("out", matrix(M, N)).stored(Dtypes::FLOATS).written(),
        flag("transA").sets(Switch::TransA),
        flag("transB").sets(Switch::TransB),
        flag("accumulate")
    ],
    |work, [a, b, out, trans_a, trans_b, accumulate]| {
        let turned = |matrix: &Value, trans: &Value| {
            if trans.is_set() { matrix.view().transposed() } else { matrix.view().clone() }
        };
        let (one, kept) = (Factor::real(a.dtype(), 1.0), Factor::real(a.dtype(), accumulate.is_set().into()));
        gemm(work, &one, &turned(a, trans_a), &turned(b, trans_b), &kept, &out.banded())
    }
}];
