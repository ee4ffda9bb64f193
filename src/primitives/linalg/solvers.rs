//! The primitives that solve equations, exactly or by least squares.

use super::failure::Failure;
use super::problem::{Problem, check_info, square_rule, with_status};
use super::{A, INFO, LOWER, as_lower};
use crate::array::Band;
use crate::kernels::Bounds;
use crate::math::conventions::{Job, Wanted};
use crate::math::linalg::{fill_with, functions};
use crate::primitives::prelude::*;

const B: Param = operand("B");
const RCOND: Param = option("rcond", Kind::Number(1.0));

/// For a square matrix, which messages call `name`.
fn system_rule(work: &Work, name: &str, [a, b, info, x]: [&mut Value; 4]) -> Result<Problem> {
    let problem = Problem::square(work, name, a, Job::Copy)?.solving(work, [a, b, x], Job::Copy)?;
    check_info(a, info).map(|()| problem)
}

fn lu_solve_rule(work: &Work, [factors, pivots, b, info, x]: &mut [Value; 5]) -> Result {
    let shape = factors.shape();
    let problem = system_rule(work, "LU", [factors, b, info, x])?;
    let (wanted, given) = (&shape[..shape.len() - 1], pivots.tensor());
    ensure!(
        given.shape() == wanted && given.dtype() == Dtype::U32,
        "pivots must be of Uint32Array and have shape {}, to match LU; received {} of shape {}",
        shape::shown(wanted),
        given.dtype().name(),
        shape::shown(&given.shape())
    );
    problem.spread(pivots, 1);
    Ok(())
}

fn lu_solve(work: &mut Work, [factors, pivots, b, info, x]: &[Value; 5]) -> Result {
    with_status(work, ("luSolve", Failure::Singular), [factors, info], &|work, factors, info| {
        let bounds = Bounds { subject: "luSolve: the pivot", count: factors.rows, allows_none: false };
        let [matrices, rows, _] = pivots.view().axes();
        bounds.check(work, &pivots.view().with_axes([(1, 0), matrices, rows]))?;
        functions::lu_solve(work, [factors, pivots.view()], [b.view(), x.view()], info)
    })
}

fn solve_triangular(work: &mut Work, [a, b, info, lower, unit, x]: &[Value; 6]) -> Result {
    let band = lower.choice().map(|is_lower| if is_lower { Band::LOWER } else { Band::UPPER });
    with_status(work, ("solveTriangular", Failure::Singular), [a, info], &|work, a, info| {
        functions::solve_triangular(work, &a.unit_if(unit.is_set()), band, [b.view(), x.view()], info)
    })
}

/// The result of an empty matrix is zeros.
fn of_any_rank(work: &mut Work, name: &'static str, [a, info, rcond, out]: [&Value; 4], wanted: Wanted) -> Result {
    if a.view().is_empty() {
        fill_with(work, out.view(), 0.0)?;
    }
    with_status(work, (name, Failure::NotFinite), [a, info], &|work, a, info| {
        functions::of_any_rank(work, a, rcond.number(), wanted, info, out.view())
    })
}

pub static SOLVERS: &[Primitive] = &[
    export! {
        /// X for which A·X = B.
        "solve",
        [A, B, INFO, OUT],
        |work, [a, b, info, x]| with_status(work, ("solve", Failure::Singular), [a, info], &|work, a, info| {
            functions::solve(work, a, [b.view(), x.view()], info)
        }),
        |work, values| system_rule(work, "A", values.each_mut()).map(drop)
    }
    .primitive(HasRule),
    export! {
        /// The same for a triangular A.
        "solveTriangular",
        [A, B, INFO, LOWER, flag("unit"), OUT],
        solve_triangular,
        |work, [a, b, info, .., x]| system_rule(work, "A", [a, b, info, x]).map(drop)
    }
    .primitive(HasRule),
    export! {
        /// The same, given the factor of `cholesky`.
        "choleskySolve",
        [operand("L"), B, INFO, LOWER, OUT],
        |work, [factor, b, info, lower, x]| {
            with_status(work, ("choleskySolve", Failure::Singular), [factor, info], &|work, factor, info| {
                functions::cholesky_solve(work, &as_lower(factor, lower), lower.is_absent(), [b.view(), x.view()], info)
            })
        },
        |work, [factor, b, info, _, x]| system_rule(work, "L", [factor, b, info, x]).map(drop)
    }
    .primitive(HasRule),
    export! {
        /// The same, given the results of `lu`.
        "luSolve",
        [operand("LU"), operand("pivots"), B, INFO, OUT],
        lu_solve,
        lu_solve_rule
    }
    .primitive(HasRule),
    export! {
        /// The inverse.
        "inv",
        [A, INFO, OUT],
        |work, [a, info, out]| with_status(work, ("inv", Failure::Singular), [a, info], &|work, a, info| {
            functions::invert(work, a, out.view(), info)
        }),
        |work, [a, info, out]| square_rule(work, [a, info, out])
    }
    .primitive(HasRule),
    export! {
        /// The shortest X that brings A·X closest to B.
        "lstsq",
        [A, B, INFO, RCOND, OUT],
        |work, [a, b, info, rcond, x]| of_any_rank(work, "lstsq", [a, info, rcond, x], Wanted::Solution(b.view())),
        |work, [a, b, info, _, x]| {
            Problem::of(work, "A", a, Job::Svd)?.solving(work, [a, b, x], Job::Svd)?;
            check_info(a, info)
        }
    }
    .primitive(HasRule),
    export! {
        /// The pseudo-inverse.
        "pinv",
        [A, INFO, RCOND, OUT],
        |work, values| of_any_rank(work, "pinv", values.each_ref(), Wanted::Inverse),
        |work, [a, info, _, out]| {
            let problem = Problem::of(work, "A", a, Job::Svd)?;
            check_info(a, info)?;
            problem.gives(out, &[problem.cols, problem.rows], problem.dtype)
        }
    }
    .primitive(HasRule),
    export! {
        /// The rank, as `lstsq` finds it.
        "matrixRank",
        [A, INFO, RCOND, OUT],
        |work, values| of_any_rank(work, "matrixRank", values.each_ref(), Wanted::Rank),
        |work, [a, info, _, out]| {
            let problem = Problem::of(work, "A", a, Job::Svd)?;
            check_info(a, info)?;
            problem.gives(out, &[], Dtype::U32)
        }
    }
    .primitive(Derivative::None("its results are whole numbers")),
];
