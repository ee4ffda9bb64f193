"""Writes layers.json: what PyTorch gives in f64 for each layer and its gradients, and for some steps of each optimiser.

Needs: pip install torch
"""

import json
from pathlib import Path

import torch
import torch.nn.functional as F

torch.manual_seed(0)
torch.set_default_dtype(torch.float64)


def drawn(*shape: int) -> torch.Tensor:
    """Sixteenths, which every precision holds and which take little text."""
    return torch.randint(-32, 33, shape) / 16


def rotary(x, positions, frequencies, interleaved=False):
    """As a product of complex numbers."""
    pairs = x.unflatten(-1, (-1, 2)) if interleaved else x.unflatten(-1, (2, -1)).transpose(-1, -2)
    angles = positions[..., None] * frequencies
    turned = torch.view_as_real(torch.view_as_complex(pairs.contiguous()) * torch.polar(torch.ones_like(angles), angles))
    return (turned if interleaved else turned.transpose(-1, -2)).flatten(-2)


def batch_norm(x, *others, **options):
    return F.batch_norm(x.movedim(-1, 1), *others, **options).movedim(1, -1)


def running(x):
    mean, variance = torch.tensor([1.0, 2, 3]), torch.tensor([4.0, 5, 6])
    result = batch_norm(x, mean, variance, training=True, momentum=0.25)
    return torch.cat([result.flatten(), mean, variance])


def channels_last(function, **options):
    """PyTorch has them before the rows and columns."""

    def layer(x, *others):
        axis = -2 if function is F.conv1d else -3
        return function(x.movedim(-1, axis), *others, **options).movedim(axis, -1)

    return layer


attend, loss = F.scaled_dot_product_attention, F.cross_entropy
LABELS, MASK = torch.tensor([2, 0, -100, 4]), torch.tensor([[1, 0, 1], [0, 0, 0]]) != 0

