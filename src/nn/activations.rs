//! Declares activations and their gradients.

use super::params::*;
use crate::array::Dtype::F32;
use crate::kernels::formula::read;
use crate::kernels::map::Map;
use crate::math::lines;
use crate::shaders::elementary::F32_FITS;
use crate::shaders::formulas::ACTIVATIONS;
use crate::shaders::formulas::activations::*;
use crate::shaders::formulas::exact_gelu::{EXACT_GELU, EXACT_GELU_BACKWARD};

const FORWARD: [Param; 2] = [X, OUT.or_first()];
const BACKWARD: [Param; 3] = [X, GRAD, alike("xGrad").in_place()];

fn for_gelu() -> Map {
    Map::of_cost(F32, 40, const { &[&ACTIVATIONS, &F32_FITS] })
}

pub static OPERATIONS: &[Export] = &[
    export!("relu", "out = max(x, 0). NaN stays NaN.", FORWARD, |work, [x, out]| set(work, out, &RELU, [x])),
    export!(
        "gelu",
        "out = ½x · (1 + tanh(√(2/π) · (x + 0.044715x³))), as in GPT-2. With `exact` it is ½x · (1 + erf(x / √2)), as \
         in BERT and PyTorch's default.",
        [X, OUT.or_first(), flag("exact")],
        |work, [x, out, exact]| {
            let function = if exact.is_set() { &EXACT_GELU } else { &GELU };
            for_gelu().run(work, function.writing([read(x.view())], [out.view()]))
        }
    ),
    export!("sigmoid", "out = 1 / (1 + e⁻ˣ).", FORWARD, |work, [x, out]| set(work, out, &SIGMOID, [x])),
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
    export!(
        "geluBackward",
        "xGrad += gelu′(x) · grad, with `exact` as in `gelu`.",
        [X, GRAD, alike("xGrad").in_place(), flag("exact")],
        |work, [x, grad, x_grad, exact]| {
            let function = if exact.is_set() { &EXACT_GELU_BACKWARD } else { &GELU_BACKWARD };
            for_gelu().run(work, function.updating([read(x.view()), read(grad.view())], [x_grad.view()]))
        }
    ),
    export!("sigmoidBackward", "xGrad += sigmoid′(x) · grad.", BACKWARD, |work, [x, grad, x_grad]| {
        update(work, [x_grad], &SIGMOID_BACKWARD, [x, grad])
    }),
    export!("siluBackward", "xGrad += silu′(x) · grad.", BACKWARD, |work, [x, grad, x_grad]| update(
        work,
        [x_grad],
        &SILU_BACKWARD,
        [x, grad]
    )),
    export!(
        "swigluBackward",
        "Adds the gradients of `swiglu` to gateGrad and upGrad.",
        [alike("gate"), alike("up"), GRAD, alike("gateGrad").in_place(), alike("upGrad").in_place()],
        |work, [gate, up, grad, of_gate, of_up]| update(work, [of_gate, of_up], &SWIGLU_BACKWARD, [gate, up, grad])
    ),
    export!(
        "softmax",
        "Makes each line along `axis`, by default the last, sum to 1. −∞ masks an entry. A line that \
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
