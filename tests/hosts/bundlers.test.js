// The tarball under each bundler, with no configuration.

import assert from "node:assert";
import { copyFileSync } from "node:fs";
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
    [...errors, ...warnings].filter(({ name }) => !/SizeLimit|NoAsyncChunks/.test(name)).map(String),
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

test("check and weights are in a bundle only if they are imported", async () => {
  const bundleOf = async (...entries) => {
    const contents = entries.map((entry, at) => `export * as all${at} from "ferroblas${entry}";`).join("");
    const { outputFiles } = await esbuild.build({
      stdin: { contents, resolveDir: folder },
      bundle: true,
      format: "esm",
      write: false,
    });
    return [/function selfTest/, /safetensors/].map((pattern) => pattern.test(outputFiles[0].text));
  };
  assert.deepStrictEqual(await bundleOf("", "/math", "/nn"), [false, false]);
  assert.deepStrictEqual(await bundleOf("/check"), [true, false]);
  assert.deepStrictEqual(await bundleOf("/weights"), [false, true]);
});
