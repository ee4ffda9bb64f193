// ferroblas/math. Every contender allocates its result in each call.

import { BFloat16Array } from "ferroblas";
import * as math from "ferroblas/math";
import { wasmMemoryBytes } from "../../dist/internals.js";
import { finish } from "../contenders/ferroblas.js";
import { PERIOD, TABLE } from "../inputs.js";
import { measureBatches } from "../measure.js";
import { AHEAD_OF_WEB_PEERS, BYTES, bf16, check, f32, f64, MIB, POSITIVE, streaming, sum } from "./case.js";

/** @import { Case, Operand, Trial } from "./case.js" */

const { array, astype, cumsum, expr, scope, sort, take } = math;
const [N, SIDE] = [BYTES / 4, 8192];

/** @type {(...shape: number[]) => Operand} */
const u32 = (...shape) => ({ shape, dtype: "u32" });

/** @type {(work: number) => Pick<Case, "unit" | "work" | "targets" | "output">} */
const elementwise = (work) => ({
  ...streaming(work),
  targets: [{ least: 0.9, of: "copy" }, ...AHEAD_OF_WEB_PEERS],
  output: "result",
});

/** @type {(label: string, shape: number[], place: (index: number) => number) => Case} */
const broadcast = (label, shape, place) => ({
  name: `expr: a matrix less a ${label}`,
  ...elementwise(2 * BYTES),
  operands: { A: f32(SIDE, SIDE), v: f32(...shape), result: f32(SIDE, SIDE) },
  expected: (i, { A, v }) => A(i) - v(place(i)),
  ferroblas: (_, { A, v }) => expr`${A} - ${v}`,
  tfjs: (tf, { A, v }) => tf.sub(A, v),
  jax: (_, { A, v }) => A.sub(v),
  torch: "A - v",
});

/** @type {(x: Operand, result: Operand, dtype: math.Dtype, torch: string, bytes: number) => Case} */
const cast = (x, result, dtype, torch, bytes) => ({
  name: `astype: ${x.dtype} to ${result.dtype}`,
  ...streaming(bytes * x.shape[0], 0.9),
  operands: { x, result },
  output: "result",
  expected: (i, { x }) => (dtype === BFloat16Array ? BFloat16Array.fromFloats([x(i)]).toFloat32Array()[0] : x(i)),
  ferroblas: (_, { x }) => astype(x, dtype),
  torch: `x.to(torch.${torch})`,
});

/** @type {Case} */
const FUSED = {
  name: "expr: ten operations with exp, of two arrays",
  ...elementwise(3 * BYTES),
  operands: { x: f32(N), y: f32(N), result: f32(N) },
  expected: (i, { x, y }) => Math.exp(-0.5 * (x(i) - y(i)) ** 2) * x(i) + (3 * y(i) - 1) / (x(i) + 2),
  ferroblas: (_, { x, y }) => expr`exp(${-0.5} * (${x} - ${y}) ** 2) * ${x} + (3 * ${y} - 1) / (${x} + 2)`,
  tfjs: (tf, { x, y }) =>
    tf.add(tf.mul(tf.exp(tf.mul(tf.squaredDifference(x, y), -0.5)), x), tf.div(tf.sub(tf.mul(y, 3), 1), tf.add(x, 2))),
  jax: ({ numpy }, { x, y }) =>
    numpy
      .exp(numpy.square(x.ref.sub(y.ref)).mul(-0.5))
      .mul(x.ref)
      .add(y.mul(3).sub(1).div(x.add(2))),
  torch: "fused('exp(-0.5f * (x - y) * (x - y)) * x + (3 * y - 1) / (x + 2)', x=x, y=y)",
};

