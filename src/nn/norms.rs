//! Declares the norms of a transformer and their gradients. A vector is one token; a matrix has a row for each.

use super::params::*;
use crate::array::View;
use crate::kernels::tasks::Norm;
use crate::math::lines::{layer_norm, rms_norm};

const TOKENS: Param = X.stored(Dtypes::SINGLES);
const NORMED: Param = OUT.stored(Dtypes::SINGLES).or_first();
const WEIGHT: Param = array("weight", vector(N));
const STORED_WEIGHT: Param = WEIGHT.stored(Dtypes::SINGLES);
const X_GRAD: Param = alike("xGrad").written();
const WEIGHT_GRAD: Param = array("weightGrad", vector(N)).written().option();

fn norm<'a>(x: &'a View, weight: &'a Value, epsilon: &'a Value, is_centred: bool) -> Norm<'a> {
    Norm { x, weight: weight.view(), epsilon: epsilon.scalar(), is_centred }
}

pub static OPERATIONS: &[Export] = &[
    export!(
        "rmsNorm",
        "out = weight · x / √(mean(x²) + epsilon), for each row. epsilon is 1e-5 by default. A row whose squares \
         overflow becomes NaN.",
        [TOKENS, STORED_WEIGHT, NORMED, EPSILON],
        |work, [x, weight, out, epsilon]| rms_norm(work, &x.rows(), weight.view(), epsilon.scalar(), &out.rows())
    ),
    export!(
        "layerNorm",
        "out = weight · (x − mean) / √(variance + epsilon) + bias, for each row. epsilon is 1e-5 by default. A row \
         whose variance overflows becomes NaN.",
        [TOKENS, STORED_WEIGHT, Param { name: "bias", ..STORED_WEIGHT }, NORMED, EPSILON],
        |work, [x, weight, bias, out, epsilon]| {
            layer_norm(work, &x.rows(), weight.view(), bias.view(), epsilon.scalar(), &out.rows())
        }
    ),
    export!(
        "rmsNormBackward",
        "Adds the gradients of `rmsNorm` to xGrad, and to weightGrad if that is given.",
        [X, WEIGHT, GRAD, X_GRAD, WEIGHT_GRAD, EPSILON],
        |work, [x, weight, grad, x_grad, weight_grad, epsilon]| {
            norm(&x.rows(), weight, epsilon, false).backward(
                work,
                &grad.rows(),
                &x_grad.rows(),
                weight_grad.given(),
                None,
            )
        }
    ),
    export!(
        "layerNormBackward",
        "Adds the gradients of `layerNorm` to xGrad, and to weightGrad and biasGrad if those are given.",
        [X, WEIGHT, GRAD, X_GRAD, WEIGHT_GRAD, Param { name: "biasGrad", ..WEIGHT_GRAD }, EPSILON],
        |work, [x, weight, grad, x_grad, weight_grad, bias_grad, epsilon]| {
            let (x, grad, x_grad) = (&x.rows(), &grad.rows(), &x_grad.rows());
            norm(x, weight, epsilon, true).backward(work, grad, x_grad, weight_grad.given(), bias_grad.given())
        }
    ),
];
