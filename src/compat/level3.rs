//! Declares the routines on matrices.

use super::arrays::Form;
use super::params::*;
use super::phrases;
use super::routine::{LEVEL_3, Quirks, Routine};
use crate::array::Banded;
use crate::call::prelude::*;
use crate::engine::Work;
use crate::error::Result;
use crate::math::products::{gemm, her2k, herk, symm, syr2k, syrk, trmm};
use crate::math::solve::trsm;

const LEFT: Param = A.shaped(Shape::after(Switch::TransA, M, K));
const RIGHT: Param = B.shaped(Shape::after(Switch::TransB, K, N));
const A_OF_UPDATE: Param = A.shaped(Shape::after(Switch::TransA, N, K));
const B_OF_UPDATE: Param = B.shaped(Shape::after(Switch::TransA, N, K));
const C_OF_UPDATE: Param = C.shaped(matrix(N, N));
const A_ON_SIDE: Param = A.shaped(Shape::Matrix(M.or_if(Switch::RightSide, N), M.or_if(Switch::RightSide, N)));
const PLAIN_TRANS: Param = Param { kind: Kind::Word(&[Word::NoTranspose, Word::Transpose]), ..TRANS };
const CONJUGATE_TRANS: Param = Param { kind: Kind::Word(&[Word::NoTranspose, Word::ConjugateTranspose]), ..TRANS };
const SYMMETRIC_PRODUCT: [Param; 9] = [SIDE, UPLO, SIZE_M, SIZE_N, ALPHA, A_ON_SIDE, B, BETA, C];
const TRIANGULAR_PRODUCT: [Param; 9] = [SIDE, UPLO, TRANS_A, DIAG, SIZE_M, SIZE_N, ALPHA, A_ON_SIDE, B.written()];

const GENERAL: Quirks = Quirks { needs_positive_ld: true, ..LEVEL_3 };
const UPDATE: Quirks = Quirks { least_ld: phrases::least_ld_of_update, ..GENERAL };
const SIDED: Quirks = Quirks { least_ld: phrases::least_ld_by_side, ..LEVEL_3 };
const TRIANGULAR: Quirks = Quirks { is_idle: |_| false, mixture: phrases::mixed_triangular_product, ..SIDED };

fn general_product(work: &mut Work, [trans_a, trans_b, alpha, a, b, beta]: [&Value; 6], c: &Banded) -> Result {
    gemm(work, alpha.scalar(), &op_view(trans_a, a.view()), &op_view(trans_b, b.view()), beta.scalar(), c)
}

