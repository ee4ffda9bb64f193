// Draws one case as a bar for each contender.

import { barX, plot, text } from "@observablehq/plot";
import { format, isCost, TITLES } from "../report.js";
import { document, framed, WIDTH } from "./frame.js";

const HEIGHT = 176;
const NATIVE = TITLES.torch;

/**
 * @param {string} title
 * @param {string} native What stands for CUDA in this case.
 * @param {import("../measurements.js").Measurement[]} lines
 */
export function bars(title, native, lines) {
  const [{ unit, gpu, host }] = lines;
  const data = lines
    .filter(({ median, contender }) => Number(median) > 0 && contender !== TITLES.copy)
    .map(({ contender, median }) => ({ name: contender === NATIVE ? native : contender, figure: Number(median) }));
  const place = { x: "figure", y: "name" };
  const note = { frameAnchor: /** @type {const} */ ("top-left"), dx: -114 };
  const chart = plot({
    document,
    width: WIDTH,
    height: HEIGHT,
    marginTop: 52,
    marginLeft: 126,
    marginRight: 62,
    marginBottom: 8,
    style: { fontSize: "12px" },
    x: { axis: null },
    y: {
      label: null,
      tickSize: 0,
      padding: 0.3,
      domain: data.map(({ name }) => name),
      range: [52, 52 + 29 * data.length],
    },
    marks: [
      text([title], { ...note, dy: -42, fontSize: 13, fontWeight: "bold" }),
      text([`${unit}, ${isCost(unit) ? "shorter" : "longer"} is faster. ${gpu}, ${host}`], {
        ...note,
        dy: -23,
        fontSize: 11,
      }),
      barX(data, { ...place, rx: 2, fill: ({ name }) => (name === "ferroblas" ? "#d9500f" : "#98928a") }),
      text(data, { ...place, text: ({ figure }) => format(figure), textAnchor: "start", dx: 5 }),
    ],
  });
  return framed(HEIGHT, chart);
}