# Each has our call, PyTorch's, and the shapes of a, b and c.
LAYERS = [
    ("linear(a, b, c)", F.linear, (2, 3, 5), (7, 5), (7,)),
    ("linear(a, b)", F.linear, (5,), (3, 5)),
    ("relu(a)", F.relu, (3, 33)),
    ("gelu(a)", F.gelu, (2, 3, 3)),
    ("gelu(a.T, { approximate: 'tanh' })", lambda a: F.gelu(a.T, approximate="tanh"), (3, 5)),
    ("silu(a)", F.silu, (7,)),
    ("softmax(a)", lambda a: F.softmax(a, -1), (2, 3, 5)),
    ("softmax(a, { axis: 1 })", lambda a: F.softmax(a, 1), (2, 3, 5)),
    ("logSoftmax(a, { axis: 0 })", lambda a: F.log_softmax(a, 0), (3, 5)),
    ("layerNorm(a, b, c)", lambda a, b, c: F.layer_norm(a, (5,), b, c), (2, 3, 5), (5,), (5,)),
    ("layerNorm(a, b, { eps: 0.5 })", lambda a, b: F.layer_norm(a, (3, 5), b, eps=0.5), (2, 3, 5), (3, 5)),
    ("layerNorm(a)", lambda a: F.layer_norm(a, (7,)), (7,)),
    ("layerNorm(a, b, b)", lambda a, b: F.layer_norm(a, (5,), b, b), (3, 5), (5,)),
    ("rmsNorm(a, b)", lambda a, b: F.rms_norm(a, (5,), b), (3, 5), (5,)),
    ("rmsNorm(a, { eps: 0.5 })", lambda a: F.rms_norm(a, (5,), eps=0.5), (2, 2, 5)),
    ("batchNorm(a, null, null, b, c, { training: true })", lambda a, b, c: batch_norm(a, None, None, b, c, True), (2, 2, 2, 3), (3,), (3,)),
    ("batchNorm(a, numbers([1, 2, 3]), numbers([4, 5, 6]), b)", lambda a, b: batch_norm(a, torch.tensor([1.0, 2, 3]), torch.tensor([4.0, 5, 6]), b), (4, 3), (3,)),
    ("((m, v) => concat([batchNorm(a, m, v, { training: true, momentum: 0.25 }).reshape(-1), m, v]))(numbers([1, 2, 3]), numbers([4, 5, 6]))", running, (4, 3)),
    ("attention(a, b, c)", attend, (2, 2, 3, 4), (2, 2, 5, 4), (2, 2, 5, 4)),
    ("attention(a, b, c, { isCausal: true, scale: 0.3 })", lambda *x: attend(*x, is_causal=True, scale=0.3, enable_gqa=True), (4, 5, 4), (2, 3, 4), (2, 3, 4)),
    ("attention(a, a, a, { isCausal: true })", lambda a: attend(a, a, a, is_causal=True), (5, 4)),
    ("attention(...[0, 4, 8].map((at) => a.slice`..., ${at}:${at + 4}`))", lambda a: attend(*a.split(4, -1)), (3, 12)),
    ("attention(a, b, c, { mask: numbers([[1, 0, 1], [0, 0, 0]]) })", lambda *x: attend(*x, MASK), (2, 2, 3), (1, 3, 3), (1, 3, 5)),
    ("attention(a, b, b, { bias: c })", lambda a, b, c: attend(a, b, b, c), (2, 4), (3, 4), (2, 3)),
    ("rotary(a)", lambda a: rotary(a, torch.arange(3), 10000 ** -(torch.arange(3) / 3)), (2, 3, 6)),
    ("rotary(a, array(Uint32Array.of(7, 2)), { base: 50, interleaved: true })", lambda a: rotary(a, torch.tensor([7, 2]), 50 ** -(torch.arange(2) / 2), True), (2, 4)),
    ("rotary(a, [[0.5], [3]], { frequencies: b })", lambda a, b: rotary(a, torch.tensor([[0.5], [3]]), b), (2, 3, 4), (2,)),
    ("crossEntropy(a, [2, 0, -100, 4])", lambda a: loss(a, LABELS), (4, 5)),
    ("crossEntropy(a, array(Uint32Array.of(2, 0, 1, 4)).reshape([2, 2]))", lambda a: loss(a.flatten(0, 1), torch.tensor([2, 0, 1, 4])), (2, 2, 5)),
    ("crossEntropy(a, [2, 0, 1, 4], { reduction: 'none', ignoreIndex: 1 })", lambda a: loss(a, LABELS, reduction="none"), (4, 5)),
    ("crossEntropy(a, 3, { reduction: 'sum' })", lambda a: loss(a, torch.tensor(3)), (5,)),
    ("crossEntropy(a, [2, 0, -100, 4], { labelSmoothing: 0.25, weight: numbers([1, 2, 3, 4, 5]) })", lambda a: loss(a, LABELS, torch.arange(1.0, 6), label_smoothing=0.25), (4, 5)),
    ("crossEntropy(a, softmax(b), { labelSmoothing: 0.25 })", lambda a, b: loss(a, F.softmax(b, -1), label_smoothing=0.25), (4, 5), (4, 5)),
    ("conv1d(a, b, c, { stride: 2, padding: 3, dilation: 2 })", channels_last(F.conv1d, stride=2, padding=3, dilation=2), (2, 9, 2), (3, 2, 3), (3,)),
    ("conv1d(a, b, { padding: 'same' })", channels_last(F.conv1d, padding="same"), (9, 2), (1, 2, 4)),
    ("conv2d(a, b, c, { padding: 1 })", channels_last(F.conv2d, padding=1), (2, 3, 5, 2), (9, 2, 3, 3), (9,)),
    ("conv2d(a, b, { stride: [2, 3], dilation: [2, 1], groups: 2, padding: [0, 2] })", channels_last(F.conv2d, stride=(2, 3), dilation=(2, 1), groups=2, padding=(0, 2)), (6, 5, 4), (6, 2, 2, 2)),
    ("convTranspose2d(a, b, c, { stride: 2, padding: 1, outputPadding: 1 })", channels_last(F.conv_transpose2d, stride=2, padding=1, output_padding=1), (1, 2, 3, 2), (2, 3, 3, 3), (3,)),
    ("convTranspose2d(a, b, { stride: [3, 1], dilation: 2, groups: 2 })", channels_last(F.conv_transpose2d, stride=(3, 1), dilation=2, groups=2), (2, 3, 4), (4, 1, 2, 2)),
    ("maxPool2d(a, 3, { stride: 2, padding: 1 })", channels_last(F.max_pool2d, kernel_size=3, stride=2, padding=1), (2, 5, 6, 2)),
    ("maxPool2d(expr`round(${a}) + ${a} - ${stopGradient(a)}`, 2)", lambda a: channels_last(F.max_pool2d, kernel_size=2)((a + 0.5).floor().detach() + a - a.detach()), (5, 6, 2)),
    ("maxPool2d(a, [2, 3], { dilation: [2, 1], ceilMode: true })", channels_last(F.max_pool2d, kernel_size=(2, 3), dilation=(2, 1), ceil_mode=True), (6, 7, 1)),
    ("avgPool2d(a, 2)", channels_last(F.avg_pool2d, kernel_size=2), (2, 5, 4, 2)),
    ("avgPool2d(a, 3, { stride: 2, padding: 1, ceilMode: true })", channels_last(F.avg_pool2d, kernel_size=3, stride=2, padding=1, ceil_mode=True), (6, 5, 2)),
    ("avgPool2d(a, [3, 2], { padding: 1, countIncludePad: false, ceilMode: true })", channels_last(F.avg_pool2d, kernel_size=(3, 2), padding=1, count_include_pad=False, ceil_mode=True), (6, 5, 2)),
    ("resize(a, [7, 3])", channels_last(F.interpolate, size=(7, 3)), (2, 3, 5, 2)),
    ("resize(a, { scaleFactor: 1.7, mode: 'nearest-exact' })", channels_last(F.interpolate, scale_factor=1.7, mode="nearest-exact"), (1, 4, 5, 2)),
    ("resize(a, { scaleFactor: [1.5, 0.7], mode: 'bilinear' })", channels_last(F.interpolate, scale_factor=(1.5, 0.7), mode="bilinear"), (1, 3, 5, 2)),
    ("resize(a, [1, 8], { mode: 'bilinear', alignCorners: true })", channels_last(F.interpolate, size=(1, 8), mode="bilinear", align_corners=True), (1, 3, 5, 2)),
    ("resize(a, [7, 3], { mode: 'bicubic' })", channels_last(F.interpolate, size=(7, 3), mode="bicubic"), (1, 3, 5, 2)),
    ("resize(a, [3, 7], { mode: 'bicubic', antialias: true })", channels_last(F.interpolate, size=(3, 7), mode="bicubic", antialias=True), (1, 8, 5, 2)),
    ("resize(a, 2, { mode: 'bilinear', antialias: true })", channels_last(F.interpolate, size=2, mode="bilinear", antialias=True), (1, 7, 5, 2)),
    ("resize(a, [3, 2], { mode: 'area' })", channels_last(F.interpolate, size=(3, 2), mode="area"), (1, 7, 5, 2)),
]  # fmt: skip

