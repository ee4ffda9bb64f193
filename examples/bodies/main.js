// node examples/bodies/main.js: moves 500 bodies by their gravity, and shows that their energy is kept.

import { cleanup, init } from "ferroblas";
import { expr, iterate, linspace, zeros } from "ferroblas/math";

await init();
const [n, dt, softening] = [500, 0.01, 0.01];
const x = expr`sin(${linspace(1, n, n).slice`:, None`} ** 2 * ${linspace(1, 3, 3)})`;

/** @import { GpuArray } from "ferroblas/math" */
/** @typedef {{ x: GpuArray<Float64Array>, v: GpuArray<Float64Array> }} Bodies */

/** One over the distance of each pair. */
const nearness = (/** @type {Bodies["x"]} */ x) =>
  expr`1 / sqrt(${expr.sum({ axis: 2, keepDims: true })`(${x} - ${x.slice`:, None`}) ** 2`} + ${softening})`;

/** @param {Bodies} bodies */
function step({ x, v }) {
  const halfway = expr`${x} + ${dt / 2} * ${v}`;
  // These n × n × 3 terms are never stored.
  const pull = expr.mean({
    axis: 1,
  })`const r = ${nearness(halfway)}; (${halfway} - ${halfway.slice`:, None`}) * r * r * r`;
  const faster = expr`${v} + ${dt} * ${pull}`;
  return { x: expr`${halfway} + ${dt / 2} * ${faster}`, v: faster };
}

/** @param {Bodies} bodies */
const energy = ({ x, v }) => expr`(${expr.sum`${v} ** 2`} / ${n} - ${expr.mean`${nearness(x)}`}) / 2`.item();

const start = { x, v: zeros([n, 3], { dtype: Float64Array }) };
const { state } = await iterate(start, step, { max: 20 });
console.log("Energy before and after:", await energy(start), await energy(state));
console.log("The first body:", ...(await state.x.at(0).toArray()));
cleanup();
