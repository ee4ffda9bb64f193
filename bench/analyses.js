// Short programs in f64 as a newcomer writes them, for timing a first visit.

import { hessian, minimize, valueAndGrad } from "ferroblas/grad";
import { array, cov, expr, full, linalg, matmul } from "ferroblas/math";
import { cg, eigsh } from "ferroblas/sparse";
import { misfit } from "../examples/gaussian-process/process.js";
import { pca } from "../examples/pca/pca.js";
import { laplacian } from "../examples/poisson/grid.js";
import { check, sum } from "./cases/case.js";
import { TABLE } from "./inputs.js";
import { residualOf } from "./residuals.js";

/** @type {(rows: number, cols: number) => import("ferroblas").GpuMatrix<any>} */
const table = (rows, cols) => array(TABLE.subarray(0, rows * cols), { shape: [rows, cols] });

/**
 * Coordinates along the two main axes are uncorrelated, and the first varies more.
 * @type {(pairs: number[][], main: number) => void}
 */
function checkCoordinates(pairs, main) {
  const mean = (/** @type {(pair: number[]) => number} */ term) =>
    sum(pairs.length, (i) => term(pairs[i])) / pairs.length;
  /** @type {(a: number, b: number) => number} */
  const covariance = (a, b) => mean((pair) => pair[a] * pair[b]) - mean((pair) => pair[a]) * mean((pair) => pair[b]);
  check(Math.abs(covariance(0, 1)) < 1e-13, "the coordinates are correlated");
  check(covariance(main, main) > covariance(1 - main, 1 - main), "the axes are out of order");
}

/**
 * Each resolves, once its answer is on the host, to what checks that.
 * @type {Record<string, (...sizes: number[]) => Promise<() => void>>}
 */
export const ANALYSES = {
  async fit() {
    const rows = array([30, 50, 70, 90].map((area) => [1, area]));
    const [base, rate] = await linalg.lstsq(rows, array([112, 148, 188, 232])).read();
    return () => check(Math.abs(base - 50) + Math.abs(rate - 2) < 1e-12, `the fit is ${base} and ${rate}`);
  },
  async pcaByCovariance(rows, cols) {
    const X = table(rows, cols);
    const { vectors } = linalg.eigh(cov(X.T));
    const pairs = await matmul(X, vectors.slice`:, -2:`).toArray();
    return () => checkCoordinates(/** @type {number[][]} */ (pairs), 1);
  },
  async pcaBySvd(rows, cols) {
    const pairs = await pca(table(rows, cols), 2).coordinates.toArray();
    return () => checkCoordinates(/** @type {number[][]} */ (pairs), 0);
  },
  async gaussianProcess(n, withGradient) {
    // The points are so far apart that the matrix is diagonal, and with no noise the identity.
    const [times, values] = [100, 0].map((step) => array(Float64Array.from({ length: n }, (_, at) => 2 + step * at)));
    const params = { width: array([1]), noise: array([0]) };
    const fn = (/** @type {typeof params} */ own) => misfit({ times, values, ...own });
    const found = await (withGradient ? valueAndGrad(fn)(params).grad.noise : fn(params)).item();
    const expected = n * (withGradient ? -1.5 : 2 + Math.log(2 * Math.PI) / 2);
    return () => check(Math.abs(found / expected - 1) < 1e-12, `${found} is not ${expected}`);
  },
  async errorBars() {
    const [t, counts] = [array([0, 1, 2, 3]), array([80, 40, 20, 10])];
    const fn = (/** @type {typeof t} */ p) => expr.sum`(${p.at(0)} * exp(-${p.at(1)} * ${t}) - ${counts}) ** 2 / 2`;
    const { params } = await minimize(fn, array([50, 0.5]));
    const [[, rate], [variance]] = await Promise.all([params.read(), linalg.inv(hessian(fn)(params)).read()]);
    return () => check(Math.abs(rate - Math.LN2) < 1e-6 && variance > 0, `the rate is ${rate}`);
  },
  async poisson(side, withMultigrid) {
    const heat = full([side, side], (side + 1) ** -2);
    const { x } = await cg(laplacian(side), heat, { preconditioner: withMultigrid ? "multigrid" : undefined });
    const middle = await x.at(side >> 1, side >> 1).item();
    // The exact solution has 0.07367 there.
    return () => check(Math.abs(middle - 0.07367) < 1e-4, `the middle has ${middle}`);
  },
  async tones(side) {
    const { values } = await eigsh(laplacian(side), 6, { which: "SM", preconditioner: "multigrid" });
    const [[lowest], wanted] = [await values.read(), 8 * Math.sin(Math.PI / (2 * side + 2)) ** 2];
    return () => check(Math.abs(lowest / wanted - 1) < 1e-9, `the lowest is ${lowest}`);
  },
  async svd(n) {
    const factors = await Promise.all(Object.values(linalg.svd(table(n, n))).map((factor) => factor.read()));
    return () =>
      void residualOf("svd", TABLE.subarray(0, n * n), /** @type {Float64Array[]} */ (factors), TABLE.subarray(0, n));
  },
};
