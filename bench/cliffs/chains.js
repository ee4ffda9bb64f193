// Short chains of calls as people write them. Each step may be quick on the arrays that are drawn for it, and yet slow on
// the view or the shape that the step before it gives.

import { cov, expr, linalg, matmul, max, mean, std, sum } from "ferroblas/math";
import { wellConditioned } from "./draw.js";

/** @import { Draw, Drawer } from "./draw.js" */

/**
 * @typedef {object} Chain
 * @property {(X: any, y: any) => unknown} run Of a table, and a vector with an element for each of its rows.
 * @property {number} passes How often the table's bytes must move, counting those of a result of its size.
 * @property {(rows: number, cols: number) => [flops: number, resultSize: number]} [product]
 */

/** @type {(rows: number, cols: number) => [number, number]} */
const gram = (rows, cols) => [2 * rows * cols ** 2, cols ** 2];
const centred = (/** @type {any} */ X) => expr`${X} - ${mean(X, { axis: 0 })}`;

/** @type {Record<string, Chain>} */
const CHAINS = {
  productOfTranspose: { run: (X) => matmul(X.T, X), passes: 1, product: gram },
  productWithTranspose: { run: (X) => matmul(X, X.T), passes: 1, product: (rows, cols) => gram(cols, rows) },
  productOfCentred: { run: (X) => matmul(centred(X).T, X), passes: 2, product: gram },
  productOfSlices: { run: (X) => matmul(X.slice`1:`.T, X.slice`:-1`), passes: 1, product: gram },
  transposeTimesVector: { run: (X, y) => matmul(X.T, y), passes: 1 },
  covarianceOfColumns: { run: (X) => cov(X.T), passes: 2, product: gram },
  normalEquations: { run: (X, y) => linalg.solve(matmul(X.T, X), matmul(X.T, y)), passes: 1, product: gram },
  sumOfExpression: { run: (X, y) => sum(expr`(${X} - ${y.slice`:, None`}) ** 2`), passes: 1 },
  columnMeansOfMask: { run: (X) => mean(expr`${X} > 0.5 ? ${X} : 0`, { axis: 0 }), passes: 1 },
  standardised: { run: (X) => expr`${centred(X)} / ${std(X, { axis: 0 })}`, passes: 3 },
  softmaxOfRows: {
    run(X) {
      const weights = expr`exp(${X} - ${max(X, { axis: 1, keepDims: true })})`;
      return expr`${weights} / ${sum(weights, { axis: 1, keepDims: true })}`;
    },
    passes: 2,
  },
  stencil: {
    run: (X) => expr`(${X.slice`:-2, 1:-1`} + ${X.slice`2:, 1:-1`} + ${X.slice`1:-1, :-2`} + ${X.slice`1:-1, 2:`}) / 4`,
    passes: 2,
  },
};

/** @type {(d: Draw, name: string) => unknown[]} */
function drawTable(d, name) {
  const { passes, product } = CHAINS[name];
  d.type = d.pick("f32", "f64");
  // A stencil needs three of each, and equations no fewer rows than columns.
  const [cols, rows] = d
    .sizes(2)
    .map((size) => size + 2)
    .sort((a, b) => a - b);
  const [flops, resultSize] = product?.(rows, cols) ?? [0, 0];
  d.flops = flops;
  d.result(resultSize);
  return [d.matrix(rows, cols, { passes, values: wellConditioned(rows) }), d.vector(rows, { passes: 0 })];
}

export const RUNS = Object.fromEntries(Object.entries(CHAINS).map(([name, { run }]) => [name, run]));
/** @type {Record<string, Drawer>} */
export const CHAINED = { ".+": /** @type {Drawer} */ (drawTable) };
