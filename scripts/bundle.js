// Makes the copies of the library that are each a single file: the slim entry, the classic script, and one for tests.
// The processor's engine is such a file too, which all of them import when it is needed.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { COMMENT } from "./tooltips.js";

/** @type {(filter: RegExp, result: import("esbuild").OnResolveResult) => import("esbuild").Plugin} */
const replacing = (filter, result) => ({
  name: "replacing",
  setup: ({ onResolve }) => onResolve({ filter }, () => result),
});

/** @type {(path: string) => import("esbuild").Plugin} */
const engineAt = (path) => replacing(/\/engine\.js$/, { path, external: true });

/**
 * @param {string} source
 * @param {string} dist
 */
export async function bundle(source, dist) {
  /** @type {(name: string, options: import("esbuild").BuildOptions) => Promise<unknown>} */
  const write = (name, options) =>
    build({
      bundle: true,
      format: "esm",
      absWorkingDir: source,
      outfile: join(dist, name),
      ...options,
    });

  await write("cpu/engine.js", { entryPoints: ["cpu/engine.js"], minifySyntax: true, minifyWhitespace: true });
  await write("slim.js", {
    entryPoints: ["slim.js"],
    // Minifying further would lose the functions' names, and the comments that keep bundlers from following "webgpu".
    minifySyntax: true,
    plugins: [replacing(/wasm-embedded/, { path: join(source, "wasm-supplied.js") }), engineAt("./cpu/engine.js")],
  });
  // esbuild keeps the doc comments of classes, which the types have too.
  for (const file of ["slim.js", "library.js"].map((name) => join(dist, name)))
    writeFileSync(file, readFileSync(file, "utf8").replace(COMMENT, ""));
  await write("ferroblas.browser.js", {
    entryPoints: ["browser.js"],
    minify: true,
    format: "iife",
    plugins: [replacing(/^\.\/load\.js$/, { path: join(source, "cpu/load-classic.js") })],
  });
  // Pages written for wgblas load this path from a CDN.
  cpSync(join(dist, "ferroblas.browser.js"), join(dist, "wgblas.browser.js"));
}

/**
 * The same library around the development build of the core, for tests/trials.
 * @param {string} source
 * @param {string} core The folder of that build.
 * @param {string} trials The module that exports what only it has.
 * @param {string} folder
 */
export async function bundleForTrials(source, core, trials, folder) {
  const modules = ["index", "internals", "arguments", "contexts", "arrays/region"];
  const contents = trials + modules.map((name) => `export * from "../${name}.js";`).join("");
  const bytes = `import bytes from ${JSON.stringify(join(core, "core_bg.wasm"))}; export const wasmBytes = () => bytes;`;
  await build({
    bundle: true,
    format: "esm",
    outfile: join(folder, "library.js"),
    stdin: { contents, resolveDir: join(source, "generated") },
    target: "node20",
    loader: { ".wasm": "binary" },
    plugins: [
      engineAt("../../dist/cpu/engine.js"),
      {
        name: "development",
        setup({ onResolve, onLoad }) {
          onResolve({ filter: /generated\/core\.js$/ }, () => ({ path: join(core, "core.js") }));
          onLoad({ filter: /wasm-embedded\.js$/ }, () => ({ contents: bytes }));
        },
      },
    ],
  });
}
