// Known answers for the kernels behind `linalg`. Each matrix is built from its factors, which must come back.

import { dgesv, math, sgesv } from "../index.js";
import { each, grid, inner, turned } from "./numbers.js";

/** @import { Check, Stage } from "./stage.js" */

const { linalg } = math;
const TOLERANCES = { f32: 2e-5, f64: 1e-13 };
/** Takes a small matrix through the kernels for large ones. */
const AS_IF_LARGE = { "linalg.small": 2, "linalg.panel": 4, "linalg.leaf": 4 };

const ORDER = 6;
const VALUES = [9, 7, 4, 3, 2, 0.5];
/** @type {(A: number[][], B: number[][]) => number[][]} */
const product = (A, B) => A.map((row) => turned(B).map((column) => inner(row, column)));
/** @param {number[]} v */
const reflection = (v) => grid(ORDER, ORDER, (i, j) => Number(i === j) - (2 * v[i] * v[j]) / inner(v, v));
const [U, V] = [reflection([1, 2, -1, 3, 1, 2]), reflection([2, -1, 1, 1, -3, 1])];
/** @type {(left: number[][], values: number[], right: number[][]) => number[][]} */
const composed = (left, values, right) =>
  product(
    each(left, (value, _, j) => value * values[j]),
    right,
  );
const [GENERAL, POSITIVE] = [composed(U, VALUES, V), composed(U, VALUES, U)];
const RECIPROCALS = VALUES.map((value) => 1 / value);

/** @typedef {(stage: Stage, type: "f32" | "f64") => void} Case */

/** @type {(given: number[][], call: (A: any, out: any) => unknown, answer: number[] | number[][]) => Case} */
const gives = (given, call, answer) => (stage, type) => {
  const [A, zeros] = [stage.matrix(type, given), grid(ORDER, ORDER, () => 0)];
  const out = Array.isArray(answer[0])
    ? stage.matrix(type, zeros)
    : stage.vector(type, zeros[0].slice(0, answer.length));
  stage.call(() => call(A, out));
  stage.expect(out, answer, TOLERANCES[type]);
};

/** @type {Record<string, Case>} */
const CASES = {
  cholesky: gives(POSITIVE, (A, out) => linalg.choleskySolve(linalg.cholesky(A), math.matmul(A, A), { out }), POSITIVE),
  inv: gives(GENERAL, (A, out) => linalg.inv(A, { out }), composed(V, RECIPROCALS, U)),
  gesv(stage, type) {
    const [A, B] = [GENERAL, product(GENERAL, U)].map((rows) => stage.matrix(type, rows));
    const [pivots, info] = [VALUES.map(() => 0), [0]].map((zeros) => stage.vector("u32", zeros));
    stage.call(type === "f32" ? sgesv : dgesv, ORDER, ORDER, A, A.lda, pivots, B, B.lda, info);
    stage.expect(B, U, TOLERANCES[type]);
    // The solution vouches for the factors.
    for (const factors of [A, pivots]) stage.expect(factors, () => undefined);
  },
  det: gives(GENERAL, (A, out) => linalg.det(A, { out }), [756]),
  eigvalsh: gives(POSITIVE, (A, out) => linalg.eigvalsh(A, { out }), VALUES.toReversed()),
  pinv: gives(GENERAL, (A, out) => linalg.pinv(A, { out }), composed(V, RECIPROCALS, U)),
};

/** @type {Check[]} */
export const LINALG_CHECKS = Object.entries(CASES).flatMap(([name, prepare]) =>
  /** @type {const} */ (["f32", "f64"]).flatMap((type) =>
    (["det", "gesv"].includes(name) ? [{}] : [{}, AS_IF_LARGE]).map((choices) => ({
      name: `${name}, ${choices === AS_IF_LARGE ? "large" : "small"} (${type})`,
      choices,
      prepare: (/** @type {Stage} */ stage) => prepare(stage, type),
    })),
  ),
);
