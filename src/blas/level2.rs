//! Matrices with vectors. Full, band and packed storage share each plan; see `Call::logical`.

use super::call::Call;
use super::routine::{Param::Diag, Param::Uplo, *};
use super::solve::solve;
use crate::array::View;
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::formula::{BLAS, Formula, read, scalar, update};
use crate::kernels::map::map_band;
use crate::kernels::reduce::{Reduction, Terms, reduce};
use crate::kernels::symv::symv;

const X_OF_PRODUCT: Array = X.shaped(|p| (p.trans.shape(p.m, p.n).1, 1));
const Y_OF_PRODUCT: Array = Y.shaped(|p| (p.trans.shape(p.m, p.n).0, 1));
const OUTER_PRODUCT: &[Param] = &[M, N, ALPHA, X.shaped(|p| (p.m, 1)).input(), Y.input(), A.output()];

/// Gives op(A)·x to the formula.
fn product(work: &mut Work, call: &Call, formula: Formula) -> Result {
    let (a, band) = call.operated(&call.arrays[0]);
    let terms = Terms { band, ..Terms::with_vector(&a.unit_if(call.problem.unit), &call.arrays[1]) };
    reduce(work, Reduction::products(call.dtype), &terms, &formula)
}

fn general_product(work: &mut Work, call: &Call) -> Result {
    let ([alpha, beta], [_, _, y]) = call.operands();
    product(work, call, Formula::blend(alpha, beta, y))
}

fn triangular_product(work: &mut Work, call: &Call) -> Result {
    product(work, call, Formula::store(&call.arrays[2]))
}

fn symmetric_product(work: &mut Work, call: &Call) -> Result {
    let ([alpha, beta], [a, x, y]) = call.operands();
    symv(work, &call.logical(a), call.problem.band, x, &Formula::blend(alpha, beta, y))
}

fn triangular_solve(work: &mut Work, call: &Call) -> Result {
    let (a, band) = call.operated(&call.arrays[0]);
    solve(work, &a, band, call.problem.unit, &call.arrays[1])
}

/// Applies a WGSL function to α, then an element of each of `down` and `across`, then one of A.
fn rank_update(
    work: &mut Work,
    call: &Call,
    function: &'static str,
    a: &View,
    down: &[View],
    across: &[View],
) -> Result {
    let mut args = vec![scalar(&call.scalars[0])];
    args.extend(down.iter().map(|x| read(&x.broadcast(a.shape()))));
    args.extend(across.iter().map(|x| read(&x.transposed().broadcast(a.shape()))));
    args.push(update(a));
    map_band(work, call.dtype, Formula::new(&BLAS, function, args), call.problem.band)
}

fn outer_product(work: &mut Work, call: &Call, function: &'static str) -> Result {
    rank_update(work, call, function, &call.arrays[2], &call.arrays[..1], &call.arrays[1..2])
}

fn symmetric_update(work: &mut Work, call: &Call) -> Result {
    let (vectors, a) = call.arrays.split_at(call.arrays.len() - 1);
    let function = if vectors.len() == 1 { "own_rank_one" } else { "rank_two" };
    rank_update(work, call, function, &call.logical(&a[0]).hermitian_if(true), vectors, vectors)
}

