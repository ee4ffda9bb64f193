//! Matrices with matrices.

use super::routine::*;
use crate::array::Dtype::F32;
use crate::kernels::Formula;
use crate::kernels::gemm::{Product, gemm};

const A_OF_PRODUCT: Array = A.shaped(|p| p.trans.shape(p.m, p.k));
const B_OF_PRODUCT: Array = B.shaped(|p| p.trans_b.shape(p.k, p.n));

pub static ROUTINES: &[Routine] = &[Routine {
    names: &[("sgemm", F32)],
    doc: "A matrix product: C ← α·op(A)·op(B) + βC, where op(A) is m × k and op(B) is k × n.",
    params: &[TRANS_A, TRANS_B, M, N, K, ALPHA, A_OF_PRODUCT.input(), B_OF_PRODUCT.input(), BETA, C.output()],
    idle: keeps_output,
    plan: |work, call| {
        let ([alpha, beta], [a, b, c]) = call.operands();
        let product = Product::new(call.dtype, &call.problem.trans.apply(a), &call.problem.trans_b.apply(b));
        gemm(work, product, Formula::blend(alpha, beta, c))
    },
}];
