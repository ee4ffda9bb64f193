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
    export! {
        /// Brings each row to a standard size: out = weight · x / √(mean(x²) + epsilon).
        ///
        /// A row whose squares overflow becomes NaN.
        /// @param x One token, as a vector of n; or several, as the rows of a matrix.
        /// @python torch.nn.functional.rms_norm
        /// @see rmsNorm
        /// @example
        /// const x = array(Float32Array.of(3, -3));
        /// await nn.rmsNorm(device, x, array(Float32Array.of(1, 10)));
        /// console.log(await x.toArray()); // ≈ [1, -10]
        "rmsNorm",
        [TOKENS, STORED_WEIGHT, NORMED, EPSILON],
        |work, [x, weight, out, epsilon]| rms_norm(work, &x.rows(), weight.view(), epsilon.scalar(), &out.rows())
    },
    export! {
        /// Gives each row a standard mean and spread: out = weight · (x − mean) / √(variance + epsilon) + bias.
        ///
        /// A row whose variance overflows becomes NaN.
        /// @param x One token, as a vector of n; or several, as the rows of a matrix.
        /// @param bias A vector of n too.
        /// @python torch.nn.functional.layer_norm
        /// @see layerNorm
        /// @example
        /// const x = array(Float32Array.of(10, 20));
        /// await nn.layerNorm(device, x, ones(2), zeros(2));
        /// console.log(await x.toArray()); // ≈ [-1, 1]
        "layerNorm",
        [TOKENS, STORED_WEIGHT, Param { name: "bias", ..STORED_WEIGHT }, NORMED, EPSILON],
        |work, [x, weight, bias, out, epsilon]| {
            layer_norm(work, &x.rows(), weight.view(), bias.view(), epsilon.scalar(), &out.rows())
        }
    },
    export! {
        /// The gradients of `nn.rmsNorm`, which are added to xGrad and weightGrad.
        /// @param x What it was given: a vector of n, or a matrix with rows of n.
        /// @python none
        /// @example
        /// const [xGrad, weightGrad] = [zeros(2), zeros(2)];
        /// await nn.rmsNormBackward(device, array(Float32Array.of(2, -2)), ones(2), ones(2), xGrad, { weightGrad });
        /// console.log(await xGrad.toArray(), await weightGrad.toArray()); // ≈ [0.5, 0.5] [1, -1]
        "rmsNormBackward",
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
    },
    export! {
        /// The gradients of `nn.layerNorm`, which are added to xGrad, weightGrad and biasGrad.
        /// @param x What it was given: a vector of n, or a matrix with rows of n.
        /// @option biasGrad The gradient of the bias, a vector of n. By default it is not computed.
        /// @python none
        /// @example
        /// const [xGrad, weightGrad] = [zeros(2), zeros(2)];
        /// await nn.layerNormBackward(device, array(Float32Array.of(10, 20)), ones(2), ones(2), xGrad, { weightGrad });
        /// console.log(await weightGrad.toArray()); // ≈ [-1, 1]
        "layerNormBackward",
        [X, WEIGHT, GRAD, X_GRAD, WEIGHT_GRAD, Param { name: "biasGrad", ..WEIGHT_GRAD }, EPSILON],
        |work, [x, weight, grad, x_grad, weight_grad, bias_grad, epsilon]| {
            let (x, grad, x_grad) = (&x.rows(), &grad.rows(), &x_grad.rows());
            norm(x, weight, epsilon, true).backward(work, grad, x_grad, weight_grad.given(), bias_grad.given())
        }
    },
];
