// `ferroblas/layers` beside PyTorch, on the kernels in f32 and by their definitions in f64; see tests/values/layers.py.

import assert from "node:assert";
import { before, test } from "node:test";
import { BFloat16Array, GpuVector, init, QuantizedMatrix, quantize, record } from "ferroblas";
import { adam, grad, hessian, jacobian, stopGradient } from "ferroblas/grad";
import * as layers from "ferroblas/layers";
import { array, astype, concat, expr, full, iterate, ones, random, scope, sum, zeros } from "ferroblas/math";
import { dispatchesOf, ownDevice } from "../support/devices.js";
import { gpuTest } from "../support/engine.js";
import { f32, holds, rejects, SINGLE, throws, u32 } from "../support/expect.js";
import PYTORCH from "../values/layers.json" with { type: "json" };
import { checkGradient, near, numbersOf, real } from "./differences.js";

const { attention, conv2d, crossEntropy, dropout, gelu, layerNorm, linear, softmax } = layers;

before(() => init());

for (const [dtype, tolerance] of [
  [Float32Array, 2e-6],
  [Float64Array, 1e-14],
]) {
  test(`each layer and its gradients are PyTorch's, in ${dtype.name}`, async () => {
    const numbers = (data) => array(data, { dtype });
    const names = { ...layers, array, concat, expr, numbers, stopGradient };
    for (const { call, inputs, weights, result, grads } of PYTORCH.layers) {
      const layer = new Function(...Object.keys(names), `return ([a, b, c]) => ${call}`)(...Object.values(names));
      const [given, factors] = [inputs.map(numbers), numbers(weights)];
      const found = layer(given);
      assert.deepStrictEqual([found.shape, found.dtype], [factors.shape, dtype], call);
      await near(found, result, tolerance, call);
      const ofInputs = grad((args) => expr.sum`${layer(args)} * ${factors}`)(given);
      for (const [at, expected] of grads.entries())
        await near(ofInputs[at], expected, tolerance, `${call}, by input ${at}`);
      await near(given, inputs, 0, `the inputs of ${call}`);
    }
  });
}

test("every layer is among those", () => {
  const missing = Object.keys(layers).filter((name) => !PYTORCH.layers.some(({ call }) => call.startsWith(`${name}(`)));
  assert.deepStrictEqual(missing, ["dropout"]);
});

gpuTest("in f32, attention takes its kernels both ways, and never stores the scores", async () => {
  const [device, x] = [await init(), ones([2, 70, 8])];
  const step = () => grad((x) => sum(attention(x, x, x, { isCausal: true })))(x).read();
  await step();
  const labels = (await dispatchesOf(device, step)).map(({ label }) => label).join();
  assert.ok(/attention.backward/.test(labels) && !/gemm/.test(labels), labels);
});

test("second derivatives and jacobians go through the layers", async () => {
  const network = (x, weight) => crossEntropy(layerNorm(gelu(linear(x, weight))), [0, 2]);
  await checkGradient(network, [real([2, 4]), real([3, 4])], { second: true });
  const x = array(f32(0, Math.log(3)));
  const expected = [3, -3, -3, 3].map((value) => value / 16);
  await near(hessian((x) => crossEntropy(x, 0))(x), expected, 1e-6);
  await near(jacobian(softmax)(x), expected, 1e-6);
  await near(
    jacobian((t) => softmax(expr`${t} * ${array(f32(0, 0, 0, 4))}`))(array(f32(0))),
    [-0.25, -0.25, -0.25, 0.75],
    1e-6,
  );
});

test("dropout drops its share, the same in its gradient and in each precision, and anew each time", async () => {
  const [device, count] = [await init(), 4001];
  const masks = [];
  for (const dtype of [Float32Array, Float64Array]) {
    const x = full(count, 3, { dtype });
    const [kept, slopes] = [dropout(x, 0.25, { seed: 7 }), grad((x) => sum(dropout(x, 0.25, { seed: 7 })))(x)];
    const mask = (await numbersOf(kept)).map((value) => Number(value > 0));
    await near(
      [kept, slopes],
      [4, 4 / 3].map((factor) => mask.map((one) => one * factor)),
      1e-7,
    );
    masks.push(mask);
  }
  assert.deepStrictEqual(masks[0], masks[1]);
  assert.ok(Math.abs(masks[0].reduce((a, b) => a + b) / count - 0.75) < 0.03);

  const [x, seed] = [ones(64), GpuVector.from(u32(1))];
  let both;
  const program = await record(device, () => {
    both = [dropout(x), grad((x) => sum(dropout(x, { seed })))(x)];
  });
  const runs = [];
  for (const _ of [0, 1]) runs.push(await program.run().then(() => Promise.all(both.map(numbersOf))));
  assert.strictEqual(new Set(runs.flat().map(String)).size, 4);
  await near(
    [dropout(x, { training: false }), dropout(x, 0), dropout(x, 1)],
    [1, 1, 0].map((value) => Array(64).fill(value)),
  );
});

test("narrow and quantised operands, out, and no rows", async () => {
  const weights = QuantizedMatrix.from(quantize(new Float32Array(64).fill(0.5), "Q4_0"), 2, 32, "Q4_0");
  await near(grad((x) => sum(linear(x, weights)))(ones([3, 32])), Array(96).fill(1));
  const narrow = astype(ones([2, 3]), BFloat16Array);
  await near(
    grad((w) => sum(gelu(linear(array(Uint8Array.of(10, 20, 30)), w))))(narrow),
    [10, 20, 30, 10, 20, 30],
    1e-6,
  );
  const around = full(4, 7, SINGLE);
  softmax(zeros(2), { out: around.slice`1:3` });
  await holds(around, [7, 0.5, 0.5, 7]);
  assert.deepStrictEqual(softmax(layerNorm(linear(zeros([0, 3]), narrow))).shape, [0, 2]);
});

