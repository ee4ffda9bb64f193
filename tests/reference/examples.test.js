// Each example of the reference prints what its comments say, as the whole program that its page shows.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { ROOT } from "../../scripts/shell.js";
import { format } from "../../www/demos/playground/console.js";
import { programOf } from "../../www/reference/examples.js";
import { readReference } from "../../www/reference/read.js";
import { gpuTest, ON_PROCESSOR } from "../support/engine.js";
import { checkPrinted, NEEDS_BROWSER } from "../support/printed.js";
import { slowTest } from "../support/slow.js";

const FOLDER = join(ROOT, "target/examples", ON_PROCESSOR ? "cpu" : "gpu");
mkdirSync(FOLDER, { recursive: true });

const all = readReference();
for (const [at, item] of all.entries()) {
  if (!item.example || NEEDS_BROWSER.test(item.example)) continue;
  const needsGpu = item.throws.includes("`UNSUPPORTED` on the processor.");
  // On a GPU, all of them together would spend minutes on compiling.
  const declare = needsGpu ? gpuTest : ON_PROCESSOR ? test : slowTest;
  declare(`${item.name}, of ${item.entry}`, async (t) => {
    const [file, program] = [join(FOLDER, `${at}.js`), programOf(item, all)];
    writeFileSync(file, program);
    const { mock } = t.mock.method(console, "log", () => {});
    await import(pathToFileURL(file));
    checkPrinted(
      program,
      mock.calls.map((call) => call.arguments.map((value) => format(value)).join(" ")),
    );
  });
}
