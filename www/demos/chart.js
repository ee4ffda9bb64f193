// A chart of lines, in the site's colours.

import { line, plot } from "@observablehq/plot";

const COLOURS = ["brand", "indigo", "green", "purple", "text"].map((name) => `var(--vp-c-${name}-1)`);

/** @type {(x: number[], lines: number[][], options?: import("@observablehq/plot").PlotOptions) => Element} */
export function lineChart(x, lines, options) {
  const chart = plot({
    width: 480,
    marginLeft: 56,
    marginBottom: 40,
    style: { fontSize: "14px" },
    y: { grid: true },
    marks: lines.map((y, at) => line(y, { x, y, stroke: COLOURS[at % COLOURS.length] })),
    ...options,
  });
  // Its parts have labels that would only clutter a screen reader.
  for (const part of chart.querySelectorAll("[aria-label]")) part.removeAttribute("aria-label");
  return Object.assign(chart, { role: "img", ariaLabel: `A plot of ${x.length} points` });
}
