// Known answers for the kernels behind BLAS, in each of the four precisions.

import * as ferroblas from "../index.js";
import { hasPackedDot } from "../internals.js";
import { each, grid, total, turned, wholeNumbers } from "./numbers.js";

/**
 * @import { Check, Stage } from "./stage.js"
 * @typedef {[re: number, im: number][][]} Table A matrix on the host. A vector is one column.
 */

const [N, T] = ["no-transpose", "transpose"];
const blas = /** @type {Record<string, any>} */ (ferroblas);

/** @type {(a: Table, b: Table) => Table} */
const times = (a, b) =>
  grid(a.length, b[0].length, (i, j) => {
    let [re, im] = [0, 0];
    for (let k = 0; k < b.length; k++) {
      re += a[i][k][0] * b[k][j][0] - a[i][k][1] * b[k][j][1];
      im += a[i][k][0] * b[k][j][1] + a[i][k][1] * b[k][j][0];
    }
    return [re, im];
  });

/** @type {(alpha: number, a: Table, b: Table) => Table} */
const axpy = (alpha, a, b) => each(a, ([re, im], i, j) => [alpha * re + b[i][j][0], alpha * im + b[i][j][1]]);

/** @type {(a: Table, isKept: (i: number, j: number) => boolean) => Table} */
const only = (a, isKept) => each(a, (value, i, j) => (isKept(i, j) ? value : [0, 0]));

/**
 * What the checks of one precision are written in. Singles are whole numbers, so their answers are
 * exact. Doubles use all their bits, or a fault in the lower word would go unseen.
 * @param {string} type
 * @param {Stage} stage
 */
function toolsFor(type, stage) {
  const [isComplex, isDouble] = [type.startsWith("c"), type.endsWith("64")];
  const [small, large] = [wholeNumbers(3), wholeNumbers(4099)];
  const Complex = isDouble ? ferroblas.Complex64 : ferroblas.Complex32;
  const rowsOf = (/** @type {Table} */ table) =>
    table.map((row) => row.flatMap(([re, im]) => (isComplex ? [re, im] : re)));
  return {
    /** @type {(rows: number, cols: number, isLarge?: boolean) => Table} */
    draw(rows, cols, isLarge = false) {
      const next = isDouble ? () => large() / 4099 : isLarge ? large : small;
      return grid(rows, cols, () => [next(), isComplex ? next() : 0]);
    },
    scalar: (/** @type {number} */ value) => (isComplex ? new Complex(value, 0) : value),
    vector: (/** @type {Table} */ table) => stage.vector(type, rowsOf(table).flat()),
    matrix: (/** @type {Table} */ table) => stage.matrix(type, rowsOf(table)),
    /** @type {(array: object, table: Table, singleTolerance?: number) => void} */
    expect: (array, table, singleTolerance = 0) =>
      stage.expect(array, rowsOf(table), isDouble ? 1e-12 : singleTolerance),
    /** A real `out` that must come to hold this value. */
    real(/** @type {number} */ value) {
      const out = stage.vector(isDouble ? "f64" : "f32", [-1]);
      stage.expect(out, [value], isDouble ? 1e-12 : 1e-6);
      return out;
    },
  };
}

/** @typedef {(routine: (...args: unknown[]) => void, tools: ReturnType<typeof toolsFor>, stage: Stage) => void} Case */

/** @type {(step: number) => Case} */
const scaledSum =
  (step) =>
  (routine, { draw, scalar, vector, expect }) => {
    const [x, y] = [draw(1030, 1, true), draw(1030, 1)];
    const out = vector(y);
    routine(x.length, scalar(3), vector(x), step, out, 1);
    expect(out, axpy(3, step < 0 ? x.toReversed() : x, y));
  };

/** @type {Case} */
function dot(routine, { draw, vector, expect }) {
  const [x, y, out] = [draw(9001, 1), draw(9001, 1), vector(draw(1, 1))];
  routine(x.length, vector(x), 1, vector(y), 1, out);
  expect(out, times(turned(x), y));
}

/** @type {(answer: (parts: number[]) => number) => Case} */
const measure =
  (answer) =>
  (routine, { draw, vector, real }) => {
    const x = draw(3001, 1);
    routine(x.length, vector(x), 1, real(answer(x.flat(2))));
  };

/** @type {Case} */
function largest(routine, { draw, vector }, stage) {
  const [x, out] = [draw(3001, 1), stage.vector("u32", [0])];
  x[1234] = x[2999] = [[-9, 0]];
  routine(x.length, vector(x), 1, out);
  stage.expect(out, [1234]);
}

/** @type {(trans: string) => Case} */
const matrixVector =
  (trans) =>
  (routine, { draw, scalar, vector, matrix, expect }) => {
    const a = draw(68, 132, true);
    const op = trans === N ? a : turned(a);
    const [x, y] = [draw(op[0].length, 1), draw(op.length, 1)];
    const out = vector(y);
    routine(trans, 68, 132, scalar(1), matrix(a), 132, vector(x), 1, scalar(2), out, 1);
    expect(out, axpy(2, y, times(op, x)));
  };

/** @type {Case} */
function banded(routine, { draw, scalar, vector, matrix, expect }) {
  const [a, x, out] = [only(draw(70, 70), (i, j) => j >= i - 2 && j <= i + 3), draw(70, 1), vector(draw(70, 1))];
  const band = matrix(grid(70, 6, (i, at) => a[i][i + at - 2] ?? [0, 0]));
  routine(N, 70, 70, 2, 3, scalar(1), band, 6, vector(x), 1, scalar(0), out, 1);
  expect(out, times(a, x));
}

