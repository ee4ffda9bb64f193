//! Declares the routines that have LAPACK's names. They take its arguments in its order, without the workspace.

use super::arrays::{Form, Given};
use super::params::{A, B, C, SIDE, SIZE_K, SIZE_M, SIZE_N, TRANS, UPLO, triangle};
use super::phrases;
use super::routine::{LEVEL_1, Quirks, Routine};
use crate::array::{Band, View};
use crate::call::Absent;
use crate::call::Call;
use crate::call::prelude::*;
use crate::engine::Work;
use crate::error::Result;
use crate::math::conventions::Job;
use crate::math::linalg::{fill_with, fill_with_identity, functions, limits, routines};

const NRHS: Param = size("nrhs", K);
const SQUARE: Param = A.shaped(matrix(N, N));
const SIDES: Param = B.shaped(matrix(N, K)).written();
const PIVOTS: Param = array("ipiv", vector(N)).of(Integers).or_on_host();
const TAU: Param = array("tau", vector(K)).or_on_host();
/// For the routines whose first two arguments are m and n.
const SHORTER_SIDE: Shape = Shape::Custom(Classes::Vector, |values, _| (Dimensions::Vector(shorter(&values[..2])), ""));
const INFO: Param = array("info", Shape::Single("one number")).of(Integers).or_returned("info").replaced();
const ALWAYS_ZERO: Param = Param { is_formality: true, ..INFO };
const ITER: Param = array("iter", Shape::Single("one number")).or_returned("iter").replaced();
const SOLUTIONS: Param = array("X", matrix(N, K)).or_on_host().replaced();
const JOBS: &[Word] = &[Word::All, Word::Thin, Word::Overwrite, Word::NoVectors];

const LAPACK: Quirks = Quirks {
    vectors: Form::Contiguous,
    takes_layout: true,
    allows_negative_n: false,
    admit: |call, arrays| admit(call, arrays, Job::Copy),
    mixture: phrases::mixed_system,
    ..LEVEL_1
};

fn shorter(sizes: &[Value]) -> u32 {
    sizes[0].size().min(sizes[1].size())
}

fn admit(call: &Call, arrays: &[Given], job: Job) -> Result {
    for given in arrays.iter().filter(|given| given.form.has_lines()) {
        limits::check(&call.work, if given.param.name == "A" { job } else { Job::Copy }, call.dtype, given.shape, 1)?;
    }
    // Those on the GPU cannot be checked. One that is out of range gives NaN.
    for given in
        arrays.iter().filter(|given| given.param.name == "ipiv" && !given.param.is_written() && given.gpu.is_none())
    {
        let n = given.shape.0;
        let bytes = given.argument.bytes("ipiv", n.min(given.argument.host_length().unwrap_or(0)).into())?.to_vec();
        let highest = bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).max();
        ensure!(
            highest < Some(n.max(1)),
            "ipiv counts from 0, so it must be below {n}; it has {}",
            highest.unwrap_or(0)
        );
    }
    Ok(())
}

/// Runs `plan` with a status, unless the matrix is empty.
fn unless_empty(work: &mut Work, a: &Value, info: &Value, plan: &dyn Fn(&mut Work, &View) -> Result) -> Result {
    if a.view().is_empty() { fill_with(work, info.view(), 0.0) } else { plan(work, info.view()) }
}

/// The same for a routine that reports no failure, whatever its status is.
fn always(work: &mut Work, a: &Value, info: &Value, plan: &dyn Fn(&mut Work, &View) -> Result) -> Result {
    if !a.view().is_empty() {
        plan(work, info.view())?;
    }
    fill_with(work, info.view(), 0.0)
}

/// With the upper triangle this is the transpose, which is the conjugate of A, and whose factor is Uᵀ.
fn lower(uplo: &Value, a: &Value) -> View {
    if uplo.is(Word::Lower) { a.view().clone() } else { a.view().transposed() }
}

/// For a complex Q or A, LAPACK has no plain transpose.
fn check_adjoint(trans: &Value, a: &Value) -> Result {
    ensure!(
        !a.dtype().is_complex() || !trans.is(Word::Transpose),
        "trans must be 'no-transpose' or 'conjugate-transpose'; received 'transpose'"
    );
    Ok(())
}

