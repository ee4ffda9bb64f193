//! Declares the routines on a matrix and vectors. Those for full, band and packed storage differ only in their quirks.

use super::arrays::Form;
use super::params::*;
use super::phrases;
use super::quick_return::{alpha_is_zero, keeps_output};
use super::routine::{LEVEL_2, Quirks, Routine};
use crate::call::prelude::*;
use crate::engine::Work;
use crate::error::Result;
use crate::math::matrix_vector::{gemv, ger, hemv, her, her2, trmv};
use crate::math::solve::solve;

const X_OF_PRODUCT: Param = X.shaped(Shape::Vector(N.or_if(Switch::TransA, M)));
const Y_OF_PRODUCT: Param = Y.shaped(Shape::Vector(M.or_if(Switch::TransA, N))).written();
const SQUARE: Param = A.shaped(matrix(N, N));
const AP: Param = Param { name: "AP", ..SQUARE };
const OUTER_PRODUCT: [Param; 6] = [SIZE_M, SIZE_N, ALPHA, X.shaped(vector(M)), Y, A.written()];

const GENERAL: Quirks = Quirks { is_idle: keeps_output, checks_ld_when_empty: false, ..LEVEL_2 };
const BAND: Quirks = Quirks { matrices: Form::HalfBand, ..LEVEL_2 };
const PACKED: Quirks = Quirks { matrices: Form::Packed, mixture: phrases::mixed_packed_and_vectors, ..LEVEL_2 };
const UPDATE: Quirks = Quirks { is_idle: alpha_is_zero, ..LEVEL_2 };
const PACKED_UPDATE: Quirks = Quirks { is_idle: alpha_is_zero, ..PACKED };

fn general_product(work: &mut Work, [trans, alpha, a, x, beta, y]: [&Value; 6]) -> Result {
    gemv(work, alpha.scalar(), &op(trans, a.banded()), x.view(), beta.scalar(), y.view())
}

fn symmetric_product(work: &mut Work, [uplo, alpha, a, x, beta, y]: [&Value; 6]) -> Result {
    hemv(work, alpha.scalar(), &triangle(uplo, a), x.view(), beta.scalar(), y.view())
}

