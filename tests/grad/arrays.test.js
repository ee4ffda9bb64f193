// The gradients of views, reductions, running totals, sorts, indices and products.

import assert from "node:assert";
import { readFileSync } from "node:fs";
import { before, test } from "node:test";
import { GpuMatrix, init, QuantizedMatrix, quantize } from "ferroblas";
import { grad, hessian, jacobian } from "ferroblas/grad";
import * as math from "ferroblas/math";
import { RULES } from "../../dist/grad/rules/index.js";
import { f32, f64 } from "../support/expect.js";
import { WITH_SLOW } from "../support/slow.js";
import { checkGradient, complex, fixed, near, real } from "./differences.js";

const { array, expr, matmul, sum, zeros } = math;
const DOUBLE = { dtype: Float64Array };

before(() => init());

test("every primitive has a rule, or else states why it has none", () => {
  const { primitives } = JSON.parse(readFileSync("target/signatures.json", "utf8"));
  assert.ok(primitives.length > 20);
  for (const { name, derivative } of primitives) {
    assert.strictEqual(typeof RULES[name], derivative.none ? "undefined" : "function", name);
    assert.ok(derivative === "hasRule" || derivative.none.length > 10, name);
  }
});

/** Views are linear, so one that squares them too has a second derivative. */
const CASES = {
  views: [
    [(x) => [x.T, x.transpose([1, 2, 0]), x.flip([0, 2]), x.reshape([4, -1]), x.T.reshape(-1)], real([2, 3, 4])],
    [(x) => [x.slice`1:, ::-2, None`, x.at(-1), x.at(1, 2), x.slice`..., 1::3`, x.slice`:0`], real([3, 5, 4])],
    [
      (x) => [x.slice`:, None`.broadcastTo([2, 3, 4, 5]), x.windows(3), x.flip().windows(2, { step: 2, axis: 0 })],
      real([3, 5]),
    ],
    [
      (x) => [
        x.diagonal(),
        x.row(1),
        x.column(2),
        x.block(1, 0, 2, 2),
        x.asVector().subarray(1).asMatrix(2, 4, "column-major"),
      ],
      real([3, 3]),
    ],
  ],
  arranging: [
    [
      (a, b) => [math.concat([a, b, a], { axis: 1 }), math.stack([a, a]), math.roll(b, 2), math.tile(a, [2, 2])],
      real([2, 3]),
      real([2, 1]),
    ],
    [
      (x, c) => [
        math.pad(x, 2, { mode: "reflect" }),
        math.pad(x, 1, { constantValues: c }),
        math.repeat(x, [2, 0, 1], { axis: 1 }),
      ],
      real([2, 3]),
      real(1),
    ],
    [
      (x, A) => [math.diag(x, { k: 1 }), math.diag(A), math.tril(A), ...math.meshgrid(x, x), math.full([2, 3], x)],
      real(3),
      real([3, 4]),
    ],
  ],
  reductions: [
    [
      (x) => [sum(x), math.mean(x, { axis: [0, 2] }), math.max(x, { axis: 1, keepDims: true }), math.min(x)],
      real([2, 3, 4]),
    ],
    [(x) => [math.variance(x, { axis: 0, ddof: 1 }), math.std(x, { axis: -1 }), math.norm(x)], real([3, 4])],
    [(z) => [math.mean(z), math.variance(z), math.norm(z, { axis: 0 })], complex([3, 2])],
    [
      (a, b) => [expr.mean({ axis: 0 })`${a} * ${b} * ${a}`, expr.min({ axis: 1 })`(${a} - ${b}) ** 2`],
      real([5, 1]),
      real(4),
    ],
    [
      (x) => [math.median(x, { axis: 0 }), math.quantile(x, [0.1, 0.65]), math.cov(x), math.norm(x, { ord: 1 })],
      real([4, 5]),
    ],
  ],
  "running totals": [
    [(x) => [math.cumsum(x), math.cumsum(x, { axis: 0 }), math.diff(x, { n: 2 })], real([3, 5])],
    [(z) => [math.cumprod(z), math.cumsum(z)], complex(5)],
    [(x) => [math.cumprod(x, { axis: 1 }), math.prod(x, { axis: 0 })], real([2, 7], [-2, 2])],
  ],
  indices: [
    [
      (x) => [
        math.sort(x),
        math.sort(x, { axis: 0 }),
        math.topK(x, 2).values,
        math.topK(x, 1, { axis: 0, largest: false }).values,
      ],
      real([3, 5]),
    ],
    [
      (x) => [
        math.take(
          x,
          [
            [2, 2],
            [-1, 0],
          ],
          { axis: 1 },
        ),
        math.take(x, [5, 5, -6]),
        math.takeAlong(x, [[[1, -1, 1]]]),
      ],
      real([2, 3, 2]),
    ],
    [
      (x) => [
        math.takeAlong(x, [
          [0, 0],
          [2, 1],
        ]),
        math.segmentSum(x.T, [1, 1, 3], 4),
        math.bincount(array([0, 2, 0]), { length: 3, weights: x.at(0) }),
      ],
      real([1, 3]),
    ],
  ],
  products: [
    [
      (A, B, x) => [matmul(A, B), matmul(A, x), matmul(x, B), matmul(x, x), matmul(B.T, A.T)],
      real([2, 3]),
      real([3, 4]),
      real(3),
    ],
    [
      (A, B, C, x) => [matmul(A, B), matmul(A, C), matmul(C.T, B), matmul(A, x), matmul(x, B)],
      real([2, 1, 2, 3]),
      real([4, 3, 2]),
      real([3, 5]),
      real(3),
    ],
    [(A, B, z) => [matmul(A, B), matmul(A, z), matmul(B, B.T)], complex([2, 3]), real([3, 2]), complex(3)],
    [
      (A, B) => [math.einsum("bij,bjk,ii->kb", A, B, A.at(0)), math.outer(A, B), math.trace(A)],
      real([2, 3, 3]),
      real([2, 3, 2]),
    ],
  ],
};

