// Draws one routine at many shapes: a dot for each contender at each.

import { dot, plot, text } from "@observablehq/plot";
import { CASES } from "../cases/index.js";
import { TITLES } from "../report.js";
import { document, framed, WIDTH } from "./frame.js";

/** These can be read on a light ground and on a dark one. */
const COLOURS = { torch: "#5f9400", tfjs: "#3b7dd8", jax: "#9a6fd0", ferroblas: "#d9500f" };
const SYMBOLS = /** @type {const} */ (["square", "triangle", "cross", "circle"]);
const [HEAD, FOOT, ROW, LABELS] = [74, 42, 18, 140];

/** @type {(title: string, panel: string, measurements: import("../measurements.js").Measurement[]) => string} */
export function sweep(title, panel, measurements) {
  const chosen = CASES.flatMap((task) =>
    "point" in task && task.point?.panel === panel ? { ...task.point, ...task } : [],
  );
  const contenders = Object.keys(COLOURS);
  const points = contenders.flatMap((contender) =>
    chosen.map(({ name, label }) => {
      const line = measurements.find((line) => line.case === name && line.contender === TITLES[contender]);
      return { label, contender, rate: Number(line?.median) };
    }),
  );
  const [height, frameAnchor] = [HEAD + ROW * chosen.length + FOOT, /** @type {const} */ ("top-left")];
  const legend = Object.entries(COLOURS).map(([name, fill], at) =>
    text([`${"■▲✚●"[at]} ${TITLES[name]}`], {
      frameAnchor,
      fill,
      dx: 12 - LABELS + 150 * (at % 2),
      dy: -40 + 17 * (at >> 1),
    }),
  );
  const chart = plot({
    document,
    width: WIDTH,
    height,
    marginTop: HEAD,
    marginLeft: LABELS,
    marginBottom: FOOT,
    style: { fontSize: "12px" },
    x: { label: `${chosen[0].unit}, further right is faster`, grid: true, ticks: 4, zero: true },
    y: { label: null, grid: true, domain: chosen.map(({ label }) => label) },
    color: { domain: contenders, range: Object.values(COLOURS) },
    symbol: { domain: contenders, range: SYMBOLS },
    marks: [
      text([title], { frameAnchor, dx: 12 - LABELS, dy: 10 - HEAD, fontSize: 13, fontWeight: "bold" }),
      ...legend,
      dot(points, { x: "rate", y: "label", fill: "contender", symbol: "contender", r: 4 }),
    ],
  });
  return framed(height, chart);
}
