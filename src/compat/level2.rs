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
    export! {
        /// Multiplies a matrix by a vector: y ← α·op(A)·x + βy.
        /// @param A The m × n matrix.
        /// @param x A vector of n elements, or of m if A is transposed.
        /// @param y A vector of m elements, or of n if A is transposed.
        /// @python np.matmul, scipy.linalg.blas.sgemv
        /// @see matmul
        /// @example
        /// const [A, x] = [Float32Array.of(1, 2, 3, 4, 5, 6), Float32Array.of(1, 0, 2)];
        /// const { y } = await sgemv(device, "no-transpose", 2, 3, 1, A, 3, x, 1, 0, new Float32Array(2), 1);
        /// console.log(y); // → [7, 16]
        "sgemv dgemv cgemv zgemv",
        [TRANS, SIZE_M, SIZE_N, ALPHA, A, X_OF_PRODUCT, BETA, Y_OF_PRODUCT],
        |work, [trans, .., alpha, a, x, beta, y]| general_product(work, [trans, alpha, a, x, beta, y])
    }
    .with(GENERAL),
    export! {
        /// Multiplies a band matrix by a vector: y ← α·op(A)·x + βy.
        /// @param kl The number of diagonals below the main one.
        /// @param ku The number of those above it.
        /// @param A The diagonals of the m × n matrix, in band storage: kl + ku + 1 for each row.
        /// @param x A vector of n elements, or of m if A is transposed.
        /// @param y A vector of m elements, or of n if A is transposed.
        /// @python scipy.linalg.blas.sgbmv
        /// @see diags
        /// @example
        /// // The rows [1, 0] and [2, 3]. The first place is left of the matrix, and is not read.
        /// const [A, x] = [Float32Array.of(0, 1, 2, 3), Float32Array.of(1, 10)];
        /// const { y } = await sgbmv(device, "no-transpose", 2, 2, 1, 0, 1, A, 2, x, 1, 0, new Float32Array(2), 1);
        /// console.log(y); // → [1, 32]
        "sgbmv dgbmv cgbmv zgbmv",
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
    }
    .with(Quirks { matrices: Form::Band, ..GENERAL }),
    export! {
        /// Multiplies a symmetric matrix by a vector: y ← αAx + βy.
        /// @param A The n × n matrix, which is Hermitian if complex. Only its `uplo` triangle is read.
        /// @python scipy.linalg.blas.ssymv
        /// @see matmul
        /// @example
        /// // The matrix stands for the rows [1, 2] and [2, 3].
        /// const [A, x] = [Float32Array.of(1, 0, 2, 3), Float32Array.of(1, 10)];
        /// const { y } = await ssymv(device, "lower", 2, 1, A, 2, x, 1, 0, new Float32Array(2), 1);
        /// console.log(y); // → [21, 32]
        "ssymv dsymv chemv zhemv",
        [UPLO, SIZE_N, ALPHA, SQUARE, X, BETA, Y.written()],
        |work, [uplo, .., alpha, a, x, beta, y]| symmetric_product(work, [uplo, alpha, a, x, beta, y])
    }
    .with(Quirks { is_idle: keeps_output, ..LEVEL_2 }),
    export! {
        /// Multiplies a symmetric band matrix by a vector: y ← αAx + βy.
        /// @param k The number of diagonals on the `uplo` side of the main one.
        /// @param A Those diagonals of the n × n matrix, in band storage: k + 1 for each row. It is Hermitian if
        ///   complex.
        /// @python scipy.linalg.blas.ssbmv
        /// @see diags
        /// @example
        /// // The matrix stands for the rows [1, 2] and [2, 3].
        /// const [A, x] = [Float32Array.of(0, 1, 2, 3), Float32Array.of(1, 10)];
        /// const { y } = await ssbmv(device, "lower", 2, 1, 1, A, 2, x, 1, 0, new Float32Array(2), 1);
        /// console.log(y); // → [21, 32]
        "ssbmv dsbmv chbmv zhbmv",
        [UPLO, SIZE_N, SIZE_K, ALPHA, SQUARE, X, BETA, Y.written()],
        |work, [uplo, .., alpha, a, x, beta, y]| symmetric_product(work, [uplo, alpha, a, x, beta, y])
    }
    .with(Quirks { is_idle: keeps_output, ..BAND }),
    export! {
        /// Multiplies a packed symmetric matrix by a vector: y ← αAx + βy.
        ///
        /// If it is complex, it is Hermitian.
        /// @python scipy.linalg.blas.sspmv
        /// @example
        /// // The matrix stands for the rows [1, 2] and [2, 3].
        /// const [AP, x] = [Float32Array.of(1, 2, 3), Float32Array.of(1, 10)];
        /// const { y } = await sspmv(device, "lower", 2, 1, AP, x, 1, 0, new Float32Array(2), 1);
        /// console.log(y); // → [21, 32]
        "sspmv dspmv chpmv zhpmv",
        [UPLO, SIZE_N, ALPHA, AP, X, BETA, Y.written()],
        |work, [uplo, .., alpha, a, x, beta, y]| symmetric_product(work, [uplo, alpha, a, x, beta, y])
    }
    .with(Quirks { is_idle: keeps_output, ..PACKED }),
    export! {
        /// Multiplies a triangular matrix by a vector: y ← op(A)·x.
        ///
        /// Unlike in reference BLAS, x is kept.
        /// @param A The n × n matrix. Only its `uplo` triangle is read.
        /// @python scipy.linalg.blas.strmv
        /// @see matmul
        /// @example
        /// const [A, x] = [Float32Array.of(1, 0, 2, 3), Float32Array.of(1, 10)];
        /// const { y } = await strmv(
        ///   device, "lower", "no-transpose", "non-unit", 2, A, 2, x, 1, new Float32Array(2), 1,
        /// );
        /// console.log(y); // → [1, 32]
        "strmv dtrmv ctrmv ztrmv",
        [UPLO, TRANS, DIAG, SIZE_N, SQUARE, X, Y.written()],
        |work, [uplo, trans, diag, .., a, x, y]| trmv(work, &triangular([uplo, trans, diag], a), x.view(), y.view())
    }
    .with(LEVEL_2),
    export! {
        /// Multiplies a triangular band matrix by a vector: y ← op(A)·x.
        ///
        /// Unlike in reference BLAS, x is kept.
        /// @param k The number of diagonals on the `uplo` side of the main one.
        /// @param A Those diagonals of the n × n matrix, in band storage: k + 1 for each row.
        /// @python scipy.linalg.blas.stbmv
        /// @example
        /// // The matrix stands for the rows [1, 0] and [2, 3].
        /// const [A, x] = [Float32Array.of(0, 1, 2, 3), Float32Array.of(1, 10)];
        /// const { y } = await stbmv(
        ///   device, "lower", "no-transpose", "non-unit", 2, 1, A, 2, x, 1, new Float32Array(2), 1,
        /// );
        /// console.log(y); // → [1, 32]
        "stbmv dtbmv ctbmv ztbmv",
        [UPLO, TRANS, DIAG, SIZE_N, SIZE_K, SQUARE, X, Y.written()],
        |work, [uplo, trans, diag, .., a, x, y]| trmv(work, &triangular([uplo, trans, diag], a), x.view(), y.view())
    }
    .with(BAND),
    export! {
        /// Multiplies a packed triangular matrix by a vector: y ← op(A)·x.
        ///
        /// Unlike in reference BLAS, x is kept.
        /// @python scipy.linalg.blas.stpmv
        /// @example
        /// // The matrix stands for the rows [1, 0] and [2, 3].
        /// const [AP, x] = [Float32Array.of(1, 2, 3), Float32Array.of(1, 10)];
        /// const { y } = await stpmv(device, "lower", "no-transpose", "non-unit", 2, AP, x, 1, new Float32Array(2), 1);
        /// console.log(y); // → [1, 32]
        "stpmv dtpmv ctpmv ztpmv",
        [UPLO, TRANS, DIAG, SIZE_N, AP, X, Y.written()],
        |work, [uplo, trans, diag, .., a, x, y]| trmv(work, &triangular([uplo, trans, diag], a), x.view(), y.view())
    }
    .with(PACKED),
    export! {
        /// Solves triangular equations by substitution: x ← op(A)⁻¹x.
        ///
        /// A singular A is not detected, and gives infinity or NaN.
        /// @param A The n × n matrix. Only its `uplo` triangle is read.
        /// @python scipy.linalg.blas.strsv
        /// @see linalg.solveTriangular
        /// @example
        /// const A = Float32Array.of(1, 0, 2, 4);
        /// const { x } = await strsv(device, "lower", "no-transpose", "non-unit", 2, A, 2, Float32Array.of(1, 42), 1);
        /// console.log(x); // ≈ [1, 10]
        "strsv dtrsv ctrsv ztrsv",
        [UPLO, TRANS, DIAG, SIZE_N, SQUARE, X.written()],
        |work, [uplo, trans, diag, .., a, x]| solve(work, &triangular([uplo, trans, diag], a), x.view())
    }
    .with(LEVEL_2),
    export! {
        /// Solves equations with a triangular band matrix: x ← op(A)⁻¹x.
        ///
        /// A singular A is not detected, and gives infinity or NaN.
        /// @param k The number of diagonals on the `uplo` side of the main one.
        /// @param A Those diagonals of the n × n matrix, in band storage: k + 1 for each row.
        /// @python scipy.linalg.blas.stbsv
        /// @example
        /// // The matrix stands for the rows [1, 0] and [2, 4].
        /// const A = Float32Array.of(0, 1, 2, 4);
        /// const { x } = await stbsv(
        ///   device, "lower", "no-transpose", "non-unit", 2, 1, A, 2, Float32Array.of(1, 42), 1,
        /// );
        /// console.log(x); // ≈ [1, 10]
        "stbsv dtbsv ctbsv ztbsv",
        [UPLO, TRANS, DIAG, SIZE_N, SIZE_K, SQUARE, X.written()],
        |work, [uplo, trans, diag, .., a, x]| solve(work, &triangular([uplo, trans, diag], a), x.view())
    }
    .with(BAND),
    export! {
        /// Solves equations with a packed triangular matrix: x ← op(A)⁻¹x.
        ///
        /// A singular A is not detected, and gives infinity or NaN.
        /// @python scipy.linalg.blas.stpsv
        /// @example
        /// // The matrix stands for the rows [1, 0] and [2, 4].
        /// const AP = Float32Array.of(1, 2, 4);
        /// const { x } = await stpsv(device, "lower", "no-transpose", "non-unit", 2, AP, Float32Array.of(1, 42), 1);
        /// console.log(x); // ≈ [1, 10]
        "stpsv dtpsv ctpsv ztpsv",
        [UPLO, TRANS, DIAG, SIZE_N, AP, X.written()],
        |work, [uplo, trans, diag, .., a, x]| solve(work, &triangular([uplo, trans, diag], a), x.view())
    }
    .with(PACKED),
    export! {
        /// Adds the outer product of two vectors to a matrix: A ← αxyᵀ + A.
        /// @param x A vector of m elements.
        /// @param A The m × n matrix.
        /// @python np.outer, scipy.linalg.blas.sger
        /// @see outer
        /// @example
        /// const { A } = await sger(
        ///   device, 2, 2, 1, Float32Array.of(1, 2), 1, Float32Array.of(1, 10), 1, new Float32Array(4), 2,
        /// );
        /// console.log(A); // → [1, 10, 2, 20]
        "sger dger cgeru zgeru",
        OUTER_PRODUCT,
        |work, [_, _, alpha, x, y, a]| ger(work, alpha.scalar(), x.view(), y.view(), false, a.view())
    }
    .with(UPDATE),
    export! {
        /// Adds the outer product of two complex vectors to a matrix, with the second conjugated: A ← αxyᴴ + A.
        /// @param x A vector of m elements.
        /// @param A The m × n matrix.
        /// @python scipy.linalg.blas.cgerc
        /// @see outer
        /// @example
        /// const [one, x] = [new Complex32(1, 0), new Complex32Array([3, 4])];
        /// const { A } = await cgerc(device, 1, 1, one, x, 1, x, 1, new Complex32Array(1), 1);
        /// console.log(A[0].re, A[0].im); // → 25 0
        "- - cgerc zgerc",
        OUTER_PRODUCT,
        |work, [_, _, alpha, x, y, a]| ger(work, alpha.scalar(), x.view(), y.view(), true, a.view())
    }
    .with(UPDATE),
    export! {
        /// Adds a vector's outer product with itself to a symmetric matrix: A ← αxxᴴ + A.
        ///
        /// α is real.
        /// @param A The n × n matrix, which is Hermitian if complex. Only its `uplo` triangle is used.
        /// @python scipy.linalg.blas.ssyr
        /// @see outer
        /// @example
        /// const { A } = await ssyr(device, "lower", 2, 1, Float32Array.of(1, 2), 1, new Float32Array(4), 2);
        /// console.log(A); // → [1, 0, 2, 4]
        "ssyr dsyr cher zher",
        [UPLO, SIZE_N, ALPHA.of(RealPart), X, SQUARE.written()],
        |work, [uplo, _, alpha, x, a]| her(work, alpha.scalar(), x.view(), &triangle(uplo, a))
    }
    .with(UPDATE),
    export! {
        /// Adds a vector's outer product with itself to a packed symmetric matrix: A ← αxxᴴ + A.
        ///
        /// If A is complex, it is Hermitian. α is real.
        /// @python scipy.linalg.blas.sspr
        /// @example
        /// const { AP } = await sspr(device, "lower", 2, 1, Float32Array.of(1, 2), 1, new Float32Array(3));
        /// console.log(AP); // → [1, 2, 4]
        "sspr dspr chpr zhpr",
        [UPLO, SIZE_N, ALPHA.of(RealPart), X, AP.written()],
        |work, [uplo, _, alpha, x, a]| her(work, alpha.scalar(), x.view(), &triangle(uplo, a))
    }
    .with(PACKED_UPDATE),
    export! {
        /// Adds both outer products of two vectors to a symmetric matrix: A ← αxyᴴ + conj(α)·yxᴴ + A.
        /// @param A The n × n matrix, which is Hermitian if complex. Only its `uplo` triangle is used.
        /// @python scipy.linalg.blas.ssyr2
        /// @example
        /// const [x, y] = [Float32Array.of(1, 2), Float32Array.of(1, 10)];
        /// const { A } = await ssyr2(device, "lower", 2, 1, x, 1, y, 1, new Float32Array(4), 2);
        /// console.log(A); // → [2, 0, 12, 40]
        "ssyr2 dsyr2 cher2 zher2",
        [UPLO, SIZE_N, ALPHA, X, Y, SQUARE.written()],
        |work, [uplo, _, alpha, x, y, a]| her2(work, alpha.scalar(), x.view(), y.view(), &triangle(uplo, a))
    }
    .with(UPDATE),
    export! {
        /// Adds both outer products of two vectors to a packed symmetric matrix: A ← αxyᴴ + conj(α)·yxᴴ + A.
        ///
        /// If A is complex, it is Hermitian.
        /// @python scipy.linalg.blas.sspr2
        /// @example
        /// const [x, y] = [Float32Array.of(1, 2), Float32Array.of(1, 10)];
        /// const { AP } = await sspr2(device, "lower", 2, 1, x, 1, y, 1, new Float32Array(3));
        /// console.log(AP); // → [2, 12, 40]
        "sspr2 dspr2 chpr2 zhpr2",
        [UPLO, SIZE_N, ALPHA, X, Y, AP.written()],
        |work, [uplo, _, alpha, x, y, a]| her2(work, alpha.scalar(), x.view(), y.view(), &triangle(uplo, a))
    }
    .with(PACKED_UPDATE),
];
