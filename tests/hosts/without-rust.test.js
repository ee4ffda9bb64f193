import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { ROOT } from "../../scripts/shell.js";
import { ENV, TARBALL } from "./installed.js";

test("someone without Rust is told the short way, and it runs the examples", (t) => {
  const cwd = mkdtempSync(join(tmpdir(), "ferroblas-checkout-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  for (const name of [
    "scripts",
    "examples",
    "pkg-template/wasm-steps.js",
    "pkg-template/wasm-unpacking.js",
    "package.json",
    "package-lock.json",
  ])
    cpSync(join(ROOT, name), join(cwd, name), { recursive: true });
  // As if the packages were installed already.
  mkdirSync(join(cwd, "node_modules"));
  writeFileSync(join(cwd, "node_modules/.package-lock.json"), "{}");
  symlinkSync(join(ROOT, "node_modules/webgpu"), join(cwd, "node_modules/webgpu"), "junction");
  const PATH = ENV.PATH.split(delimiter)
    .filter((folder) => !existsSync(join(folder, "rustup")))
    .join(delimiter);
  const node = (...args) =>
    execFileSync(process.execPath, args, { cwd, env: { ...ENV, PATH }, encoding: "utf8", stdio: "pipe" });

  assert.throws(() => node("scripts/build.js"), /Rust is missing.*npm start -- --published/s);
  mkdirSync(join(cwd, "old"));
  writeFileSync(
    join(cwd, "old/package.json"),
    '{ "name": "ferroblas", "version": "0.0.1", "exports": { ".": "./a.js" } }',
  );
  assert.throws(() => node("scripts/build.js", "--published", "old"), /older than this checkout: it lacks .*\.\/math/);
  node("scripts/build.js", "--published", TARBALL);
  assert.match(node("examples/gaussian-process/main.js"), /The curve at 2.5, 5 and 11: -0\.9/);
});

test("the site needs nothing that only Rust can make, beyond dist", async () => {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [
      "demos/open.js",
      "demos/benchmark/worker.js",
      "demos/playground/worker.js",
      "../scripts/site-pages.js",
    ].map((path) => join(ROOT, "www", path)),
    packages: "external",
    bundle: true,
    format: "esm",
    platform: "node",
    outdir: "unused",
    write: false,
    metafile: true,
  });
  const inputs = Object.keys(metafile.inputs);
  assert.ok(inputs.includes("bench/inputs.js"));
  assert.deepStrictEqual(
    inputs.filter((path) => /^(pkg-template\/generated|target)\//.test(path)),
    [],
  );
});
