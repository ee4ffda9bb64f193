//! The functions of `linalg`. JavaScript passes the matrices, then `info` where there is one, then the other options.

mod failure;
mod problem;

use self::failure::Failure;
use self::problem::{Each, Problem, as_batch};
use super::call::Call;
use crate::array::{Band, Banded, Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::indices::Bounds;
use crate::math::expression::convert;
use crate::math::linalg::balance::{self, Balanced};
use crate::math::linalg::least_squares::Truncated;
use crate::math::linalg::limits::{self, Job};
use crate::math::linalg::scaling::Scaled;
use crate::math::linalg::survey::{Expected, Survey, Yardstick};
use crate::math::linalg::triangles::Triangles;
use crate::math::linalg::{cholesky, eigen, fill_with, fill_with_identity, lu, qr, room, svd, zero_below};

/// The matrix with the triangle that the option `lower` names as its lower one.
fn as_lower(a: &View, lower: Option<bool>) -> View {
    if lower == Some(false) { a.adjoint() } else { a.clone() }
}

/// Runs `plan` on a matrix whose lower triangle is the one that `lower` names, or else the one that a survey finds.
fn on_lower(
    work: &mut Work,
    (a, lower): (&View, Option<bool>),
    expected: Expected,
    info: &View,
    plan: &dyn Fn(&mut Work, &View) -> Result,
) -> Result {
    if lower.is_some() {
        return plan(work, &as_lower(a, lower));
    }
    let survey = Survey::of(work, a, expected, Yardstick::LargestElement)?;
    plan(work, &survey.matrix)?;
    survey.conclude(work, info)
}

pub fn cholesky(call: &mut Call) -> Result {
    let problem = Problem::square(call, "A", Job::Copy)?.with_info(call)?;
    let lower = call.choice("lower")?;
    let out = problem.result(call, Each::Matrix(problem.rows, problem.cols), problem.dtype)?;
    problem.solve(call, Failure::NotPositiveDefinite, &|work, a, info| {
        cholesky::factor_into(work, &as_lower(a, lower), lower.is_none(), &out, info)
    })
}

fn system(call: &mut Call, name: &str) -> Result<Problem> {
    Problem::square(call, name, Job::Copy)?.with_right_hand_sides(call, Job::Copy)?.with_info(call)
}

/// `plan` gets the matrix, the right-hand sides, the place for the solutions, and the status.
fn solve_by(call: &mut Call, problem: &Problem, plan: &dyn Fn(&mut Work, [&View; 4]) -> Result) -> Result {
    let x = problem.result(call, problem.solutions(), problem.dtype)?;
    problem.solve(call, Failure::Singular, &|work, a, info| {
        let b = problem.right_hand_sides(work)?;
        plan(work, [a, &b, &x, info])
    })
}

pub fn cholesky_solve(call: &mut Call) -> Result {
    let (problem, lower) = (system(call, "L")?, call.choice("lower")?);
    solve_by(call, &problem, &|work, [factor, b, x, info]| {
        on_lower(work, (factor, lower), Expected::Factor, info, &|work, l| {
            cholesky::given(work, l, info)?.solve(work, b, x)
        })
    })
}

pub fn lu(call: &mut Call) -> Result {
    let problem = Problem::new(call, "A", Job::Copy)?.with_info(call)?;
    let Problem { rows, cols, dtype, .. } = problem;
    let out =
        problem.results(call, &[(Each::Matrix(rows, cols), dtype), (Each::Vector(rows.min(cols)), Dtype::U32)])?;
    let factor_into = if rows == cols { balance::factor_into } else { lu::factor_into };
    problem.solve(call, Failure::Singular, &|work, a, info| factor_into(work, a, &out[0], &out[1], info))
}

pub fn lu_solve(call: &mut Call) -> Result {
    let problem = Problem::square(call, "LU", Job::Copy)?;
    let (pivots, wanted) = (call.uncopied("pivots")?, problem.shape(Each::Vector(problem.rows)));
    ensure!(
        (pivots.shape(), pivots.dtype()) == (wanted, Dtype::U32),
        "pivots must be of Uint32Array and have shape {wanted}, to match LU; received {} of shape {}",
        pivots.dtype().name(),
        pivots.shape()
    );
    let (all_pivots, pivots) = (pivots.view.clone(), as_batch(&pivots, problem.is_batch()));
    let problem = problem.with_right_hand_sides(call, Job::Copy)?.with_info(call)?;
    solve_by(call, &problem, &|work, [factors, b, x, info]| {
        Bounds { subject: "luSolve: the pivot", count: factors.rows, allows_none: false }.check(work, &all_pivots)?;
        lu::given(work, factors, &pivots, info)?.solve(work, b, x)
    })
}

pub fn solve(call: &mut Call) -> Result {
    let problem = system(call, "A")?;
    solve_by(call, &problem, &|work, [a, b, x, info]| {
        Balanced::factor(work, a, true, info)?.triangles().solve(work, b, x)
    })
}

pub fn solve_triangular(call: &mut Call) -> Result {
    let problem = system(call, "A")?;
    let (lower, unit) = (call.choice("lower")?, call.flag("unit")?);
    let band = if lower == Some(true) { Band::LOWER } else { Band::UPPER };
    let triangle =
        |work: &mut Work, a: &View, info: &View| Triangles::given(work, &Banded { view: a.unit_if(unit), band }, info);
    solve_by(call, &problem, &|work, [a, b, x, info]| {
        if lower.is_some() {
            return triangle(work, a, info)?.solve(work, b, x);
        }
        let survey = Survey::of(work, a, Expected::Triangular, Yardstick::Diagonal)?;
        let upper = triangle(work, &survey.matrix, info)?;
        if !x.is_empty() {
            let reordered = room(work, x.dtype, x.shape(), x.batch.count)?;
            survey.reorder(work, b, &reordered)?;
            upper.solve(work, &reordered, &reordered)?;
            survey.reorder(work, &reordered, x)?;
        }
        survey.conclude(work, info)
    })
}

pub fn inv(call: &mut Call) -> Result {
    let problem = Problem::square(call, "A", Job::Copy)?.with_info(call)?;
    let out = problem.result(call, Each::Matrix(problem.rows, problem.cols), problem.dtype)?;
    problem.solve(call, Failure::Singular, &|work, a, info| {
        Balanced::factor(work, a, true, info)?.triangles().invert(work, &out)
    })
}

pub fn determinant(call: &mut Call, with_logarithm: bool) -> Result {
    let problem = Problem::square(call, "A", Job::Copy)?;
    let out = match with_logarithm {
        true => problem.results(call, &[(Each::Number, problem.dtype), (Each::Number, problem.dtype.real())])?,
        false => vec![problem.result(call, Each::Number, problem.dtype)?],
    };
    let work = &mut call.work;
    if problem.is_empty() {
        return out.iter().zip([1.0, 0.0]).try_for_each(|(out, value)| fill_with(work, out, value));
    }
    let a = problem.matrix(work)?;
    lu::determinant(work, &a, &out[0], out.get(1))
}

/// How many vectors a side of this length has, by the option `full`.
fn vectors_along(call: &Call, problem: &Problem, length: u32, full: bool) -> Result<u32> {
    let wanted = if full { length } else { problem.rows.min(problem.cols) };
    limits::check(&call.work, Job::Copy, problem.dtype, (length, wanted), problem.shape(Each::Number).len() as u32)?;
    Ok(wanted)
}

pub fn qr(call: &mut Call) -> Result {
    let (problem, full) = (Problem::new(call, "A", Job::Copy)?, call.flag("full")?);
    let Problem { rows, cols, dtype, .. } = problem;
    let inner = vectors_along(call, &problem, rows, full)?;
    let out = problem.results(call, &[(Each::Matrix(rows, inner), dtype), (Each::Matrix(inner, cols), dtype)])?;
    let work = &mut call.work;
    if problem.is_empty() {
        return fill_with_identity(work, &out[0]);
    }
    let a = problem.matrix(work)?;
    let (factors, reflectors) = qr::factor(work, &a)?;
    Scaled { view: factors.view.row_range(0..inner), ..factors }.restore(work, Band::UPPER, &out[1])?;
    zero_below(work, &out[1])?;
    let q = reflectors.columns(work, inner)?;
    convert(work, &q, &out[0])
}

/// Runs `plan` on the truncated SVD. The result of an empty matrix is zeros.
fn truncate(
    call: &mut Call,
    problem: &Problem,
    each: Each,
    dtype: Dtype,
    plan: &dyn Fn(&mut Work, &Truncated, &View) -> Result,
) -> Result {
    let given = call.argument();
    let rcond = given.number().filter(|rcond| (0.0..=1.0).contains(rcond));
    ensure!(rcond.is_some() || given.is_absent(), "rcond must be a number from 0 to 1; received {}", given.summary());
    let out = problem.result(call, each, dtype)?;
    if problem.is_empty() {
        fill_with(&mut call.work, &out, 0.0)?;
    }
    problem.solve(call, Failure::NotFinite, &|work, a, info| {
        let truncated = Truncated::new(work, a, rcond, dtype != Dtype::U32, info)?;
        if out.is_empty() { Ok(()) } else { plan(work, &truncated, &out) }
    })
}

pub fn lstsq(call: &mut Call) -> Result {
    let problem = Problem::new(call, "A", Job::Svd)?.with_right_hand_sides(call, Job::Svd)?.with_info(call)?;
    truncate(call, &problem, problem.solutions(), problem.dtype, &|work, svd, x| {
        let b = problem.right_hand_sides(work)?;
        svd.solve(work, &b, x)
    })
}

pub fn pinv(call: &mut Call) -> Result {
    let problem = Problem::new(call, "A", Job::Svd)?.with_info(call)?;
    truncate(call, &problem, Each::Matrix(problem.cols, problem.rows), problem.dtype, &|work, svd, out| {
        svd.invert(work, out)
    })
}

pub fn matrix_rank(call: &mut Call) -> Result {
    let problem = Problem::new(call, "A", Job::Svd)?.with_info(call)?;
    truncate(call, &problem, Each::Number, Dtype::U32, &|work, svd, out| svd.rank(work, out))
}

pub fn eigh(call: &mut Call, with_vectors: bool) -> Result {
    let problem = Problem::square(call, "A", Job::Eigen)?.with_info(call)?;
    let Problem { rows: n, dtype, .. } = problem;
    let lower = call.choice("lower")?;
    let out = match with_vectors {
        true => problem.results(call, &[(Each::Vector(n), dtype.real()), (Each::Matrix(n, n), dtype)])?,
        false => vec![problem.result(call, Each::Vector(n), dtype.real())?],
    };
    problem.solve(call, Failure::NotFinite, &|work, a, info| {
        on_lower(work, (a, lower), Expected::Symmetric, info, &|work, a| {
            let triangle = Banded { view: a.clone(), band: Band::LOWER };
            eigen::eigh(work, &triangle, &out[0], out.get(1).unwrap_or(&a.absent(dtype)), info)
        })
    })
}

pub fn svd(call: &mut Call, with_vectors: bool) -> Result {
    let problem = Problem::new(call, "A", Job::Svd)?.with_info(call)?;
    let (Problem { rows, cols, dtype, .. }, full) = (&problem, call.flag("full")?);
    let values = (Each::Vector(*rows.min(cols)), dtype.real());
    let out = if with_vectors {
        let (left, right) = (vectors_along(call, &problem, *rows, full)?, vectors_along(call, &problem, *cols, full)?);
        problem.results(call, &[(Each::Matrix(*rows, left), *dtype), values, (Each::Matrix(right, *cols), *dtype)])?
    } else {
        let values = problem.result(call, values.0, values.1)?;
        vec![values.absent(*dtype), values.clone(), values.absent(*dtype)]
    };
    if problem.is_empty() {
        out.iter().try_for_each(|out| fill_with_identity(&mut call.work, out))?;
    }
    problem.solve(call, Failure::NotFinite, &|work, a, info| svd::decompose(work, a, [&out[0], &out[1], &out[2]], info))
}