test("a layer's result in a program cannot be read before that has run", async () => {
  const [device, x] = [await init(), zeros(2)];
  let result;
  const program = await record(device, () => {
    result = softmax(x);
  });
  await rejects(result.read(), "has no values until the program has run", "NOT_COMPUTED");
  await program.run();
  await holds(result, [0.5, 0.5]);
});

test("a network trains under iterate until it is good enough, within the least limits", async () => {
  const [device, optimiser] = [await ownDevice(), adam({ lr: 0.05 })];
  const [x, labels] = [
    random.normal([2, 3, 4], { device, seed: 1 }),
    array(
      [
        [0, 1, 2],
        [3, 0, 1],
      ],
      { device },
    ),
  ];
  const loss = ({ weight, gain }) => {
    const hidden = layerNorm(linear(x, weight), gain);
    return crossEntropy(expr`${hidden} + ${attention(hidden, gelu(hidden), x, { isCausal: true })}`, labels);
  };
  const params = { weight: random.normal([4, 4], { device, seed: 2 }), gain: ones(4, { device }) };
  const step = (both) => optimiser.update(both.params, grad(loss)(both.params), both.state);
  let expected = { params, state: optimiser.init(params) };
  const { state, steps } = await iterate(expected, step, {
    max: 200,
    until: (both) => expr`${loss(both.params)} < 0.4`,
  });
  assert.ok(steps > 5 && steps < 200, `${steps} steps`);
  for (let done = 0; done < steps; done++) expected = scope(() => step(expected));
  await near(Object.values(state.params), await numbersOf(Object.values(expected.params)), 1e-5);
  device.destroy();
});

test("mistakes name the layer and the cause, and a bad label spoils the loss and its gradient", async () => {
  const [x, pictures] = [zeros([2, 4]), zeros([2, 8, 8, 3])];
  const mistakes = [
    [
      () => linear(x, zeros([4, 3])),
      "linear: x has shape [2, 4], so weight must have shape [outputs, 4]; received [4, 3]",
    ],
    [() => linear(x, zeros([3, 4]), zeros(4)), "linear: bias must be a GPU array of shape [3]"],
    [() => linear([1, 2], x), "linear: x must be a GPU array"],
    [() => softmax(x, -1), "softmax: options must be an object"],
    [() => softmax(x, { dim: 1 }), "there is no option 'dim'; it has axis, out"],
    [() => gelu(expr`${x} * I`), "gelu: x must be real"],
    [() => layerNorm(x, zeros(2)), "layerNorm: weight must have shape [4]"],
    [() => layers.batchNorm(x), "it needs runningMean and runningVariance"],
    [() => layers.batchNorm(zeros([1, 4]), { training: true }), "more than one value for each channel"],
    [() => attention(x, zeros([2, 3]), x), "q and k must have as many features"],
    [() => attention(x, x, x, { mask: zeros([3, 2]) }), "attention: shape [3, 2] does not broadcast to [2, 2]"],
    [() => layers.rotary(zeros([2, 3])), "an even number"],
    [() => dropout(x, 1.5), "dropout: p must be a number from 0 to 1; received 1.5"],
    [() => dropout(x, { seed: x }), "seed must be a safe integer"],
    [
      () => conv2d(pictures, zeros([5, 8, 3, 3])),
      "conv2d: x has shape [2, 8, 8, 3], where the channels come last, so weight must have shape [outputs, 3, height, width]",
    ],
    [() => conv2d(pictures, zeros([4, 1, 3, 3]), { groups: 3 }), "groups must divide the 4 outputs"],
    [() => conv2d(pictures, zeros([4, 1, 3, 3]), { groups: 2 }), "divides the 3 channels of x"],
    [() => conv2d(pictures, zeros([4, 3, 0, 3])), "the filter has a length of 0"],
    [() => conv2d(pictures, zeros([4, 3, 9, 3])), "the window covers 9, but x has only 8"],
    [() => conv2d(pictures, zeros([4, 3, 1, 1]), zeros(3)), "bias must have shape [4]"],
    [() => conv2d(pictures, zeros([4, 3, 1, 1]), { stride: [1, 0] }), "stride must be an integer of at least 1"],
    [() => conv2d(pictures, zeros([4, 3, 1, 1]), { stride: 2, padding: "same" }), "needs a stride of 1"],
    [() => conv2d(x, zeros([4, 3, 1, 1])), "x must be height × width × channels"],
    [() => layers.convTranspose2d(pictures, zeros([3, 2, 1, 1]), { outputPadding: 1 }), "outputPadding must be less"],
    [() => layers.maxPool2d(pictures), "maxPool2d: kernelSize must be an integer"],
    [() => layers.avgPool2d(pictures, 2, { padding: 2 }), "padding must be at most half"],
    [() => layers.resize(pictures), "either a size or { scaleFactor }"],
    [() => layers.resize(pictures, { scaleFactor: 0.1 }), "a side has a length of 0"],
    [() => layers.resize(pictures, 4, { antialias: true }), "need the mode 'bilinear' or 'bicubic'"],
    [() => crossEntropy(x, [1, 2, 3]), "so labels must have that, or all but its last axis"],
  ];
  for (const [mistake, phrase] of mistakes) throws(mistake, phrase, "INVALID_ARGUMENT");
  for (const logits of [x, astype(x, Float64Array)])
    for (const labels of [[0, 4], [-1, 0], [0.5, 1], array(u32(0, 4)), array(u32(2 ** 32 - 1, 0))])
      await rejects(grad((x) => crossEntropy(x, labels))(logits).read(), "out of range", "OUT_OF_RANGE");
});