for (const [kind, cases] of Object.entries(CASES)) {
  test(kind, async () => {
    for (const [at, [fn, ...inputs]] of cases.entries()) {
      const squared = (...args) => fn(...args).map((x) => expr`${x.reshape(x.size)} ** 2`);
      await checkGradient(squared, inputs, {
        second: WITH_SLOW || at === 0,
        single: WITH_SLOW || at === 0,
        label: String(fn),
      });
    }
  });
}

test("a product with factors of 0, or of any size", async () => {
  await checkGradient((x) => math.cumprod(x), [fixed([2, 0, 3, 0, 5])], { second: true });
  await near(grad(math.prod)(array([2, 0, 3])), [0, 6, 0]);
  await near(hessian(math.prod)(array([0, 0, 3])), [0, 3, 0, 3, 0, 0, 0, 0, 0]);
  await near(grad(math.prod)(array([1e200, 1e-200, 1e-100, 1e100])).slice`2:`, [1e100, 1e-100]);
});

test("ties share the gradient, and a repeated index gets the sum", async () => {
  const x = array([3, 1, 3, 3]);
  await near(grad(math.max)(x), [1 / 3, 0, 1 / 3, 1 / 3]);
  await near(grad((x) => expr.min`-exp(${x})`)(array(f32(0, -1, 0))), [-0.5, 0, -0.5], 1e-6);
  await near(grad(math.max)(array([1, NaN])), [NaN, NaN]);
  await near(grad((x) => math.max(x, { skipNaN: true }))(array([1, NaN])), [1, 0]);
  await near(grad((x) => matmul(math.take(x, [1, 1, -3, 0]), array([1, 10, 100, 1e-30])))(x), [1e-30, 111, 0, 0], 0);
});

test("statistics that skip NaN", () => {
  const statistics = [math.mean, math.std, math.median, math.min, math.norm, math.cumsum];
  return checkGradient((x) => statistics.map((fn) => fn(expr`col == 1 ? NaN : ${x}`, { skipNaN: true })), [real(6)]);
});

