// node examples/gaussian-process/main.js: chooses the width that best explains 300 noisy points, and predicts with it.

import { cleanup, init } from "ferroblas";
import { arange, array, expr } from "ferroblas/math";
import { predict, recordLikelihood } from "./process.js";

await init();
const index = arange(300);
const times = expr`10 * (${index} * 0.6180339887498949 % 1)`;
const values = expr`sin(2 * ${times}) + 0.1 * cos(${index} ** 2)`;
const model = { times, values, width: array([1]), noise: array([0.005]) };

const { program, likelihood } = await recordLikelihood(model);
let best = { width: 0, found: Number.NEGATIVE_INFINITY };
for (const width of [0.25, 0.5, 1, 1.5, 2]) {
  model.width.write(Float64Array.of(width));
  program.run();
  const found = await likelihood.item();
  console.log(`Log likelihood at width ${width}:`, found);
  if (found > best.found) best = { width, found };
}

model.width.write(Float64Array.of(best.width));
const { curve, deviation } = predict(model, array([2.5, 5, 11]));
console.log("The curve at 2.5, 5 and 11:", ...(await curve.toArray()));
console.log("Its deviation there:", ...(await deviation.toArray()));
cleanup();
