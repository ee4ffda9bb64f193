// The steady temperature of a plate whose edges stay at 0, and which is heated and cooled where the visitor paints.

import { draw, expr, fromImage, scope, zeros } from "ferroblas/math";
import { cg, multigrid } from "ferroblas/sparse";
import { laplacian } from "../../examples/poisson/grid.js";
import { find, rounded } from "./dom.js";
import { createPad } from "./pad.js";
import { latest } from "./work.js";

const [SIDE, TOLERANCE, CONTOURS] = [255, 1e-10, 10];
/** Heat is painted in red, and cold in blue. @type {Record<string, string>} */
const PAINTS = { heat: "#f00", cold: "#00f" };

/** The heat that goes in at each point. @param {ImageData} painting */
const sourcesOf = (painting) =>
  scope(() => {
    const pixels = fromImage(painting, { dtype: Float64Array });
    return expr`(${pixels.slice`..., 0`} - ${pixels.slice`..., 2`}) * ${pixels.slice`..., 3`}`;
  });

/** Warm is orange and cold is blue, in bands like a map's contours. @param {import("ferroblas").GpuArray<Float64Array>} temperature */
const coloursOf = (temperature) =>
  scope(() => {
    const band = expr`round(${CONTOURS} * ${temperature} / max(${expr.max`abs(${temperature})`}, 1e-300))`;
    return expr.into(zeros([SIDE, SIDE, 3]))`
      const level = ${band.slice`..., None`} / ${CONTOURS};
      0.1 + abs(level) * (level > 0 ? 1.3 - 0.55 * col : 0.2 + 0.5 * col)`;
  });

/** @type {import("./dom.js").Start} */
export function start({ form, fields, status }) {
  const [result, painting] = form.querySelectorAll("canvas");
  const A = laplacian(SIDE);
  // It depends only on the grid, so one serves every painting.
  const preconditioner = multigrid(A);

  const solve = latest(status, async () => {
    const options = { preconditioner: await preconditioner, tolerance: TOLERANCE };
    const [sources, begun] = [sourcesOf(pad.brush.getImageData(0, 0, SIDE, SIDE)), performance.now()];
    const { x, steps, residual } = await cg(A, sources, options).finally(() => sources.destroy());
    const [milliseconds, colours] = [performance.now() - begun, coloursOf(x)];
    x.destroy();
    await draw(colours, result).finally(() => colours.destroy());
    const size = (SIDE * SIDE).toLocaleString("en");
    return `Solved ${size} equations in ${steps} steps and ${rounded(milliseconds)} ms, with a residual of ${residual.toPrecision(2)}.`;
  });

  const pad = createPad(painting, find(form, ".pen"), solve);
  pad.brush.lineWidth = 10;
  Object.assign(pad.brush, { strokeStyle: PAINTS.heat }).stroke(new Path2D("M55,170 Q50,70 120,75"));
  Object.assign(pad.brush, { strokeStyle: PAINTS.cold }).stroke(new Path2D("M140,190 Q205,195 200,100"));
  form.oninput = () => Object.assign(pad.brush, { strokeStyle: PAINTS[fields.paint.value] });
  form.dispatchEvent(new Event("input"));
  fields.clear.onclick = pad.clear;
  solve();
}
