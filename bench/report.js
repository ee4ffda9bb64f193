// The table, in Markdown.

import { median } from "./measure.js";

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {string} unit
 * @property {import("./cases/case.js").Target[]} targets
 * @property {number} [work]
 * @property {import("./cases/case.js").Point} [point]
 * @property {Record<string, number | string>} figures Each contender's median; a string says why there is none.
 * @property {Record<string, number>} best Of those who were timed more than once.
 */

export const isCost = (/** @type {string} */ unit) => ["µs", "ms", "MiB", "KB"].includes(unit);

/** @type {(task: Omit<Row, "figures" | "best">, found: Record<string, import("./cases/case.js").Samples | string>) => Row} */
export function rowOf({ name, unit, targets, work, point }, found) {
  /** @type {Row} */
  const row = { name, unit, targets, work, point, figures: {}, best: {} };
  for (const [contender, samples] of Object.entries(found)) {
    row.figures[contender] = Array.isArray(samples) ? median(samples) : samples;
    if (Array.isArray(samples) && samples.length > 1)
      row.best[contender] = Math[isCost(unit) ? "min" : "max"](...samples);
  }
  return row;
}

/** @type {Record<string, string>} */
export const TITLES = {
  ferroblas: "ferroblas",
  copy: "copy",
  tfjs: "TensorFlow.js",
  jax: "jax-js",
  ort: "onnxruntime-web",
  torch: "cuBLAS or PyTorch",
  numpy: "NumPy",
  ml: "ml-matrix",
  npts: "numpy-ts",
  processor: "ferroblas/cpu",
  loop: "JavaScript loop",
};

/** @param {number | string | undefined} figure */
export function format(figure) {
  if (typeof figure !== "number") return figure === undefined ? "" : "failed";
  return figure >= 1000 ? Math.round(figure).toLocaleString("en") : figure.toPrecision(3);
}

/**
 * @param {Row} row
 * @param {import("./cases/case.js").Target} target
 * @param {Row[]} rows
 */
function verdict({ figures, unit }, target, rows) {
  const ours = Number(figures.ferroblas);
  if (!Number.isFinite(ours)) return "not compared";
  if ("most" in target) return `${ours <= target.most ? "met" : "**missed**"}: ≤ ${target.most}`;
  if (!target.of) return `${ours >= target.least ? "met" : "**missed**"}: ≥ ${target.least}`;
  const theirs = Number(figures[target.of] ?? rows.find(({ name }) => name === target.of)?.figures.ferroblas);
  const share = isCost(unit) ? theirs / ours : ours / theirs;
  if (Number.isNaN(share)) return "not compared";
  const beside = TITLES[target.of] ?? `${target.of} (${format(theirs)})`;
  return `${share >= target.least ? "met" : "**missed**"}: ${share.toFixed(2)} × ${beside}, for ${Number(target.least.toPrecision(3))}`;
}

/** @type {(row: Row, rows: Row[]) => string} */
export const verdictsOf = (row, rows) => row.targets.map((target) => verdict(row, target, rows)).join("; ");

/** @param {string[]} cells */
const line = (cells) => `| ${cells.join(" | ")} |`;

const columns = ["Case", "Unit", ...Object.values(TITLES), "Speed against the target"];
export const HEADER = `Each cell has the median, then the best in brackets.\n\n${line(columns)}\n${line(columns.map(() => "---"))}`;

/** @type {(row: Row, rows: Row[]) => string} */
export function formatRow(row, rows) {
  const cell = (/** @type {string} */ name) =>
    format(row.figures[name]) + (name in row.best ? ` (${format(row.best[name])})` : "");
  return line([row.name, row.unit, ...Object.keys(TITLES).map(cell), verdictsOf(row, rows)]);
}
