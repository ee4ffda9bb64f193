// Seeded random programs give the same on a GPU and on the processor, and their failures spoil the same results.

import assert from "node:assert";
import { test } from "node:test";
import { deviceInfo, init } from "ferroblas";
import { cpu } from "ferroblas/cpu";
import { grad } from "ferroblas/grad";
import { dropout, layerNorm, softmax } from "ferroblas/layers";
import * as np from "ferroblas/math";
import { same } from "../support/expect.js";
import { seeded } from "../support/random.js";
import { WITH_SLOW } from "../support/slow.js";

const { expr, fft, linalg, matmul } = np;
const [PROGRAMS, STEPS] = [WITH_SLOW ? 200 : 30, 8];
/** In the precision's ε, of the largest number in a result or 1. */
const TOLERANCE = 256;

const like = (x) => ({ dtype: x.dtype, device: x.device });
const indices = (list, x) => np.array(Uint32Array.from(list), { device: x.device });
const shifted = (A) => expr`${A} / ${2 * A.rows} + (row == col)`;

/** Each makes a square matrix from two, and must give the same bits on both devices. */
const EXACT = {
  arithmetic: (a, b) => expr`${a} * ${b} - ${a} * 0.3 + ${0.1}`,
  choice: (a, b) => expr`min(abs(${a}), ${b.T}) - max(${b}, 0)`,
  reversed: (a) => a.slice`::-1`.T,
  sorted: (a) => np.sort(a, { axis: 0 }),
  largest: (a, b) => expr`${a} - ${np.max(b, { axis: 1, keepDims: true })}`,
  joined: (a, b) => np.concat([a.slice`1:`, b.slice`:1`]),
  taken: (a) =>
    np.take(
      a,
      indices(
        Array.from({ length: a.rows }, (_, at) => (at * 5) % a.rows),
        a,
      ),
      { axis: 0 },
    ),
  noise: (a, _, seed) => expr`${a} - ${np.random.uniform(a.shape, { seed, ...like(a) })}`,
  overwritten: (a, b) => expr.into(expr`${a}`)`${b}`,
};

/** These round in their own ways. None magnifies a small difference much. */
const ROUNDED = {
  elementary: (a, b) => expr`tanh(${a}) * sin(${b})`,
  product: (a, b) => expr`${matmul(a, b.T)} / ${a.rows}`,
  centred: (a, b) => expr`${a} - ${np.mean(b, { axis: 0 })}`,
  running: (a) => expr`${np.cumsum(a, { axis: 1 })} / ${a.rows}`,
  normal: (a, _, seed) => expr`${a} + ${np.random.normal(a.shape, { seed, ...like(a) })} / 4`,
  spectrum: (a) => expr`re(${fft.fft(a, { norm: "forward" })})`,
  solved: (a, b) => linalg.solve(shifted(expr`tanh(${a})`), b),
  gradient: (a, b) => grad((x) => expr.sum`sin(${x}) * ${b}`)(a),
};
const IN_SINGLE = {
  softmax: (a) => softmax(a),
  normed: (a) => layerNorm(a, { eps: 1 }),
  dropped: (a, _, seed) => dropout(a, 0.5, { seed }),
};

const FAILING = {
  outOfRange: (a) => np.take(a, indices(Array(a.rows).fill(a.rows), a), { axis: 0 }),
  singular: (a, b) => linalg.solve(expr`0 * ${a}`, b),
};

/** What each of its results holds, or the error with which reading it rejects. */
async function run(device, { dtype, order, steps }) {
  const arrays = [1, 2].map((seed) => np.random.uniform([order, order], { seed, dtype, device }));
  for (const { step, operands, seed } of steps) arrays.push(step(...operands.map((at) => arrays[at]), seed));
  const outcomes = await Promise.all(arrays.map((x) => x.read().catch(({ code, message }) => ({ code, message }))));
  for (const x of arrays) x.destroy();
  return outcomes;
}

function drawProgram(seed, dtype, kinds) {
  const random = seeded(`program ${seed}`);
  const steps = Array.from({ length: STEPS }, (_, at) => {
    const [name, step] = random.pick(Object.entries(kinds));
    return { name, step, operands: [0, 1].map(() => random.word() % (at + 2)), seed: random.word() };
  });
  return { dtype, order: random.pick([3, 7, 20]), steps };
}

/** Gives how many results were read, and how many were spoiled. */
async function compare(dtype, kinds, tolerance) {
  const [gpu, processor, counts] = [await init(), await cpu(), { read: 0, spoiled: 0 }];
  assert.deepStrictEqual([deviceInfo(gpu).kind, deviceInfo(processor).kind], ["gpu", "cpu"]);
  for (let seed = 0; seed < PROGRAMS; seed++) {
    const program = drawProgram(seed, dtype, kinds);
    const [wanted, found] = await Promise.all([gpu, processor].map((device) => run(device, program)));
    for (const [at, own] of wanted.entries()) {
      const label = `result ${at} of program ${seed}, ${program.steps.map(({ name, operands }) => `${name}(${operands})`)}`;
      counts[own.code ? "spoiled" : "read"]++;
      if (own.code || found[at].code) assert.deepStrictEqual(found[at], own, label);
      else if (tolerance === 0) same(found[at], own, label);
      else {
        const bound = tolerance * Math.max(1, ...own.map(Math.abs));
        assert.ok(
          own.every((value, place) => Math.abs(found[at][place] - value) <= bound),
          label,
        );
      }
    }
  }
  return counts;
}

for (const [dtype, epsilon] of [
  [Float32Array, 2 ** -23],
  [Float64Array, 2 ** -52],
]) {
  test(`programs of exact steps in ${dtype.name} give the same bits`, async () => {
    assert.strictEqual((await compare(dtype, EXACT, 0)).spoiled, 0);
  });

  test(`programs of any steps in ${dtype.name} differ only by rounding, and fail alike`, async () => {
    const kinds = { ...EXACT, ...ROUNDED, ...(dtype === Float32Array && IN_SINGLE), ...FAILING };
    const { read, spoiled } = await compare(dtype, kinds, TOLERANCE * epsilon);
    assert.ok(read > spoiled && spoiled > PROGRAMS / 2, `${read} were read, and ${spoiled} spoiled`);
  });
}
