// node examples/error-bars/main.js: fits a dying oscillation to 500 noisy points, and says how well each parameter is known.

import { cleanup, init } from "ferroblas";
import { hessian, minimize } from "ferroblas/grad";
import { arange, array, expr, linalg, linspace } from "ferroblas/math";

await init();
const n = 500;
const t = linspace(0, 10, n);
const y = expr`2 * exp(-0.3 * ${t}) * cos(1.5 * ${t}) + 0.1 * cos(${arange(n)} ** 2)`;

/** Half the sum of the squared errors, for a height, a rate of decay and a frequency. */
const misfit = (/** @type {import("ferroblas").GpuVector<Float64Array>} */ p) =>
  expr.sum`(${p.at(0)} * exp(-${p.at(1)} * ${t}) * cos(${p.at(2)} * ${t}) - ${y}) ** 2 / 2`;

const { params, value, converged } = await minimize(misfit, array([1, 0.5, 1.3]));
if (!converged) throw new Error("The search found no minimum.");

// The more sharply the misfit curves, the better a parameter is known. What is left of it tells the variance of the noise.
const variance = (2 * value) / (n - params.size);
const errors = expr`sqrt(${variance} * ${linalg.inv(hessian(misfit)(params)).diagonal()})`;
console.log("Height, decay and frequency:", ...(await params.toArray()));
console.log("Their standard errors:", ...(await errors.toArray()));
cleanup();
