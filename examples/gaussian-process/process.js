// Regression by a Gaussian process: a smooth curve through noisy points, and how sure it is.

import { record } from "ferroblas";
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
 * Records the log likelihood as one program. Write a new `width` or `noise`, run it, and read `likelihood`.
 * @param {Model} model
 */
export async function recordLikelihood(model) {
  const { values } = model;
  const likelihood = expr`${model.width} * 0`;
  const program = await record(values.device, () => {
    const L = factorOf(model);
    const [misfit, spread] = [matmul(values, linalg.choleskySolve(L, values)), sum(expr`log(${L.diagonal()})`)];
    expr.into(likelihood)`-0.5 * ${misfit} - ${spread} - ${0.5 * values.length * Math.log(2 * Math.PI)}`;
  });
  return { program, likelihood };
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
