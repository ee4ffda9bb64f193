//! Steps of gradient descent.

use super::call::{Output, Shape};
use super::operation::*;
use crate::array::Dtype::{C32, F32, U32};
use crate::array::View;
use crate::gpu::sources;
use crate::kernels::Factor;
use crate::kernels::formula::{Formula, read, scalar, update, write};
use crate::kernels::map::map;

sources! {
    OPTIMIZERS = "formulas/optimizers.wgsl";
}

const PARAM: Param = array("param").written();
const RATE: Param = factor("learningRate");

pub static OPERATIONS: &[Operation] = &[
    Operation {
        name: "sgd",
        doc: doc!("param −= learningRate · grad."),
        params: &[PARAM, GRAD, RATE],
        in_place: true,
        plan: |work, call| call.elementwise(work, &OPTIMIZERS, "sgd", Output::Updated),
    },
    Operation {
        name: "adam",
        doc: doc!(
            "One step of Adam with decoupled weight decay (AdamW). m, v and the one element of step are this \
              parameter's own state: start them at zero, and each call updates them. By default beta1 is 0.9, \
              beta2 0.999, epsilon 1e-8 and weightDecay 0. An element whose v overflows becomes NaN."
        ),
        params: &[
            PARAM,
            GRAD,
            array("m").written(),
            array("v").written(),
            integers("step").written(),
            RATE,
            factor("beta1").named(),
            factor("beta2").named(),
            factor("epsilon").named(),
            factor("weightDecay").named(),
        ],
        in_place: false,
        plan: |work, call| {
            let step = &call.shaped("step", Shape::Vector(1), "a single count")?.view;
            let betas =
                [scalar(&call.bounded("beta1", 0.9, Some(1))?), scalar(&call.bounded("beta2", 0.999, Some(1))?)];
            let corrections = View::scratch(work, F32, 2, 1)?;
            let [first, second] = [0, 1].map(|at| corrections.row_range(at..at + 1));
            let args = [update(step), write(&first.retyped(U32)), write(&second.retyped(U32))];
            map(work, F32, Formula::new(&OPTIMIZERS, "count_step", [&betas[..], &args].concat()))?;

            let mut args = vec![read(&call.alike("grad")?.view)];
            for name in ["param", "m", "v"] {
                args.push(update(&call.alike(name)?.view));
            }
            args.extend(betas);
            // Both corrections are read as one pair, which saves a binding.
            let (rate, epsilon) = (call.factor("learningRate", 0.0), call.bounded("epsilon", 1e-8, None)?);
            let factors = [Factor::OnGpu(first.retyped(C32)), rate, epsilon, call.factor("weightDecay", 0.0)];
            args.extend(factors.iter().map(scalar));
            map(work, F32, Formula::new(&OPTIMIZERS, "adam", args))
        },
    },
];
