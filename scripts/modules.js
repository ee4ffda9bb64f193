// Turns the modules of pkg-template into those of the package.
//
// What every program needs goes into one file, library.js, since that loads in a third of the time of many. All else stays
// in modules that import from it, and a bundler drops each of those whole unless the program uses it.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { ROOT } from "./shell.js";

/** What goes into library.js: the files at the top of pkg-template, and those of these folders. */
const IN_LIBRARY = /^((arrays|classes|quantised|generated)\/)?[\w-]+\.js$/;
/** Modules of their own: one gathers all the exports, and a program may not use the others. */
const APART = ["index.js", "generated/nn.js", "cpu/index.js"];
/** Each file of these folders stays a module, so that a program pays only for those that it uses. */
const FILE_BY_FILE = ["math", "grad", "grad/rules", "layers", "sparse", "io", "generated/routines"];
/** Each of these folders becomes one module, since it is used whole or not at all. */
const WHOLE = ["tune", "check", "weights"];

const isInLibrary = (/** @type {string} */ name) => IN_LIBRARY.test(name) && !APART.includes(name);
/** @type {(from: string, to: string) => string} */
const pathBetween = (from, to) => relative(from, to).replaceAll("\\", "/");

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
 * The parser of GGUF drops U+FEFF from the start of each string, which makes two of a tokenizer's tokens one.
 * @type {import("esbuild").Plugin}
 */
const KEEPING_MARKS = {
  name: "keeping byte order marks",
  setup({ onLoad }) {
    onLoad({ filter: /@huggingface.gguf.src.gguf\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replaceAll(
        "new TextDecoder()",
        'new TextDecoder("utf-8", { ignoreBOM: true })',
      ),
      loader: "ts",
    }));
  },
};

/**
 * For building the modules of one folder. Where they import another module of the package, that stays an import. Where
 * they import a file that is in library.js, they take its names from there, and it is added to `wanted`.
 * @param {string} source
 * @param {string} folder
 * @param {Map<string, string>} modules The name in the package of each, by that of its source.
 * @param {Set<string>} wanted
 * @returns {import("esbuild").Plugin}
 */
function linking(source, folder, modules, wanted) {
  const asImport = (/** @type {string} */ name) => ({
    path: pathBetween(folder, name).replace(/^(?!\.)/, "./"),
    external: true,
    sideEffects: false,
  });
  return {
    name: "linking",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^library$/ }, () => asImport("library.js"));
      // bundle.js writes this one.
      onResolve({ filter: /^\.\/engine\.js$/ }, ({ path }) => ({ path, external: true }));
      onResolve({ filter: /^\./ }, ({ path, resolveDir, importer, kind }) => {
        const name = pathBetween(source, resolve(resolveDir, path));
        const module = modules.get(name);
        if (!isInLibrary(name)) return module && kind !== "entry-point" ? asImport(module) : undefined;
        wanted.add(name);
        // An entry must export only its own share of library.js, so there the file is loaded, as a list of its names.
        const isExportedWhole = kind === "entry-point" || importer === join(source, "index.js");
        return isExportedWhole ? undefined : asImport("library.js");
      });
      onLoad({ filter: /\.js$/ }, async ({ path }) => {
        if (!isInLibrary(pathBetween(source, path))) return undefined;
        return { contents: `export { ${Object.keys(await import(pathToFileURL(path).href))} } from "library";` };
      });
    },
  };
}

/**
 * @param {string} source
 * @param {string} dist
 */
export async function writeModules(source, dist) {
  const filesOf = (/** @type {string} */ folder) =>
    readdirSync(join(source, folder))
      .filter((name) => /^[\w-]+\.js$/.test(name))
      .map((name) => `${folder}/${name}`);
  // These are in library.js, but users and tests also import them by their own names.
  const named = ["internals.js", "random.js", ...filesOf("classes").filter((name) => /\/[A-Z]/.test(name))];
  const modules = new Map([...APART, ...FILE_BY_FILE.flatMap(filesOf), ...named].map((name) => [name, name]));
  for (const folder of WHOLE) modules.set(`${folder}/index.js`, `${folder}.js`);
  const options = /** @type {const} */ ({ bundle: true, format: "esm", absWorkingDir: source });

  const wanted = new Set();
  for (const folder of new Set([...modules.values()].map(dirname))) {
    await build({
      ...options,
      entryPoints: [...modules]
        .filter(([, name]) => dirname(name) === folder)
        .map(([file, name]) => ({ in: file, out: basename(name, ".js") })),
      outdir: join(dist, folder),
      plugins: [linking(source, folder, modules, wanted), SPARING, KEEPING_MARKS],
    });
  }
  const contents = [...wanted]
    .sort()
    .map((name) => `export * from "./${name}";`)
    .join("");
  await build({ ...options, stdin: { contents, resolveDir: source }, outfile: join(dist, "library.js") });
  // If two files of library.js export the same name, it has neither. Loading each module shows that.
  for (const name of modules.values()) await import(pathToFileURL(join(dist, name)).href);
}
