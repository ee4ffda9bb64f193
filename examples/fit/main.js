// node examples/fit/main.js: fits a polynomial of degree 9 to 10,000 noisy points, by least squares.

import { cleanup, init } from "ferroblas";
import { arange, expr, linalg, linspace, matmul, norm } from "ferroblas/math";

await init();
const n = 10_000;
const x = linspace(0, 1, n);
const y = expr`exp(3 * ${x}) + 0.01 * cos(${arange(n)} ** 2)`;

// A column for each power of x. They are so nearly alike that f32 could not tell them apart.
const powers = expr`${x.slice`:, None`} ** ${arange(10)}`;
const coefficients = linalg.lstsq(powers, y);
console.log("Coefficients:", ...(await coefficients.toArray()));
console.log("What is left over:", await norm(expr`${y} - ${matmul(powers, coefficients)}`).item());
cleanup();
