//! Matrices with matrices.

use super::call::{Call, Op};
use super::routine::{Param::Diag, Param::Side, Param::Uplo, *};
use super::solve::solve;
use crate::array::{Band, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::formula::{Arg, BLAS, Factor, Formula, scalar, update, write};
use crate::kernels::gemm::{Product, gemm};
use crate::kernels::map::{duplicate, map};

const LEFT: Array = A.shaped(|p| p.trans.shape(p.m, p.k));
const RIGHT: Array = B.shaped(|p| p.trans_b.shape(p.k, p.n));
const A_OF_PRODUCT: Param = LEFT.input();
const B_OF_PRODUCT: Param = RIGHT.input();
const B_LIKE_A: Param = B.shaped(|p| p.trans.shape(p.m, p.k)).input();
const A_ON_SIDE: Param = A.shaped(|p| if p.right_side { (p.n, p.n) } else { (p.m, p.m) }).input();
const SYMMETRIC: Param = Param::Trans("trans", &[Op::None, Op::Transpose]);
const HERMITIAN: Param = Param::Trans("trans", &[Op::None, Op::Adjoint]);
const SYMMETRIC_PRODUCT: &[Param] = &[Side, Uplo, M, N, ALPHA, A_ON_SIDE, B.input(), BETA, C.output()];
const TRIANGULAR: &[Param] = &[Side, Uplo, TRANS_A, Diag, M, N, ALPHA, A_ON_SIDE, B.output()];

fn general_product(work: &mut Work, call: &Call) -> Result {
    let (([alpha, beta], [a, b, c]), problem) = (call.operands(), &call.problem);
    let product = Product::new(call.dtype, &problem.trans.apply(a), &problem.trans_b.apply(b));
    gemm(work, Product { band: problem.band, ..product }, Formula::blend(alpha, beta, c))
}

/// The whole of A is written out first, which costs little beside the product and keeps its wide loads.
fn symmetric_product(work: &mut Work, call: &Call, hermitian: bool) -> Result {
    let ([alpha, beta], [a, b, c]) = call.operands();
    let a = &duplicate(work, &a.mirrored(call.problem.band).hermitian_if(hermitian))?;
    let (left, right) = if call.problem.right_side { (b, a) } else { (a, b) };
    gemm(work, Product::new(call.dtype, left, right), Formula::blend(alpha, beta, c))
}

/// Gives one triangle of op(a)·op(b)ᵀ, or of op(a)·op(b)ᴴ, to the formula.
fn rank_update(work: &mut Work, call: &Call, [a, b]: [&View; 2], hermitian: bool, formula: Formula) -> Result {
    let trans = call.problem.trans;
    let product = Product::new(call.dtype, &trans.apply(a), &trans.apply(b).transposed().conjugated_if(hermitian));
    gemm(work, Product { band: call.problem.band, ..product }, formula)
}

fn blending(function: &'static str, alpha: &Factor, beta: &Factor, c: &View) -> Formula {
    Formula::new(&BLAS, function, [scalar(alpha), Arg::Value, scalar(beta), update(&c.hermitian_if(true))])
}

/// op(A) with its triangle, and B, turned so that A is on the left.
fn from_the_left(call: &Call) -> (View, Band, View) {
    let ((a, band), b) = (call.operated(&call.arrays[0]), &call.arrays[1]);
    if call.problem.right_side { (a.transposed(), band.transposed(), b.transposed()) } else { (a, band, b.clone()) }
}

pub static ROUTINES: &[Routine] = &[
    Routine {
        names: "sgemm dgemm cgemm zgemm",
        doc: doc!("A matrix product: C ← α·op(A)·op(B) + βC, where op(A) is m × k and op(B) is k × n."),
        params: &[TRANS_A, TRANS_B, M, N, K, ALPHA, A_OF_PRODUCT, B_OF_PRODUCT, BETA, C.output()],
        idle: keeps_output,
        plan: general_product,
    },
    Routine {
        names: "sgemmStridedBatched dgemmStridedBatched cgemmStridedBatched zgemmStridedBatched",
        doc: doc!(
            "batchCount products Cᵢ ← α·op(Aᵢ)·op(Bᵢ) + βCᵢ. A, B and C are vectors, in which matrix i starts at i times the stride. \
                   A stride of 0 uses one A or B for all."
        ),
        params: &[
            TRANS_A,
            TRANS_B,
            M,
            N,
            K,
            ALPHA,
            LEFT.batched("strideA").input(),
            RIGHT.batched("strideB").input(),
            BETA,
            C.batched("strideC").output(),
            Param::Size("batchCount"),
        ],
        idle: keeps_output,
        plan: general_product,
    },
    Routine {
        names: "sgemmtr dgemmtr cgemmtr zgemmtr",
        doc: doc!(
            "C ← α·op(A)·op(B) + βC, on the `uplo` triangle of C only. Unlike in reference BLAS, C is m × n and may be oblong."
        ),
        params: &[Uplo, TRANS_A, TRANS_B, M, N, K, ALPHA, A_OF_PRODUCT, B_OF_PRODUCT, BETA, C.output()],
        idle: keeps_output,
        plan: general_product,
    },
    Routine {
        names: "ssymm dsymm csymm zsymm",
        doc: doc!(
            "C ← αAB + βC (left) or αBA + βC (right), where B and C are m × n and A is symmetric. Only its `uplo` triangle is read."
        ),
        params: SYMMETRIC_PRODUCT,
        idle: keeps_output,
        plan: |work, call| symmetric_product(work, call, false),
    },
    Routine {
        names: "- - chemm zhemm",
        doc: doc!(
            "C ← αAB + βC (left) or αBA + βC (right), where B and C are m × n and A is Hermitian. Only its `uplo` triangle is read."
        ),
        params: SYMMETRIC_PRODUCT,
        idle: keeps_output,
        plan: |work, call| symmetric_product(work, call, true),
    },
    Routine {
        names: "ssyrk dsyrk csyrk zsyrk",
        doc: doc!("C ← α·op(A)·op(A)ᵀ + βC, on the `uplo` triangle of C, where op(A) is n × k."),
        params: &[Uplo, SYMMETRIC, N, K, ALPHA, A_OF_PRODUCT, BETA, C.output()],
        idle: keeps_output,
        plan: |work, call| {
            let ([alpha, beta], [a, c]) = call.operands();
            rank_update(work, call, [a, a], false, Formula::blend(alpha, beta, c))
        },
    },
    Routine {
        names: "- - cherk zherk",
        doc: doc!("C ← α·op(A)·op(A)ᴴ + βC, on the `uplo` triangle of C, where op(A) is n × k. α and β are real."),
        params: &[Uplo, HERMITIAN, N, K, REAL_ALPHA, A_OF_PRODUCT, REAL_BETA, C.output()],
        idle: keeps_output,
        plan: |work, call| {
            let ([alpha, beta], [a, c]) = call.operands();
            rank_update(work, call, [a, a], true, blending("blend_by_reals", alpha, beta, c))
        },
    },
    Routine {
        names: "ssyr2k dsyr2k csyr2k zsyr2k",
        doc: doc!(
            "C ← α·op(A)·op(B)ᵀ + α·op(B)·op(A)ᵀ + βC, on the `uplo` triangle of C, where op(A) and op(B) are n × k."
        ),
        params: &[Uplo, SYMMETRIC, N, K, ALPHA, A_OF_PRODUCT, B_LIKE_A, BETA, C.output()],
        idle: keeps_output,
        plan: |work, call| {
            let ([alpha, beta], [a, b, c]) = call.operands();
            rank_update(work, call, [a, b], false, Formula::blend(alpha, beta, c))?;
            rank_update(work, call, [b, a], false, Formula::blend(alpha, &Factor::real(call.dtype, 1.0), c))
        },
    },
    Routine {
        names: "- - cher2k zher2k",
        doc: doc!(
            "C ← α·op(A)·op(B)ᴴ + conj(α)·op(B)·op(A)ᴴ + βC, on the `uplo` triangle of C, where op(A) and op(B) are n × k. β is real."
        ),
        params: &[Uplo, HERMITIAN, N, K, ALPHA, A_OF_PRODUCT, B_LIKE_A, REAL_BETA, C.output()],
        idle: keeps_output,
        plan: |work, call| {
            let ([alpha, beta], [a, b, c]) = call.operands();
            rank_update(work, call, [a, b], true, blending("blend_by_real_beta", alpha, beta, c))?;
            rank_update(
                work,
                call,
                [b, a],
                true,
                blending("blend_by_conjugate", alpha, &Factor::real(call.dtype, 1.0), c),
            )
        },
    },
    Routine {
        names: "strmm dtrmm ctrmm ztrmm",
        doc: doc!("B ← α·op(A)·B (left) or α·B·op(A) (right), where B is m × n and A is triangular."),
        params: TRIANGULAR,
        idle: never,
        plan: |work, call| {
            let (a, a_band, b) = from_the_left(call);
            let product = Product::new(call.dtype, &a.unit_if(call.problem.unit), &duplicate(work, &b)?);
            let formula = Formula::new(&BLAS, "weigh", [scalar(&call.scalars[0]), Arg::Value, write(&b)]);
            gemm(work, Product { a_band, ..product }, formula)
        },
    },
    Routine {
        names: "strsm dtrsm ctrsm ztrsm",
        doc: doc!(
            "Solves by substitution: B ← α·op(A)⁻¹·B (left) or α·B·op(A)⁻¹ (right), where B is m × n and A is triangular. \
              A singular A is not detected."
        ),
        params: TRIANGULAR,
        idle: never,
        plan: |work, call| {
            let ((a, band, b), alpha) = (from_the_left(call), &call.scalars[0]);
            let apply = |work: &mut Work, function| {
                map(work, call.dtype, Formula::new(&BLAS, function, [scalar(alpha), update(&b)]))
            };
            if !alpha.is(1.0) {
                apply(work, "weigh")?;
            }
            if !alpha.is(0.0) {
                solve(work, &a, band, call.problem.unit, &b)?;
            }
            // An α on the GPU may turn out to be zero, and then nothing in A counts.
            if alpha.known().is_none() { apply(work, "unless_zero") } else { Ok(()) }
        },
    },
];