test("rows with NaN that a mask leaves out do not reach the gradient of a product", async () => {
  const X = array([
    [1, 2],
    [NaN, 5],
    [3, 4],
  ]);
  for (const shape of [[2], [2, 2]]) {
    const found = grad((w) => sum(matmul(X, w), { skipNaN: true }))(math.ones(shape, DOUBLE));
    await near(found, shape.length === 1 ? [4, 6] : [4, 4, 6, 6]);
  }
  await near(grad((w) => sum(matmul(X, w)))(array([1, 1])), [NaN, NaN]);
});

test("quantised weights and integers are constants", async () => {
  const weights = QuantizedMatrix.from(quantize(new Float32Array(64).fill(0.5), "Q4_0"), 2, 32, "Q4_0");
  await near(grad((x) => sum(matmul(weights, x)))(zeros(32)), Array(32).fill(1));
  await near(grad((x) => matmul(x, array(Int32Array.of(2, -3))))(zeros(2)), [2, -3]);
});

test("empty arrays have empty gradients", async () => {
  const found = grad(([a, b]) => sum(math.concat([matmul(a, a.T), expr`${sum(a, { axis: 1 })} + ${b}`])))([
    zeros([2, 0]),
    zeros([1, 2]),
  ]);
  assert.deepStrictEqual(found[0].shape, [2, 0]);
  await near(found[1], [1, 1]);
});

test("writes into arrays, whole or in part, and over their own operands", async () => {
  const heat = (start, rate) => {
    const u = expr`${start}`;
    for (let step = 0; step < 3; step++)
      expr.into(u.slice`1:-1`)`${u.slice`1:-1`} + ${rate} * (${u.slice`2:`} - ${u.slice`:-2`}) * ${u.slice`1:-1`}`;
    return u;
  };
  await checkGradient(heat, [real(6), real(1)], { second: true, single: true });
  const overwriting = (x) => {
    const [rows, scale] = [GpuMatrix.zeros(3, 2, Float64Array, "column-major"), array([2, 3])];
    for (let at = 0; at < 3; at++) expr.into(rows.at(at))`${at > 0 ? rows.at(at - 1) : 1} * ${x} * ${scale}`;
    const square = matmul(rows.T, rows, { out: zeros([2, 2], DOUBLE) });
    scale.write(f64(5, 7));
    rows.at(1).write(f64(1, 1));
    matmul(square, square, { out: square });
    math.ones(2, { out: square.diagonal() });
    return [square, expr`${rows} * ${scale}`, math.cumsum(x, { out: scale })];
  };
  await checkGradient(overwriting, [real(2, [0.3, 0.6])], { second: true });
});

test("jacobian, by rows and by columns, and hessian, of nests", async () => {
  const times = array([0, 1, 2, 3, 4, 5, 6]);
  const model = ({ a, b }, count) => ({
    curve: expr`${a} * ${times.slice`:${count}`} * ${b.at(0)} ** 2`,
    rest: [b.slice`1:`],
  });
  for (const count of [2, 7]) {
    const { curve, rest } = jacobian(model)({ a: array([3]), b: array([2, 9]) }, count);
    const each = (row) => Array.from({ length: count }, (_, t) => row(t));
    assert.deepStrictEqual(
      [curve.a.shape, curve.b.shape, rest[0].b.shape],
      [
        [count, 1],
        [count, 2],
        [1, 2],
      ],
    );
    await near([curve.a, curve.b, rest[0].a, rest[0].b], [each((t) => 4 * t), each((t) => [12 * t, 0]), 0, 0, 1]);
  }
  const second = hessian(([A, x]) => matmul(x, matmul(A, x)))([
    array([
      [1, 2],
      [3, 4],
    ]),
    array([5, 6]),
  ]);
  assert.deepStrictEqual(second[0][1].shape, [2, 2, 2]);
  await near([second[1][1], second[0][1], second[0][0]], [[2, 5, 5, 8], [10, 0, 6, 5, 6, 5, 0, 12], Array(16).fill(0)]);
  await near(grad(grad(grad((x) => expr`${x} ** 2 * ${x} * ${x}`)))(array([2])), [48]);
  await near(jacobian((x) => expr`sqrt(${x})`)(array([4, -1])), [0.25, 0, NaN, NaN]);
});
