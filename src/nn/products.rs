//! Declares the plain matrix product.

use super::params::*;
use crate::kernels::Factor;
use crate::math::products::gemm;

pub static OPERATIONS: &[Export] = &[export!(
    "matmul",
    "out = a · b, with either transposed first. With `accumulate` the product is added to out.",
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
)];