/** @type {Case} */
function packed(routine, { draw, scalar, vector, expect }) {
  const [half, x, out] = [draw(131, 131), draw(131, 1), vector(draw(131, 1))];
  const a = axpy(1, half, turned(each(half, ([re, im]) => [re, -im])));
  routine("lower", 131, scalar(1), vector(a.map((row, i) => row.slice(0, i + 1))), vector(x), 1, scalar(0), out, 1);
  expect(out, times(a, x));
}

/** @type {(m: number, n: number, k: number, transB?: string) => Case} */
const product =
  (m, n, k, transB = N) =>
  (routine, { draw, scalar, matrix, expect }) => {
    const [a, b, c] = [draw(m, k, true), draw(k, n), draw(m, n)];
    const [B, out] = [matrix(transB === N ? b : turned(b)), matrix(c)];
    routine(N, transB, m, n, k, scalar(1), matrix(a), k, B, B.lda, scalar(2), out, n);
    expect(out, axpy(2, c, times(a, b)));
  };

/** @type {Case} */
function batch(routine, { draw, scalar, vector, expect }) {
  const [a, b, out] = [draw(2 * 9, 300), draw(300, 7), vector(draw(2 * 9, 7))];
  routine(N, N, 9, 7, 300, scalar(1), vector(a), 300, 2700, vector(b), 7, 0, scalar(0), out, 7, 63, 2);
  expect(out, times(a, b));
}

/** @type {Case} */
function triangle(routine, { draw, scalar, matrix, expect }) {
  const [a, c] = [draw(37, 20), draw(37, 37)];
  const out = matrix(c);
  routine("upper", N, 37, 20, scalar(1), matrix(a), 20, scalar(1), out, 37);
  expect(
    out,
    axpy(
      1,
      only(times(a, turned(a)), (i, j) => j >= i),
      c,
    ),
  );
}

/** @type {Case} */
function solve(routine, { draw, scalar, matrix, expect }) {
  // A diagonal much larger than the rest keeps rounding errors from growing.
  const a = each(draw(70, 70), (value, i, j) => /** @type {[number, number]} */ (i === j ? [701, value[1]] : value));
  const x = draw(70, 5);
  const out = matrix(
    times(
      only(a, (i, j) => j <= i),
      x,
    ),
  );
  routine("left", "lower", N, "non-unit", 70, 5, scalar(1), matrix(a), 70, out, 5);
  expect(out, x, 1e-5);
}

const TYPES = ["f32", "f64", "c32", "c64"];
const all = (/** @type {string} */ stem) => [..."sdcz"].map((letter) => letter + stem).join(" ");
const PIECES = { "reduce.pieces": 3 };

/**
 * Each has its kernel, its routine in each precision or else "-", and the choices to force.
 * @returns {[string, string, Case, Record<string, number>?][]}
 */
const cases = () => [
  ["map", all("axpy"), scaledSum(1)],
  ["map, backwards", all("axpy"), scaledSum(-1)],
  ["reduce, in pieces", "sdot ddot cdotu zdotu", dot, PIECES],
  ["reduce", "sasum dasum scasum dzasum", measure((parts) => total(parts.map(Math.abs)))],
  ["reduce", "snrm2 dnrm2 scnrm2 dznrm2", measure((parts) => Math.sqrt(total(parts.map((part) => part * part))))],
  ["reduce", "isamax idamax icamax izamax", largest],
  ["reduce, along rows", all("gemv"), matrixVector(N), { "reduce.totals": 2 }],
  ["reduce, across rows", all("gemv"), matrixVector(T)],
  ["reduce, a band", all("gbmv"), banded],
  ["symmetric", "sspmv dspmv chpmv zhpmv", packed, { "symv.tiled": 1 }],
  ["gemm, tile 0", "sgemm - cgemm -", product(132, 136, 36), { "gemm.tile": 0 }],
  ["gemm, tile 1", "sgemm - cgemm -", product(67, 65, 35, T), { "gemm.tile": 1 }],
  ["gemm, tile 2", "sgemm - - -", product(68, 72, 36, T), { "gemm.tile": 2 }],
  ["gemm, tile 3", "sgemm - - -", product(35, 33, 19), { "gemm.tile": 3 }],
  ["gemm, the interim kernel", "sgemm - cgemm -", product(35, 33, 19), { "gemm.interim": 1 }],
  ["gemm, in pieces", all("gemm"), product(19, 17, 150), { "gemm.pieces": 3 }],
  ["gemm, in turns", all("gemmStridedBatched"), batch, { "longest.run": 128, "gemm.kernel": 0, "gemm.pieces": 1 }],
  ["gemm, tiny", all("gemm"), product(35, 3, 5)],
  ["gemm, thin", all("gemm"), product(3, 37, 70)],
  ["gemm, thin and staged", "sgemm - - -", product(7, 37, 128, T)],
  ["gemm, a triangle", all("syrk"), triangle],
  ["gemm, wide digits", "- dgemm - zgemm", product(19, 21, 70), { "gemm.digits": 1 }],
  ["gemm, packed digits", hasPackedDot() ? "- dgemm - zgemm" : "-", product(19, 21, 70), { "gemm.digits": 2 }],
  ["substitute", all("trsm"), solve],
];

/** @returns {Check[]} */
export const blasChecks = () =>
  cases().flatMap(([kernel, names, check, choices]) =>
    names.split(" ").flatMap((name, at) => {
      /** @param {Stage} stage */
      const prepare = (stage) => check((...args) => stage.call(blas[name], ...args), toolsFor(TYPES[at], stage), stage);
      return name === "-" ? [] : { name: `${kernel}: ${name}`, choices, prepare };
    }),
  );
