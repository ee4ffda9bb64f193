//! Declares the steps of gradient descent.

use super::params::*;
use crate::call::Array;
use crate::math::adam::Adam;
use crate::math::clipping::clip;
use crate::shaders::formulas::optimizers::SGD;

const RATE: Param = scalar_param("learningRate", Range::Finite);
const ANY_SHAPE: Shape = Shape::Custom(Classes::Either, |values, item| (values[0].arrays()[item].dimensions(), ""));

/// One that goes with each of `adam`'s parameters.
const fn for_each_param(name: &'static str) -> Param {
    let shape = Shape::Custom(Classes::Either, |values, item| (values[0].arrays()[item].dimensions(), "param"));
    array(name, shape).listed()
}

pub static OPERATIONS: &[Export] = &[
    export! {
        /// One step of gradient descent: param −= learningRate · grad.
        /// @param param The parameters, in any shape. They are updated.
        /// @param grad Their gradient, in the same shape.
        /// @python torch.optim.SGD
        /// @see sgd
        /// @example
        /// const param = array(Float32Array.of(1, 2));
        /// await nn.sgd(device, param, ones(2), 0.5);
        /// console.log(await param.toArray()); // → [0.5, 1.5]
        "sgd",
        [alike("param").in_place(), GRAD, RATE],
        |work, [param, grad, rate]| update(work, [param], &SGD, [grad, rate])
    },
    export! {
        /// One step of Adam, with decoupled weight decay as in AdamW.
        ///
        /// With lists for param, grad, m and v, all share one step. Each array has a fixed cost, which views of one
        /// long vector pay only once. An element whose v overflows becomes NaN.
        /// @param param The parameters, in any shape. They are updated.
        /// @param grad Their gradient, in the same shape.
        /// @param m The running mean of the gradient, in that shape too. Start it at zero.
        /// @param v That of its square. Start it at zero.
        /// @param step A vector of one element, which counts the steps. Start it at zero.
        /// @option beta1 How much of m is kept in a step, by default 0.9.
        /// @option beta2 The same for v, by default 0.999.
        /// @option epsilon What is added to the root of v, by default 1e-8.
        /// @option weightDecay The share of the parameters that a step takes off, times the rate. By default 0.
        /// @python torch.optim.AdamW
        /// @see adam
        /// @example
        /// const [param, m, v, step] = [ones(2), zeros(2), zeros(2), zeros(1, { dtype: Uint32Array })];
        /// await nn.adam(device, param, array(Float32Array.of(5, -5)), m, v, step, 0.1);
        /// console.log(await param.toArray()); // ≈ [0.9, 1.1]
        "adam",
        [
            for_each_param("param").written(),
            for_each_param("grad"),
            for_each_param("m").written(),
            for_each_param("v").written(),
            integers("step", Shape::Single("a single count")).written(),
            RATE,
            scalar_param("beta1", Range::Fraction).option_or(&0.9),
            scalar_param("beta2", Range::Fraction).option_or(&0.999),
            scalar_param("epsilon", Range::NotNegative).option_or(&1e-8),
            scalar_param("weightDecay", Range::Finite).option_or(&0.0)
        ],
        |work, [param, grad, m, v, step, rate, beta1, beta2, epsilon, decay]| {
            let [learning_rate, beta1, beta2, epsilon, weight_decay] =
                [rate, beta1, beta2, epsilon, decay].map(Value::scalar);
            let adam = Adam { learning_rate, beta1, beta2, epsilon, weight_decay };
            let corrections = adam.count_step(work, step.view())?;
            (0..param.arrays().len()).try_for_each(|at| {
                adam.step(work, &corrections, [param, grad, m, v].map(|list| &list.arrays()[at].view))
            })
        },
        |_, [param, grad, m, v, ..]| {
            let are_alike = [grad, m, v].iter().all(|list| list.arrays().len() == param.arrays().len());
            ensure!(are_alike, "param, grad, m and v must be lists of one length");
            Ok(())
        }
    },
    export! {
        /// Scales gradients down alike, if the Euclidean norm of all their elements is too large.
        ///
        /// If that norm is not finite, every element becomes NaN.
        /// @param grads The gradients, in any shapes: up to 4,096 arrays. They are updated.
        /// @param maxNorm The largest norm to allow.
        /// @option norm A vector of one element, which gets the norm as it was before. By default that is not kept.
        /// @python torch.nn.utils.clip_grad_norm_
        /// @example
        /// const [grad, norm] = [array(Float32Array.of(3, 4)), zeros(1)];
        /// await nn.clipByGlobalNorm(device, [grad], 1, { norm });
        /// console.log(await grad.toArray(), await norm.item()); // ≈ [0.6, 0.8] 5
        "clipByGlobalNorm",
        [
            array("grads", ANY_SHAPE).written().listed(),
            scalar_param("maxNorm", Range::NotNegative),
            array("norm", Shape::Single("a single norm")).written().option()
        ],
        |work, [grads, most, norm]| {
            let grads: Vec<_> = grads.arrays().iter().map(Array::rows).collect();
            clip(work, &grads, most.scalar(), norm.given())
        },
        |_, [grads, ..]| {
            ensure!(!grads.arrays().is_empty(), "grads must have at least one array");
            Ok(())
        }
    },
];
