// The tarball where there is no GPU: in Node with no other package, and in browsers.

import assert from "node:assert";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import * as vite from "vite";
import webpack from "webpack";
import { launch, visit } from "../support/browser.js";
import { testApiIn } from "./api-in-browser.js";
import { install, TARBALL } from "./installed.js";

const [app, browser] = [install(TARBALL), await launch()];
const [{ folder }, files] = [app, await app.serve()];
after(() => Promise.all([browser.close(), files.close()]));

const DIST = "./node_modules/ferroblas/dist";
const ICON = '<!doctype html><link rel="icon" href="data:,">';
const write = (name, text) => writeFileSync(join(folder, name), text);
/** Only the engine has this. */
const ENGINE = /architecture: ?["'`]wasm/;

/** Runs consumer/fallback.js's page, and tells at which of its two stages the engine was fetched. */
async function outcomeOf(url, hasGpu) {
  const bodies = [];
  const { page, errors } = await visit(browser, url, async (page) => {
    page.on("response", (response) => bodies.push(response.text().catch(() => "")));
    if (!hasGpu) await page.evaluateOnNewDocument(() => delete Navigator.prototype.gpu);
  });
  const hasEngine = async () => (await Promise.all(bodies)).some((body) => ENGINE.test(body));
  const first = await (await page.waitForFunction(() => globalThis.report, { polling: 100 })).jsonValue();
  const fetched = [await hasEngine()];
  const roots = await page.evaluate(() => globalThis.roots());
  fetched.push(await hasEngine());
  await page.close();
  assert.deepStrictEqual(errors, []);
  return { ...first, roots, fetched };
}

async function checkPage(url) {
  const results = { total: 6, roots: [2, 3] };
  assert.deepStrictEqual(await outcomeOf(url, true), { ...results, kind: "gpu", fetched: [false, true] });
  assert.deepStrictEqual(await outcomeOf(url, false), { ...results, kind: "cpu", fetched: [true, true] });
}

test("Node needs no other package", () => {
  const code = 'await import("./fallback.js"); console.log(JSON.stringify([report, await roots()]));';
  const printed = app.run("node", "--input-type=module", "--eval", code);
  assert.deepStrictEqual(JSON.parse(printed), [{ kind: "cpu", total: 6 }, [2, 3]]);
});

const program = readFileSync(join(folder, "fallback.js"), "utf8");
const pageOf = (script, head = "") => `${ICON}${head}<script type="module" src="${script}"></script>`;

test("modules under a strict policy fetch the engine only when it is used", async () => {
  write(
    "plain.js",
    program.replace(/"ferroblas(\/\w+)?"/g, (_, entry = "") => `"${DIST}${entry}/index.js"`),
  );
  const policy = `<meta http-equiv="Content-Security-Policy" content="script-src 'self' 'wasm-unsafe-eval'">`;
  write("plain.html", pageOf("plain.js", policy));
  await checkPage(`${files.url}plain.html`);
});

test("so does the classic script", async () => {
  write(
    "classic.js",
    program.replace(
      /import (\{.*\}) from "ferroblas(\/math)?.*/g,
      (_, names, isMath) => `const ${names} = ferroblas${isMath ? ".math" : ""};`,
    ),
  );
  write("classic.html", pageOf("classic.js", `<script src="${DIST}/ferroblas.browser.js"></script>`));
  await checkPage(`${files.url}classic.html`);
});

/** Each bundles fallback.js into a folder. */
const BUNDLERS = {
  esbuild: (entry, outdir) =>
    esbuild.build({ entryPoints: [entry], outdir, bundle: true, splitting: true, format: "esm" }),
  Vite: (input, outDir) =>
    vite.build({
      root: folder,
      base: "./",
      logLevel: "error",
      build: { outDir, rollupOptions: { input, output: { entryFileNames: "[name].js" } } },
    }),
  webpack: (entry, path) =>
    promisify(webpack)({ mode: "production", context: folder, entry, output: { path, filename: "fallback.js" } }),
};

for (const [name, bundle] of Object.entries(BUNDLERS)) {
  test(`and a bundle of ${name}`, async () => {
    await bundle(join(folder, "fallback.js"), join(folder, name));
    write(`${name}/index.html`, pageOf("fallback.js"));
    await checkPage(`${files.url}${name}/`);
  });
}

for (const name of ["Chromium", "Firefox"])
  await testApiIn(name, ["self-test.test.js", "pictures.page.js", "pictures.worker.js"], 1, { onProcessor: true });
