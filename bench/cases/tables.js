// The common steps of statistics and simulation in f64: on tall tables, and on grids.

import { expr, linalg, matmul, std } from "ferroblas/math";
import { cell, f64, streaming, sum } from "./case.js";

/** @import { Case, Target } from "./case.js" */

/** @type {(what: string, rows: number, cols: number, targets: Target[]) => Pick<Case, "name" | "unit" | "work" | "targets" | "output">} */
const timed = (what, rows, cols, targets) => ({
  name: `${what} of ${rows.toLocaleString("en")} × ${cols}, f64`,
  ...{ unit: "µs", work: 1, targets, output: "result" },
});

/** @type {(rows: number, cols: number, targets?: Target[]) => Case} */
const gram = (rows, cols, targets = []) => ({
  ...timed("XᵀX", rows, cols, targets),
  operands: { X: f64(rows, cols), result: f64(cols, cols) },
  expected: (at, { X }) => sum(rows, (k) => X(k * cols + cell(at, cols)[0]) * X(k * cols + (at % cols))),
  ferroblas: (_, { X }) => matmul(X.T, X),
  torch: "X.T @ X",
});

/** @type {(rows: number, cols: number, targets?: Target[]) => Case} */
const spread = (rows, cols, targets = []) => ({
  ...timed("std of the columns", rows, cols, targets),
  operands: { X: f64(rows, cols), result: f64(cols) },
  expected(j, { X }) {
    const mean = sum(rows, (i) => X(i * cols + j)) / rows;
    return Math.sqrt(sum(rows, (i) => (X(i * cols + j) - mean) ** 2) / rows);
  },
  ferroblas: (_, { X }) => std(X, { axis: 0 }),
  torch: "X.std(0, correction=0)",
});

/**
 * Least squares by steps down the gradient. That is quick here, since random columns are nearly orthogonal.
 * @type {(X: Float64Array, y: (at: number) => number, cols: number) => Float64Array}
 */
function fitOnHost(X, y, cols) {
  const [rows, found] = [X.length / cols, new Float64Array(cols)];
  const squaredLength = sum(rows, (i) => X[i * cols] ** 2);
  for (let change = 1; change > 1e-15; ) {
    const step = new Float64Array(cols);
    for (let i = 0; i < rows; i++) {
      const miss = (y(i) - sum(cols, (j) => X[i * cols + j] * found[j])) / squaredLength;
      for (let j = 0; j < cols; j++) step[j] += miss * X[i * cols + j];
    }
    for (let j = 0; j < cols; j++) found[j] += step[j];
    change = Math.hypot(...step);
  }
  return found;
}

/** @type {(rows: number, cols: number, targets?: Target[]) => Case} */
function fit(rows, cols, targets = []) {
  /** @type {Float64Array | undefined} */
  let wanted;
  return {
    ...timed("lstsq", rows, cols, targets),
    operands: { X: f64(rows, cols), y: f64(rows), result: f64(cols) },
    expected(j, { X, y }) {
      wanted ??= fitOnHost(
        new Float64Array(rows * cols).map((_, at) => X(at)),
        y,
        cols,
      );
      return wanted[j];
    },
    waits: true,
    async ferroblas(_, { X, y }) {
      const found = linalg.lstsq(X, y);
      await found.read();
      return found;
    },
    torch: "torch.linalg.lstsq(X, y[:, None]).solution",
  };
}

/** @type {(rows: number, cols: number) => Case} */
const stencil = (rows, cols) => ({
  name: `A four-point stencil of ${rows.toLocaleString("en")} × ${cols}, f64`,
  ...streaming(16 * rows * cols, 0.45),
  operands: { u: f64(rows, cols), out: f64(rows - 2, cols - 2) },
  output: "out",
  expected(at, { u }) {
    const [i, j] = cell(at, cols - 2);
    return sum(4, (side) => u((i + 1) * cols + j + 1 + [-cols, cols, -1, 1][side])) / 4;
  },
  ferroblas: (_, { u, out }) =>
    expr.into(out)`(${u.slice`:-2, 1:-1`} + ${u.slice`2:, 1:-1`} + ${u.slice`1:-1, :-2`} + ${u.slice`1:-1, 2:`}) / 4`,
  torch: "fused('(a + b + c + d) / 4', a=u[:-2, 1:-1], b=u[2:, 1:-1], c=u[1:-1, :-2], d=u[1:-1, 2:])",
});

/** @type {Case[]} */
export const TABLES = [
  ...[gram(1e6, 50, [{ most: 7000 }]), gram(3_000_001, 7), gram(100_001, 301)],
  ...[fit(1e5, 100, [{ most: 18_000 }]), fit(1_000_001, 7), fit(20_001, 301)],
  ...[spread(1e6, 30, [{ least: 0.4, of: "torch" }]), spread(10_000_001, 3), spread(100_001, 301)],
  ...[stencil(3000, 3000), stencil(20_001, 501)],
];
