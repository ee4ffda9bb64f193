// Writes the parts of the site that come from other files: the reference, the measurements, the demos' sources and the digits.

import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { groupByCase, readMeasurements } from "../bench/measurements.js";
import { loadDigits } from "../examples/digits/data.js";
import { DEMOS } from "../www/demos/list.js";
import { writeReference } from "../www/reference/write.js";
import { ROOT } from "./shell.js";

const GENERATED = join(ROOT, "www/generated");

function measurementsPage() {
  const lines = readMeasurements(join(ROOT, "docs/measurements.csv"));
  const rows = [...groupByCase(lines)].map(([name, all]) => {
    const figures = all.map(({ contender, median, best }) => `${contender}: **${median}**${best && ` (${best})`}`);
    const [{ unit, gpu, host }, verdict] = [all[0], all.map(({ verdict }) => verdict).join("")];
    return `| ${name} | ${unit} | ${figures.join("<br>")} | ${verdict} | ${gpu}, ${host} |`;
  });
  return `---
aside: false
search: false
---

# Every measurement

Each figure is a median, with the best in brackets. [Performance](/docs/performance) has the method.

| Case | Unit | Figures | Speed against the target | Where |
| --- | --- | --- | --- | --- |
${rows.join("\n")}
`;
}

/** @type {(name: string, demo: (typeof DEMOS)[string]) => string} */
const sourcePage = (name, { title, sources }) => `---
search: false
---

# Source: ${title}

These are the files behind [the demo](/${name}), as they are in the repository.

${sources.map((path) => `## ${path}\n\n<<< @/${path}\n`).join("\n")}`;

/** A byte for each pixel and then for each label, first of the training digits and then of the testing ones. */
async function digits() {
  const parts = Object.values(await loadDigits()).flatMap(({ images, labels }) => [
    Uint8Array.from(images, (value) => Math.round(255 * value)),
    Uint8Array.from(labels),
  ]);
  return gzipSync(Buffer.concat(parts));
}

export async function writePages() {
  rmSync(GENERATED, { recursive: true, force: true });
  mkdirSync(join(GENERATED, "source"), { recursive: true });
  writeReference(GENERATED);
  writeFileSync(join(GENERATED, "measurements.md"), measurementsPage());
  for (const [name, demo] of Object.entries(DEMOS))
    writeFileSync(join(GENERATED, `source/${name}.md`), sourcePage(name, demo));
  writeFileSync(join(ROOT, "www/public/digits.bin"), await digits());
}