/** @type {Case[]} */
const ELEMENTWISE = [
  FUSED,
  // jax-js reuses memory only up to this size, and is slowed by allocating anything larger.
  {
    ...FUSED,
    name: "expr: the same, of 64 MiB each",
    work: (3 * BYTES) / 4,
    targets: AHEAD_OF_WEB_PEERS,
    operands: { x: f32(N / 4), y: f32(N / 4), result: f32(N / 4) },
  },
  {
    name: "expr: ten operations with exp, of one",
    ...elementwise(2 * BYTES),
    operands: { x: f32(N), result: f32(N) },
    expected: (i, { x }) => Math.exp(-0.5 * (x(i) - 0.3) ** 2) * x(i) + (3 * x(i) - 1) / (x(i) + 2),
    ferroblas: (_, { x }) => expr`exp(${-0.5} * (${x} - 0.3) ** 2) * ${x} + (3 * ${x} - 1) / (${x} + 2)`,
    tfjs: (tf, { x }) =>
      tf.add(
        tf.mul(tf.exp(tf.mul(tf.squaredDifference(x, 0.3), -0.5)), x),
        tf.div(tf.sub(tf.mul(x, 3), 1), tf.add(x, 2)),
      ),
    jax: ({ numpy }, { x }) =>
      numpy
        .exp(numpy.square(x.ref.sub(0.3)).mul(-0.5))
        .mul(x.ref)
        .add(x.ref.mul(3).sub(1).div(x.add(2))),
    torch: "fused('exp(-0.5f * (x - 0.3f) * (x - 0.3f)) * x + (3 * x - 1) / (x + 2)', x=x)",
  },
  broadcast("row", [SIDE], (i) => i % SIDE),
  broadcast("column", [SIDE, 1], (i) => Math.floor(i / SIDE)),
  {
    // These floats are whole numbers, since the peers cut off a fraction where we round.
    ...cast({ ...f32(N), shift: 3 * 2 ** 23, scale: 2 ** 22 }, u32(N), Uint32Array, "int32", 8),
    ...elementwise(2 * BYTES),
    tfjs: (tf, { x }) => tf.cast(x, "int32"),
    jax: ({ numpy }, { x }) => x.astype(numpy.uint32),
  },
  cast(f32(N), bf16(N), BFloat16Array, "bfloat16", 6),
  cast(f32(N / 2), f64(N / 2), Float64Array, "float64", 12),
  cast(f64(N / 2), f32(N / 2), Float32Array, "float32", 12),
];

/** @typedef {(length: number, element: (at: number) => number) => number} Summary */

/** @type {Summary} */
function argmax(length, element) {
  let best = 0;
  for (let at = 1; at < length; at++) if (element(at) > element(best)) best = at;
  return best;
}

/** @type {Summary} */
const mean = (length, element) => sum(length, element) / length;

/** @type {Summary} */
const variance = (length, element) => mean(length, (at) => element(at) ** 2) - mean(length, element) ** 2;

/**
 * Each with its answer, its call in TensorFlow.js, and its names in jax-js and PyTorch.
 * @type {Record<string, [Summary, (tf: any, x: any, axis?: number) => any, string, string]>}
 */
const REDUCTIONS = {
  sum: [sum, (tf, x, axis) => tf.sum(x, axis), "sum", "sum("],
  mean: [mean, (tf, x, axis) => tf.mean(x, axis), "mean", "mean("],
  variance: [variance, (tf, x, axis) => tf.moments(x, axis).variance, "var_", "var(correction=0, "],
  std: [
    (length, element) => Math.sqrt(variance(length, element)),
    (tf, x, axis) => tf.sqrt(tf.moments(x, axis).variance),
    "std",
    "std(correction=0, ",
  ],
  norm: [
    (length, element) => Math.sqrt(sum(length, (at) => element(at) ** 2)),
    (tf, x, axis) => tf.euclideanNorm(x, axis),
    "",
    "norm(",
  ],
  max: [(length, element) => element(argmax(length, element)), (tf, x, axis) => tf.max(x, axis), "max", "amax("],
  argmax: [argmax, (tf, x, axis) => tf.argMax(axis === undefined ? tf.reshape(x, [-1]) : x, axis), "argmax", "argmax("],
};

/** @type {{ label: string, axis?: 0 | 1, start: (line: number) => number, step: number }[]} */
const DIRECTIONS = [
  { label: "each row", axis: 1, start: (line) => line * SIDE, step: 1 },
  { label: "each column", axis: 0, start: (line) => line, step: SIDE },
  { label: "the whole", start: () => 0, step: 1 },
];

const ALONG_AXES = DIRECTIONS.flatMap(({ label, axis, start, step }) => {
  const [A, dim] = [{ ...f32(SIDE, SIDE), ...POSITIVE }, axis === undefined ? "" : `dim=${axis}`];
  const length = axis === undefined ? N : SIDE;
  /** @type {Case[]} */
  const cases = Object.entries(REDUCTIONS).map(([name, [answer, tfjs, jax, torch]]) => ({
    name: `${name} of ${label}`,
    ...streaming(BYTES, 0.8),
    operands: { A, result: (name === "argmax" ? u32 : f32)(N / length) },
    output: "result",
    expected: (line, { A }) => answer(length, (at) => A(start(line) + at * step)),
    ferroblas: (_, { A }) => Reflect.get(math, name)(A, { axis }),
    tfjs: (tf, { A }) => tfjs(tf, A, axis),
    jax: ({ numpy }, { A }) => (jax ? numpy[jax](A, axis) : numpy.sqrt(numpy.square(A).sum(axis))),
    torch: `A.${torch}${dim})`,
  }));
  return cases.concat({
    name: `cumsum of ${label}`,
    ...streaming(2 * BYTES, 0.5),
    operands: { A, result: axis === undefined ? f32(N) : A },
    output: "result",
    expected(i, { A }) {
      const before = axis === 0 ? Math.floor(i / SIDE) : i % length;
      return sum(before + 1, (at) => A(i - at * step));
    },
    ferroblas: (_, { A }) => cumsum(A, { axis }),
    tfjs: (tf, { A }) => tf.cumsum(axis === undefined ? tf.reshape(A, [-1]) : A, axis),
    jax: ({ numpy }, { A }) => numpy.cumsum(A, axis),
    torch: axis === undefined ? "A.view(-1).cumsum(0)" : `A.cumsum(${axis})`,
  });
});

