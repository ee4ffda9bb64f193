// The tarball under each bundler, with no configuration.

import assert from "node:assert";
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import * as vite from "vite";
import webpack from "webpack";
import { launch } from "../support/browser.js";
import { EXPECTED, install, reportOf, TARBALL } from "./installed.js";

const [{ folder, serve }, browser] = [install(TARBALL), await launch()];
const files = await serve();
after(() => Promise.all([browser.close(), files.close()]));

const settings = { root: folder, logLevel: "error", server: { port: 0 }, preview: { port: 0 } };

async function checkVite(t, server) {
  t.after(() => server.close());
  assert.deepStrictEqual(await reportOf(browser, server.resolvedUrls.local[0]), EXPECTED);
}

async function checkBundle(name) {
  copyFileSync(join(folder, "index.html"), join(folder, name, "index.html"));
  assert.deepStrictEqual(await reportOf(browser, `${files.url}${name}/`), EXPECTED);
}

test("Vite in development", async (t) => checkVite(t, await (await vite.createServer(settings)).listen()));

test("Vite, built", async (t) => {
  await vite.build(settings);
  await checkVite(t, await vite.preview(settings));
});

test("webpack", async () => {
  const stats = await promisify(webpack)({
    mode: "production",
    context: folder,
    entry: "./app.js",
    output: { path: join(folder, "webpack"), filename: "app.js" },
  });
  const { errors, warnings } = stats.compilation;
  assert.deepStrictEqual(
    [...errors, ...warnings]
      .filter(({ name }) => !/SizeLimit|NoAsyncChunks|RuntimeInLargeChunk/.test(name))
      .map(String),
    [],
  );
  await checkBundle("webpack");
});

test("esbuild", async () => {
  const { warnings } = await esbuild.build({
    absWorkingDir: folder,
    entryPoints: ["app.js"],
    outdir: "esbuild",
    bundle: true,
    format: "esm",
  });
  assert.deepStrictEqual(warnings, []);
  await checkBundle("esbuild");
});

test("check, weights, io, grad, layers and sparse are in a bundle only if they are imported", async () => {
  const marks = {
    check: /function selfTest/,
    weights: /function openWeights/,
    io: /NUMPY/,
    grad: /function digamma/,
    layers: /runningVariance/,
    sparse: /function cutIntoShares/,
  };
  const bundleOf = async (...entries) => {
    const contents = entries.map((entry, at) => `export * as all${at} from "ferroblas${entry}";`).join("");
    const { outputFiles } = await esbuild.build({
      stdin: { contents, resolveDir: folder },
      bundle: true,
      format: "esm",
      write: false,
    });
    return Object.keys(marks).filter((name) => marks[name].test(outputFiles[0].text));
  };
  assert.deepStrictEqual(await bundleOf("", "/math", "/nn"), []);
  const stdin = { contents: 'export { cg, diags, eigsh } from "ferroblas/sparse";', resolveDir: folder };
  const { outputFiles } = await esbuild.build({ stdin, bundle: true, format: "esm", write: false });
  assert.doesNotMatch(outputFiles[0].text, /ZipReader/);
  // selfTest makes sparse matrices, and their `load` reads .npz.
  const wanted = { check: ["check", "sparse"], sparse: ["io", "sparse"] };
  for (const name of Object.keys(marks)) assert.deepStrictEqual(await bundleOf(`/${name}`), wanted[name] ?? [name]);
});

/** Each takes the path of a program, and returns its bundle, minified as it would be for visitors. */
const BUNDLERS = {
  async esbuild(entry) {
    const options = { entryPoints: [entry], bundle: true, minify: true, format: "esm", write: false };
    return (await esbuild.build(options)).outputFiles[0].text;
  },
  async Vite(entry) {
    const { output } = await vite.build({ ...settings, build: { write: false, rollupOptions: { input: entry } } });
    return output[0].code;
  },
  async webpack(entry) {
    const output = { path: join(folder, "shaken"), filename: "app.js" };
    await promisify(webpack)({ mode: "production", context: folder, entry, output });
    return readFileSync(join(output.path, output.filename), "utf8");
  },
};

/** Some text from each part, which no minifier changes. */
const PARTS = {
  array: /is on the GPU already/,
  concat: /expected a list of one or more arrays/,
  expr: /Unclosed \(/,
  linalg: /\blogAbs:/,
  linspace: /["'`]linspace["'`]/,
  nn: /name:["'`]layerNorm/,
  sgemm: /["'`]sgemm["'`],/,
  tune: /["'`]tune["'`],/,
};

for (const [name, bundle] of Object.entries(BUNDLERS)) {
  test(`${name} drops the functions that a program does not import`, async () => {
    async function partsKept(fromRoot, fromMath) {
      const entry = join(folder, "some.js");
      const imports = `import { ${fromRoot} } from "ferroblas"; import { ${fromMath} } from "ferroblas/math";`;
      writeFileSync(entry, `${imports} console.log(${fromRoot}, ${fromMath});`);
      const code = await bundle(entry);
      return Object.keys(PARTS).filter((part) => PARTS[part].test(code));
    }
    assert.deepStrictEqual(await partsKept("init", "array, matmul"), ["array"]);
    // Its option skipNaN is composed of expressions.
    assert.deepStrictEqual(await partsKept("init", "sum"), ["expr"]);
    const all = await partsKept("nn, sgemm, tune", "array, concat, expr, linalg, linspace");
    assert.deepStrictEqual(all, Object.keys(PARTS));
  });
}

test("a module of math leaves no code in a bundle that uses none of its functions", async () => {
  const modules = join(folder, "node_modules/ferroblas/dist/math");
  // The parser sets itself up as it loads. It has nothing else, so it is dropped or kept whole.
  const files = readdirSync(modules).filter((file) => file.endsWith(".js") && file !== "parse.js");
  assert.ok(files.length > 5);
  for (const file of files) {
    const contents = readFileSync(join(modules, file), "utf8").replace(/^export (\{[^}]*\}|\*.*);/gm, "");
    const { code } = await esbuild.transform(contents, { format: "esm", treeShaking: true, minify: true });
    // Only a constant such as 2 ** 31 may be left, since whatever calls or defines a function has brackets.
    assert.doesNotMatch(code, /[(`]/, file);
  }
});
