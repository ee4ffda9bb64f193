//! Declares the steps of gradient descent.

use super::params::*;
use crate::call::Array;
use crate::math::adam::Adam;
use crate::math::clipping::clip;
use crate::shaders::formulas::optimizers::SGD;

const RATE: Param = scalar_param("learningRate", Range::Finite);
const ANY_SHAPE: Shape = Shape::Custom(Classes::Either, |values, item| (values[0].arrays()[item].dimensions(), ""));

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
         0.999, epsilon 1e-8 and weightDecay 0. An element whose v overflows becomes NaN.",
        [
            alike("param").written(),
            GRAD,
            alike("m").written(),
            alike("v").written(),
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
            adam.step(work, param.view(), grad.view(), [m, v, step].map(Value::view))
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
            ensure!(!grads.is_empty(), "grads must have at least one array");
            clip(work, &grads, most.scalar(), norm.given())
        }
    ),
];
