// Both kernels of the convolutional layers, against plain loops. The numbers are small integers, so every sum is exact.

import { test } from "node:test";
import { grad } from "ferroblas/grad";
import { conv2d } from "ferroblas/layers";
import { array, expr } from "ferroblas/math";
import { force } from "../../dist/internals.js";
import { checkGradient, near, real } from "../grad/differences.js";
import { DEVICES } from "../support/devices.js";
import { same } from "../support/expect.js";
import { seeded } from "../support/random.js";
import { slowTest } from "../support/slow.js";

const countOf = (shape) => shape.reduce((a, b) => a * b);

/** The result, and both gradients of its sum with `weights`. */
function byLoops(x, filter, weights, { shape, outputs, taps, sizes, stride, padding, dilation, groups }) {
  const [result, ofX, ofFilter] = [weights, x, filter].map(({ length }) => new Float64Array(length));
  const each = shape[3] / groups;
  for (const at of result.keys()) {
    const [output, pixel] = [at % outputs, Math.floor(at / outputs)];
    const [picture, ...place] = [
      Math.floor(pixel / countOf(sizes)),
      Math.floor(pixel / sizes[1]) % sizes[0],
      pixel % sizes[1],
    ];
    for (let term = 0; term < each * countOf(taps); term++) {
      const tap = [Math.floor(term / taps[1]) % taps[0], term % taps[1]];
      const [row, col] = [0, 1].map((axis) => place[axis] * stride[axis] + tap[axis] * dilation[axis] - padding[axis]);
      if (row < 0 || col < 0 || row >= shape[1] || col >= shape[2]) continue;
      const channel = Math.floor(output / (outputs / groups)) * each + Math.floor(term / countOf(taps));
      const [from, by] = [
        ((picture * shape[1] + row) * shape[2] + col) * shape[3] + channel,
        output * each * countOf(taps) + term,
      ];
      result[at] += x[from] * filter[by];
      ofX[from] += weights[at] * filter[by];
      ofFilter[by] += weights[at] * x[from];
    }
  }
  return [result, ofX, ofFilter];
}

async function check(device, random, dtype, given) {
  const layer = { stride: [1, 1], padding: [0, 0], dilation: [1, 1], groups: 1, ...given };
  const { shape, outputs, taps, order = [0, 1, 2, 3], ...options } = layer;
  const sizes = [0, 1].map(
    (at) =>
      1 +
      Math.floor((shape[at + 1] + 2 * layer.padding[at] - layer.dilation[at] * (taps[at] - 1) - 1) / layer.stride[at]),
  );
  const shapes = [shape, [outputs, shape[3] / layer.groups, ...taps], [shape[0], ...sizes, outputs]];
  const numbers = shapes.map((own) => dtype.from({ length: countOf(own) }, () => (random.word() % 7) - 3));
  const [plain, filter, weights] = numbers.map((data, at) => array(data, { shape: shapes[at], device }));
  // The same pictures, laid out in another order.
  const x = expr`${plain.transpose(order)}`.transpose(order.map((_, axis) => order.indexOf(axis)));
  const found = [
    conv2d(x, filter, options),
    ...grad((both) => expr.sum`${conv2d(...both, options)} * ${weights}`)([x, filter]),
  ];
  for (const [at, expected] of byLoops(...numbers, { ...layer, sizes }).entries())
    same(
      (await found[at].read()).map((sum) => sum + 0),
      expected,
      `${["result", "by x", "by weight"][at]} of ${JSON.stringify(given)}`,
    );
}

const WIDE = { shape: [2, 9, 11, 8], outputs: 12, taps: [3, 3], padding: [1, 1] };
const AWKWARD = {
  shape: [3, 13, 10, 6],
  outputs: 18,
  taps: [2, 3],
  stride: [2, 3],
  padding: [3, 1],
  dilation: [3, 2],
  groups: 2,
};
const DEPTHWISE = { shape: [3, 21, 19, 4], outputs: 4, taps: [3, 5], padding: [0, 2], groups: 4 };

test("as a product and as a direct sum, whole and in pieces", async () => {
  const [device, random] = [await DEVICES["a default device"](), seeded("convolutions")];
  for (const layer of [WIDE, AWKWARD, DEPTHWISE, { ...WIDE, order: [0, 3, 1, 2] }])
    await check(device, random, Float32Array, layer);
  await check(device, random, Float64Array, WIDE);
  force(device, "convolution.kernel", 0);
  for (const pieces of [1, 5]) {
    force(device, "convolution.pieces", pieces);
    await check(device, random, Float32Array, AWKWARD);
  }
  for (const choice of ["kernel", "pieces"]) force(device, `convolution.${choice}`);
});

test("a network's second derivative, and a NaN in one pixel", async () => {
  const { device } = array([0], { device: await DEVICES["init's device"]() });
  await checkGradient(
    (x, w) => expr`${conv2d(x, w, { stride: 2, padding: 1 })} ** 2`,
    [real([4, 5, 2]), real([2, 2, 3, 2])],
    { second: true },
  );
  const x = expr`index(0) == 1 && index(1) == 3 ? NaN : ${array(new Float32Array(25).fill(1), { shape: [5, 5, 1], device })}`;
  const sums = conv2d(x, array(new Float32Array(32).fill(1), { shape: [8, 1, 2, 2] }));
  await near(
    sums.slice`..., 7`,
    [0, 1, 2, 3].map((i) => [0, 1, 2, 3].map((j) => (i < 2 && j > 1 ? Number.NaN : 4))),
  );
});

slowTest("random layers", async () => {
  const [device, random] = [await DEVICES["init's device"](), seeded("layers")];
  // The gradient of its weights has longer sums than a thread may take.
  await check(device, random, Float32Array, { ...WIDE, shape: [7, 61, 59, 4] });
  const pair = (...choices) => [0, 1].map(() => random.pick(choices));
  for (let round = 0; round < 100; round++) {
    const groups = random.pick([1, 1, 2, 4, 5, 8]);
    await check(device, random, round % 5 ? Float32Array : Float64Array, {
      shape: [random.pick([1, 3]), ...pair(13, 16, 29), groups * random.pick([1, 3, 4, 17, 32])],
      outputs: groups * random.pick([1, 3, 8, 33]),
      taps: pair(1, 2, 3, 5),
      stride: pair(1, 1, 2, 3),
      padding: pair(0, 1, 4),
      dilation: pair(1, 1, 2, 3),
      groups,
      order: random.pick([
        [0, 1, 2, 3],
        [0, 1, 2, 3],
        [0, 3, 1, 2],
        [3, 2, 1, 0],
      ]),
    });
  }
});