pub static ROUTINES: &[Routine] = &[
    export!(
        "sgemm dgemm cgemm zgemm",
        "A matrix product: C ← α·op(A)·op(B) + βC, where op(A) is m × k and op(B) is k × n.",
        [TRANS_A, TRANS_B, SIZE_M, SIZE_N, SIZE_K, ALPHA, LEFT, RIGHT, BETA, C],
        |work, [trans_a, trans_b, _, _, _, alpha, a, b, beta, c]| {
            general_product(work, [trans_a, trans_b, alpha, a, b, beta], &c.banded())
        }
    )
    .with(GENERAL),
    export!(
        "sgemmStridedBatched dgemmStridedBatched cgemmStridedBatched zgemmStridedBatched",
        "batchCount products Cᵢ ← α·op(Aᵢ)·op(Bᵢ) + βCᵢ. A, B and C are vectors, in which matrix i starts at i \
         times the stride. A stride of 0 uses one A or B for all.",
        [TRANS_A, TRANS_B, SIZE_M, SIZE_N, SIZE_K, ALPHA, LEFT, RIGHT, BETA, C, size("batchCount", Size::BatchCount)],
        |work, [trans_a, trans_b, _, _, _, alpha, a, b, beta, c, _]| {
            general_product(work, [trans_a, trans_b, alpha, a, b, beta], &c.banded())
        }
    )
    .with(Quirks { matrices: Form::Batch, mixture: phrases::mixed_batch, ..GENERAL }),
    export!(
        "sgemmtr dgemmtr cgemmtr zgemmtr",
        "C ← α·op(A)·op(B) + βC, on the `uplo` triangle of C only. Unlike in reference BLAS, C is m × n and may be \
         oblong.",
        [UPLO, TRANS_A, TRANS_B, SIZE_M, SIZE_N, SIZE_K, ALPHA, LEFT, RIGHT, BETA, C],
        |work, [uplo, trans_a, trans_b, _, _, _, alpha, a, b, beta, c]| {
            general_product(work, [trans_a, trans_b, alpha, a, b, beta], &triangle(uplo, c))
        }
    )
    .with(GENERAL),
    export!(
        "ssymm dsymm csymm zsymm",
        "C ← αAB + βC (left) or αBA + βC (right), where B and C are m × n and A is symmetric. Only its `uplo` \
         triangle is read.",
        SYMMETRIC_PRODUCT,
        |work, [on, uplo, _, _, alpha, a, b, beta, c]| symm(
            work,
            side(on),
            alpha.scalar(),
            &triangle(uplo, a),
            b.view(),
            beta.scalar(),
            c.view()
        )
    )
    .with(SIDED),
    export!(
        "- - chemm zhemm",
        "C ← αAB + βC (left) or αBA + βC (right), where B and C are m × n and A is Hermitian. Only its `uplo` \
         triangle is read.",
        SYMMETRIC_PRODUCT,
        |work, [on, uplo, _, _, alpha, a, b, beta, c]| {
            let a = Banded { view: a.view().hermitian_if(true), ..triangle(uplo, a) };
            symm(work, side(on), alpha.scalar(), &a, b.view(), beta.scalar(), c.view())
        }
    )
    .with(SIDED),
    export!(
        "ssyrk dsyrk csyrk zsyrk",
        "C ← α·op(A)·op(A)ᵀ + βC, on the `uplo` triangle of C, where op(A) is n × k.",
        [UPLO, PLAIN_TRANS, SIZE_N, SIZE_K, ALPHA, A_OF_UPDATE, BETA, C_OF_UPDATE],
        |work, [uplo, trans, _, _, alpha, a, beta, c]| syrk(
            work,
            alpha.scalar(),
            &op_view(trans, a.view()),
            beta.scalar(),
            &triangle(uplo, c)
        )
    )
    .with(UPDATE),
    export!(
        "- - cherk zherk",
        "C ← α·op(A)·op(A)ᴴ + βC, on the `uplo` triangle of C, where op(A) is n × k. α and β are real.",
        [UPLO, CONJUGATE_TRANS, SIZE_N, SIZE_K, ALPHA.of(RealPart), A_OF_UPDATE, BETA.of(RealPart), C_OF_UPDATE],
        |work, [uplo, trans, _, _, alpha, a, beta, c]| herk(
            work,
            alpha.scalar(),
            &op_view(trans, a.view()),
            beta.scalar(),
            &triangle(uplo, c)
        )
    )
    .with(UPDATE),
    export!(
        "ssyr2k dsyr2k csyr2k zsyr2k",
        "C ← α·op(A)·op(B)ᵀ + α·op(B)·op(A)ᵀ + βC, on the `uplo` triangle of C, where op(A) and op(B) are n × k.",
        [UPLO, PLAIN_TRANS, SIZE_N, SIZE_K, ALPHA, A_OF_UPDATE, B_OF_UPDATE, BETA, C_OF_UPDATE],
        |work, [uplo, trans, _, _, alpha, a, b, beta, c]| syr2k(
            work,
            alpha.scalar(),
            &op_view(trans, a.view()),
            &op_view(trans, b.view()),
            beta.scalar(),
            &triangle(uplo, c)
        )
    )
    .with(UPDATE),
    export!(
        "- - cher2k zher2k",
        "C ← α·op(A)·op(B)ᴴ + conj(α)·op(B)·op(A)ᴴ + βC, on the `uplo` triangle of C, where op(A) and op(B) are n × \
         k. β is real.",
        [UPLO, CONJUGATE_TRANS, SIZE_N, SIZE_K, ALPHA, A_OF_UPDATE, B_OF_UPDATE, BETA.of(RealPart), C_OF_UPDATE],
        |work, [uplo, trans, _, _, alpha, a, b, beta, c]| her2k(
            work,
            alpha.scalar(),
            &op_view(trans, a.view()),
            &op_view(trans, b.view()),
            beta.scalar(),
            &triangle(uplo, c)
        )
    )
    .with(UPDATE),
    export!(
        "strmm dtrmm ctrmm ztrmm",
        "B ← α·op(A)·B (left) or α·B·op(A) (right), where B is m × n and A is triangular.",
        TRIANGULAR_PRODUCT,
        |work, [on, uplo, trans, diag, _, _, alpha, a, b]| trmm(
            work,
            side(on),
            alpha.scalar(),
            &triangular([uplo, trans, diag], a),
            b.view()
        )
    )
    .with(TRIANGULAR),
    export!(
        "strsm dtrsm ctrsm ztrsm",
        "Solves by substitution: B ← α·op(A)⁻¹·B (left) or α·B·op(A)⁻¹ (right), where B is m × n and A is \
         triangular. A singular A is not detected.",
        TRIANGULAR_PRODUCT,
        |work, [on, uplo, trans, diag, _, _, alpha, a, b]| trsm(
            work,
            side(on),
            alpha.scalar(),
            &triangular([uplo, trans, diag], a),
            b.view()
        )
    )
    .with(TRIANGULAR),
];
