//! Declares activations and their gradients.

use super::params::*;
use crate::math::lines;
use crate::shaders::formulas::activations::{GELU, GELU_BACKWARD, RELU, RELU_BACKWARD, SILU, SILU_BACKWARD, SWIGLU};

const FORWARD: [Param; 2] = [X, OUT.or_first()];
const BACKWARD: [Param; 3] = [X, GRAD, alike("xGrad").in_place()];

pub static OPERATIONS: &[Export] = &[
    export!("relu", "out = max(x, 0). NaN stays NaN.", FORWARD, |work, [x, out]| set(work, out, &RELU, [x])),
    export!("gelu", "out = ½x · (1 + tanh(√(2/π) · (x + 0.044715x³))).", FORWARD, |work, [x, out]| set(
        work,
        out,
        &GELU,
        [x]
    )),
    export!("silu", "out = x / (1 + e⁻ˣ).", FORWARD, |work, [x, out]| set(work, out, &SILU, [x])),
    export!("swiglu", "out = silu(gate) · up.", [alike("gate"), alike("up"), OUT], |work, [gate, up, out]| set(
        work,
        out,
        &SWIGLU,
        [gate, up]
    )),
    export!("reluBackward", "xGrad += grad where x > 0.", BACKWARD, |work, [x, grad, x_grad]| update(
        work,
        [x_grad],
        &RELU_BACKWARD,
        [x, grad]
    )),
    export!("geluBackward", "xGrad += gelu′(x) · grad.", BACKWARD, |work, [x, grad, x_grad]| update(
        work,
        [x_grad],
        &GELU_BACKWARD,
        [x, grad]
    )),
    export!("siluBackward", "xGrad += silu′(x) · grad.", BACKWARD, |work, [x, grad, x_grad]| update(
        work,
        [x_grad],
        &SILU_BACKWARD,
        [x, grad]
    )),
    export!(
        "softmax",
        "Makes each row (`axis: 1`, the default) or column (`axis: 0`) sum to 1. −∞ masks an entry. A line that \
         holds NaN or +∞, or is wholly masked, becomes NaN.",
        [along_axis("x"), along_axis("out").in_place().or_first(), axis()],
        |work, [x, out, axis]| lines::softmax(work, &x.lines(axis), &out.lines(axis))
    ),
    export!(
        "softmaxBackward",
        "xGrad += y · (grad − Σ y · grad), where y is the output of softmax along the same axis.",
        [along_axis("y"), along_axis("grad"), along_axis("xGrad").in_place(), axis()],
        |work, [y, grad, x_grad, axis]| lines::softmax_backward(
            work,
            &y.lines(axis),
            &grad.lines(axis),
            &x_grad.lines(axis)
        )
    ),
];
