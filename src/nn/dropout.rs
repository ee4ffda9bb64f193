//! Declares dropout and its gradient.

use super::params::*;
use crate::math::random::dropout;
use crate::shaders::formulas::blas::AXPY;

pub static OPERATIONS: &[Export] = &[
    export!(
        "dropout",
        "Multiplies each element by 0 with a chance of `rate`, and otherwise by 1 / (1 − rate). The one element of seed \
         decides which, and each call moves it on. `mask` gets those factors, for `dropoutBackward`.",
        [
            X,
            scalar_param("rate", Range::Fraction),
            integers("seed", Shape::Single("a single seed")).written(),
            OUT.or_first(),
            alike("mask").written().option()
        ],
        |work, [x, rate, seed, out, mask]| dropout(
            work,
            x.view(),
            rate.scalar(),
            seed.view(),
            out.view(),
            mask.given()
        )
    ),
    export!(
        "dropoutBackward",
        "xGrad += mask · grad, where mask comes from `dropout`.",
        [alike("mask"), GRAD, alike("xGrad").in_place()],
        |work, [mask, grad, x_grad]| update(work, [x_grad], &AXPY, [mask, grad])
    ),
];
