// node examples/drum/main.js [side]: the lowest tones of a round drum, as multiples of its first.

import { cleanup, init } from "ferroblas";
import { eigsh, fromCoo } from "ferroblas/sparse";
import { laplacian } from "../poisson/grid.js";

await init();
const side = Number(process.argv[2] ?? 100);
const square = laplacian(side);

// The skin is the points within the circle. The others are held still, so their rows and columns are left out.
const middle = (side - 1) / 2;
const isSkin = (/** @type {number} */ at) =>
  Math.hypot(Math.floor(at / side) - middle, (at % side) - middle) < side / 2;
let count = 0;
const numbers = Array.from({ length: side * side }, (_, at) => (isSkin(at) ? count++ : -1));
const [{ rows, cols }, values] = [square.indices(), await square.values.read()];
const kept = [...values.keys()].filter((at) => isSkin(rows[at]) && isSkin(cols[at]));
const A = fromCoo(
  kept.map((at) => numbers[rows[at]]),
  kept.map((at) => numbers[cols[at]]),
  kept.map((at) => values[at]),
);

const found = await eigsh(A, 6, { which: "SM", preconditioner: "multigrid" });
const tones = (await found.values.read()).map(Math.sqrt);
console.log(`After ${found.steps} steps:`, Array.from(tones, (tone) => (tone / tones[0]).toFixed(3)).join(" "));
cleanup();
