// node examples/poisson/main.js [side]: the temperature in a square plate that is heated evenly, and cold at its edges.

import { cleanup, init } from "ferroblas";
import { full } from "ferroblas/math";
import { cg } from "ferroblas/sparse";
import { laplacian } from "./grid.js";

await init();
const side = Number(process.argv[2] ?? 255);
const [A, heat] = [laplacian(side), full([side, side], (side + 1) ** -2)];

for (const preconditioner of /** @type {const} */ ([undefined, "multigrid"])) {
  const { x, steps, residual } = await cg(A, heat, { preconditioner });
  const middle = await x.at(side >> 1, side >> 1).item();
  console.log(
    `${preconditioner ?? "plain"}: ${middle} in the middle, after ${steps} steps, with a residual of ${residual}`,
  );
}
cleanup();