# Each has our call, PyTorch's for a matrix and a vector, and a limit for the gradient's norm.
OPTIMISERS = [
    ("sgd()", lambda p: torch.optim.SGD(p), None),
    ("sgd({ lr: 0.1, momentum: 0.9, weightDecay: 0.5 })", lambda p: torch.optim.SGD(p, 0.1, 0.9, weight_decay=0.5), None),
    ("sgd({ lr: array([0.1]), momentum: 0.5, nesterov: true, maxNorm: 2 })", lambda p: torch.optim.SGD(p, 0.1, 0.5, nesterov=True), 2),
    ("adam()", lambda p: torch.optim.Adam(p), None),
    (
        "adam({ lr: 0.1, betas: [0.5, 0.75], eps: 0.25, maxNorm: 2, weightDecay: ({ ndim }) => ndim - 1 })",
        lambda p: torch.optim.AdamW([{"params": p[:1], "weight_decay": 1}, {"params": p[1:], "weight_decay": 0}], 0.1, (0.5, 0.75), 0.25),
        2,
    ),
]  # fmt: skip
STEPS = 5


def flat(x: torch.Tensor) -> list[float]:
    return (torch.view_as_real(x) if x.is_complex() else x).flatten().tolist()


def layer(call, function, *shapes):
    inputs = [drawn(*shape).requires_grad_() for shape in shapes]
    result = torch.atleast_1d(function(*inputs))
    weights = drawn(*result.shape)
    grads = torch.autograd.grad((result * weights).sum(), inputs)
    return {
        "call": call,
        "inputs": [x.tolist() for x in inputs],
        "weights": weights.tolist(),
        "result": flat(result),
        "grads": [flat(grad) for grad in grads],
    }


def optimiser(call, make, most):
    """It goes down Σ matrix⁴ + Σ |vector − i|², where the vector is complex."""
    params = [torch.tensor([[1, -0.5], [0.25, 0]], requires_grad=True), torch.tensor([2 - 1j, 0.5j], requires_grad=True)]
    stepper = make(params)
    for _ in range(STEPS):
        stepper.zero_grad()
        ((params[0] ** 4).sum() + ((params[1] - 1j).abs() ** 2).sum()).backward()
        # PyTorch's own clipping adds 1e-6 to the norm.
        norm = torch.cat([param.grad.flatten().abs() for param in params]).norm()
        for param in params if most and norm > most else []:
            param.grad *= most / norm
        stepper.step()
    return {"call": call, "steps": STEPS, "params": [flat(param) for param in params]}


values = {
    "torch": torch.__version__,
    "layers": [layer(*case) for case in LAYERS],
    "optimisers": [optimiser(*case) for case in OPTIMISERS],
}
Path(__file__).with_suffix(".json").write_text(json.dumps(values, separators=(",", ":")) + "\n")
