//! The primitives that factor a matrix.

use super::failure::Failure;
use super::problem::{Problem, check_info, square_rule, with_status};
use super::{A, INFO, LOWER, as_lower};
use crate::math::conventions::Job;
use crate::math::linalg::{fill_with, fill_with_identity, functions};
use crate::primitives::prelude::*;

const FULL: Param = flag("full");
const WANTS_VECTORS: Param = flag("wantsVectors");

fn determinant(work: &mut Work, [a, _, log_abs, value]: &[Value; 4]) -> Result {
    if !a.view().is_empty() {
        return functions::determinant(work, a.view(), value.view(), log_abs.given());
    }
    fill_with(work, value.view(), 1.0)?;
    log_abs.given().map_or(Ok(()), |log_abs| fill_with(work, log_abs, 0.0))
}

fn qr(work: &mut Work, [a, _, q, r]: &[Value; 4]) -> Result {
    let [a, q, r] = [a, q, r].map(Value::view);
    if a.is_empty() { fill_with_identity(work, q) } else { functions::qr(work, a, q, r) }
}

fn eigh(work: &mut Work, [a, info, lower, wants_vectors, vectors, values]: &[Value; 6]) -> Result {
    let name = if wants_vectors.is_set() { "eigh" } else { "eigvalsh" };
    let nothing = a.view().absent(a.view().dtype);
    with_status(work, (name, Failure::NotFinite), [a, info], &|work, a, info| {
        let results = [values.view(), vectors.given().unwrap_or(&nothing)];
        functions::eigh(work, &as_lower(a, lower), lower.is_absent(), results, info)
    })
}

fn eig_rule(work: &Work, [a, wants_vectors, vectors, values]: &mut [Value; 4]) -> Result {
    let problem = Problem::square(work, "A", a, Job::Eigen)?;
    let dtype = problem.dtype.widened(Dtype::C32);
    if wants_vectors.is_set() {
        problem.gives(vectors, &[problem.rows; 2], dtype)?;
    }
    problem.gives(values, &[problem.rows], dtype)
}

fn eig(work: &mut Work, [a, wants_vectors, vectors, values]: &[Value; 4]) -> Result {
    let (name, nothing) = (if wants_vectors.is_set() { "eig" } else { "eigvals" }, a.view().absent(a.view().dtype));
    with_status(work, (name, Failure::NotFinite), [a, &Value::Absent], &|work, a, info| {
        functions::eig(work, a, [values.view(), vectors.given().unwrap_or(&nothing)], info)
    })
}

fn svd_rule(work: &Work, [a, info, full, wants_vectors, left, right, values]: &mut [Value; 7]) -> Result {
    let problem = Problem::of(work, "A", a, Job::Svd)?;
    let Problem { rows, cols, dtype, .. } = problem;
    check_info(a, info)?;
    if wants_vectors.is_set() {
        problem.gives(left, &[rows, problem.vectors_along(work, rows, full)?], dtype)?;
        problem.gives(right, &[problem.vectors_along(work, cols, full)?, cols], dtype)?;
    }
    problem.gives(values, &[rows.min(cols)], dtype.real())
}

fn svd(work: &mut Work, [a, info, _, wants_vectors, left, right, values]: &[Value; 7]) -> Result {
    let nothing = a.view().absent(a.view().dtype);
    let [left, right] = [left, right].map(|vectors| vectors.given().unwrap_or(&nothing));
    if a.view().is_empty() {
        [left, right].into_iter().try_for_each(|vectors| fill_with_identity(work, vectors))?;
    }
    let name = if wants_vectors.is_set() { "svd" } else { "svdvals" };
    with_status(work, (name, Failure::NotFinite), [a, info], &|work, a, info| {
        functions::svd(work, a, [left, values.view(), right], info)
    })
}

pub static FACTORISATIONS: &[Primitive] = &[
    export! {
        /// The lower triangular L for which A = L·Lᴴ.
        "cholesky",
        [A, INFO, LOWER, OUT],
        |work, [a, info, lower, out]| {
            with_status(work, ("cholesky", Failure::NotPositiveDefinite), [a, info], &|work, a, info| {
                functions::cholesky(work, &as_lower(a, lower), lower.is_absent(), out.view(), info)
            })
        },
        |work, [a, info, _, out]| square_rule(work, [a, info, out])
    }
    .primitive(HasRule),
    export! {
        /// LU with partial pivoting.
        "lu",
        [A, INFO, result("LU"), result("pivots")],
        |work, [a, info, factors, pivots]| with_status(work, ("lu", Failure::Singular), [a, info], &|work, a, info| {
            functions::lu(work, a, factors.view(), pivots.view(), info)
        }),
        |work, [a, info, factors, pivots]| {
            let problem = Problem::of(work, "A", a, Job::Copy)?;
            check_info(a, info)?;
            problem.gives(factors, &[problem.rows, problem.cols], problem.dtype)?;
            problem.gives(pivots, &[problem.rows.min(problem.cols)], Dtype::U32)
        }
    }
    .primitive(HasRule),
    export! {
        /// The determinant; or if it `isSplit`, the logarithm of its size, and its sign.
        "det",
        [A, flag("isSplit"), result("logAbs"), OUT],
        determinant,
        |work, [a, is_split, log_abs, value]| {
            let problem = Problem::square(work, "A", a, Job::Copy)?;
            if is_split.is_set() {
                problem.gives(log_abs, &[], problem.dtype.real())?;
            }
            problem.gives(value, &[], problem.dtype)
        }
    }
    .primitive(HasRule),
    export! {
        /// A = Q·R.
        "qr",
        [A, FULL, result("Q"), result("R")],
        qr,
        |work, [a, full, q, r]| {
            let problem = Problem::of(work, "A", a, Job::Copy)?;
            let inner = problem.vectors_along(work, problem.rows, full)?;
            problem.gives(q, &[problem.rows, inner], problem.dtype)?;
            problem.gives(r, &[inner, problem.cols], problem.dtype)
        }
    }
    .primitive(HasRule),
    export! {
        /// The eigenvectors of a Hermitian matrix, if they are wanted, and its eigenvalues.
        "eigh",
        [A, INFO, LOWER, WANTS_VECTORS, result("vectors"), OUT],
        eigh,
        |work, [a, info, _, wants_vectors, vectors, values]| {
            let problem = Problem::square(work, "A", a, Job::Eigen)?;
            check_info(a, info)?;
            if wants_vectors.is_set() {
                problem.gives(vectors, &[problem.rows; 2], problem.dtype)?;
            }
            problem.gives(values, &[problem.rows], problem.dtype.real())
        }
    }
    .primitive(HasRule),
    export! {
        /// The same for any square matrix, as complex numbers. Only the processor has it.
        "eig",
        [A, WANTS_VECTORS, result("vectors"), OUT],
        eig,
        eig_rule
    }
    .primitive(Derivative::None("it is awaited")),
    export! {
        /// The singular vectors, if they are wanted, and the singular values.
        "svd",
        [A, INFO, FULL, WANTS_VECTORS, result("U"), result("Vh"), OUT],
        svd,
        svd_rule
    }
    .primitive(HasRule),
];
