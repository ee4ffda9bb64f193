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

/** @type {(routines: RegExp, height: number, x: import("@observablehq/plot").ScaleOptions) => Element} */
function panels(routines, height, x) {
  const chosen = rows.flatMap(({ point, ...row }) =>
    point && routines.test(point.panel) ? [{ ...point, ...row }] : [],
  );
  const points = Object.keys(COLOURS).flatMap((contender) =>
    chosen
      .map(({ panel, label, figures }) => ({ panel, label, contender, rate: figures[contender] }))
      .filter(({ rate }) => typeof rate === "number"),
  );
  return plot({
    document,
    width: WIDTH,
    height,
    marginLeft: 150,
    marginBottom: 45,
    style: { fontSize: "12px", color: "#222" },
    x: { label: chosen[0].unit, grid: true, ticks: 5, ...x },
    y: { label: null, grid: true, domain: [...new Set(chosen.map(({ label }) => label))] },
    fx: { label: null },
    color: { domain: Object.keys(COLOURS), range: Object.values(COLOURS) },
    symbol: { domain: Object.keys(COLOURS), range: SYMBOLS },
    marks: [dot(points, { x: "rate", y: "label", fx: "panel", fill: "contender", symbol: "contender", r: 4 })],
  });
}

const charts = [
  panels(/sgemm/, 420, { zero: true }),
  panels(/sgemv/, 180, { zero: true }),
  panels(/saxpy|sdot/, 280, { type: "log", tickFormat: "~f" }),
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
