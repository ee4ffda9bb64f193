// Turns the modules of pkg-template into the JavaScript of the package.

import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { ROOT } from "./shell.js";

/** The entries that the main one exports as a single object. */
const NAMESPACES = new Map([
  ["generated/nn.js", "nn"],
  ["math/index.js", "math"],
]);

/**
 * Takes only what is used of Hugging Face's packages. Their own builds are single files that drag in 400 KB of tables, and
 * their exports lead only to those for Node. So this starts from their sources, and declares those free of side effects.
 * @type {import("esbuild").Plugin}
 */
const SPARING = {
  name: "sparing",
  setup({ onResolve, resolve }) {
    onResolve({ filter: /./ }, async ({ path, importer, resolveDir, kind, pluginData }) => {
      if (pluginData || !`${importer} ${path}`.includes("@huggingface")) return undefined;
      const wanted = /^@huggingface\/(hub|gguf)$/.test(path) ? join(ROOT, "node_modules", path, "src/index.ts") : path;
      const found = await resolve(wanted, { resolveDir, kind, pluginData: true });
      // A file that its package keeps from browsers is not found, and is left to esbuild.
      return existsSync(found.path) ? { ...found, sideEffects: false } : undefined;
    });
  },
};

/**
 * @param {string} source
 * @param {string} dist
 * @param {string[]} entries The modules that can be imported from outside.
 */
export async function bundle(source, dist, entries) {
  /** @type {(name: string, options: import("esbuild").BuildOptions) => Promise<unknown>} */
  const write = (name, options) =>
    build({
      bundle: true,
      format: "esm",
      absWorkingDir: source,
      outfile: join(dist, name),
      ...options,
    });

  // One file loads in a third of the time of many. Each entry names its share of it.
  const contents = ["index", "internals"].map((name) => `export * from "./${name}.js";`).join("");
  await write("library.js", { stdin: { contents, resolveDir: source } });
  for (const entry of entries) {
    const names = Object.keys(await import(pathToFileURL(join(source, entry)).href)).join(", ");
    const library = `./${relative(dirname(entry), "library.js").replaceAll("\\", "/")}`;
    const namespace = NAMESPACES.get(entry);
    const code = namespace
      ? `import { ${namespace} } from "${library}";\nexport const { ${names} } = ${namespace};\n`
      : `export { ${names} } from "${library}";\n`;
    writeFileSync(join(dist, entry), code);
  }

  // Only those who import these download them, and they use the library that is there already.
  const shared = { path: "./library.js", external: true };
  for (const name of ["check", "weights"]) {
    await write(`${name}.js`, {
      entryPoints: [`${name}/index.js`],
      plugins: [
        {
          name,
          setup: ({ onResolve }) =>
            onResolve({ filter: /^\.\.\/(index|internals)\.js$/ }, ({ importer }) =>
              importer.startsWith(source) ? shared : undefined,
            ),
        },
        SPARING,
      ],
    });
  }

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
