// A curve through points that can be dragged, with a band for how sure it is.

import { array, linspace, scope } from "ferroblas/math";
import { predict } from "../../examples/gaussian-process/process.js";
import { find, rounded } from "./dom.js";
import { latest } from "./work.js";

/** The drawing's units are the data's: times run from 0 to `END`, and values between ± `REACH`, with up negative. */
const [END, REACH, SAMPLES] = [10, 3, 201];
/** @type {Record<string, number[]>} */
const MOVES = { ArrowLeft: [-0.1, 0], ArrowRight: [0.1, 0], ArrowUp: [0, -0.1], ArrowDown: [0, 0.1] };

/** @type {(point: SVGCircleElement, changed: () => void) => void} */
function makeMovable(point, changed) {
  /** @type {(x: number, y: number) => void} */
  function moveTo(x, y) {
    point.cx.baseVal.value = Math.min(Math.max(x, 0), END);
    point.cy.baseVal.value = Math.min(Math.max(y, -REACH), REACH);
    changed();
  }
  point.onpointerdown = ({ pointerId }) => point.setPointerCapture(pointerId);
  point.onpointermove = ({ pointerId, clientX, clientY }) => {
    if (!point.hasPointerCapture(pointerId)) return;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(point.getScreenCTM()?.inverse());
    moveTo(x, y);
  };
  point.onkeydown = (event) => {
    if (!MOVES[event.key]) return;
    event.preventDefault();
    const [right, down] = MOVES[event.key];
    moveTo(point.cx.baseVal.value + right, point.cy.baseVal.value + down);
  };
}

/** @type {import("./dom.js").Start} */
export function start({ form, fields, status }) {
  const points = [...form.querySelectorAll("circle")];
  const at = linspace(0, END, SAMPLES);
  const corners = (/** @type {number[]} */ values) => values.map((value, i) => `${(END * i) / (SAMPLES - 1)},${value}`);

  const redraw = latest(status, async () => {
    const begun = performance.now();
    const found = scope(() => {
      const [times, values, width, noise] = [
        points.map(({ cx }) => cx.baseVal.value),
        points.map(({ cy }) => cy.baseVal.value),
        [fields.width.valueAsNumber],
        [fields.noise.valueAsNumber ** 2],
      ].map((numbers) => array(Float64Array.from(numbers)));
      return Object.values(predict({ times, values, width, noise }, at));
    });
    const [curve, deviation] = await Promise.all(found.map((one) => one.toArray().finally(() => one.destroy())));
    const [above, below] = [-2, 2].map((times) => corners(curve.map((value, i) => value + times * deviation[i])));
    find(form, ".band").setAttribute("points", [...above, ...below.reverse()].join(" "));
    find(form, ".mean").setAttribute("points", corners(curve).join(" "));
    return `Solved in f64 and read back in ${rounded(performance.now() - begun)} ms.`;
  });
  for (const point of points) makeMovable(point, redraw);
  form.oninput = redraw;
  redraw();
}
