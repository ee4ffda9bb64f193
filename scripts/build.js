// Builds the package into dist/.

import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { embed } from "./embed.js";
import { generate } from "./generate.js";
import { reference } from "./reference.js";
import { setUpPackages, setUpRust } from "./setup.js";
import { ROOT, run } from "./shell.js";

const TEMPLATE = join(ROOT, "pkg-template");
const GENERATED = join(TEMPLATE, "generated");
const DIST = join(ROOT, "dist");

setUpPackages();
const tools = setUpRust();
for (const folder of [GENERATED, DIST]) rmSync(folder, { recursive: true, force: true });

/**
 * Compiles the crate, and writes core.js and core_bg.wasm into a folder.
 * @param {"debug" | "release"} profile
 * @param {string[]} options
 * @param {string} folder
 */
function compile(profile, options, folder) {
  // Panic messages would otherwise carry the paths of the machine that built the package.
  const home = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  const env = profile === "release" ? { CARGO_ENCODED_RUSTFLAGS: `--remap-path-prefix=${home}=cargo` } : {};
  run("cargo", ["build", "--locked", "--target-dir", "target", ...options], env);
  const compiled = `target/wasm32-unknown-unknown/${profile}/ferroblas.wasm`;
  run(join(tools, "wasm-bindgen"), [
    compiled,
    "--target",
    "web",
    "--omit-default-module-path",
    "--out-name",
    "core",
    "--out-dir",
    folder,
  ]);
  // wasm-bindgen repeats a key for each function of a snippet, which makes bundlers warn.
  const glue = join(folder, "core.js");
  writeFileSync(glue, readFileSync(glue, "utf8").replace(/^( *"\.\/snippets\/[^"]+":).*\n(?=\1)/gm, ""));
  return join(folder, "core_bg.wasm");
}

const DESCRIBED = join(ROOT, "target/signatures");
const described = readFileSync(compile("debug", ["--features", "signatures"], DESCRIBED));
writeFileSync(join(DESCRIBED, "package.json"), '{ "type": "module" }');
const core = await import(pathToFileURL(join(DESCRIBED, "core.js")).href);
core.initSync({ module: described });
generate(core.signatures(), GENERATED);
writeFileSync(join(ROOT, "docs/reference.md"), reference(core.signatures()));

const wasmPath = compile("release", ["--release"], GENERATED);
// The optimiser takes most of a build, and changes only size and speed.
if (!process.argv.includes("--quick"))
  run("npx", ["wasm-opt", "-Oz", "--converge", "--strip-debug", "--strip-producers", wasmPath, "-o", wasmPath]);
writeFileSync(join(GENERATED, "wasm.js"), embed(readFileSync(wasmPath)));
writeFileSync(join(GENERATED, "wasm.d.ts"), "export const CODES: string;\nexport const TEXT: string;\n");
cpSync(wasmPath, join(DIST, "ferroblas.wasm"));
for (const name of ["core_bg.wasm", "core_bg.wasm.d.ts", "package.json"])
  rmSync(join(GENERATED, name), { force: true });

cpSync(GENERATED, join(DIST, "generated"), { recursive: true, filter: (path) => !/(\.js|snippets)$/.test(path) });
run("npx", ["tsc", "--project", TEMPLATE]);

const within = (/** @type {string} */ folder) =>
  readdirSync(join(TEMPLATE, folder))
    .filter((name) => /^\w+\.js$/.test(name))
    .map((name) => `${folder}/${name}`);
const entries = [
  "index.js",
  "internals.js",
  "random.js",
  "generated/nn.js",
  ...within("classes"),
  ...within("generated/routines"),
];
// It needs the packages that were installed above.
const { bundle } = await import("./bundle.js");
await bundle(TEMPLATE, DIST, entries);
