// Whether `minimize` finds minima, and says so only when it has.

import assert from "node:assert";
import { before, test } from "node:test";
import { BFloat16Array, Complex64, init } from "ferroblas";
import { customGrad, minimize } from "ferroblas/grad";
import { arange, array, expr, full, linalg, scope, sum, zeros } from "ferroblas/math";
import { spy } from "../support/devices.js";
import { f32, rejects, SINGLE } from "../support/expect.js";
import { near } from "./differences.js";

before(() => init());

const rosenbrock =
  (scale = 1, offset = 0) =>
  (x) =>
    expr`${expr.sum`100 * (${x.slice`1:`} - ${x.slice`:-1`} ** 2) ** 2 + (1 - ${x.slice`:-1`}) ** 2`} * ${scale} + ${offset}`;

async function finds(fn, start, expected, tolerance = 1e-6) {
  const found = await minimize(fn, start);
  assert.ok(found.converged, `${fn} has not converged after ${found.steps} steps, at ${found.value}`);
  await near(found.params.shape ? found.params : Object.values(found.params), expected, tolerance, String(fn));
  return found;
}

test("Rosenbrock's valley, in any units and in both precisions", async () => {
  for (const [scale, offset] of [
    [1, 0],
    [1e-30, 0],
    [1e30, 0],
    [1, 1e9],
  ]) {
    const { steps, value } = await finds(rosenbrock(scale, offset), array([-1.2, 1]), [1, 1]);
    assert.ok(steps < 70 && Math.abs(value - offset) <= 1e-12 * scale + 1e-15 * offset, `${steps} steps, to ${value}`);
  }
  for (const offset of [0, 1e4]) await finds(rosenbrock(1, offset), array(f32(-1.2, 1)), [1, 1], 1e-3);
  await finds(rosenbrock(), zeros(21, { dtype: Float64Array }), Array(21).fill(1));
});

test("a nest of several types, a minimum at 0, and parameters of very different sizes", async () => {
  const start = { A: zeros([2, 2]), z: array([new Complex64(0, 0)]) };
  const { params } = await finds(
    ({ A, z }) => expr`${expr.sum`(${A} - row) ** 2`} + abs(${z} - 2 - 3 * I) ** 2`,
    start,
    [0, 0, 1, 1, 2, 3],
    1e-3,
  );
  assert.deepStrictEqual([params.A.shape, params.A.dtype, params.z.dtype], [[2, 2], Float32Array, start.z.dtype]);
  await near(start.A, [0, 0, 0, 0]);
  const t = expr`${arange(20)} * 1e6`;
  const y = expr`3e-5 * exp(-2e-7 * ${t})`;
  const fit = await minimize((p) => expr.sum`(${p.at(0)} * exp(-${p.at(1)} * ${t}) - ${y}) ** 2`, array([1e-5, 1e-7]));
  assert.ok(fit.converged);
  await near(expr`${fit.params} / ${array([3e-5, 2e-7])}`, [1, 1], 1e-6);
  const weighted = (weights, centre) => (x) =>
    expr`1 + ${expr.sum`${array(weights)} * (${x} - ${array(centre)}) ** 2`}`;
  await finds(weighted([1e12, 1e-3], [0, 1]), array([1, 5]), [0, 1]);
  assert.strictEqual((await finds(weighted([1, 1], [2, 3]), array([2, 3]), [2, 3])).steps, 0);
});

test("thousands of parameters in f32, from a view; and a few in bf16", async () => {
  const fn = (x) => expr.sum`(1 + col % 50) * (${x} - row) ** 2 + ${x} ** 2 * ${x} ** 2 * (row == 0)`;
  await finds(
    fn,
    full([3001, 2], 0.5, SINGLE).T,
    [0, 1].map((row) => Array(3001).fill(row)),
    1e-3,
  );
  const { params } = await minimize((x) => expr.sum`(${x} - 1.5) ** 2`, zeros(3, { dtype: BFloat16Array }));
  await near(params, [1.5, 1.5, 1.5], 0);
});

test("it backs away from NaN and from a factorisation that fails, and leaves a maximum", async () => {
  await finds((x) => expr.sum`1000 * ${x} - log(${x})`, array([50]), [1e-3], 1e-5);
  // The matrix is positive definite only up to x = 1.
  const factor = (x) => linalg.cholesky(expr`row == col ? 1 : ${x.broadcastTo([2, 2])}`);
  await finds((x) => expr`-2 * log(${factor(x).at(1, 1)}) - 1000 * ${x}`, array([0]), [
    (Math.sqrt(1000001) - 1) / 1000,
  ]);
  const { params, converged } = await minimize((x) => expr`(${x} ** 2 - 1) ** 2`, array([0]));
  assert.ok(converged && Math.abs(Math.abs(await params.item()) - 1) < 1e-6);
});

test("it does not claim a minimum that it has not found", async () => {
  const wrong = customGrad(
    (x) => expr.sum`${x} ** 2`,
    (grad, [x]) => expr`-${grad} * ${x}`,
  );
  const cases = [
    [rosenbrock(), [-1.2, 1], { max: 5 }],
    [(x) => sum(x), [0, 0]],
    [(x) => expr.sum`${x} + 0 * sqrt(${x} - 1)`, [3]],
    [(x) => expr`abs(${x.at(0)} - ${x.at(1)}) + (${x.at(0)} + ${x.at(1)}) / 1000`, [1, 2], { max: 100 }],
    [wrong, [1, 2]],
  ];
  for (const [fn, start, options] of cases) {
    const { converged, steps, value, params } = await minimize(fn, array(start), options);
    assert.ok(!converged && steps <= (options?.max ?? 1000), `${fn} has converged after ${steps} steps, at ${value}`);
    assert.strictEqual(await fn(params).item(), value);
    assert.ok(value <= (await fn(array(start)).item()));
  }
});

test("progress, stopping, memory and mistakes", async () => {
  const [controller, seen, start] = [new AbortController(), [], array([-1.2, 1])];
  const onProgress = (progress) => seen.push(progress) === 3 && controller.abort();
  await assert.rejects(minimize(rosenbrock(), start, { signal: controller.signal, onProgress }), {
    name: "AbortError",
  });
  assert.deepStrictEqual(
    seen.map(({ steps }) => steps),
    [1, 2, 3],
  );
  assert.ok(seen[2].value < seen[0].value);

  const { promise } = scope(() => ({ promise: minimize(rosenbrock(), array([-1.2, 1])) }));
  await near((await promise).params, [1, 1], 1e-6);
  const calls = await spy(await init(), ["createBuffer"], () => minimize(rosenbrock(), start));
  assert.ok(calls.createBuffer.length < 30, `${calls.createBuffer.length} buffers`);

  await rejects(
    minimize((x) => expr.sum`log(${x})`, start),
    "minimize: at the start, the value or its gradient is NaN",
    "NOT_FINITE",
  );
  await rejects(
    minimize((x) => sum(linalg.cholesky(x.reshape([2, 1, 1]))), start),
    "at the start",
    "NOT_POSITIVE_DEFINITE",
  );
  await rejects(
    minimize((x) => x, start),
    "minimize: the function must return one real number",
  );
  await rejects(minimize(sum, [1, 2]), "minimize: start[0] must be a GPU array");
  await rejects(minimize(sum, zeros(2 ** 22 + 1)), "it takes up to 4194304 parameters", "TOO_LARGE");
  await rejects(minimize(sum, start, { tolerance: 0 }), "tolerance must be a number above 0");
  await rejects(minimize(sum, start, { maxIter: 3 }), "there is no option 'maxIter'");
});
