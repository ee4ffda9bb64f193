// docs/measurements.csv, which has the latest figures of every case: a line for each contender.

import { readFileSync, writeFileSync } from "node:fs";
import { csvFormat, csvParse } from "d3-dsv";
import { TITLES, verdictsOf } from "./report.js";

const COLUMNS = /** @type {const} */ (["case", "unit", "contender", "median", "best", "verdict", "gpu", "host"]);

/** @typedef {Record<(typeof COLUMNS)[number], string>} Measurement A median is a number, or says why there is none. */

const MEASUREMENTS = "docs/measurements.csv";

/** @returns {Measurement[]} */
export function readMeasurements(path = MEASUREMENTS) {
  // A spreadsheet may have saved it with a byte order mark.
  const text = readFileSync(path, "utf8").replace(/^\ufeff/, "");
  const lines = /** @type {import("d3-dsv").DSVRowArray<keyof Measurement>} */ (csvParse(text));
  const missing = COLUMNS.filter((name) => !lines.columns.includes(name));
  if (missing.length > 0) throw new Error(`${path} must be UTF-8 with commas, and have the column ${missing[0]}`);
  return lines.filter((line) => line.case);
}

/** @param {Measurement[]} lines */
export function groupByCase(lines) {
  const byCase = /** @type {Map<string, Measurement[]>} */ (new Map());
  for (const line of lines) byCase.set(line.case, [...(byCase.get(line.case) ?? []), line]);
  return byCase;
}

/** @param {number | string | undefined} figure */
const cellOf = (figure) =>
  typeof figure === "number" ? String(Number(figure.toPrecision(4))) : figure ? "failed" : "";

/**
 * Each case of the run replaces all that the file had for it, so that a case's figures are always from one run.
 * @param {{ gpu: string, host: string, rows: import("./report.js").Row[] }} run
 */
export function recordMeasurements({ gpu, host, rows }) {
  const byCase = groupByCase(readMeasurements());
  for (const row of rows) {
    const lines = Object.entries(row.figures).map(([name, figure]) => ({
      case: row.name,
      unit: row.unit,
      contender: TITLES[name] ?? name,
      median: cellOf(figure),
      best: cellOf(row.best[name]),
      verdict: name === "ferroblas" ? verdictsOf(row, rows).replaceAll("*", "") : "",
      gpu,
      host,
    }));
    byCase.set(row.name, lines);
  }
  writeFileSync(MEASUREMENTS, `${csvFormat([...byCase.values()].flat(), COLUMNS)}\n`);
}
