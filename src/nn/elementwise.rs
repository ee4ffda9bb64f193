//! Arithmetic and copies.

use super::call::Output::{Replaced, Updated};
use super::operation::*;
use crate::array::Dtype::{F32, F64, U32};
use crate::kernels::Factor;
use crate::kernels::formula::{BLAS, MOVES};
use crate::kernels::map::{copy, fill};

const ADDABLE: &[crate::array::Dtype] = &[F32, F64, U32];
const BINARY: &[Param] = &[array("a").of(FLOATS), array("b").of(FLOATS), OUT.of(FLOATS)];

pub static OPERATIONS: &[Operation] = &[
    Operation {
        name: "add",
        doc: doc!("out = a + b, for each element. Integers wrap around."),
        params: &[array("a").of(ADDABLE), array("b").of(ADDABLE), OUT.of(ADDABLE)],
        in_place: true,
        plan: |work, call| call.elementwise(work, &MOVES, "add", Replaced),
    },
    Operation {
        name: "subtract",
        doc: doc!("out = a − b, for each element."),
        params: BINARY,
        in_place: true,
        plan: |work, call| call.elementwise(work, &BLAS, "subtract", Replaced),
    },
    Operation {
        name: "multiply",
        doc: doc!("out = a · b, for each element."),
        params: BINARY,
        in_place: true,
        plan: |work, call| call.elementwise(work, &MOVES, "mul", Replaced),
    },
    Operation {
        name: "divide",
        doc: doc!("out = a / b, for each element."),
        params: BINARY,
        in_place: true,
        plan: |work, call| call.elementwise(work, &MOVES, "div", Replaced),
    },
    Operation {
        name: "scale",
        doc: doc!("out = factor · x."),
        params: &[X.of(FLOATS), factor("factor"), OUT.of(FLOATS).or_first()],
        in_place: true,
        plan: |work, call| call.elementwise(work, &MOVES, "mul", Replaced),
    },
    Operation {
        name: "accumulate",
        doc: doc!("out += x."),
        params: &[X.of(FLOATS), OUT.of(FLOATS)],
        in_place: true,
        plan: |work, call| call.elementwise(work, &MOVES, "add", Updated),
    },
    Operation {
        name: "fill",
        doc: doc!("Sets every element to a value, which may be infinite or NaN."),
        params: &[X.of(REALS).written(), param("value", Kind::Element)],
        in_place: false,
        plan: |work, call| fill(work, call.view("x"), &call.factor("value", 0.0)),
    },
    Operation {
        name: "clear",
        doc: doc!("Sets every element to zero."),
        params: &[X.of(REALS).written()],
        in_place: false,
        plan: |work, call| fill(work, call.view("x"), &Factor::real(call.view("x").dtype, 0.0)),
    },
    Operation {
        name: "copy",
        doc: doc!("out = x. Converts between layouts, and between f32 and bf16, rounding to nearest even."),
        params: &[X.of(REALS), OUT.of(REALS)],
        in_place: true,
        plan: |work, call| {
            call.check_type("out")?;
            copy(work, call.view("x"), &call.alike("out")?.view)
        },
    },
];