/** @type {Case} */
const TAKE = {
  name: "take of every row",
  ...streaming(2 * BYTES, 0.8),
  operands: { A: f32(SIDE, SIDE), indices: { ...u32(SIDE), counts: true }, result: f32(SIDE, SIDE) },
  output: "result",
  expected: (i, { A }) => A(i),
  ferroblas: (_, { A, indices }) => take(A, indices, { axis: 0 }),
};

const LONG = 2 ** 24;

/** @type {(name: "exp" | "log" | "sin", shift: number,
 *   loop: (x: Float64Array, out: Float64Array) => void) => (Case | Trial)[]} */
const elementary = (name, shift, loop) => [
  {
    name: `f64 ${name}, in a JavaScript loop`,
    unit: "µs",
    targets: [],
    figures: {
      async ferroblas() {
        const [x, out] = [new Float64Array(LONG).map((_, i) => shift + 10 * TABLE[i % PERIOD]), new Float64Array(LONG)];
        const times = Array.from({ length: 4 }, () => {
          const start = performance.now();
          loop(x, out);
          return 1000 * (performance.now() - start);
        });
        check(out[LONG - 1] === Math[name](x[LONG - 1]), "the loop did not reach the end");
        return times.slice(1);
      },
    },
  },
  {
    name: `f64 ${name} of 2²⁴`,
    unit: "µs",
    work: 1,
    targets: [{ least: 100, of: `f64 ${name}, in a JavaScript loop` }],
    operands: { x: { ...f64(LONG), shift, scale: 10 }, result: f64(LONG) },
    output: "result",
    expected: (i, { x }) => Math[name](x(i)),
    ferroblas: (_, { x }) => expr([`${name}(`, ")"], x),
    torch: `x.${name}()`,
  },
];

/** @type {Float32Array | undefined} */
let sorted;

/** @type {Case} */
const SORT = {
  name: "sort of 2²⁴ floats",
  unit: "µs",
  work: 1,
  targets: [{ least: 0.25, of: "torch" }],
  operands: { x: f32(LONG), result: f32(LONG) },
  output: "result",
  expected(i, { x }) {
    sorted ??= new Float32Array(LONG).map((_, at) => x(at)).sort();
    return sorted[i];
  },
  ferroblas: (_, { x }) => sort(x),
  jax: ({ numpy }, { x }) => numpy.sort(x),
  torch: "x.sort(stable=True).values",
};

/**
 * Makes `count` calls in one tick, each in a scope and with a new number, and checks the last.
 * @type {(x: math.GpuVector, count: number) => Promise<void>}
 */
async function smallCalls(x, count) {
  for (let at = 1; at < count; at++) scope(() => void expr`${x} * ${at} + 1`);
  const last = expr`${x} * ${count} + 1`;
  check((await last.read())[999] === 2 * count + 1, "the last small call");
  last.destroy();
}

const twos = (/** @type {GPUDevice} */ device) => array(new Float32Array(1000).fill(2), { device });

/** @type {Trial[]} */
const SMALL = [
  {
    name: "A small expr that allocates its result, in a scope",
    unit: "µs",
    targets: [{ most: 8 }],
    figures: {
      async ferroblas(device, settle) {
        const x = twos(device);
        const seconds = await measureBatches(
          (count) => smallCalls(x, count),
          () => finish(device),
          settle,
        );
        return seconds.map((time) => time * 1e6);
      },
    },
  },
  {
    name: "The growth of wasm's memory over 100,000 of those",
    unit: "MiB",
    targets: [{ most: 2 }],
    figures: {
      async ferroblas(device) {
        const x = twos(device);
        for (const count of [1, 10_000]) await smallCalls(x, count);
        const before = wasmMemoryBytes();
        await smallCalls(x, 100_000);
        return (wasmMemoryBytes() - before) / MIB;
      },
    },
  },
];

export const MATH = [
  ...SMALL,
  ...ELEMENTWISE,
  ...ALONG_AXES,
  TAKE,
  // Each loop is written out, so that the engine compiles the function into it.
  ...elementary("exp", 0, (x, out) => {
    for (let i = 0; i < x.length; i++) out[i] = Math.exp(x[i]);
  }),
  ...elementary("log", 10.5, (x, out) => {
    for (let i = 0; i < x.length; i++) out[i] = Math.log(x[i]);
  }),
  ...elementary("sin", 0, (x, out) => {
    for (let i = 0; i < x.length; i++) out[i] = Math.sin(x[i]);
  }),
  SORT,
];
