// Makes the copies of the library that are each a single file: the slim entry, the classic script, and one for tests.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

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

  const supplied = { path: join(source, "wasm-supplied.js") };
  await write("slim.js", {
    entryPoints: ["slim.js"],
    // Minifying further would lose the functions' names, and the comments that keep bundlers from following "webgpu".
    minifySyntax: true,
    plugins: [{ name: "slim", setup: ({ onResolve }) => onResolve({ filter: /wasm-embedded/ }, () => supplied) }],
  });
  // esbuild keeps the doc comments of classes, which the types have too.
  const slim = join(dist, "slim.js");
  writeFileSync(slim, readFileSync(slim, "utf8").replace(/^ *\/\*\*.*?\*\/\n/gms, ""));
  await write("ferroblas.browser.js", { entryPoints: ["browser.js"], minify: true, format: "iife" });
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
