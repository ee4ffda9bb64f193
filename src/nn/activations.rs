//! Activations and their gradients.

use super::call::Output::{Replaced, Updated};
use super::operation::*;
use crate::array::Dtype::{C32, F32};
use crate::gpu::sources;
use crate::kernels::formula::{ACTIVATIONS, Arg, Formula, read, update, write};
use crate::kernels::reduce::{Reduction, Terms, reduce_and_spread};

sources! {
    pub SOFTMAX = "formulas/softmax.wgsl";
    pub EXPONENTIALS = "reductions/exponentials.wgsl";
}

const FORWARD: &[Param] = &[X, OUT.or_first()];
const BACKWARD: &[Param] = &[X, GRAD, array("xGrad").written()];

pub static OPERATIONS: &[Operation] = &[
    Operation {
        name: "relu",
        doc: doc!("out = max(x, 0). NaN stays NaN."),
        params: FORWARD,
        in_place: true,
        plan: |work, call| call.elementwise(work, &ACTIVATIONS, "relu", Replaced),
    },
    Operation {
        name: "gelu",
        doc: doc!("out = ½x · (1 + tanh(√(2/π) · (x + 0.044715x³)))."),
        params: FORWARD,
        in_place: true,
        plan: |work, call| call.elementwise(work, &ACTIVATIONS, "gelu", Replaced),
    },
    Operation {
        name: "silu",
        doc: doc!("out = x / (1 + e⁻ˣ)."),
        params: FORWARD,
        in_place: true,
        plan: |work, call| call.elementwise(work, &ACTIVATIONS, "silu", Replaced),
    },
    Operation {
        name: "swiglu",
        doc: doc!("out = silu(gate) · up."),
        params: &[array("gate"), array("up"), OUT],
        in_place: true,
        plan: |work, call| call.elementwise(work, &ACTIVATIONS, "swiglu", Replaced),
    },
    Operation {
        name: "reluBackward",
        doc: doc!("xGrad += grad where x > 0."),
        params: BACKWARD,
        in_place: true,
        plan: |work, call| call.elementwise(work, &ACTIVATIONS, "relu_backward", Updated),
    },
    Operation {
        name: "geluBackward",
        doc: doc!("xGrad += gelu′(x) · grad."),
        params: BACKWARD,
        in_place: true,
        plan: |work, call| call.elementwise(work, &ACTIVATIONS, "gelu_backward", Updated),
    },
    Operation {
        name: "siluBackward",
        doc: doc!("xGrad += silu′(x) · grad."),
        params: BACKWARD,
        in_place: true,
        plan: |work, call| call.elementwise(work, &ACTIVATIONS, "silu_backward", Updated),
    },
    Operation {
        name: "softmax",
        doc: doc!(
            "Makes each row (`axis: 1`, the default) or column (`axis: 0`) sum to 1. −∞ masks an entry. \
              A line that holds NaN or +∞, or is wholly masked, becomes NaN."
        ),
        params: &[X, OUT.or_first(), AXIS],
        in_place: true,
        plan: |work, call| {
            let x = call.lines("x")?;
            let formula = Formula::new(&SOFTMAX, "softmax", [read(&x), Arg::Value, write(&call.lines("out")?)]);
            reduce_and_spread(work, Reduction::merged(&EXPONENTIALS, F32, C32), &Terms::of(&x), formula)
        },
    },
    Operation {
        name: "softmaxBackward",
        doc: doc!("xGrad += y · (grad − Σ y · grad), where y is the output of softmax along the same axis."),
        params: &[array("y"), GRAD, array("xGrad").written(), AXIS],
        in_place: true,
        plan: |work, call| {
            let (y, grad) = (call.lines("y")?, call.lines("grad")?);
            let args = [read(&y), read(&grad), Arg::Value, update(&call.lines("xGrad")?)];
            let formula = Formula::new(&SOFTMAX, "softmax_backward", args);
            reduce_and_spread(work, Reduction::products(F32), &Terms::pairs(&y, &grad), formula)
        },
    },
];
