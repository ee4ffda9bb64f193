// Builds the package into dist/.

import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { generate } from "./generate.js";
import { setUpPackages, setUpRust } from "./setup.js";
import { ROOT, run } from "./shell.js";

const TEMPLATE = join(ROOT, "pkg-template");
const GENERATED = join(TEMPLATE, "generated");
const DIST = join(ROOT, "dist");

setUpPackages();
const tools = setUpRust();
for (const folder of [GENERATED, DIST]) rmSync(folder, { recursive: true, force: true });

// Panic messages would otherwise carry the paths of the machine that built the package.
const home = process.env.CARGO_HOME ?? join(process.env.HOME ?? process.env.USERPROFILE ?? "", ".cargo");
run("cargo", ["build", "--release", "--locked", "--target-dir", "target"], {
  CARGO_ENCODED_RUSTFLAGS: `--remap-path-prefix=${home}=cargo`,
});
const compiled = "target/wasm32-unknown-unknown/release/ferroblas.wasm";
run(join(tools, "wasm-bindgen"), [
  compiled,
  "--target",
  "web",
  "--omit-default-module-path",
  "--out-name",
  "core",
  "--out-dir",
  GENERATED,
]);
const wasmPath = join(GENERATED, "core_bg.wasm");
// The optimiser takes most of a build, and changes only size and speed.
if (!process.argv.includes("--quick"))
  run("npx", ["wasm-opt", "-Os", "--strip-debug", "--strip-producers", wasmPath, "-o", wasmPath]);

const wasm = readFileSync(wasmPath);
for (const name of ["core_bg.wasm", "core_bg.wasm.d.ts", "package.json"])
  rmSync(join(GENERATED, name), { force: true });
writeFileSync(join(GENERATED, "wasm.js"), `export default "${wasm.toString("base64")}";\n`);
writeFileSync(join(GENERATED, "wasm.d.ts"), "declare const base64: string;\nexport default base64;\n");

const core = await import(pathToFileURL(join(GENERATED, "core.js")).href);
core.initSync({ module: wasm });
generate(core.signatures(), GENERATED);

cpSync(TEMPLATE, DIST, { recursive: true, filter: (path) => !path.endsWith("tsconfig.json") });
run("npx", ["tsc", "--project", TEMPLATE]);

const { buildSync } = await import("esbuild");
buildSync({
  entryPoints: [join(DIST, "browser.js")],
  outfile: join(DIST, "ferroblas.browser.js"),
  bundle: true,
  minify: true,
  format: "iife",
});
// Pages written for wgblas load this path from a CDN.
cpSync(join(DIST, "ferroblas.browser.js"), join(DIST, "wgblas.browser.js"));
