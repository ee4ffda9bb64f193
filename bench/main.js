// Times the public API beside its peers, in one run. docs/performance.md describes the options.

import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { gpuName, init } from "ferroblas";
import { findGpu, force } from "../dist/internals.js";
import { CASES } from "./cases/index.js";
import { open as ferroblas } from "./contenders/ferroblas.js";
import { open as jax } from "./contenders/jax.js";
import { open as tfjs } from "./contenders/tfjs.js";
import { open as torch } from "./contenders/torch.js";
import { copyLimit } from "./copy-limit.js";
import { checkerOf, countOf } from "./inputs.js";
import { formatRow, HEADER } from "./report.js";

const { values: options } = parseArgs({
  options: {
    filter: { type: "string", default: "" },
    json: { type: "string" },
    peers: { type: "string", default: "tfjs,jax,torch" },
    settle: { type: "string", default: "1" },
    force: { type: "string", multiple: true, default: [""] },
  },
});
const settle = Number(options.settle);
const cases = CASES.filter(({ name }) => new RegExp(options.filter).test(name));
if (cases.length === 0) throw new Error(`No case matches ${options.filter}`);

// The peers expect a browser.
const navigator = { gpu: await findGpu(false), userAgent: "" };
Object.defineProperty(globalThis, "navigator", { value: navigator, configurable: true });
const device = await init();
const gpu = gpuName().device;
console.log(
  `${gpu}${device.adapterInfo.isFallbackAdapter ? ": a software adapter, which says nothing about a GPU" : ""}\n`,
);

/** @type {Map<string, import("./contenders/contender.js").Contender>} */
const contenders = new Map();
for (const [name, open] of Object.entries({ ferroblas, tfjs, jax, torch })) {
  const contender = (name === "ferroblas" || options.peers.split(",").includes(name)) && (await open());
  if (contender) contenders.set(name, contender);
}
const copy = cases.some(({ unit }) => unit === "GB/s") ? await copyLimit(device, settle) : Number.NaN;

/**
 * How to get each figure of a case, by contender.
 * @param {(typeof CASES)[number]} task
 * @returns {[string, () => Promise<number>][]}
 */
function measurements(task) {
  if ("summarise" in task) return [["ferroblas", async () => task.summarise(rows)]];
  if ("figures" in task) {
    // A baseline in plain WebGPU calls shares our device.
    const libraryOf = (/** @type {string} */ name) =>
      name === "plain WebGPU" ? device : contenders.get(name)?.library;
    return Object.entries(task.figures)
      .filter(([name]) => libraryOf(name))
      .map(([name, figure]) => [name, () => figure(libraryOf(name), settle)]);
  }
  const { places, check } = checkerOf(task);
  // Only large transfers leave a GPU slow for long.
  const isLarge = Object.values(task.operands).some((operand) => countOf(operand) >= 2 ** 23);
  return [...contenders]
    .filter(([name]) => name in task)
    .map(([name, { run }]) => [
      name,
      async () => {
        const { seconds, found, slack } = await run(task, places, isLarge ? settle : settle / 4);
        check(found, slack);
        const rate = task.work / seconds;
        return { "GB/s": rate / 1e9, "TFLOP/s": rate / 1e12, µs: 1e6 / rate }[task.unit];
      },
    ]);
}

/** @type {import("./report.js").Row[]} */
const rows = [];
const failures = [];
console.log(HEADER);
for (const task of cases) {
  const all = measurements(task);
  for (const variant of options.force) {
    const choices = variant
      .split(",")
      .filter(Boolean)
      .map((choice) => choice.split("="));
    if ("choices" in task) choices.push(...Object.entries(task.choices ?? {}).map((entry) => entry.map(String)));
    for (const [choice, value] of choices) force(device, choice, Number(value));
    /** @type {import("./report.js").Row} */
    const row = {
      name: `${task.name} ${variant}`.trim(),
      unit: task.unit,
      targets: task.targets,
      ...("work" in task && { work: task.work, point: task.point }),
      figures: task.unit === "GB/s" ? { copy } : {},
    };
    for (const [name, figure] of all) {
      row.figures[name] = await figure().catch((error) => String(error.message));
      if (typeof row.figures[name] === "string") failures.push(`${row.name}, ${name}: ${row.figures[name]}`);
    }
    for (const [choice] of choices) force(device, choice);
    rows.push(row);
    console.log(formatRow(row, rows));
    if (options.json) writeFileSync(options.json, `${JSON.stringify({ gpu, rows }, null, 2)}\n`);
  }
}
for (const failure of failures) console.error(failure);

for (const contender of contenders.values()) contender.close?.();
// The peers' devices would keep Node running.
process.exit(rows.some(({ figures }) => typeof figures.ferroblas === "string") ? 1 : 0);
