//! Declares dropout and its gradient.

use super::params::*;
use crate::math::random::dropout;
use crate::shaders::formulas::blas::AXPY;

pub static OPERATIONS: &[Export] = &[
    export! {
        /// Multiplies each element by 0 with some chance, and otherwise by 1 / (1 − rate).
        ///
        /// Which ones depends only on the seed and on their places, so it is the same on every GPU.
        /// @param rate That chance, from 0 up to but not including 1.
        /// @option mask An array in the shape of x, which gets the factors, for `nn.dropoutBackward`. By default they
        ///   are not kept.
        /// @python torch.nn.functional.dropout
        /// @see dropout
        /// @example
        /// const x = ones(1000);
        /// await nn.dropout(device, x, 0.5, array(Uint32Array.of(42)));
        /// console.log(await (await unique(x)).toArray()); // → [0, 2]
        "dropout",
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
    },
    export! {
        /// The gradient of `nn.dropout`: xGrad += mask · grad.
        /// @param mask The factors that it gave.
        /// @python none
        /// @example
        /// const xGrad = zeros(2);
        /// await nn.dropoutBackward(device, array(Float32Array.of(0, 2)), ones(2), xGrad);
        /// console.log(await xGrad.toArray()); // → [0, 2]
        "dropoutBackward",
        [alike("mask"), GRAD, alike("xGrad").in_place()],
        |work, [mask, grad, x_grad]| update(work, [x_grad], &AXPY, [mask, grad])
    },
];
