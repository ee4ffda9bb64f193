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
    export!(
        "spotrf dpotrf cpotrf zpotrf",
        "Cholesky's factorisation: the `uplo` triangle of the positive definite A becomes L or U, where A = LLᴴ = UᴴU.",
        [UPLO, SIZE_N, SQUARE.written(), INFO],
        |work, [uplo, _, a, info]| unless_empty(work, a, info, &|work, info| {
            routines::posv(work, &lower(uplo, a), uplo.is(Word::Upper), None, info)
        })
    )
    .with(LAPACK),
    export!(
        "spotrs dpotrs cpotrs zpotrs",
        "B ← A⁻¹B, from the factor that `potrf` left in A. B is n × nrhs.",
        [UPLO, SIZE_N, NRHS, SQUARE, SIDES, ALWAYS_ZERO],
        |work, [uplo, _, _, a, b, info]| always(work, a, info, &|work, info| {
            routines::potrs(work, &lower(uplo, a), uplo.is(Word::Upper), b.view(), info)
        })
    )
    .with(LAPACK),
    export!(
        "spotri dpotri cpotri zpotri",
        "Replaces the factor that `potrf` left by that triangle of A⁻¹.",
        [UPLO, SIZE_N, SQUARE.written(), INFO],
        |work, [uplo, _, a, info]| unless_empty(work, a, info, &|work, info| routines::potri(work, &lower(uplo, a), info))
    )
    .with(LAPACK),
    export!(
        "sposv dposv cposv zposv",
        "B ← A⁻¹B for a positive definite A: `potrf`, then `potrs`.",
        [UPLO, SIZE_N, NRHS, SQUARE.written(), SIDES, INFO],
        |work, [uplo, _, _, a, b, info]| unless_empty(work, a, info, &|work, info| {
            routines::posv(work, &lower(uplo, a), uplo.is(Word::Upper), Some(b.view()), info)
        })
    )
    .with(LAPACK),
    export!(
        "sgetrf dgetrf cgetrf zgetrf",
        "LU with partial pivoting: the m × n A becomes U, with the unit L below it. Row k was exchanged with row ipiv[k].",
        [SIZE_M, SIZE_N, A.written(), PIVOTS.shaped(SHORTER_SIDE).replaced(), INFO],
        |work, [_, _, a, ipiv, info]| unless_empty(work, a, info, &|work, info| {
            routines::gesv(work, [a.view(), ipiv.view()], None, info)
        })
    )
    .with(LAPACK),
    export!(
        "sgetrs dgetrs cgetrs zgetrs",
        "B ← op(A)⁻¹B, from the factors that `getrf` left. B is n × nrhs.",
        [TRANS, SIZE_N, NRHS, SQUARE, PIVOTS, SIDES, ALWAYS_ZERO],
        |work, [trans, _, _, a, ipiv, b, info]| always(work, a, info, &|work, info| {
            let op = [!trans.is(Word::NoTranspose), trans.is(Word::ConjugateTranspose)];
            routines::getrs(work, [a.view(), ipiv.view()], op, b.view(), info)
        })
    )
    .with(LAPACK),
    export!(
        "sgetri dgetri cgetri zgetri",
        "Replaces the factors that `getrf` left by A⁻¹.",
        [SIZE_N, SQUARE.written(), PIVOTS, INFO],
        |work, [_, a, ipiv, info]| unless_empty(work, a, info, &|work, info| {
            routines::getri(work, [a.view(), ipiv.view()], info)
        })
    )
    .with(LAPACK),
    export!(
        "sgesv dgesv cgesv zgesv",
        "B ← A⁻¹B: `getrf`, then `getrs`.",
        [SIZE_N, NRHS, SQUARE.written(), PIVOTS.replaced(), SIDES, INFO],
        |work, [_, _, a, ipiv, b, info]| unless_empty(work, a, info, &|work, info| {
            routines::gesv(work, [a.view(), ipiv.view()], Some(b.view()), info)
        })
    )
    .with(LAPACK),
    export!(
        "sgeqrf dgeqrf cgeqrf zgeqrf",
        "Householder's QR: the m × n A becomes R, with the vectors of Q's reflectors below it. tau gets their min(m, n) factors.",
        [SIZE_M, SIZE_N, A.written(), TAU.shaped(SHORTER_SIDE).replaced(), ALWAYS_ZERO],
        |work, [_, _, a, tau, info]| always(work, a, info, &|work, _| routines::geqrf(work, [a.view(), tau.view()]))
    )
    .with(LAPACK),
    export!(
        "sorgqr dorgqr cungqr zungqr",
        "Replaces the first k reflectors that `geqrf` left in the m × n A by the first n columns of their product Q.",
        [SIZE_M, SIZE_N, SIZE_K, A.written(), TAU, ALWAYS_ZERO],
        |work, [_, _, _, a, tau, info]| always(work, a, info, &|work, _| routines::orgqr(work, [a.view(), tau.view()])),
        |_, [m, n, k, ..]| {
            let [m, n, k] = [m.size(), n.size(), k.size()];
            ensure!(k <= n && n <= m, "k ≤ n ≤ m must hold; they are {k}, {n} and {m}");
            Ok(())
        }
    )
    .with(LAPACK),
    export!(
        "sormqr dormqr cunmqr zunmqr",
        "C ← op(Q)·C (left) or C·op(Q) (right), where C is m × n and Q is the k reflectors that `geqrf` left in A.",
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
            ensure!(k.size() <= a.view().rows, "k must be at most the order of Q, {}; it is {}", a.view().rows, k.size());
            check_adjoint(trans, a)
        }
    )
    .with(LAPACK),
    // With m or n zero there are still solutions to store, so they are not the sizes that allow a quick return.
    export!(
        "sgels dgels cgels zgels",
        "Solves op(A)·X = B by least squares or with least norm, for an m × n A of full rank, which becomes its QR or LQ \
         factors. B is max(m, n) × nrhs, with the right-hand sides and later X in its first rows.",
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
    )
    .with(LAPACK),
    export!(
        "ssyevd dsyevd cheevd zheevd",
        "w ← the eigenvalues, ascending, of the Hermitian matrix whose `uplo` triangle is in A. With 'vectors', the columns \
         of A become the eigenvectors.",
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
    )
    .with(Quirks { admit: |call, arrays| admit(call, arrays, Job::Eigen), ..LAPACK }),
    export!(
        "sgesvd dgesvd cgesvd zgesvd",
        "A = U·diag(S)·VT for an m × n A, with S descending. A job stores 'all' its vectors, the 'thin' min(m, n) of them, \
         those in A ('overwrite'), or 'no-vectors'. For the last two its array may be undefined.",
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
            ensure!(!jobu.is(Word::Overwrite) || !jobvt.is(Word::Overwrite), "jobu and jobvt must not both be 'overwrite'");
            Ok(())
        }
    )
    .with(Quirks { admit: |call, arrays| admit(call, arrays, Job::Svd), ..LAPACK }),
    export!(
        "- dsgesv - -",
        "X ← A⁻¹B to f64 accuracy from f32 factors, after `iter` corrections. If those fail, `iter` is negative, and \
         `dgesv` has done it, which overwrites A.",
        [SIZE_N, NRHS, SQUARE.written(), PIVOTS.replaced(), B.shaped(matrix(N, K)), SOLUTIONS, ITER, INFO],
        |work, [_, _, a, ipiv, b, x, iter, info]| refined(work, a.view(), Some(ipiv.view()), [b, x, iter, info])
    )
    .with(LAPACK),
    export!(
        "- dsposv - -",
        "The same for a positive definite A, with `dposv` to fall back on.",
        [UPLO, SIZE_N, NRHS, SQUARE.written(), B.shaped(matrix(N, K)), SOLUTIONS, ITER, INFO],
        |work, [uplo, _, _, a, b, x, iter, info]| {
            refined(work, &lower(uplo, a).mirrored(Band::LOWER), None, [b, x, iter, info])
        }
    )
    .with(LAPACK),
];
