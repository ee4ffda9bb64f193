// npm run bench:plot -- results.json: draws the sweep as docs/sweep.svg.

import { readFileSync, writeFileSync } from "node:fs";
import { dot, plot } from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { TITLES } from "./report.js";

const COLOURS = { torch: "#76b900", tfjs: "#3b7dd8", jax: "#9a6fd0", ferroblas: "#d9500f" };
const SYMBOLS = /** @type {const} */ (["square", "triangle", "cross", "circle"]);
const [WIDTH, LEGEND] = [960, 40];

/** @type {{ gpu: string, rows: import("./report.js").Row[] }} */
const { gpu, rows } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const { document } = parseHTML("<html></html>");

/**
 * A chart of the routines' cases, or none if the run left them out.
 * @type {(routines: RegExp, x: import("@observablehq/plot").ScaleOptions) => Element[]}
 */
function panels(routines, x) {
  const chosen = rows.flatMap(({ point, ...row }) =>
    point && routines.test(point.panel) ? [{ ...point, ...row }] : [],
  );
  if (chosen.length === 0) return [];
  const labels = [...new Set(chosen.map(({ label }) => label))];
  const points = Object.keys(COLOURS).flatMap((contender) =>
    chosen
      .map(({ panel, label, figures }) => ({ panel, label, contender, rate: figures[contender] }))
      .filter(({ rate }) => typeof rate === "number"),
  );
  const chart = plot({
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
  return [chart];
}

const charts = [
  ...panels(/sgemm/, { zero: true }),
  ...panels(/sgemv/, { zero: true }),
  ...panels(/saxpy|sdot/, { type: "log", tickFormat: "~f" }),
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
const title = `<title>The sweep on ${gpu.replace(/[<&]/g, "")}</title><rect width="100%" height="100%" fill="white"/>`;
writeFileSync(
  "docs/sweep.svg",
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${top}" font-family="system-ui, sans-serif" font-size="13">${title}${legend.join("")}${charts.map(({ outerHTML }) => outerHTML).join("")}</svg>\n`,
);
