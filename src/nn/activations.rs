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
    export! {
        /// Sets negative elements to zero: out = max(x, 0).
        ///
        /// NaN stays NaN.
        /// @python torch.nn.functional.relu
        /// @see relu
        /// @example
        /// const x = array(Float32Array.of(-1, 2));
        /// await nn.relu(device, x);
        /// console.log(await x.toArray()); // → [0, 2]
        "relu",
        FORWARD,
        |work, [x, out]| set(work, out, &RELU, [x])
    },
    export! {
        /// The activation GELU, as in GPT-2: out = ½x · (1 + tanh(√(2/π) · (x + 0.044715x³))).
        /// @option exact Gives ½x · (1 + erf(x / √2)) instead, as BERT and PyTorch do.
        /// @python torch.nn.functional.gelu
        /// @see gelu
        /// @example
        /// const x = array(Float32Array.of(-1, 2));
        /// await nn.gelu(device, x, { exact: true });
        /// console.log(await x.toArray()); // ≈ [-0.159, 1.954]
        "gelu",
        [X, OUT.or_first(), flag("exact")],
        |work, [x, out, exact]| {
            let function = if exact.is_set() { &EXACT_GELU } else { &GELU };
            for_gelu().run(work, function.writing([read(x.view())], [out.view()]))
        }
    },
    export! {
        /// The logistic function: out = 1 / (1 + e⁻ˣ).
        /// @python scipy.special.expit, torch.sigmoid
        /// @see expr
        /// @example
        /// const x = array(Float32Array.of(0, 2));
        /// await nn.sigmoid(device, x);
        /// console.log(await x.toArray()); // ≈ [0.5, 0.881]
        "sigmoid",
        FORWARD,
        |work, [x, out]| set(work, out, &SIGMOID, [x])
    },
    export! {
        /// The activation SiLU: out = x / (1 + e⁻ˣ).
        /// @python torch.nn.functional.silu
        /// @see silu
        /// @example
        /// const x = array(Float32Array.of(0, 2));
        /// await nn.silu(device, x);
        /// console.log(await x.toArray()); // ≈ [0, 1.762]
        "silu",
        FORWARD,
        |work, [x, out]| set(work, out, &SILU, [x])
    },
    export! {
        /// The gated activation of Llama: out = silu(gate) · up.
        /// @python none
        /// @example
        /// const out = zeros(1);
        /// await nn.swiglu(device, array(Float32Array.of(2)), array(Float32Array.of(10)), out);
        /// console.log(await out.item()); // ≈ 17.616
        "swiglu",
        [alike("gate"), alike("up"), OUT],
        |work, [gate, up, out]| set(work, out, &SWIGLU, [gate, up])
    },
    export! {
        /// The gradient of `nn.relu`: xGrad += grad where x > 0.
        /// @python none
        /// @example
        /// const xGrad = zeros(2);
        /// await nn.reluBackward(device, array(Float32Array.of(-1, 2)), ones(2), xGrad);
        /// console.log(await xGrad.toArray()); // → [0, 1]
        "reluBackward",
        BACKWARD,
        |work, [x, grad, x_grad]| update(work, [x_grad], &RELU_BACKWARD, [x, grad])
    },
    export! {
        /// The gradient of `nn.gelu`: xGrad += gelu′(x) · grad.
        /// @option exact As it was in that call.
        /// @python none
        /// @example
        /// const xGrad = zeros(2);
        /// await nn.geluBackward(device, array(Float32Array.of(0, 1)), ones(2), xGrad, { exact: true });
        /// console.log(await xGrad.toArray()); // ≈ [0.5, 1.083]
        "geluBackward",
        [X, GRAD, alike("xGrad").in_place(), flag("exact")],
        |work, [x, grad, x_grad, exact]| {
            let function = if exact.is_set() { &EXACT_GELU_BACKWARD } else { &GELU_BACKWARD };
            for_gelu().run(work, function.updating([read(x.view()), read(grad.view())], [x_grad.view()]))
        }
    },
    export! {
        /// The gradient of `nn.sigmoid`: xGrad += sigmoid′(x) · grad.
        /// @python none
        /// @example
        /// const xGrad = zeros(1);
        /// await nn.sigmoidBackward(device, zeros(1), ones(1), xGrad);
        /// console.log(await xGrad.item()); // ≈ 0.25
        "sigmoidBackward",
        BACKWARD,
        |work, [x, grad, x_grad]| { update(work, [x_grad], &SIGMOID_BACKWARD, [x, grad]) }
    },
    export! {
        /// The gradient of `nn.silu`: xGrad += silu′(x) · grad.
        /// @python none
        /// @example
        /// const xGrad = zeros(1);
        /// await nn.siluBackward(device, zeros(1), ones(1), xGrad);
        /// console.log(await xGrad.item()); // ≈ 0.5
        "siluBackward",
        BACKWARD,
        |work, [x, grad, x_grad]| update(work, [x_grad], &SILU_BACKWARD, [x, grad])
    },
    export! {
        /// The gradients of `nn.swiglu`, which are added to gateGrad and upGrad.
        /// @param gateGrad The gradient of gate, in its shape. It is added to.
        /// @param upGrad The same for up.
        /// @python none
        /// @example
        /// const [gateGrad, upGrad] = [zeros(1), zeros(1)];
        /// await nn.swigluBackward(device, zeros(1), array(Float32Array.of(10)), ones(1), gateGrad, upGrad);
        /// console.log(await gateGrad.item(), await upGrad.item()); // ≈ 5 0
        "swigluBackward",
        [alike("gate"), alike("up"), GRAD, alike("gateGrad").in_place(), alike("upGrad").in_place()],
        |work, [gate, up, grad, of_gate, of_up]| update(work, [of_gate, of_up], &SWIGLU_BACKWARD, [gate, up, grad])
    },
    export! {
        /// Turns each line of scores into chances, which are positive and add up to 1.
        ///
        /// −∞ masks an element. A line that holds NaN or +∞, or is wholly masked, becomes NaN.
        /// @python scipy.special.softmax, torch.softmax
        /// @see softmax
        /// @example
        /// const x = array(Float32Array.of(0, Math.log(3), -Infinity));
        /// await nn.softmax(device, x);
        /// console.log(await x.toArray()); // ≈ [0.25, 0.75, 0]
        "softmax",
        [along_axis("x"), along_axis("out").in_place().or_first(), axis()],
        |work, [x, out, axis]| lines::softmax(work, &x.lines(axis), &out.lines(axis))
    },
    export! {
        /// The gradient of `nn.softmax`: xGrad += y · (grad − Σ y · grad).
        /// @param y Its result.
        /// @python none
        /// @example
        /// const xGrad = zeros(2);
        /// await nn.softmaxBackward(device, array(Float32Array.of(0.5, 0.5)), array(Float32Array.of(1, 0)), xGrad);
        /// console.log(await xGrad.toArray()); // ≈ [0.25, -0.25]
        "softmaxBackward",
        [along_axis("y"), along_axis("grad"), along_axis("xGrad").in_place(), axis()],
        |work, [y, grad, x_grad, axis]| lines::softmax_backward(
            work,
            &y.lines(axis),
            &grad.lines(axis),
            &x_grad.lines(axis)
        )
    },
];
