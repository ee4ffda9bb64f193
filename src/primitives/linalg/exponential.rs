//! The one step of `expm` that cannot be composed: failing with a reason that only the GPU knows.

use super::failure::Failure;
use super::problem::{Problem, with_status};
use crate::math::expression::convert;
use crate::math::linalg::limits::Job;
use crate::primitives::prelude::*;

pub static EXPONENTIAL: &[Primitive] = &[export!(
    "unlessTooLarge",
    "A copy of x, which is spoiled unless `isTooLarge` has a 0 for each of its matrices.",
    [operand("x"), operand("isTooLarge"), OUT],
    |work, [x, is_too_large, out]| {
        with_status(work, ("expm", Failure::TooLarge), [x, &Value::Absent], &|work, x, status| {
            convert(work, x, out.view())?;
            convert(work, is_too_large.view(), status)
        })
    },
    |work, [x, is_too_large, out]| {
        let problem = Problem::of(work, "x", x, Job::Copy)?;
        problem.spread(is_too_large, 2);
        problem.gives(out, &[problem.rows, problem.cols], problem.dtype)
    }
)
.primitive(Unwritten)];
