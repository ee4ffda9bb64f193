//! Vectors.

use super::routine::*;
use crate::array::Dtype::{C32, F32, F64};
use crate::kernels::formula::{BLAS, Formula, read, scalar, update};
use crate::kernels::map::{copy, map};
use crate::kernels::reduce::{Reduction, Terms, reduce};

pub static ROUTINES: &[Routine] = &[
    Routine {
        names: &[("cscal", C32)],
        doc: "Scales a vector: x ← αx. It always multiplies, so α = 0 leaves NaN where x is not finite.",
        params: &[N, ALPHA, X.forward().output()],
        idle: never,
        plan: |work, call| {
            let ([alpha], [x]) = call.operands();
            map(work, call.dtype, Formula::new(&BLAS, "mul", [scalar(alpha), update(x)]))
        },
    },
    Routine {
        names: &[("dcopy", F64)],
        doc: "Copies a vector, bit for bit: y ← x.",
        params: &[N, X.input(), Y.output()],
        idle: never,
        plan: |work, call| copy(work, &call.arrays[0], &call.arrays[1]),
    },
    Routine {
        names: &[("saxpy", F32), ("daxpy", F64)],
        doc: "Adds a multiple of one vector to another: y ← αx + y.",
        params: &[N, ALPHA, X.input(), Y.output()],
        idle: alpha_is_zero,
        plan: |work, call| {
            let ([alpha], [x, y]) = call.operands();
            map(work, call.dtype, Formula::new(&BLAS, "axpy", [scalar(alpha), read(x), update(y)]))
        },
    },
    Routine {
        names: &[("sdot", F32), ("ddot", F64)],
        doc: "The dot product Σ xᵢyᵢ.",
        params: &[N, X.input(), Y.input(), Param::Answer("dot")],
        idle: never,
        plan: |work, call| {
            let ([], [x, y, out]) = call.operands();
            reduce(work, Reduction::products(call.dtype), &Terms::with_vector(&x.transposed(), y), &Formula::store(out))
        },
    },
];
