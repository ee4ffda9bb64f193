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
    export!("sgd", "param −= learningRate · grad.", [alike("param").in_place(), GRAD, RATE], |work,
                                                                                                 [
        param,
        grad,
        rate,
    ]| update(
        work,
        [param],
        &SGD,
        [grad, rate]
    )),
    export!(
        "adam",
        "One step of Adam with decoupled weight decay (AdamW). m, v and the one element of step are this \
         parameter's own state: start them at zero, and each call updates them. By default beta1 is 0.9, beta2 \
         0.999, epsilon 1e-8 and weightDecay 0. An element whose v overflows becomes NaN. With lists for param, grad, m \
         and v, all share one step.",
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
    ),
    export!(
        "clipByGlobalNorm",
        "Scales a list of gradients down alike, if the Euclidean norm of all their elements is over maxNorm, so that it \
         is maxNorm. `norm` gets what it was before. If that is not finite, every element becomes NaN.",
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
    ),
];