pub static ROUTINES: &[Routine] = &[
    export!(
        "sgemv dgemv cgemv zgemv",
        "A matrix times a vector: y ← α·op(A)·x + βy, where A is m × n.",
        [TRANS, SIZE_M, SIZE_N, ALPHA, A, X_OF_PRODUCT, BETA, Y_OF_PRODUCT],
        |work, [trans, .., alpha, a, x, beta, y]| general_product(work, [trans, alpha, a, x, beta, y])
    )
    .with(GENERAL),
    export!(
        "sgbmv dgbmv cgbmv zgbmv",
        "y ← α·op(A)·x + βy, where A is m × n with kl diagonals below the main one and ku above, in band storage.",
        [
            TRANS,
            SIZE_M,
            SIZE_N,
            size("kl", Size::Below),
            size("ku", Size::Above),
            ALPHA,
            A,
            X_OF_PRODUCT,
            BETA,
            Y_OF_PRODUCT
        ],
        |work, [trans, .., alpha, a, x, beta, y]| general_product(work, [trans, alpha, a, x, beta, y])
    )
    .with(Quirks { matrices: Form::Band, ..GENERAL }),
    export!(
        "ssymv dsymv chemv zhemv",
        "y ← αAx + βy, where A is symmetric (Hermitian if complex). Only its `uplo` triangle is read.",
        [UPLO, SIZE_N, ALPHA, SQUARE, X, BETA, Y.written()],
        |work, [uplo, .., alpha, a, x, beta, y]| symmetric_product(work, [uplo, alpha, a, x, beta, y])
    )
    .with(Quirks { is_idle: keeps_output, ..LEVEL_2 }),
    export!(
        "ssbmv dsbmv chbmv zhbmv",
        "y ← αAx + βy, where A is symmetric (Hermitian if complex) with k diagonals on the `uplo` side, in band \
         storage.",
        [UPLO, SIZE_N, SIZE_K, ALPHA, SQUARE, X, BETA, Y.written()],
        |work, [uplo, .., alpha, a, x, beta, y]| symmetric_product(work, [uplo, alpha, a, x, beta, y])
    )
    .with(Quirks { is_idle: keeps_output, ..BAND }),
    export!(
        "sspmv dspmv chpmv zhpmv",
        "y ← αAx + βy, where A is symmetric (Hermitian if complex), and its `uplo` triangle is packed in AP.",
        [UPLO, SIZE_N, ALPHA, AP, X, BETA, Y.written()],
        |work, [uplo, .., alpha, a, x, beta, y]| symmetric_product(work, [uplo, alpha, a, x, beta, y])
    )
    .with(Quirks { is_idle: keeps_output, ..PACKED }),
    export!(
        "strmv dtrmv ctrmv ztrmv",
        "y ← op(A)·x, where A is triangular. Unlike in reference BLAS, x is kept.",
        [UPLO, TRANS, DIAG, SIZE_N, SQUARE, X, Y.written()],
        |work, [uplo, trans, diag, .., a, x, y]| trmv(work, &triangular([uplo, trans, diag], a), x.view(), y.view())
    )
    .with(LEVEL_2),
    export!(
        "stbmv dtbmv ctbmv ztbmv",
        "y ← op(A)·x, where A is triangular with k diagonals beside the main one, in band storage. Unlike in \
         reference BLAS, x is kept.",
        [UPLO, TRANS, DIAG, SIZE_N, SIZE_K, SQUARE, X, Y.written()],
        |work, [uplo, trans, diag, .., a, x, y]| trmv(work, &triangular([uplo, trans, diag], a), x.view(), y.view())
    )
    .with(BAND),
    export!(
        "stpmv dtpmv ctpmv ztpmv",
        "y ← op(A)·x, where A is triangular and packed in AP. Unlike in reference BLAS, x is kept.",
        [UPLO, TRANS, DIAG, SIZE_N, AP, X, Y.written()],
        |work, [uplo, trans, diag, .., a, x, y]| trmv(work, &triangular([uplo, trans, diag], a), x.view(), y.view())
    )
    .with(PACKED),
    export!(
        "strsv dtrsv ctrsv ztrsv",
        "Solves by substitution: x ← op(A)⁻¹x, where A is triangular. A singular A is not detected.",
        [UPLO, TRANS, DIAG, SIZE_N, SQUARE, X.written()],
        |work, [uplo, trans, diag, .., a, x]| solve(work, &triangular([uplo, trans, diag], a), x.view())
    )
    .with(LEVEL_2),
    export!(
        "stbsv dtbsv ctbsv ztbsv",
        "Solves by substitution: x ← op(A)⁻¹x, where A is triangular with k diagonals beside the main one, in band \
         storage.",
        [UPLO, TRANS, DIAG, SIZE_N, SIZE_K, SQUARE, X.written()],
        |work, [uplo, trans, diag, .., a, x]| solve(work, &triangular([uplo, trans, diag], a), x.view())
    )
    .with(BAND),
    export!(
        "stpsv dtpsv ctpsv ztpsv",
        "Solves by substitution: x ← op(A)⁻¹x, where A is triangular and packed in AP.",
        [UPLO, TRANS, DIAG, SIZE_N, AP, X.written()],
        |work, [uplo, trans, diag, .., a, x]| solve(work, &triangular([uplo, trans, diag], a), x.view())
    )
    .with(PACKED),
    export!(
        "sger dger cgeru zgeru",
        "A rank-one update: A ← αxyᵀ + A, where x has m elements and y has n.",
        OUTER_PRODUCT,
        |work, [_, _, alpha, x, y, a]| ger(work, alpha.scalar(), x.view(), y.view(), false, a.view())
    )
    .with(UPDATE),
    export!(
        "- - cgerc zgerc",
        "A rank-one update: A ← αxyᴴ + A, where x has m elements and y has n.",
        OUTER_PRODUCT,
        |work, [_, _, alpha, x, y, a]| ger(work, alpha.scalar(), x.view(), y.view(), true, a.view())
    )
    .with(UPDATE),
    export!(
        "ssyr dsyr cher zher",
        "A ← αxxᴴ + A, on the `uplo` triangle of a symmetric (Hermitian if complex) matrix. α is real.",
        [UPLO, SIZE_N, ALPHA.of(RealPart), X, SQUARE.written()],
        |work, [uplo, _, alpha, x, a]| her(work, alpha.scalar(), x.view(), &triangle(uplo, a))
    )
    .with(UPDATE),
    export!(
        "sspr dspr chpr zhpr",
        "A ← αxxᴴ + A, where A is symmetric (Hermitian if complex), and its `uplo` triangle is packed in AP. α is \
         real.",
        [UPLO, SIZE_N, ALPHA.of(RealPart), X, AP.written()],
        |work, [uplo, _, alpha, x, a]| her(work, alpha.scalar(), x.view(), &triangle(uplo, a))
    )
    .with(PACKED_UPDATE),
    export!(
        "ssyr2 dsyr2 cher2 zher2",
        "A ← αxyᴴ + conj(α)·yxᴴ + A, on the `uplo` triangle of a symmetric (Hermitian if complex) matrix.",
        [UPLO, SIZE_N, ALPHA, X, Y, SQUARE.written()],
        |work, [uplo, _, alpha, x, y, a]| her2(work, alpha.scalar(), x.view(), y.view(), &triangle(uplo, a))
    )
    .with(UPDATE),
    export!(
        "sspr2 dspr2 chpr2 zhpr2",
        "A ← αxyᴴ + conj(α)·yxᴴ + A, where A is symmetric (Hermitian if complex), and its `uplo` triangle is packed \
         in AP.",
        [UPLO, SIZE_N, ALPHA, X, Y, AP.written()],
        |work, [uplo, _, alpha, x, y, a]| her2(work, alpha.scalar(), x.view(), y.view(), &triangle(uplo, a))
    )
    .with(PACKED_UPDATE),
];
