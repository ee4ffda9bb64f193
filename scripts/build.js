// Builds the package into dist/.

import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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

cpSync(TEMPLATE, DIST, { recursive: true, filter: (path) => !path.endsWith("tsconfig.json") });
run("npx", ["tsc", "--project", TEMPLATE]);

const { build } = await import("esbuild");
// wasm-bindgen names a snippet once for each function that it imports from it.
const bundling = /** @type {const} */ ({ bundle: true, logOverride: { "duplicate-object-key": "silent" } });
await build({
  ...bundling,
  entryPoints: [join(DIST, "browser.js")],
  outfile: join(DIST, "ferroblas.browser.js"),
  minify: true,
  format: "iife",
});
await build({
  ...bundling,
  entryPoints: [join(TEMPLATE, "slim.js")],
  outfile: join(DIST, "slim.js"),
  format: "esm",
  plugins: [
    {
      name: "slim",
      setup: ({ onResolve }) =>
        onResolve({ filter: /wasm-embedded/ }, () => ({ path: join(TEMPLATE, "wasm-supplied.js") })),
    },
  ],
});
// Pages written for wgblas load this path from a CDN.
cpSync(join(DIST, "ferroblas.browser.js"), join(DIST, "wgblas.browser.js"));
