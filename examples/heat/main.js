// node examples/heat/main.js: lets heat flow through a square plate with one hot edge, until it has settled.

import { cleanup, init } from "ferroblas";
import { expr, iterate, ones, zeros } from "ferroblas/math";

await init();
const [side, dtype] = [33, Float64Array];
const plate = zeros([side, side], { dtype });
expr.into(plate.at(0))`100`;

const { state, steps } = await iterate(
  { plate, change: ones(1, { dtype }) },
  ({ plate: u }) => {
    const inner = u.slice`1:-1, 1:-1`;
    const next = expr`(${u.slice`:-2, 1:-1`} + ${u.slice`2:, 1:-1`} + ${u.slice`1:-1, :-2`} + ${u.slice`1:-1, 2:`}) / 4`;
    const change = expr.max`abs(${next} - ${inner})`;
    expr.into(inner)`${next}`;
    return { plate: u, change };
  },
  { until: ({ change }) => expr`${change} < 1e-4` },
);
console.log("Steps:", steps);
console.log("In the middle:", await state.plate.at(side >> 1, side >> 1).item());
cleanup();