/// U, or with `is_right` Vᴴ. It has no elements unless the job stores vectors there.
fn singular_vectors(values: &[Value], is_right: bool) -> (Dimensions, &'static str) {
    let (job, length) = (&values[usize::from(is_right)], values[2 + usize::from(is_right)].size());
    let count = if job.is(Word::All) { length } else { shorter(&values[2..]) };
    let (rows, cols) = if is_right { (count, length) } else { (length, count) };
    (
        if job.is(Word::All) || job.is(Word::Thin) { Dimensions::Matrix(rows, cols) } else { Dimensions::Matrix(0, 0) },
        "",
    )
}

const fn vectors_param(name: &'static str, shape: Shape) -> Param {
    Param { absent: Absent::Allowed, ..array(name, shape).or_on_host().replaced() }
}

fn gesvd(work: &mut Work, [jobu, jobvt, _, _, a, s, u, vt, info]: &[Value; 9]) -> Result {
    let (whole, k) = (a.view(), s.view().rows);
    let place = |job: &Value, own: &Value, (rows, cols)| match own.arrays() {
        _ if job.is(Word::Overwrite) => whole.block(0, 0, rows, cols),
        [own] => own.view.clone(),
        _ => whole.absent(whole.dtype),
    };
    let (u, vt) = (place(jobu, u, (whole.rows, k)), place(jobvt, vt, (k, whole.cols)));
    if whole.is_empty() {
        [&u, &vt].into_iter().try_for_each(|out| fill_with_identity(work, out))?;
    }
    unless_empty(work, a, info, &|work, info| functions::svd(work, whole, [&u, s.view(), &vt], info))
}

/// The first try of `dsgesv` and `dsposv`; pkg-template/refine.js does the rest.
fn refined(work: &mut Work, a: &View, pivots: Option<&View>, [b, x, iter, info]: [&Value; 4]) -> Result {
    fill_with(work, info.view(), 0.0)?;
    if a.is_empty() {
        fill_with(work, iter.view(), 0.0)
    } else {
        routines::refined(work, a, pivots, [b, x, iter].map(Value::view))
    }
}

