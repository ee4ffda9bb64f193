// Times the public API beside its peers, in one run. docs/performance.md describes the options.

import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { findGpu } from "../dist/internals.js";
import * as browser from "./browser.js";
import { FIRST_VISITS, IN_NODE, PACKAGE } from "./cases/first-visits.js";
import { CASES } from "./cases/index.js";
import { MEAN_OF_BATCHES } from "./cases/linalg.js";
import { formatCliffs } from "./cliffs/report.js";
import { startPython } from "./contenders/python.js";
import { recordMeasurements } from "./measurements.js";
import { formatRow, HEADER, rowOf } from "./report.js";
import { openRunner } from "./runner.js";

const { values: options } = parseArgs({
  options: {
    browser: { type: "boolean" },
    filter: { type: "string", default: "" },
    json: { type: "string" },
    record: { type: "boolean" },
    peers: { type: "string", default: "tfjs,jax,ort,torch,ml,npts" },
    settle: { type: "string", default: "1" },
    cliffs: { type: "string" },
    seed: { type: "string", default: "1" },
    force: { type: "string", multiple: true, default: [""] },
  },
});
for (const [name, text] of Object.entries({ cliffs: options.cliffs ?? "1", seed: options.seed })) {
  if (!/^[1-9]\d{0,5}$/.test(text))
    throw new Error(`--${name} must be a whole number from 1 to 999999; received ${text}`);
}
const all = [...(options.browser ? FIRST_VISITS : IN_NODE), ...CASES, MEAN_OF_BATCHES, ...PACKAGE];
const cases = all.filter(({ name }) => new RegExp(options.filter).test(name));
if (cases.length === 0 && !options.cliffs) throw new Error(`No case matches ${options.filter}`);

if (!options.browser) {
  // The peers expect a browser.
  const navigator = { gpu: await findGpu(false), userAgent: "" };
  Object.defineProperty(globalThis, "navigator", { value: navigator, configurable: true });
}
const wanted = options.cliffs ? [] : options.peers.split(",");
const python = wanted.includes("torch") ? await startPython() : undefined;
const peers = wanted.filter((name) => (name !== "torch" || python) && (name !== "ort" || options.browser));
const runner = await (options.browser ? browser.openRunner : openRunner)(
  { peers, settle: Number(options.settle) },
  async (job, args) => python?.ask(job, args),
);
const { name: gpu, isSoftware } = await runner.describeGpu();
const host = options.browser ? "Chromium" : "Node";
console.log(`${gpu} in ${host}${isSoftware ? ": a software adapter, which says nothing about a GPU" : ""}\n`);

if (options.cliffs) {
  const found = await runner.findCliffs({
    draws: Number(options.cliffs),
    seed: Number(options.seed),
    filter: options.filter,
  });
  if (options.json) writeFileSync(options.json, `${JSON.stringify({ gpu, host, ...found }, null, 2)}\n`);
  console.log(formatCliffs(found));
  process.exit(0);
}

const copy = cases.some(({ unit }) => unit === "GB/s") ? await runner.copyLimit() : [];

/** @type {import("./report.js").Row[]} */
const rows = [];

/** @type {(task: (typeof all)[number], variant: string) => ReturnType<typeof runner.measure>} */
async function measure(task, variant) {
  if ("summarise" in task) return { ferroblas: task.summarise(rows) };
  if ("observe" in task) return { ferroblas: await task.observe().catch((error) => String(error.message)) };
  const forced = variant.match(/[^,]+/g)?.map((choice) => choice.split("=")) ?? [];
  return runner.measure(task.name, Object.fromEntries(forced.map(([choice, value]) => [choice, Number(value)])));
}

console.log(HEADER);
for (const task of cases) {
  for (const variant of options.force) {
    const found = { ...(task.unit === "GB/s" && { copy }), ...(await measure(task, variant)) };
    rows.push(rowOf({ ...task, name: `${task.name} ${variant}`.trim() }, found));
    console.log(formatRow(rows[rows.length - 1], rows));
    if (options.json) writeFileSync(options.json, `${JSON.stringify({ gpu, host, rows }, null, 2)}\n`);
  }
}
for (const { name, figures } of rows) {
  for (const [contender, figure] of Object.entries(figures)) {
    if (typeof figure === "string") console.error(`${name}, ${contender}: ${figure}`);
  }
}

if (options.record) recordMeasurements({ gpu, host, rows });

python?.close();
// The peers' devices would keep Node running. Puppeteer closes its browsers at an exit.
process.exit(rows.some(({ figures }) => typeof figures.ferroblas === "string") ? 1 : 0);
