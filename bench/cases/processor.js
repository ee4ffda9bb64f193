// `ferroblas/cpu` beside the libraries that run on the processor. Operands and results stay in each library's own arrays.

import { expr, fft, linalg, matmul, sum as total } from "ferroblas/math";
import { SESSIONS } from "../contenders/processor.js";
import { hostArray } from "../inputs.js";
import { measureBatches } from "../measure.js";
import { residualOf } from "../residuals.js";
import { cell, check, POSITIVE, sum } from "./case.js";

/** @import { Numbers } from "../contenders/processor.js" */

/**
 * @typedef {object} Job
 * @property {string} name
 * @property {number[][]} shapes Of the operands.
 * @property {(operands: Numbers[], results: Numbers[]) => unknown} verify
 * @property {Record<string, (library: any, operands: any[]) => any[]>} calls By the contenders that have the job.
 * @property {boolean} [isPositive]
 * @property {boolean} [canJit] False if jax-js's `jit` refuses it.
 */

/** TensorFlow.js has only f32, and ml-matrix only f64. */
const LACKING = { f32: "ml", f64: "tfjs" };
/** How many elements of a result are checked. */
const CHECKED = 5;

/** Checks some elements, each to a share of `size`. @type {(found: Numbers, expected: (at: number) => number, size: number) => void} */
function compare(found, expected, size) {
  const tolerance = size * (found instanceof Float32Array ? 1e-4 : 1e-6);
  for (let step = 1; step <= CHECKED; step++) {
    const at = Math.floor(((found.length - 1) * step) / CHECKED);
    check(Math.abs(found[at] - expected(at)) <= tolerance, `element ${at} is ${found[at]}, not ${expected(at)}`);
  }
}

/** @type {(m: number, k: number, n: number) => Job} */
const product = (m, k, n) => ({
  name: `a product, ${m} × ${k} × ${n}`,
  shapes: [
    [m, k],
    [k, n],
  ],
  verify: ([a, b], [c]) =>
    compare(c, (at) => (([row, col]) => sum(k, (j) => a[row * k + j] * b[j * n + col]))(cell(at, n)), Math.sqrt(k)),
  calls: {
    ferroblas: (_, [a, b]) => [matmul(a, b)],
    tfjs: (tf, [a, b]) => [tf.matMul(a, b)],
    jax: (jax, [a, b]) => [jax.numpy.matmul(a, b)],
    ml: (_, [a, b]) => [a.mmul(b)],
    npts: (np, [a, b]) => [np.matmul(a, b)],
  },
});

/** @type {(n: number) => Job} */
const solve = (n) => ({
  name: `solve, order ${n}`,
  shapes: [
    [n, n],
    [n, 1],
  ],
  canJit: false,
  verify: ([A, b], results) => residualOf("solve", A, results, b),
  calls: {
    ferroblas: (_, [A, b]) => [linalg.solve(A, b)],
    jax: (jax, [A, b]) => [jax.numpy.linalg.solve(A, b)],
    ml: (ml, [A, b]) => [ml.solve(A, b)],
    npts: (np, [A, b]) => [np.linalg.solve(A, b)],
  },
});

/** @type {(n: number) => Job} */
const svd = (n) => ({
  name: `svd, order ${n}`,
  shapes: [[n, n]],
  // Some of the peers start from AᵀA, and are held only to the precision of f32.
  verify: ([A], results) => residualOf("svd", Float32Array.from(A), results, A.subarray(0, n)),
  calls: {
    ferroblas: (_, [A]) => Object.values(linalg.svd(A)),
    jax: (jax, [A]) => jax.numpy.linalg.svd(A, { fullMatrices: false }),
    ml(ml, [A]) {
      const found = new ml.SingularValueDecomposition(A);
      return [found.leftSingularVectors, found.diagonal, found.rightSingularVectors.transpose()];
    },
    npts: (np, [A]) => Object.values(np.linalg.svd(A, false)),
  },
});

/** @type {(lines: number, n: number) => Job} */
const transform = (lines, n) => ({
  name: `rfft, ${lines} of ${n}`,
  shapes: [lines === 1 ? [n] : [lines, n]],
  verify([x], [real]) {
    const bins = (n >> 1) + 1;
    /** @type {(place: [number, number]) => number} */
    const expected = ([line, k]) => sum(n, (j) => x[line * n + j] * Math.cos((2 * Math.PI * ((j * k) % n)) / n));
    compare(real, (at) => expected(cell(at, bins)), Math.sqrt(n));
  },
  calls: {
    ferroblas: (_, [x]) => [fft.rfft(x)],
    ...(Number.isInteger(Math.log2(n)) && { jax: (jax, [x]) => Object.values(jax.numpy.fft.rfft(x)) }),
    npts: (np, [x]) => [np.fft.rfft(x)],
  },
});

/** @type {(n: number) => string} */
const counted = (n) => n.toLocaleString("en");

