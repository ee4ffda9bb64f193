// Makes dist/ from the sources.

import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { unpacked } from "../pkg-template/wasm-unpacking.js";
import { compileCore } from "./core.js";
import { embed } from "./embed.js";
import { generate, moduleOf } from "./generate.js";
import { ROOT, run, stop } from "./shell.js";
import { tidied } from "./tooltips.js";

const TEMPLATE = join(ROOT, "pkg-template");
const GENERATED = join(TEMPLATE, "generated");
const DIST = join(ROOT, "dist");

/** @type {(from: string, to: string) => Promise<void>} Copies a build's JavaScript, and writes its wasm as a module. */
async function takeWasm(from, to) {
  for (const name of ["core.js", "core.d.ts"]) cpSync(join(from, name), join(to, name));
  const wasm = readFileSync(join(from, "core_bg.wasm"));
  writeFileSync(join(to, "wasm.js"), embed(wasm));
  if (!wasm.equals(unpacked(await import(pathToFileURL(join(to, "wasm.js")).href))))
    stop("The embedded wasm differs. Has it an instruction that split-wasm.js lacks?");
  writeFileSync(
    join(to, "wasm.d.ts"),
    "export const LENGTH: number, STEPS: number[][], SPELLINGS: string, STREAMS: string[];\n",
  );
}

/** @param {boolean} quick Whether to do without the optimiser. */
export async function buildPackage(quick) {
  const core = await compileCore(quick);
  for (const folder of [GENERATED, DIST]) rmSync(folder, { recursive: true, force: true });

  const signatures = JSON.parse(readFileSync(join(core, "signatures.json"), "utf8"));
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  generate(signatures, version, GENERATED);
  // For the tests that try every export.
  cpSync(join(core, "signatures.json"), join(ROOT, "target/signatures.json"));

  cpSync(join(core, "snippets"), join(GENERATED, "snippets"), { recursive: true });
  await takeWasm(core, GENERATED);
  await takeWasm(join(core, "cpu"), join(GENERATED, "cpu"));
  cpSync(join(core, "core_bg.wasm"), join(DIST, "ferroblas.wasm"));
  // The bundles include these. Hugging Face's packages share one licence.
  cpSync(join(ROOT, "node_modules/jsep/LICENSE"), join(DIST, "LICENSE-jsep"));
  cpSync(join(ROOT, "node_modules/@zip.js/zip.js/LICENSE"), join(DIST, "LICENSE-zipjs"));
  cpSync(join(ROOT, "node_modules/@huggingface/hub/LICENSE"), join(DIST, "LICENSE-huggingface"));

  cpSync(GENERATED, join(DIST, "generated"), { recursive: true, filter: (path) => !/(\.js|snippets)$/.test(path) });
  run("npx", ["tsc", "--project", TEMPLATE]);
  // Any subpath may be the only one that a program imports.
  for (const name of readdirSync(DIST, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".d.ts"),
  )) {
    const line = `/// <reference path="${"../".repeat(name.split(sep).length - 1)}globals.d.ts" />\n`;
    const script = join(TEMPLATE, name.replace(/d\.ts$/, "js"));
    const source = existsSync(script) ? readFileSync(script, "utf8") : "";
    writeFileSync(join(DIST, name), line + tidied(readFileSync(join(DIST, name), "utf8"), source));
  }
  cpSync(join(TEMPLATE, "globals.d.ts"), join(DIST, "globals.d.ts"));

  // These need packages that a first run installs after this file is loaded.
  const [{ writeModules }, { bundle, bundleForTrials }] = [await import("./modules.js"), await import("./bundle.js")];
  await writeModules(TEMPLATE, DIST);
  await bundle(TEMPLATE, DIST);
  await bundleForTrials(TEMPLATE, join(core, "development"), moduleOf(signatures.trials), join(ROOT, "target/trials"));
}
