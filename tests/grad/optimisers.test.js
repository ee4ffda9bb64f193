// `adam` and `sgd` beside PyTorch, and whole steps in programs; see tests/values/layers.py.

import assert from "node:assert";
import { before, test } from "node:test";
import { Complex32Array, Complex64, Complex64Array, init, record } from "ferroblas";
import { adam, grad, sgd } from "ferroblas/grad";
import { array, expr, full, iterate, sum, zeros } from "ferroblas/math";
import { dispatchesOf } from "../support/devices.js";
import { gpuTest } from "../support/engine.js";
import { f32, SINGLE, throws } from "../support/expect.js";
import PYTORCH from "../values/layers.json" with { type: "json" };
import { checkGradient, near, numbersOf, real } from "./differences.js";

before(() => init());

const slopes = grad(
  ({ matrix, rest }) => expr`${expr.sum`(${matrix} ** 2) ** 2`} + ${expr.sum`abs(${rest[0]} - I) ** 2`}`,
);
const start = (Real, Complex) => ({
  matrix: array(
    [
      [1, -0.5],
      [0.25, 0],
    ],
    { dtype: Real },
  ),
  rest: [array([new Complex64(2, -1), new Complex64(0, 0.5)], { dtype: Complex })],
});

for (const { call, steps, params: expected } of PYTORCH.optimisers) {
  test(`${call}: call by call, under iterate, and in place in a program`, async () => {
    const optimiser = new Function("adam", "sgd", "array", `return ${call}`)(adam, sgd, array);
    const step = ({ params, state }, options) => optimiser.update(params, slopes(params), state, options);
    const begin = (...types) => ({ params: start(...types), state: optimiser.init(start(...types)) });
    const check = ({ params }, tolerance) => near([params.matrix, params.rest[0]], expected, tolerance);

    const first = begin(Float64Array, Complex64Array);
    await check(Array(steps).fill().reduce(step, first), 1e-14);
    await near(first.params.matrix, [1, -0.5, 0.25, 0], 0);
    const single = begin(Float32Array, Complex32Array);
    await check((await iterate(single, (both) => step(both), { max: steps })).state, 1e-6);
    const program = await record(await init(), () => step(single, { out: single }));
    for (let done = 0; done < steps; done++) await program.run();
    await check(single, 1e-6);
  });
}

gpuTest("in place in f32, adam takes one pass for each array, and goes on from steps of the other kind", async () => {
  const [device, optimiser] = [await init(), adam({ lr: array([0.1]), weightDecay: 0.5 })];
  const slopes = grad((list) => expr`${expr.sum`${list[0]} * ${list[0]} * ${list[1]}`} + ${sum(list[2])}`);
  const step = ({ params, state }, options) => optimiser.update(params, slopes(params), state, options);
  const params = [array([f32(1, 2, 3), f32(4, 5, 6)]).T, array(f32(-1, 2)), zeros([2, 1, 3, 2]).flip(2)];
  const mixed = step({ params, state: optimiser.init(params) });
  const expected = await numbersOf(step(step(step(mixed))).params);
  const [around, given] = [full([3, 4], 7, SINGLE), slopes(mixed.params)];
  mixed.params[0] = expr.into(around.slice`:, 1:3`)`${mixed.params[0]}`;
  const inPlace = () => optimiser.update(mixed.params, given, mixed.state, { out: mixed }).state.steps.read();
  // Besides those, one converts lr and one counts the step.
  assert.strictEqual((await dispatchesOf(device, inPlace)).length, 2 + params.length);
  await near(step(step(mixed, { out: mixed })).params, expected, 1e-6);
  await near(around.slice`:, ::3`, Array(6).fill(7), 0);
});

test("a step can be differentiated, by its learning rate too", () =>
  checkGradient(
    (x, lr) => {
      const optimiser = adam({ lr, eps: 0.5 });
      return optimiser.update(x, grad((x) => expr.sum`${x} * ${x} * ${x}`)(x), optimiser.init(x)).params;
    },
    [real(3), real(1)],
  ));

test("a gradient that overflows gives NaN, and never a silent stall", async () => {
  const x = array(f32(1, 1));
  await near(adam().update(x, array(f32(1e30, 0)), adam().init(x)).params, [NaN, 1]);
  await near(sgd({ maxNorm: 1 }).update(x, array(f32(Infinity, 0)), {}).params, [NaN, NaN]);
});

test("mistakes", () => {
  const [params, optimiser] = [{ w: zeros([2, 3]), b: zeros(3) }, adam()];
  const state = optimiser.init(params);
  const mistakes = [
    [() => adam({ learningRate: 1 }), "adam: there is no option 'learningRate'; it has lr"],
    [() => adam({ lr: NaN }), "lr must be a number that is finite and not negative"],
    [() => adam({ betas: [0.9, 1] }), "each of betas must be a number from 0 up to, but not including, 1"],
    [() => sgd(0.1), "sgd: options must be an object"],
    [() => optimiser.init({ w: 3 }), "adam.init: params.w must be a GPU array"],
    [
      () => optimiser.update(params, { w: params.w }, state),
      "adam.update: grad must match params, but grad.b is missing",
    ],
    [() => optimiser.update(params, { ...params, b: zeros(1) }, state), "grad.b has shape [1], and not [3]"],
    [() => optimiser.update(params, params), "state must be a GPU array, or a list or an object"],
    [() => optimiser.update(params, params, optimiser.init({ w: params.w })), "state must match what init gives"],
    [() => optimiser.update(params, params, state, { out: params }), "out.state"],
  ];
  for (const [mistake, phrase] of mistakes) throws(mistake, phrase, "INVALID_ARGUMENT");
  assert.deepStrictEqual(Object.keys(optimiser.update(params, { b: params.b, w: params.w }, state).params), ["w", "b"]);
});
