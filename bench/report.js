// The table, in Markdown.

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {string} unit
 * @property {import("./cases/case.js").Target[]} targets
 * @property {number} [work]
 * @property {import("./cases/case.js").Point} [point]
 * @property {Record<string, number | string>} figures By contender; a string says why there is none.
 */

/** @type {Record<string, string>} */
export const TITLES = {
  ferroblas: "ferroblas",
  copy: "copy",
  tfjs: "TensorFlow.js",
  jax: "jax-js",
  torch: "cuBLAS or PyTorch",
};

/** @param {number | string | undefined} figure */
function format(figure) {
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
  const share = unit === "µs" ? theirs / ours : ours / theirs;
  if (Number.isNaN(share)) return "not compared";
  const beside = TITLES[target.of] ?? `${target.of} (${format(theirs)})`;
  return `${share >= target.least ? "met" : "**missed**"}: ${share.toFixed(2)} × ${beside}, for ${target.least}`;
}

/** @param {string[]} cells */
const line = (cells) => `| ${cells.join(" | ")} |`;

const columns = ["Case", "Unit", ...Object.values(TITLES), "Speed against the target"];
export const HEADER = `${line(columns)}\n${line(columns.map(() => "---"))}`;

/** @type {(row: Row, rows: Row[]) => string} */
export function formatRow(row, rows) {
  const verdicts = row.targets.map((target) => verdict(row, target, rows)).join("; ");
  return line([row.name, row.unit, ...Object.keys(TITLES).map((name) => format(row.figures[name])), verdicts]);
}
