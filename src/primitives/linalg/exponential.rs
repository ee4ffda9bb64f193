//! The one step of `expm` that cannot be composed: failing with a reason that only the GPU knows.

use std::rc::Rc;

use super::failure::matrix_named;
use crate::error::{Code, Error};
use crate::math::expression::assign;
use crate::math::linalg::report_first_failure;
use crate::primitives::prelude::*;

fn plan(work: &mut Work, [x, is_too_large, out]: &[Value; 3]) -> Result {
    assign(work, x.tensor(), out.tensor())?;
    let is_batch = x.tensor().rank() > 2;
    let explain = move |[at, ..]: [u32; 3]| {
        let fault = "is too large: the sizes in one of its columns add up to over 9e9";
        Error::new(Code::OutOfRange, format!("expm: {} {fault}", matrix_named(is_batch.then_some(at))))
    };
    report_first_failure(work, is_too_large.view(), Rc::new(explain))
}

pub static EXPONENTIAL: &[Primitive] = &[export!(
    "unlessTooLarge",
    "A copy of x, which is spoiled unless `isTooLarge` has a 0 for each of its matrices.",
    [operand("x"), operand("isTooLarge"), OUT],
    plan,
    |_, [x, is_too_large, out]| {
        let rank = is_too_large.tensor().rank();
        is_too_large.stored_as(Dtype::U32).cut([rank, rank]);
        out.gives(&x.shape(), x.tensor().dtype()).map(drop)
    }
)
.primitive(Unwritten)];
