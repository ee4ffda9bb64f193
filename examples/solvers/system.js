// A problem for the solvers, and their check in plain JavaScript.

import { randomFloat64Array } from "ferroblas";

/**
 * The covariance matrix of random points on a line, which is positive definite, and a right-hand side.
 * @param {number} n
 */
export function createSystem(n) {
  const points = randomFloat64Array(n, 0, 20, 1);
  const A = Float64Array.from({ length: n * n }, (_, at) => {
    const [i, j] = [Math.floor(at / n), at % n];
    return Math.exp(-Math.abs(points[i] - points[j])) + (i === j ? 0.5 : 0);
  });
  return { A, b: randomFloat64Array(n, -1, 1, 2) };
}

/**
 * ‖b − Ax‖ / (n ε ‖A‖ ‖x‖) in the maximum norm. LAPACK's tests ask for under 30.
 * @param {{ A: Float64Array, b: Float64Array }} system
 * @param {Float64Array} x
 */
export function scaledResidual({ A, b }, x) {
  const n = b.length;
  const norm = (/** @type {Float64Array} */ vector) => Math.max(...vector.map(Math.abs));
  const row = (/** @type {number} */ i) => A.subarray(i * n, (i + 1) * n);
  const residual = b.map((value, i) => row(i).reduce((rest, a, j) => rest - a * x[j], value));
  const sizes = b.map((_, i) => row(i).reduce((sum, a) => sum + Math.abs(a), 0));
  return norm(residual) / (n * Number.EPSILON * norm(sizes) * norm(x));
}
