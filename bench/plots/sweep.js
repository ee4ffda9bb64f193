// Draws the sweep: a dot for each contender at each shape.

import { dot, plot } from "@observablehq/plot";
import { CASES } from "../cases/index.js";
import { TITLES } from "../report.js";
import { document, framed } from "./frame.js";

/** @import { Measurement } from "../measurements.js" */

const COLOURS = { torch: "#76b900", tfjs: "#3b7dd8", jax: "#9a6fd0", ferroblas: "#d9500f" };
const SYMBOLS = /** @type {const} */ (["square", "triangle", "cross", "circle"]);
const [WIDTH, LEGEND] = [960, 40];

/** @type {(measurements: Measurement[], routines: RegExp, x: import("@observablehq/plot").ScaleOptions) => Element} */
function panels(measurements, routines, x) {
  const chosen = CASES.flatMap((task) =>
    "point" in task && task.point && routines.test(task.point.panel) ? [{ ...task.point, ...task }] : [],
  );
  const labels = [...new Set(chosen.map(({ label }) => label))];
  const points = Object.keys(COLOURS).flatMap((contender) =>
    chosen.map(({ name, panel, label }) => {
      const line = measurements.find((line) => line.case === name && line.contender === TITLES[contender]);
      return { panel, label, contender, rate: Number(line?.median) };
    }),
  );
  return plot({
    document,
    width: WIDTH,
    height: 80 + 20 * labels.length,
    marginLeft: 150,
    marginBottom: 45,
    style: { fontSize: "12px", color: "#222" },
    x: { label: chosen[0].unit, grid: true, ticks: 5, ...x },
    y: { label: null, grid: true, domain: labels },
    fx: { label: null },
    color: { domain: Object.keys(COLOURS), range: Object.values(COLOURS) },
    symbol: { domain: Object.keys(COLOURS), range: SYMBOLS },
    marks: [dot(points, { x: "rate", y: "label", fx: "panel", fill: "contender", symbol: "contender", r: 4 })],
  });
}

/** @param {Measurement[]} measurements */
export function sweep(measurements) {
  const charts = [
    panels(measurements, /sgemm/, { zero: true }),
    panels(measurements, /sgemv/, { zero: true }),
    panels(measurements, /saxpy|sdot/, { type: "log", tickFormat: "~f" }),
  ];
  let top = LEGEND;
  for (const chart of charts) {
    chart.setAttribute("y", String(top));
    top += Number(chart.getAttribute("height"));
  }
  const legend = Object.entries(COLOURS).map(
    ([name, fill], at) =>
      `<text x="${780 - 165 * at}" y="24" fill="${fill}" font-weight="bold">${"■▲✚●"[at]} ${TITLES[name]}</text>`,
  );
  return framed(WIDTH, top, [...legend, ...charts.map(({ outerHTML }) => outerHTML)]);
}
