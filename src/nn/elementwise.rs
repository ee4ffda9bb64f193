//! Declares arithmetic and copies.

use super::params::*;
use crate::array::Dtype;
use crate::kernels::Factor;
use crate::kernels::map::{copy, fill};
use crate::shaders::formulas::arithmetic::{DIFFERENCE, PRODUCT, QUOTIENT};
use crate::shaders::formulas::sum::SUM_OF;

const FLOATS: Dtypes = Dtypes::FLOATS;
const REALS: Dtypes = Dtypes::REALS;

const fn binary(types: Dtypes) -> [Param; 3] {
    [alike("a").stored(types), alike("b").stored(types), OUT.stored(types)]
}

pub static OPERATIONS: &[Export] =
    &[
        export!(
            "add",
            "out = a + b, for each element. Integers wrap around.",
            binary(FLOATS.and(Dtype::U32)),
            |work, [a, b, out]| set(work, out, &SUM_OF, [a, b])
        ),
        export!("subtract", "out = a − b, for each element.", binary(FLOATS), |work, [a, b, out]| set(
            work,
            out,
            &DIFFERENCE,
            [a, b]
        )),
        export!("multiply", "out = a · b, for each element.", binary(FLOATS), |work, [a, b, out]| set(
            work,
            out,
            &PRODUCT,
            [a, b]
        )),
        export!("divide", "out = a / b, for each element.", binary(FLOATS), |work, [a, b, out]| set(
            work,
            out,
            &QUOTIENT,
            [a, b]
        )),
        export!(
            "scale",
            "out = factor · x.",
            [X.stored(FLOATS), scalar_param("factor", Range::Finite), OUT.stored(FLOATS).or_first()],
            |work, [x, factor, out]| set(work, out, &PRODUCT, [x, factor])
        ),
        export!("accumulate", "out += x.", [X.stored(FLOATS), OUT.stored(FLOATS)], |work, [x, out]| update(
            work,
            [out],
            &SUM_OF,
            [x]
        )),
        export!(
            "fill",
            "Sets every element to a value, which may be infinite or NaN.",
            [X.stored(REALS).written(), scalar_param("value", Range::Any)],
            |work, [x, value]| fill(work, x.view(), value.scalar())
        ),
        export!("clear", "Sets every element to zero.", [X.stored(REALS).written()], |work, [x]| fill(
            work,
            x.view(),
            &Factor::real(x.dtype(), 0.0)
        )),
        export!(
            "copy",
            "out = x. Converts between layouts, and between f32, f16 and bf16, rounding to nearest even.",
            [X.stored(REALS), OUT.stored(REALS)],
            |work, [x, out]| copy(work, x.view(), out.view())
        ),
    ];
