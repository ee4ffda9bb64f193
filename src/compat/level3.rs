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
    export! {
        /// Multiplies two matrices: C ← α·op(A)·op(B) + βC.
        /// @param k The number of columns of op(A), and of rows of op(B).
        /// @param A The left matrix: m × k, or k × m if it is to be transposed.
        /// @param B The right matrix: k × n, or n × k if it is to be transposed.
        /// @python np.matmul, scipy.linalg.blas.sgemm
        /// @see matmul
        /// @example
        /// const [A, B] = [Float32Array.of(1, 2, 3, 4), Float32Array.of(1, 10, 0, 1)];
        /// const { C } = await sgemm(
        ///   device, "no-transpose", "no-transpose", 2, 2, 2, 1, A, 2, B, 2, 0, new Float32Array(4), 2,
        /// );
        /// console.log(C); // → [1, 12, 3, 34]
        "sgemm dgemm cgemm zgemm",
        [TRANS_A, TRANS_B, SIZE_M, SIZE_N, SIZE_K, ALPHA, LEFT, RIGHT, BETA, C],
        |work, [trans_a, trans_b, _, _, _, alpha, a, b, beta, c]| {
            general_product(work, [trans_a, trans_b, alpha, a, b, beta], &c.banded())
        }
    }
    .with(GENERAL),
    export! {
        /// Multiplies many pairs of matrices: Cᵢ ← α·op(Aᵢ)·op(Bᵢ) + βCᵢ.
        /// @param k The number of columns of each op(Aᵢ), and of rows of each op(Bᵢ).
        /// @param A The left matrices, one after another: each m × k, or k × m if it is to be transposed.
        /// @param strideA The elements from the start of one left matrix to that of the next. With 0, one serves all.
        /// @param B The right matrices: each k × n, or n × k if it is to be transposed.
        /// @param strideB The same for those.
        /// @param C The results, each m × n.
        /// @param strideC The elements from the start of one result to that of the next.
        /// @param batchCount The number of products.
        /// @python np.matmul, torch.bmm
        /// @see matmul
        /// @example
        /// // Two rows, each times the same column.
        /// const [A, B, no] = [Float32Array.of(1, 2, 3, 4), Float32Array.of(1, 10), "no-transpose"];
        /// const { C } = await sgemmStridedBatched(
        ///   device, no, no, 1, 1, 2, 1, A, 2, 2, B, 1, 0, 0, new Float32Array(2), 1, 1, 2,
        /// );
        /// console.log(C); // → [21, 43]
        "sgemmStridedBatched dgemmStridedBatched cgemmStridedBatched zgemmStridedBatched",
        [TRANS_A, TRANS_B, SIZE_M, SIZE_N, SIZE_K, ALPHA, LEFT, RIGHT, BETA, C, size("batchCount", Size::BatchCount)],
        |work, [trans_a, trans_b, _, _, _, alpha, a, b, beta, c, _]| {
            general_product(work, [trans_a, trans_b, alpha, a, b, beta], &c.banded())
        }
    }
    .with(Quirks { matrices: Form::Batch, mixture: phrases::mixed_batch, ..GENERAL }),
    export! {
        /// Multiplies two matrices, for one triangle of the result: C ← α·op(A)·op(B) + βC.
        /// @param k The number of columns of op(A), and of rows of op(B).
        /// @param A The left matrix: m × k, or k × m if it is to be transposed.
        /// @param B The right matrix: k × n, or n × k if it is to be transposed.
        /// @param C The m × n result, of which only the `uplo` triangle is used. Unlike in reference BLAS, it may be
        ///   oblong.
        /// @python none
        /// @see matmul
        /// @example
        /// const [A, B, no] = [Float32Array.of(1, 2, 3, 4), Float32Array.of(1, 10, 0, 1), "no-transpose"];
        /// const { C } = await sgemmtr(device, "lower", no, no, 2, 2, 2, 1, A, 2, B, 2, 0, new Float32Array(4), 2);
        /// console.log(C); // → [1, 0, 3, 34]
        "sgemmtr dgemmtr cgemmtr zgemmtr",
        [UPLO, TRANS_A, TRANS_B, SIZE_M, SIZE_N, SIZE_K, ALPHA, LEFT, RIGHT, BETA, C],
        |work, [uplo, trans_a, trans_b, _, _, _, alpha, a, b, beta, c]| {
            general_product(work, [trans_a, trans_b, alpha, a, b, beta], &triangle(uplo, c))
        }
    }
    .with(GENERAL),
    export! {
        /// Multiplies by a symmetric matrix: C ← αAB + βC, or on the right αBA + βC.
        /// @param A The symmetric matrix: m × m on the left, or n × n on the right. Only its `uplo` triangle is read.
        /// @param B The m × n matrix.
        /// @python scipy.linalg.blas.ssymm
        /// @see matmul
        /// @example
        /// // The matrix stands for the rows [1, 2] and [2, 3].
        /// const [A, B] = [Float32Array.of(1, 0, 2, 3), Float32Array.of(1, 10)];
        /// const { C } = await ssymm(device, "left", "lower", 2, 1, 1, A, 2, B, 1, 0, new Float32Array(2), 1);
        /// console.log(C); // → [21, 32]
        "ssymm dsymm csymm zsymm",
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
    }
    .with(SIDED),
    export! {
        /// Multiplies by a Hermitian matrix: C ← αAB + βC, or on the right αBA + βC.
        /// @param A The Hermitian matrix: m × m on the left, or n × n on the right. Only its `uplo` triangle is read.
        /// @param B The m × n matrix.
        /// @python scipy.linalg.blas.chemm
        /// @see matmul
        /// @example
        /// const [A, B] = [new Complex32Array([2, 0]), new Complex32Array([3, 4])];
        /// const [one, zero] = [new Complex32(1, 0), new Complex32(0, 0)];
        /// const { C } = await chemm(device, "left", "lower", 1, 1, one, A, 1, B, 1, zero, new Complex32Array(1), 1);
        /// console.log(C[0].re, C[0].im); // → 6 8
        "- - chemm zhemm",
        SYMMETRIC_PRODUCT,
        |work, [on, uplo, _, _, alpha, a, b, beta, c]| {
            let a = Banded { view: a.view().hermitian_if(true), ..triangle(uplo, a) };
            symm(work, side(on), alpha.scalar(), &a, b.view(), beta.scalar(), c.view())
        }
    }
    .with(SIDED),
    export! {
        /// Multiplies a matrix by its own transpose: C ← α·op(A)·op(A)ᵀ + βC.
        /// @param k The number of columns of op(A).
        /// @param A The matrix: n × k, or k × n if it is to be transposed.
        /// @param C The n × n result, of which only the `uplo` triangle is used.
        /// @python scipy.linalg.blas.ssyrk
        /// @see matmul
        /// @example
        /// const A = Float32Array.of(1, 2, 3, 4);
        /// const { C } = await ssyrk(device, "lower", "no-transpose", 2, 2, 1, A, 2, 0, new Float32Array(4), 2);
        /// console.log(C); // → [5, 0, 11, 25]
        "ssyrk dsyrk csyrk zsyrk",
        [UPLO, PLAIN_TRANS, SIZE_N, SIZE_K, ALPHA, A_OF_UPDATE, BETA, C_OF_UPDATE],
        |work, [uplo, trans, _, _, alpha, a, beta, c]| syrk(
            work,
            alpha.scalar(),
            &op_view(trans, a.view()),
            beta.scalar(),
            &triangle(uplo, c)
        )
    }
    .with(UPDATE),
    export! {
        /// Multiplies a complex matrix by its own conjugate transpose: C ← α·op(A)·op(A)ᴴ + βC.
        ///
        /// α and β are real.
        /// @param k The number of columns of op(A).
        /// @param A The matrix: n × k, or k × n if it is to be transposed.
        /// @param C The n × n result, of which only the `uplo` triangle is used.
        /// @python scipy.linalg.blas.cherk
        /// @example
        /// const A = new Complex32Array([3, 4]);
        /// const { C } = await cherk(device, "lower", "no-transpose", 1, 1, 1, A, 1, 0, new Complex32Array(1), 1);
        /// console.log(C[0].re, C[0].im); // → 25 0
        "- - cherk zherk",
        [UPLO, CONJUGATE_TRANS, SIZE_N, SIZE_K, ALPHA.of(RealPart), A_OF_UPDATE, BETA.of(RealPart), C_OF_UPDATE],
        |work, [uplo, trans, _, _, alpha, a, beta, c]| herk(
            work,
            alpha.scalar(),
            &op_view(trans, a.view()),
            beta.scalar(),
            &triangle(uplo, c)
        )
    }
    .with(UPDATE),
    export! {
        /// Adds a product of two matrices to its own transpose: C ← α·op(A)·op(B)ᵀ + α·op(B)·op(A)ᵀ + βC.
        /// @param k The number of columns of op(A) and of op(B).
        /// @param A A matrix: n × k, or k × n if it is to be transposed.
        /// @param B Another of that shape.
        /// @param C The n × n result, of which only the `uplo` triangle is used.
        /// @python scipy.linalg.blas.ssyr2k
        /// @example
        /// const [A, B] = [Float32Array.of(1, 2), Float32Array.of(1, 10)];
        /// const { C } = await ssyr2k(device, "lower", "no-transpose", 2, 1, 1, A, 1, B, 1, 0, new Float32Array(4), 2);
        /// console.log(C); // → [2, 0, 12, 40]
        "ssyr2k dsyr2k csyr2k zsyr2k",
        [UPLO, PLAIN_TRANS, SIZE_N, SIZE_K, ALPHA, A_OF_UPDATE, B_OF_UPDATE, BETA, C_OF_UPDATE],
        |work, [uplo, trans, _, _, alpha, a, b, beta, c]| syr2k(
            work,
            alpha.scalar(),
            &op_view(trans, a.view()),
            &op_view(trans, b.view()),
            beta.scalar(),
            &triangle(uplo, c)
        )
    }
    .with(UPDATE),
    export! {
        /// Adds a product of two complex matrices to its own conjugate transpose: C ← α·op(A)·op(B)ᴴ +
        /// conj(α)·op(B)·op(A)ᴴ + βC.
        ///
        /// β is real.
        /// @param k The number of columns of op(A) and of op(B).
        /// @param A A matrix: n × k, or k × n if it is to be transposed.
        /// @param B Another of that shape.
        /// @param C The n × n result, of which only the `uplo` triangle is used.
        /// @python scipy.linalg.blas.cher2k
        /// @example
        /// const [one, A, B] = [new Complex32(1, 0), new Complex32Array([1, 2]), new Complex32Array([3, 4])];
        /// const { C } = await cher2k(
        ///   device, "lower", "no-transpose", 1, 1, one, A, 1, B, 1, 0, new Complex32Array(1), 1,
        /// );
        /// console.log(C[0].re, C[0].im); // → 22 0
        "- - cher2k zher2k",
        [UPLO, CONJUGATE_TRANS, SIZE_N, SIZE_K, ALPHA, A_OF_UPDATE, B_OF_UPDATE, BETA.of(RealPart), C_OF_UPDATE],
        |work, [uplo, trans, _, _, alpha, a, b, beta, c]| her2k(
            work,
            alpha.scalar(),
            &op_view(trans, a.view()),
            &op_view(trans, b.view()),
            beta.scalar(),
            &triangle(uplo, c)
        )
    }
    .with(UPDATE),
    export! {
        /// Multiplies by a triangular matrix: B ← α·op(A)·B, or on the right α·B·op(A).
        /// @param A The triangular matrix: m × m on the left, or n × n on the right. Only its `uplo` triangle is read.
        /// @param B The m × n matrix, which becomes the result.
        /// @python scipy.linalg.blas.strmm
        /// @see matmul
        /// @example
        /// const A = Float32Array.of(1, 0, 2, 3);
        /// const { B } = await strmm(
        ///   device, "left", "lower", "no-transpose", "non-unit", 2, 1, 1, A, 2, Float32Array.of(1, 10), 1,
        /// );
        /// console.log(B); // → [1, 32]
        "strmm dtrmm ctrmm ztrmm",
        TRIANGULAR_PRODUCT,
        |work, [on, uplo, trans, diag, _, _, alpha, a, b]| trmm(
            work,
            side(on),
            alpha.scalar(),
            &triangular([uplo, trans, diag], a),
            b.view()
        )
    }
    .with(TRIANGULAR),
    export! {
        /// Solves triangular equations for many right-hand sides: B ← α·op(A)⁻¹·B, or on the right α·B·op(A)⁻¹.
        ///
        /// A singular A is not detected, and gives infinity or NaN.
        /// @param A The triangular matrix: m × m on the left, or n × n on the right. Only its `uplo` triangle is read.
        /// @param B The m × n right-hand sides, which become the solution.
        /// @python scipy.linalg.blas.strsm
        /// @see linalg.solveTriangular
        /// @example
        /// const A = Float32Array.of(1, 0, 2, 4);
        /// const { B } = await strsm(
        ///   device, "left", "lower", "no-transpose", "non-unit", 2, 1, 1, A, 2, Float32Array.of(1, 42), 1,
        /// );
        /// console.log(B); // ≈ [1, 10]
        "strsm dtrsm ctrsm ztrsm",
        TRIANGULAR_PRODUCT,
        |work, [on, uplo, trans, diag, _, _, alpha, a, b]| trsm(
            work,
            side(on),
            alpha.scalar(),
            &triangular([uplo, trans, diag], a),
            b.view()
        )
    }
    .with(TRIANGULAR),
];
