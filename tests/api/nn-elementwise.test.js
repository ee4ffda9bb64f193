import assert from "node:assert";
import { test } from "node:test";
import { BFloat16Array, GpuVector, HalfArray, init, nn } from "ferroblas";
import { f32, holds, same, u32 } from "../support/expect.js";
import { crossEntropy, gelu, relu, sigmoid, silu, slope } from "../support/functions.js";
import { seeded } from "../support/random.js";
import { each, SHAPES, tensorsOn } from "../support/tensors.js";

const [F32, F64, U32] = [Float32Array, Float64Array, Uint32Array];
const backward = (f) => (x, grad, before) => before + slope(f, x) * grad;

// A name, its count of inputs, and the output from them and its own old value. Then the tolerance and the types.
const OPERATIONS = [
  ["add", 2, (a, b) => a + b, 2 ** -23, [F32, F64, U32]],
  ["subtract", 2, (a, b) => a - b, 2 ** -23, [F32, F64]],
  ["multiply", 2, (a, b) => a * b, 2 ** -23, [F32, F64]],
  ["divide", 2, (a, b) => a / b, 2 ** -23, [F32, F64]],
  ["accumulate", 1, (x, before) => before + x, 2 ** -23, [F32, F64]],
  ["copy", 1, (x) => x, 0, [F32, F64, U32, BFloat16Array, HalfArray]],
  ["relu", 1, relu, 0],
  ["gelu", 1, gelu, 2e-6],
  ["silu", 1, silu, 2e-6],
  ["sigmoid", 1, sigmoid, 2e-6],
  ["sigmoidBackward", 2, backward(sigmoid), 4e-6],
  ["swiglu", 2, (gate, up) => silu(gate) * up, 2e-6],
  ["reluBackward", 2, backward(relu), 2e-6],
  ["geluBackward", 2, backward(gelu), 4e-6],
  ["siluBackward", 2, backward(silu), 4e-6],
  ["crossEntropy", 2, crossEntropy, 2e-6],
];

for (const [name, arity, f, tolerance, types = [F32]] of OPERATIONS) {
  test(`${name} matches the oracle, also in place`, async () => {
    const [device, random] = [await init(), seeded(name)];
    for (const Type of types) {
      const range = Type === U32 ? [0, 2 ** 31] : name === "crossEntropy" ? [0, 1] : [-5, 5];
      for (const [index, [rows, cols]] of SHAPES.entries()) {
        const make = tensorsOn(device, random);
        const draw = () =>
          rows === 1 ? make.randomVector(cols, Type, range) : make.randomMatrix(rows, cols, Type, range);
        const inputs = Array.from({ length: arity }, draw);
        const out = index % 3 === 0 ? inputs[0] : draw();
        assert.deepStrictEqual(await nn[name](device, ...[...inputs, out].map(({ gpu }) => gpu)), {});
        const tables = [...inputs, out].map(({ values }) => (rows === 1 ? [values] : values));
        const expected = each(tables[0], (_, i, j) => f(...tables.map((table) => table[i][j])));
        await out.expect(expected, Type === F32 ? tolerance : 0, 1, name);
      }
    }
  });
}

test("scale, sgd, fill and clear take a number or a GPU scalar", async () => {
  const [device, random] = [await init(), seeded("scale")];
  for (const [rows, cols] of SHAPES) {
    const make = tensorsOn(device, random);
    const [x, out] = [0, 1].map(() => make.randomMatrix(rows, cols));
    const half = random.pick([0.5, GpuVector.from(device, f32(0.5))]);
    await nn.scale(device, x.gpu, half, out.gpu);
    await out.expect(each(x.values, (value) => value / 2));
    await nn.sgd(device, x.gpu, out.gpu, half);
    await nn.scale(device, x.gpu, 4);
    await x.expect(
      each(x.values, (value) => 3 * value),
      2 ** -23,
    );
    for (const [Type, value] of [
      [F32, -Infinity],
      [F64, 0.1],
      [U32, 2 ** 32 - 1],
      [BFloat16Array, 1.5],
      [HalfArray, 1.5],
    ]) {
      const filled = make.randomMatrix(rows, cols, Type, [0, 9]);
      await nn.fill(device, filled.gpu, value);
      await filled.expect(each(x.values, () => value));
      await nn.clear(device, filled.gpu);
      await filled.expect(each(x.values, () => 0));
    }
  }
});

test("copy rounds to bf16 as the host does, and widens exactly", async () => {
  const [device, random] = [await init(), seeded("convert")];
  for (const [rows, cols] of SHAPES) {
    const make = tensorsOn(device, random);
    const [x, narrow, wide] = [F32, BFloat16Array, F32].map((Type) => make.randomMatrix(rows, cols, Type));
    nn.copy(device, x.gpu, narrow.gpu);
    nn.copy(device, narrow.gpu, wide.gpu);
    const rounded = x.values.map((row) => [...BFloat16Array.fromFloats(row).toFloat32Array()]);
    assert.deepStrictEqual([await narrow.read(), await wide.read()], [rounded, rounded]);
  }
});

