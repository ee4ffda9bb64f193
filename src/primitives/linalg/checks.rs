//! The one step of a composed function that cannot be composed: failing for a reason that only the GPU knows.

use std::rc::Rc;

use super::failure::subject;
use super::problem::{Problem, room_for_statuses};
use crate::error::Error;
use crate::math::conventions::Job;
use crate::math::expression::convert;
use crate::math::linalg::report_first_failure;
use crate::primitives::prelude::*;

fn plan(work: &mut Work, [x, is_faulty, fault, out]: &[Value; 4]) -> Result {
    let Value::Error(fault) = fault else { unreachable!("declared as an error") };
    let (fault, is_batch, statuses) = (fault.clone(), x.tensor().rank() > 2, room_for_statuses(work, x.view())?);
    convert(work, x.view(), out.view())?;
    convert(work, is_faulty.view(), &statuses)?;
    let explain = move |[at, ..]: [u32; 3]| match fault.message.split_once('#') {
        Some((start, end)) => Error::new(fault.code, format!("{start}{}{end}", subject(is_batch.then_some(at)))),
        None => fault.clone(),
    };
    report_first_failure(work, &statuses, Rc::new(explain))
}

pub static CHECKS: &[Primitive] = &[export! {
    /// A copy of x, which `fault` spoils unless `isFaulty` has a 0 for each of its matrices. A # in its message names
    /// the first such matrix.
    "unlessFaulty",
    [operand("x"), operand("isFaulty"), option("fault", Kind::Error), OUT],
    plan,
    |work, [x, is_faulty, _, out]| {
        let problem = Problem::of(work, "x", x, Job::Copy)?;
        problem.spread(is_faulty, 2);
        problem.gives(out, &[problem.rows, problem.cols], problem.dtype)
    }
}
.primitive(HasRule)];
