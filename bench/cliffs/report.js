// What the cliff finder prints, in Markdown.

import { median } from "../measure.js";

/** @import { Finding, Roofline } from "./index.js" */

/** The functions that are listed for each family. */
const SHOWN = 12;

const ratioOf = (/** @type {Finding} */ { seconds, least }) => seconds / least;
const micro = (/** @type {number} */ seconds) => Math.round(1e6 * seconds).toLocaleString("en");

/** @param {{ roofline: Roofline, findings: Finding[] }} found */
export function formatCliffs({ roofline: { bytes, f32, f64, call }, findings }) {
  const rates = [bytes / 1e9, f32 / 1e12, f64 / 1e12, call * 1e6].map((rate) => Number(rate.toPrecision(3)));
  const lines = [
    `The roofline: ${rates[0]} GB/s, ${rates[1]} TFLOP/s in f32 and ${rates[2]} in f64, and ${rates[3]} µs a call.`,
  ];
  for (const family of new Set(findings.map(({ family }) => family))) {
    const own = findings.filter((one) => one.family === family).sort((a, b) => ratioOf(b) - ratioOf(a));
    const within = Math.round((100 * own.filter((one) => ratioOf(one) <= 4).length) / own.length);
    const worst = own.filter(({ name }, at) => own.findIndex((one) => one.name === name) === at).slice(0, SHOWN);
    lines.push(
      `\n${family}: ${own.length} calls. The median takes ${median(own.map(ratioOf)).toFixed(1)} × the roofline, and ${within} % at most 4 ×.\n`,
      "| × the roofline | µs | Each function's worst call |\n| --- | --- | --- |",
      ...worst.map((one) => `| ${ratioOf(one).toFixed(1)} | ${micro(one.seconds)} | ${one.name}(${one.call}) |`),
    );
  }
  return lines.join("\n");
}