pub static ROUTINES: &[Routine] = &[
    Routine {
        names: "sgemv dgemv cgemv zgemv",
        doc: doc!("A matrix times a vector: y ← α·op(A)·x + βy, where A is m × n."),
        params: &[TRANS, M, N, ALPHA, A.input(), X_OF_PRODUCT.input(), BETA, Y_OF_PRODUCT.output()],
        idle: keeps_output,
        plan: general_product,
    },
    Routine {
        names: "sgbmv dgbmv cgbmv zgbmv",
        doc: doc!(
            "y ← α·op(A)·x + βy, where A is m × n with kl diagonals below the main one and ku above, in band storage."
        ),
        params: &[
            TRANS,
            M,
            N,
            Param::Size("kl"),
            Param::Size("ku"),
            ALPHA,
            A_BAND.input(),
            X_OF_PRODUCT.input(),
            BETA,
            Y_OF_PRODUCT.output(),
        ],
        idle: keeps_output,
        plan: general_product,
    },
    Routine {
        names: "ssymv dsymv chemv zhemv",
        doc: doc!("y ← αAx + βy, where A is symmetric (Hermitian if complex). Only its `uplo` triangle is read."),
        params: &[Uplo, N, ALPHA, A.input(), X.input(), BETA, Y.output()],
        idle: keeps_output,
        plan: symmetric_product,
    },
    Routine {
        names: "ssbmv dsbmv chbmv zhbmv",
        doc: doc!(
            "y ← αAx + βy, where A is symmetric (Hermitian if complex) with k diagonals on the `uplo` side, in band storage."
        ),
        params: &[Uplo, N, K, ALPHA, A_BAND.input(), X.input(), BETA, Y.output()],
        idle: keeps_output,
        plan: symmetric_product,
    },
    Routine {
        names: "sspmv dspmv chpmv zhpmv",
        doc: doc!(
            "y ← αAx + βy, where A is symmetric (Hermitian if complex), and its `uplo` triangle is packed in AP."
        ),
        params: &[Uplo, N, ALPHA, AP.input(), X.input(), BETA, Y.output()],
        idle: keeps_output,
        plan: symmetric_product,
    },
    Routine {
        names: "strmv dtrmv ctrmv ztrmv",
        doc: doc!("y ← op(A)·x, where A is triangular. Unlike in reference BLAS, x is kept."),
        params: &[Uplo, TRANS, Diag, N, A.input(), X.input(), Y.output()],
        idle: never,
        plan: triangular_product,
    },
    Routine {
        names: "stbmv dtbmv ctbmv ztbmv",
        doc: doc!(
            "y ← op(A)·x, where A is triangular with k diagonals beside the main one, in band storage. Unlike in reference BLAS, x is kept."
        ),
        params: &[Uplo, TRANS, Diag, N, K, A_BAND.input(), X.input(), Y.output()],
        idle: never,
        plan: triangular_product,
    },
    Routine {
        names: "stpmv dtpmv ctpmv ztpmv",
        doc: doc!("y ← op(A)·x, where A is triangular and packed in AP. Unlike in reference BLAS, x is kept."),
        params: &[Uplo, TRANS, Diag, N, AP.input(), X.input(), Y.output()],
        idle: never,
        plan: triangular_product,
    },
    Routine {
        names: "strsv dtrsv ctrsv ztrsv",
        doc: doc!("Solves by substitution: x ← op(A)⁻¹x, where A is triangular. A singular A is not detected."),
        params: &[Uplo, TRANS, Diag, N, A.input(), X.output()],
        idle: never,
        plan: triangular_solve,
    },
    Routine {
        names: "stbsv dtbsv ctbsv ztbsv",
        doc: doc!(
            "Solves by substitution: x ← op(A)⁻¹x, where A is triangular with k diagonals beside the main one, in band storage."
        ),
        params: &[Uplo, TRANS, Diag, N, K, A_BAND.input(), X.output()],
        idle: never,
        plan: triangular_solve,
    },
    Routine {
        names: "stpsv dtpsv ctpsv ztpsv",
        doc: doc!("Solves by substitution: x ← op(A)⁻¹x, where A is triangular and packed in AP."),
        params: &[Uplo, TRANS, Diag, N, AP.input(), X.output()],
        idle: never,
        plan: triangular_solve,
    },
    Routine {
        names: "sger dger cgeru zgeru",
        doc: doc!("A rank-one update: A ← αxyᵀ + A, where x has m elements and y has n."),
        params: OUTER_PRODUCT,
        idle: alpha_is_zero,
        plan: |work, call| outer_product(work, call, "rank_one"),
    },
    Routine {
        names: "- - cgerc zgerc",
        doc: doc!("A rank-one update: A ← αxyᴴ + A, where x has m elements and y has n."),
        params: OUTER_PRODUCT,
        idle: alpha_is_zero,
        plan: |work, call| outer_product(work, call, "conjugate_rank_one"),
    },
    Routine {
        names: "ssyr dsyr cher zher",
        doc: doc!("A ← αxxᴴ + A, on the `uplo` triangle of a symmetric (Hermitian if complex) matrix. α is real."),
        params: &[Uplo, N, REAL_ALPHA, X.input(), A.output()],
        idle: alpha_is_zero,
        plan: symmetric_update,
    },
    Routine {
        names: "sspr dspr chpr zhpr",
        doc: doc!(
            "A ← αxxᴴ + A, where A is symmetric (Hermitian if complex), and its `uplo` triangle is packed in AP. α is real."
        ),
        params: &[Uplo, N, REAL_ALPHA, X.input(), AP.output()],
        idle: alpha_is_zero,
        plan: symmetric_update,
    },
    Routine {
        names: "ssyr2 dsyr2 cher2 zher2",
        doc: doc!("A ← αxyᴴ + conj(α)·yxᴴ + A, on the `uplo` triangle of a symmetric (Hermitian if complex) matrix."),
        params: &[Uplo, N, ALPHA, X.input(), Y.input(), A.output()],
        idle: alpha_is_zero,
        plan: symmetric_update,
    },
    Routine {
        names: "sspr2 dspr2 chpr2 zhpr2",
        doc: doc!(
            "A ← αxyᴴ + conj(α)·yxᴴ + A, where A is symmetric (Hermitian if complex), and its `uplo` triangle is packed in AP."
        ),
        params: &[Uplo, N, ALPHA, X.input(), Y.input(), AP.output()],
        idle: alpha_is_zero,
        plan: symmetric_update,
    },
];