pub static ROUTINES: &[Routine] = &[
    export! {
        /// Cholesky's factorisation of a positive definite matrix: A = LLᴴ = UᴴU.
        /// @param A The n × n matrix. Its `uplo` triangle is read, and becomes L or U.
        /// @returns `info` is 0, or else the first column, counted from 1, that shows that A is not positive definite.
        /// @python np.linalg.cholesky, scipy.linalg.lapack.dpotrf
        /// @see linalg.cholesky
        /// @example
        /// const { A, info } = await dpotrf(device, "lower", 2, Float64Array.of(4, 0, 2, 10), 2);
        /// console.log(A, info); // ≈ [2, 0, 1, 3] 0
        "spotrf dpotrf cpotrf zpotrf",
        [UPLO, SIZE_N, SQUARE.written(), INFO],
        |work, [uplo, _, a, info]| unless_empty(work, a, info, &|work, info| {
            routines::posv(work, &lower(uplo, a), uplo.is(Word::Upper), None, info)
        })
    }
    .with(LAPACK),
    export! {
        /// Solves equations from Cholesky's factor: B ← A⁻¹B.
        /// @param A The n × n factor, as `spotrf` left it.
        /// @returns `info` is always 0.
        /// @python scipy.linalg.lapack.dpotrs
        /// @see linalg.choleskySolve
        /// @example
        /// const { A } = await dpotrf(device, "lower", 2, Float64Array.of(4, 2, 2, 10), 2);
        /// const { B } = await dpotrs(device, "lower", 2, 1, A, 2, Float64Array.of(8, 22), 1);
        /// console.log(B); // ≈ [1, 2]
        "spotrs dpotrs cpotrs zpotrs",
        [UPLO, SIZE_N, NRHS, SQUARE, SIDES, ALWAYS_ZERO],
        |work, [uplo, _, _, a, b, info]| always(work, a, info, &|work, info| {
            routines::potrs(work, &lower(uplo, a), uplo.is(Word::Upper), b.view(), info)
        })
    }
    .with(LAPACK),
    export! {
        /// Inverts a positive definite matrix from Cholesky's factor.
        /// @param A The n × n factor, as `spotrf` left it. It becomes the `uplo` triangle of the inverse.
        /// @returns `info` is 0, or else the first column, counted from 1, whose diagonal element is zero.
        /// @python scipy.linalg.lapack.dpotri
        /// @see linalg.inv
        /// @example
        /// const { A: factor } = await dpotrf(device, "lower", 2, Float64Array.of(1, 0, 1, 2), 2);
        /// const { A } = await dpotri(device, "lower", 2, factor, 2);
        /// console.log(A); // ≈ [2, 0, -1, 1]
        "spotri dpotri cpotri zpotri",
        [UPLO, SIZE_N, SQUARE.written(), INFO],
        |work, [uplo, _, a, info]| unless_empty(work, a, info, &|work, info| routines::potri(
            work,
            &lower(uplo, a),
            info
        ))
    }
    .with(LAPACK),
    export! {
        /// Solves equations with a positive definite matrix: B ← A⁻¹B.
        ///
        /// It is `spotrf` and then `spotrs`.
        /// @param A The n × n matrix. Its `uplo` triangle is read, and becomes Cholesky's factor.
        /// @returns `info` is 0, or else the first column, counted from 1, that shows that A is not positive definite.
        ///   B is then as it was.
        /// @python scipy.linalg.lapack.dposv
        /// @see linalg.choleskySolve
        /// @example
        /// const { B, info } = await dposv(
        ///   device, "lower", 2, 1, Float64Array.of(4, 2, 2, 10), 2, Float64Array.of(8, 22), 1,
        /// );
        /// console.log(B, info); // ≈ [1, 2] 0
        "sposv dposv cposv zposv",
        [UPLO, SIZE_N, NRHS, SQUARE.written(), SIDES, INFO],
        |work, [uplo, _, _, a, b, info]| unless_empty(work, a, info, &|work, info| {
            routines::posv(work, &lower(uplo, a), uplo.is(Word::Upper), Some(b.view()), info)
        })
    }
    .with(LAPACK),
    export! {
        /// The LU factorisation of a matrix, with partial pivoting.
        /// @param A The m × n matrix. It becomes U, and below that L without its diagonal of ones.
        /// @param ipiv Room for min(m, n) pivots. Row k was exchanged with row ipiv[k], counting from 0.
        /// @returns `info` is 0, or else the first column, counted from 1, whose pivot is exactly zero.
        /// @python scipy.linalg.lapack.dgetrf
        /// @see linalg.lu
        /// @example
        /// const { A, ipiv } = await dgetrf(device, 2, 2, Float64Array.of(1, 2, 4, 4), 2, new Uint32Array(2));
        /// console.log(A, ipiv); // → [4, 4, 0.25, 1] [1, 1]
        "sgetrf dgetrf cgetrf zgetrf",
        [SIZE_M, SIZE_N, A.written(), PIVOTS.shaped(SHORTER_SIDE).replaced(), INFO],
        |work, [_, _, a, ipiv, info]| unless_empty(work, a, info, &|work, info| {
            routines::gesv(work, [a.view(), ipiv.view()], None, info)
        })
    }
    .with(LAPACK),
    export! {
        /// Solves equations from LU factors: B ← op(A)⁻¹B.
        /// @param A The n × n factors, as `sgetrf` left them.
        /// @param ipiv Their n pivots, which count from 0.
        /// @returns `info` is always 0.
        /// @throws `INVALID_ARGUMENT` if a pivot in a typed array is out of range. One in a GPU array gives NaN.
        /// @python scipy.linalg.lapack.dgetrs
        /// @see linalg.luSolve
        /// @example
        /// const { A, ipiv } = await dgetrf(device, 2, 2, Float64Array.of(1, 2, 4, 4), 2, new Uint32Array(2));
        /// const { B } = await dgetrs(device, "no-transpose", 2, 1, A, 2, ipiv, Float64Array.of(5, 12), 1);
        /// console.log(B); // ≈ [1, 2]
        "sgetrs dgetrs cgetrs zgetrs",
        [TRANS, SIZE_N, NRHS, SQUARE, PIVOTS, SIDES, ALWAYS_ZERO],
        |work, [trans, _, _, a, ipiv, b, info]| always(work, a, info, &|work, info| {
            let op = [!trans.is(Word::NoTranspose), trans.is(Word::ConjugateTranspose)];
            routines::getrs(work, [a.view(), ipiv.view()], op, b.view(), info)
        })
    }
    .with(LAPACK),
    export! {
        /// Inverts a matrix from its LU factors.
        /// @param A The n × n factors, as `sgetrf` left them. They become the inverse.
        /// @param ipiv Their n pivots, which count from 0.
        /// @returns `info` is 0, or else the first column, counted from 1, whose pivot is zero.
        /// @throws `INVALID_ARGUMENT` if a pivot in a typed array is out of range. One in a GPU array gives NaN.
        /// @python scipy.linalg.lapack.dgetri
        /// @see linalg.inv
        /// @example
        /// const { A: factors, ipiv } = await dgetrf(device, 2, 2, Float64Array.of(1, 2, 4, 4), 2, new Uint32Array(2));
        /// const { A } = await dgetri(device, 2, factors, 2, ipiv);
        /// console.log(A); // ≈ [-1, 0.5, 1, -0.25]
        "sgetri dgetri cgetri zgetri",
        [SIZE_N, SQUARE.written(), PIVOTS, INFO],
        |work, [_, a, ipiv, info]| unless_empty(work, a, info, &|work, info| {
            routines::getri(work, [a.view(), ipiv.view()], info)
        })
    }
    .with(LAPACK),
    export! {
        /// Solves equations with a square matrix: B ← A⁻¹B.
        ///
        /// It is `sgetrf` and then `sgetrs`.
        /// @param A The n × n matrix, which becomes its LU factors.
        /// @param ipiv Room for their n pivots, which count from 0.
        /// @returns `info` is 0, or else the first column, counted from 1, whose pivot is exactly zero. B is then as it
        ///   was.
        /// @python np.linalg.solve, scipy.linalg.lapack.dgesv
        /// @see linalg.solve
        /// @example
        /// const [A, b] = [Float64Array.of(1, 2, 4, 4), Float64Array.of(5, 12)];
        /// const { B, info } = await dgesv(device, 2, 1, A, 2, new Uint32Array(2), b, 1);
        /// console.log(B, info); // ≈ [1, 2] 0
        "sgesv dgesv cgesv zgesv",
        [SIZE_N, NRHS, SQUARE.written(), PIVOTS.replaced(), SIDES, INFO],
        |work, [_, _, a, ipiv, b, info]| unless_empty(work, a, info, &|work, info| {
            routines::gesv(work, [a.view(), ipiv.view()], Some(b.view()), info)
        })
    }
    .with(LAPACK),
    export! {
        /// The QR factorisation of a matrix, by Householder's reflectors.
        /// @param A The m × n matrix. It becomes R, and below that the vectors of the reflectors whose product is Q.
        /// @param tau Room for the min(m, n) factors of the reflectors.
        /// @returns `info` is always 0.
        /// @python scipy.linalg.lapack.dgeqrf
        /// @see linalg.qr
        /// @example
        /// const { A, tau } = await dgeqrf(device, 2, 1, Float64Array.of(3, 4), 1, new Float64Array(1));
        /// console.log(A, tau); // ≈ [-5, 0.5] [1.6]
        "sgeqrf dgeqrf cgeqrf zgeqrf",
        [SIZE_M, SIZE_N, A.written(), TAU.shaped(SHORTER_SIDE).replaced(), ALWAYS_ZERO],
        |work, [_, _, a, tau, info]| always(work, a, info, &|work, _| routines::geqrf(work, [a.view(), tau.view()]))
    }
    .with(LAPACK),
    export! {
        /// Multiplies out the reflectors of a QR factorisation, to give the first n columns of Q.
        /// @param k The number of reflectors.
        /// @param A The m × n matrix, with the reflectors as `sgeqrf` left them. It becomes Q.
        /// @param tau Their k factors.
        /// @returns `info` is always 0.
        /// @throws `INVALID_ARGUMENT` unless k ≤ n ≤ m.
        /// @python scipy.linalg.lapack.dorgqr
        /// @see linalg.qr
        /// @example
        /// const { A: factors, tau } = await dgeqrf(device, 2, 1, Float64Array.of(3, 4), 1, new Float64Array(1));
        /// const { A: Q } = await dorgqr(device, 2, 1, 1, factors, 1, tau);
        /// console.log(Q); // ≈ [-0.6, -0.8]
        "sorgqr dorgqr cungqr zungqr",
        [SIZE_M, SIZE_N, SIZE_K, A.written(), TAU, ALWAYS_ZERO],
        |work, [_, _, _, a, tau, info]| always(work, a, info, &|work, _| routines::orgqr(work, [a.view(), tau.view()])),
        |_, [m, n, k, ..]| {
            let [m, n, k] = [m.size(), n.size(), k.size()];
            ensure!(k <= n && n <= m, "k ≤ n ≤ m must hold; they are {k}, {n} and {m}");
            Ok(())
        }
    }
    .with(LAPACK),
    export! {
        /// Multiplies by the Q of a QR factorisation, without forming it: C ← op(Q)·C, or on the right C·op(Q).
        /// @param side Which side of C it stands on.
        /// @param trans What op(Q) is. For complex numbers it cannot be `"transpose"`.
        /// @param m The number of rows of C.
        /// @param n The number of its columns.
        /// @param k The number of reflectors.
        /// @param A The reflectors, as `sgeqrf` left them: m × k on the left, or n × k on the right.
        /// @param tau Their k factors.
        /// @returns `info` is always 0.
        /// @python scipy.linalg.lapack.dormqr
        /// @example
        /// const { A, tau } = await dgeqrf(device, 2, 1, Float64Array.of(3, 4), 1, new Float64Array(1));
        /// const { C } = await dormqr(device, "left", "transpose", 2, 1, 1, A, 1, tau, Float64Array.of(6, 8), 1);
        /// console.log(C); // ≈ [-10, 0]
        "sormqr dormqr cunmqr zunmqr",
        [
            SIDE,
            TRANS,
            SIZE_M,
            SIZE_N,
            SIZE_K,
            A.shaped(Shape::Matrix(M.or_if(Switch::RightSide, N), K.or_if(Switch::RightSide, K))),
            TAU,
            C,
            ALWAYS_ZERO
        ],
        |work, [side, trans, _, _, _, a, tau, c, info]| always(work, c, info, &|work, _| {
            let (adjoint, c) = (!trans.is(Word::NoTranspose), c.view());
            if side.is(Word::Left) {
                return routines::ormqr(work, [a.view(), tau.view()], adjoint, c);
            }
            // C·op(Q) is the transpose of op(Q)ᵀ·Cᵀ, and Qᵀ is the adjoint of conj(Q).
            let conjugate = [a, tau].map(|part| part.view().conjugated_if(true));
            routines::ormqr(work, conjugate.each_ref(), !adjoint, &c.transposed())
        }),
        |_, [_, trans, _, _, k, a, ..]| {
            ensure!(
                k.size() <= a.view().rows,
                "k must be at most the order of Q, {}; it is {}",
                a.view().rows,
                k.size()
            );
            check_adjoint(trans, a)
        }
    }
    .with(LAPACK),
    // With m or n zero there are still solutions to store, so they are not the sizes that allow a quick return.
    export! {
        /// Solves op(A)·X = B for a matrix of full rank: by least squares, or with the least norm if there are too few
        /// equations.
        /// @param trans What op(A) is. For complex numbers it cannot be `"transpose"`.
        /// @param A The m × n matrix, which becomes its QR or LQ factors.
        /// @param B A matrix of max(m, n) × nrhs. Its first rows hold the right-hand sides, and afterwards X.
        /// @returns `info` is 0, or else the first column, counted from 1, at which the factor's diagonal is zero. For
        ///   a matrix of zeros that is 1, where LAPACK gives a solution of zeros.
        /// @python scipy.linalg.lapack.dgels
        /// @see linalg.lstsq
        /// @example
        /// // The slope of the line through the origin that comes nearest to (1, 2), (2, 4) and (3, 6).
        /// const { B } = await dgels(
        ///   device, "no-transpose", 3, 1, 1, Float64Array.of(1, 2, 3), 1, Float64Array.of(2, 4, 6), 1,
        /// );
        /// console.log(B[0]); // ≈ 2
        "sgels dgels cgels zgels",
        [
            TRANS,
            size("m", K),
            size("n", L),
            size("nrhs", N),
            A.shaped(matrix(K, L)).written(),
            B.written().shaped(Shape::Custom(Classes::Matrix, |values, _| {
                (Dimensions::Matrix(values[1].size().max(values[2].size()), values[3].size()), "")
            })),
            INFO
        ],
        |work, [trans, _, _, _, a, b, info]| {
            if a.view().is_empty() || b.view().is_empty() {
                fill_with(work, b.view(), 0.0)?;
                return fill_with(work, info.view(), 0.0);
            }
            routines::gels(work, a.view(), !trans.is(Word::NoTranspose), b.view(), info.view())
        },
        |_, [trans, _, _, _, a, ..]| check_adjoint(trans, a)
    }
    .with(LAPACK),
    export! {
        /// The eigenvalues of a symmetric or Hermitian matrix, and perhaps its eigenvectors.
        /// @param jobz Whether to find the eigenvectors too.
        /// @param A The n × n matrix, whose `uplo` triangle is read. With `"vectors"`, its columns become the
        ///   eigenvectors.
        /// @param w Room for the n eigenvalues, which are real and ascend.
        /// @returns `info` is 0; or the first column, counted from 1, that has NaN or infinity; or n + 1 if the
        ///   iteration did not settle.
        /// @python np.linalg.eigh, scipy.linalg.lapack.dsyevd
        /// @see linalg.eigh
        /// @example
        /// const { w } = await dsyevd(
        ///   device, "no-vectors", "lower", 2, Float64Array.of(5, 4, 4, 5), 2, new Float64Array(2),
        /// );
        /// console.log(w); // ≈ [1, 9]
        "ssyevd dsyevd cheevd zheevd",
        [
            word("jobz", &[Word::Vectors, Word::NoVectors]),
            UPLO,
            SIZE_N,
            SQUARE.written(),
            array("w", vector(N)).of(RealPart).or_on_host().replaced(),
            INFO
        ],
        |work, [jobz, uplo, _, a, w, info]| unless_empty(work, a, info, &|work, info| {
            let vectors = if jobz.is(Word::Vectors) { a.view().clone() } else { a.view().absent(a.dtype()) };
            routines::syevd(work, &triangle(uplo, a), w.view(), &vectors, info)
        })
    }
    .with(Quirks { admit: |call, arrays| admit(call, arrays, Job::Eigen), ..LAPACK }),
    export! {
        /// The singular value decomposition of a matrix: A = U·diag(S)·VT.
        /// @param jobu Which left vectors to store: all m, the thin min(m, n), those in place of A, or none.
        /// @param jobvt The same for the n right vectors.
        /// @param A The m × n matrix.
        /// @param S Room for the min(m, n) singular values, which are real and descend.
        /// @param U Room for the left vectors as columns: m × m, or m × min(m, n) if thin. For other jobs it may be
        ///   `undefined`.
        /// @param VT Room for the right vectors as rows: n × n, or min(m, n) × n if thin. For other jobs it may be
        ///   `undefined`.
        /// @returns `info` is 0; or the first column, counted from 1, that has NaN or infinity, which for a wide matrix
        ///   is a row; or min(m, n) + 1 if the iteration did not settle.
        /// @throws `INVALID_ARGUMENT` if both jobs are `"overwrite"`.
        /// @python np.linalg.svd, scipy.linalg.lapack.dgesvd
        /// @see linalg.svd
        /// @example
        /// const [A, none] = [Float64Array.of(0, 2, -3, 0), "no-vectors"];
        /// const { S } = await dgesvd(device, none, none, 2, 2, A, 2, new Float64Array(2), undefined, 1, undefined, 1);
        /// console.log(S); // ≈ [3, 2]
        "sgesvd dgesvd cgesvd zgesvd",
        [
            word("jobu", JOBS),
            word("jobvt", JOBS),
            SIZE_M,
            SIZE_N,
            A.written(),
            array("S", Shape::Custom(Classes::Vector, |values, _| (Dimensions::Vector(shorter(&values[2..])), "")))
                .of(RealPart)
                .or_on_host()
                .replaced(),
            vectors_param("U", Shape::Custom(Classes::Matrix, |values, _| singular_vectors(values, false))),
            vectors_param("VT", Shape::Custom(Classes::Matrix, |values, _| singular_vectors(values, true))),
            INFO
        ],
        gesvd,
        |_, [jobu, jobvt, ..]| {
            ensure!(
                !jobu.is(Word::Overwrite) || !jobvt.is(Word::Overwrite),
                "jobu and jobvt must not both be 'overwrite'"
            );
            Ok(())
        }
    }
    .with(Quirks { admit: |call, arrays| admit(call, arrays, Job::Svd), ..LAPACK }),
    export! {
        /// Solves equations to the accuracy of f64, from factors in f32: X ← A⁻¹B.
        ///
        /// That takes at most about twice the time of an f32 solve, if the condition number is below about 10⁷. It
        /// makes up to ten corrections in f64, and failing that calls `dgesv`. It waits for the GPU to learn which, so
        /// it cannot be recorded, and its GPU arrays must be left alone until it resolves. On the processor it solves
        /// in f64 at once.
        /// @param A The n × n matrix. It is overwritten if `dgesv` takes over.
        /// @param ipiv Room for n pivots, which count from 0.
        /// @param B The n × nrhs right-hand sides.
        /// @param X Room for the solution, n × nrhs.
        /// @returns `iter` is the number of corrections; or −31 if they failed, or −3 if the f32 factorisation did.
        ///   `info` is as for `dgesv`.
        /// @python none
        /// @see linalg.solve
        /// @example
        /// const [A, b] = [Float64Array.of(1, 2, 4, 4), Float64Array.of(5, 12)];
        /// const { X, info } = await dsgesv(device, 2, 1, A, 2, new Uint32Array(2), b, 1, new Float64Array(2), 1);
        /// console.log(X, info); // ≈ [1, 2] 0
        "- dsgesv - -",
        [SIZE_N, NRHS, SQUARE.written(), PIVOTS.replaced(), B.shaped(matrix(N, K)), SOLUTIONS, ITER, INFO],
        |work, [_, _, a, ipiv, b, x, iter, info]| refined(work, a.view(), Some(ipiv.view()), [b, x, iter, info])
    }
    .with(LAPACK),
    export! {
        /// Solves equations with a positive definite matrix to the accuracy of f64, from a factor in f32: X ← A⁻¹B.
        ///
        /// It works as `dsgesv` does, with `dposv` to fall back on.
        /// @param A The n × n matrix, whose `uplo` triangle is read. It is overwritten if `dposv` takes over.
        /// @param B The n × nrhs right-hand sides.
        /// @param X Room for the solution, n × nrhs.
        /// @returns `iter` is as for `dsgesv`, and `info` as for `dposv`.
        /// @python none
        /// @see linalg.choleskySolve
        /// @example
        /// const [A, b] = [Float64Array.of(4, 2, 2, 10), Float64Array.of(8, 22)];
        /// const { X, info } = await dsposv(device, "lower", 2, 1, A, 2, b, 1, new Float64Array(2), 1);
        /// console.log(X, info); // ≈ [1, 2] 0
        "- dsposv - -",
        [UPLO, SIZE_N, NRHS, SQUARE.written(), B.shaped(matrix(N, K)), SOLUTIONS, ITER, INFO],
        |work, [uplo, _, _, a, b, x, iter, info]| {
            refined(work, &lower(uplo, a).mirrored(Band::LOWER), None, [b, x, iter, info])
        }
    }
    .with(LAPACK),
];