/** @type {(n: number) => Job} */
const wholeSum = (n) => ({
  name: `the sum of ${counted(n)}`,
  shapes: [[n]],
  isPositive: true,
  verify: ([x], [found]) => compare(Float32Array.from(found), () => sum(n, (at) => x[at]), n),
  calls: {
    ferroblas: (_, [x]) => [total(x)],
    tfjs: (tf, [x]) => [tf.sum(x)],
    jax: (_, [x]) => [x.sum()],
    ml: (_, [x]) => [x.sum()],
    npts: (np, [x]) => [np.sum(x)],
  },
});

/** @type {(n: number, axis: 0 | 1) => Job} */
const lineSums = (n, axis) => ({
  name: `sums along axis ${axis} of ${n} × ${n}`,
  shapes: [[n, n]],
  isPositive: true,
  verify: ([x], [found]) => compare(found, (at) => sum(n, (j) => x[axis ? at * n + j : j * n + at]), n),
  calls: {
    ferroblas: (_, [x]) => [total(x, { axis })],
    tfjs: (tf, [x]) => [tf.sum(x, axis)],
    jax: (_, [x]) => [x.sum(axis)],
    ml: (_, [x]) => [x.sum(axis ? "row" : "column")],
    npts: (np, [x]) => [np.sum(x, axis)],
  },
});

/** Frees an array of numpy-ts once `use` has made the next. @type {(x: any, use: (x: any) => any) => any} */
function using(x, use) {
  const next = use(x);
  x.dispose();
  return next;
}

/** @type {(n: number) => Job} */
const arithmetic = (n) => ({
  name: `a * b + c of ${counted(n)}`,
  shapes: [[n], [n], [n]],
  verify: ([a, b, c], [found]) => compare(found, (at) => a[at] * b[at] + c[at], 1),
  calls: {
    ferroblas: (_, [a, b, c]) => [expr`${a} * ${b} + ${c}`],
    tfjs: (tf, [a, b, c]) => [tf.add(tf.mul(a, b), c)],
    jax: (_, [a, b, c]) => [a.mul(b).add(c)],
    ml: (_, [a, b, c]) => [a.clone().mul(b).add(c)],
    npts: (np, [a, b, c]) => [using(np.multiply(a, b), (ab) => np.add(ab, c))],
  },
});

/** @type {(n: number) => Job} */
const wave = (n) => ({
  name: `exp(a) * sin(b) of ${counted(n)}`,
  shapes: [[n], [n]],
  verify: ([a, b], [found]) => compare(found, (at) => Math.exp(a[at]) * Math.sin(b[at]), 1),
  calls: {
    ferroblas: (_, [a, b]) => [expr`exp(${a}) * sin(${b})`],
    tfjs: (tf, [a, b]) => [tf.mul(tf.exp(a), tf.sin(b))],
    jax: ({ numpy: np }, [a, b]) => [np.exp(a).mul(np.sin(b))],
    ml: (_, [a, b]) => [a.clone().exp().mul(b.clone().sin())],
    npts: (np, [a, b]) => [using(np.exp(a), (grown) => using(np.sin(b), (sine) => np.multiply(grown, sine)))],
  },
});

/** @type {(job: Job, dtype: "f32" | "f64") => import("./case.js").Trial} */
function trialOf({ name, shapes, verify, calls, isPositive, canJit = true }, dtype) {
  const entered = Object.keys(calls).filter((contender) => contender !== LACKING[dtype]);
  /** @type {(contender: string, library: any, settle: number) => Promise<number[]>} */
  async function figure(contender, library, settle) {
    const session = await SESSIONS[contender](library, canJit);
    const Host = dtype === "f64" ? Float64Array : Float32Array;
    const numbers = shapes.map(
      (shape, place) => new Host(hostArray({ shape, dtype, ...(isPositive && POSITIVE) }, place)),
    );
    const operands = numbers.map((own, at) => session.make(own, shapes[at]));
    const call = (/** @type {any[]} */ given) => calls[contender](library, given);
    try {
      verify(numbers, await Promise.all(session.once(call, operands).map(session.read)));
      const batch = (/** @type {number} */ count) => session.repeat(call, operands, count);
      return (await measureBatches(batch, async () => {}, settle / 4)).map((seconds) => seconds * 1e6);
    } finally {
      await session.close(operands);
    }
  }
  return {
    name: `Processor: ${name}, ${dtype}`,
    unit: "µs",
    targets: entered.slice(1).map((of) => ({ least: 1, of })),
    figures: Object.fromEntries(entered.map((own) => [own, (library, settle) => figure(own, library, settle)])),
  };
}

const JOBS = [
  ...[16, 128, 1024].map((n) => product(n, n, n)),
  product(1024, 1024, 1),
  ...[8, 64, 512].map(solve),
  ...[8, 128].map(svd),
  ...[transform(1, 1024), transform(1, 44_100), transform(256, 1024), transform(1, 2 ** 20)],
  ...[1e3, 1e6].flatMap((n) => [wholeSum(n), arithmetic(n), wave(n)]),
  ...[lineSums(1000, 0), lineSums(1000, 1)],
];

export const PROCESSOR = JOBS.flatMap((job) => [trialOf(job, "f32"), trialOf(job, "f64")]);
