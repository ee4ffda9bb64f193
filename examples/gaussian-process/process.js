// Regression by a Gaussian process: a smooth curve through noisy points, and how sure it is.

import { expr, linalg, matmul, scope, sum } from "ferroblas/math";

/** @typedef {import("ferroblas").GpuVector<Float64Array>} Vector */

/**
 * @typedef {object} Model
 * @property {Vector} times
 * @property {Vector} values
 * @property {Vector} width One number: how far apart two times must be for their values to differ freely.
 * @property {Vector} noise One number: the variance of the errors in `values`.
 */

/** @type {(a: Vector, b: Vector, width: Vector) => import("ferroblas").GpuMatrix<Float64Array>} */
const covariance = (a, b, width) => expr`exp(-((${a.asMatrix(a.length, 1)} - ${b}) ** 2) / (2 * ${width} ** 2))`;

/** @param {Model} model */
const factorOf = ({ times, width, noise }) =>
  linalg.cholesky(expr`${covariance(times, times, width)} + (row == col ? ${noise} : 0)`);

/**
 * Minus the logarithm of the chance of the values, which is least for the `width` and `noise` that explain them best.
 * @param {Model} model
 */
export function misfit(model) {
  const [L, { values }] = [factorOf(model), model];
  const [distance, spread] = [matmul(values, linalg.choleskySolve(L, values)), expr.sum`log(${L.diagonal()})`];
  return expr`${distance} / 2 + ${spread} + ${(values.length / 2) * Math.log(2 * Math.PI)}`;
}

/**
 * The curve at other times, and its standard deviation.
 * @param {Model} model
 * @param {Vector} at
 */
export const predict = (model, at) =>
  scope(() => {
    const [L, across] = [factorOf(model), covariance(model.times, at, model.width)];
    const explained = linalg.solveTriangular(L, across, { lower: true });
    return {
      curve: matmul(linalg.choleskySolve(L, model.values), across),
      deviation: expr`sqrt(max(0, 1 - ${sum(expr`${explained} ** 2`, { axis: 0 })}))`,
    };
  });
