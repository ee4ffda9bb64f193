//! Matrices with vectors.

use super::routine::*;
use crate::array::Dtype::F32;
use crate::kernels::formula::{BLAS, Formula, read, scalar, update};
use crate::kernels::map::map;
use crate::kernels::reduce::{Reduction, Terms, reduce};

const X_OF_PRODUCT: Array = X.shaped(|p| (p.trans.shape(p.m, p.n).1, 1));
const Y_OF_PRODUCT: Array = Y.shaped(|p| (p.trans.shape(p.m, p.n).0, 1));

pub static ROUTINES: &[Routine] = &[
    Routine {
        names: &[("sgemv", F32)],
        doc: "A matrix times a vector: y ← α·op(A)·x + βy, where A is m × n.",
        params: &[TRANS, M, N, ALPHA, A.input(), X_OF_PRODUCT.input(), BETA, Y_OF_PRODUCT.output()],
        idle: keeps_output,
        plan: |work, call| {
            let ([alpha, beta], [a, x, y]) = call.operands();
            let terms = Terms::with_vector(&call.problem.trans.apply(a), x);
            reduce(work, Reduction::products(call.dtype), &terms, &Formula::blend(alpha, beta, y))
        },
    },
    Routine {
        names: &[("sger", F32)],
        doc: "A rank-one update: A ← αxyᵀ + A, where x has m elements and y has n.",
        params: &[M, N, ALPHA, X.shaped(|p| (p.m, 1)).input(), Y.input(), A.output()],
        idle: alpha_is_zero,
        plan: |work, call| {
            let ([alpha], [x, y, a]) = call.operands();
            let (x, y) = (x.broadcast(a.shape()), y.transposed().broadcast(a.shape()));
            map(work, call.dtype, Formula::new(&BLAS, "rank_one", [scalar(alpha), read(&x), read(&y), update(a)]))
        },
    },
];