test("crossEntropyBackward adds either gradient, or both", async () => {
  const [device, random] = [await init(), seeded("entropy")];
  for (const names of [["predictedGrad"], ["expectedGrad"], ["predictedGrad", "expectedGrad"]]) {
    const make = tensorsOn(device, random);
    const [p, e, grad, predictedGrad, expectedGrad] = [0, 1, 2, 3, 4].map(() =>
      make.randomMatrix(7, 33, F32, [0.01, 1]),
    );
    const outputs = { predictedGrad, expectedGrad };
    await nn.crossEntropyBackward(
      device,
      p.gpu,
      e.gpu,
      grad.gpu,
      Object.fromEntries(names.map((name) => [name, outputs[name].gpu])),
    );
    const slopes = {
      predictedGrad: (a, b) => slope((x) => crossEntropy(x, b), a),
      expectedGrad: (a, b) => slope((x) => crossEntropy(a, x), b),
    };
    for (const [name, out] of Object.entries(outputs)) {
      const change = (i, j) =>
        names.includes(name) ? slopes[name](p.values[i][j], e.values[i][j]) * grad.values[i][j] : 0;
      await out.expect(
        each(out.values, (before, i, j) => before + change(i, j)),
        2e-6,
        1,
        name,
      );
    }
  }
});

test("activations and their gradients hold at the extremes", async () => {
  const device = await init();
  const far = [-Infinity, -3e38, -1e20, -1000, -200, 200, 1000, 1e20, 3e38, Infinity, NaN];
  for (const name of ["relu", "gelu", "silu"]) {
    const make = tensorsOn(device, seeded(name));
    const [x, out, ones, xGrad] = [far, far, far.map(() => 1), far.map(() => 0)].map((values) => make.vector(values));
    await nn[name](device, x.gpu, out.gpu);
    await out.expect(x.values.map(relu), 2 ** -22, 1e-30, name);
    await nn[`${name}Backward`](device, x.gpu, ones.gpu, xGrad.gpu);
    await xGrad.expect(
      far.map((value) => relu(Math.sign(value))),
      2 ** -22,
      1e-30,
      `${name}Backward`,
    );
  }
});

test("division is correctly rounded in both precisions", async () => {
  const [device, random] = [await init(), seeded("division")];
  const special = [0, -0, 1, 3, 5e-324, 2 ** -1022, Number.MAX_VALUE, Infinity, -Infinity, NaN];
  const wild = () =>
    new F64(U32.from({ length: 20_000 }, random.word).buffer).map((x) =>
      random.pick([x, x, random.between(-9, 9), random.pick(special)]),
    );
  const ordinary = () => F32.from({ length: 20_000 }, () => random.between(-1, 1) * 2 ** random.between(-30, 30));
  for (const [a, b] of [
    [wild(), wild()],
    [ordinary(), ordinary()],
  ]) {
    const [x, y] = [a, b].map((data) => GpuVector.from(device, data));
    await nn.divide(device, x, y, x);
    await holds(
      x,
      a.map((value, i) => value / b[i]),
    );
  }
});

test("adam follows AdamW, and counts its own steps", async () => {
  const [device, random] = [await init(), seeded("adam")];
  for (const options of [{}, { beta1: 0.5, beta2: 0.75, epsilon: 2 ** -10, weightDecay: 0.25 }]) {
    const { beta1 = 0.9, beta2 = 0.999, epsilon = 1e-8, weightDecay = 0 } = options;
    const make = tensorsOn(device, random);
    const [param, m, v] = [
      [-2, 2],
      [0, 0],
      [0, 0],
    ].map((range) => make.randomMatrix(9, 37, F32, range));
    const step = GpuVector.from(device, u32(0));
    let [p, first, second] = [param.values, m.values, v.values];
    for (let t = 1; t <= 12; t++) {
      const { gpu, values: g } = make.randomMatrix(9, 37);
      nn.adam(device, param.gpu, gpu, m.gpu, v.gpu, step, 0.01, options);
      first = each(first, (old, i, j) => beta1 * old + (1 - beta1) * g[i][j]);
      second = each(second, (old, i, j) => beta2 * old + (1 - beta2) * g[i][j] ** 2);
      const change = (i, j) => first[i][j] / (1 - beta1 ** t) / (Math.sqrt(second[i][j] / (1 - beta2 ** t)) + epsilon);
      p = each(p, (old, i, j) => old - 0.01 * (weightDecay * old + change(i, j)));
    }
    await Promise.all([param.expect(p, 2e-6, 1), m.expect(first, 2e-6, 1), v.expect(second, 2e-6, 1)]);
    same(await step.read(), [12]);
  }
});
