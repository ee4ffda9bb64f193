// node examples/gaussian-process/main.js: finds the width and the noise that best explain 200 points, and predicts with them.

import { cleanup, init } from "ferroblas";
import { minimize } from "ferroblas/grad";
import { arange, array, expr } from "ferroblas/math";
import { misfit, predict } from "./process.js";

await init();
const index = arange(200);
const times = expr`10 * (${index} * 0.6180339887498949 % 1)`;
const values = expr`sin(2 * ${times}) + 0.1 * cos(${index} ** 2)`;

/** Both must be positive, so it is their logarithms that vary. */
const modelOf = (/** @type {Record<string, import("./process.js").Vector>} */ logs) => ({
  times,
  values,
  width: expr`exp(${logs.width})`,
  noise: expr`exp(${logs.noise})`,
});

const start = { width: array([0]), noise: array([-3]) };
const { params, value, converged } = await minimize((logs) => misfit(modelOf(logs)), start);
if (!converged) throw new Error("The search found no minimum.");
const model = modelOf(params);
console.log("The log likelihood:", -value);
console.log("The width and the noise:", await model.width.item(), await model.noise.item());

const { curve, deviation } = predict(model, array([2.5, 5, 11]));
console.log("The curve at 2.5, 5 and 11:", ...(await curve.toArray()));
console.log("Its deviation there:", ...(await deviation.toArray()));
cleanup();
