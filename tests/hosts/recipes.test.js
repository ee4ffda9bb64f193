// The code in docs/recipes.md, built by Vite and run in Chromium.

import assert from "node:assert";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { build } from "vite";
import { compileScript, parse } from "vue/compiler-sfc";
import { ROOT } from "../../scripts/shell.js";
import { launch, visit } from "../support/browser.js";
import { replaceCanvas } from "../support/canvas.js";
import { samplesIn } from "../support/samples.js";
import { install, TARBALL } from "./installed.js";

/** The components are shown some numbers, and at once others. Only the second's spread, 2, may appear. */
const PAGES = {
  react: `import { createElement, StrictMode } from "react"; import { createRoot } from "react-dom/client";
    import { flushSync } from "react-dom"; import { Spread } from "./Spread.jsx";
    const root = createRoot(document.querySelector("main"));
    for (const values of [[0, 6], [1, 5]]) flushSync(() => root.render(createElement(StrictMode, {}, createElement(Spread, { values }))));`,
  vue: `import { createApp, h, reactive } from "vue"; import Spread from "./Spread.vue";
    const values = reactive([0, 6]);
    createApp(() => h(Spread, { values })).mount("main");
    values.splice(0, 2, 1, 5);`,
  worker: 'import "./page.js";',
  three: 'import "./ring.js";',
};

const [app, browser, withoutGpu] = [install(TARBALL), await launch(), await launch("Chromium", { hasGpu: false })];
for (const name of ["react", "react-dom", "vue", "three"])
  symlinkSync(join(ROOT, "node_modules", name), join(app.folder, "node_modules", name), "junction");
for (const { code } of samplesIn("docs/recipes.md")) writeFileSync(join(app.folder, /\w+\.\w+/.exec(code)[0]), code);
const input = Object.entries(PAGES).map(([name, code]) => {
  const page = join(app.folder, `${name}.html`);
  writeFileSync(
    page,
    `<!doctype html><link rel="icon" href="data:,"><main></main><script type="module">${code}</script>`,
  );
  return page;
});
const transform = (code, id) =>
  id.endsWith(".vue") ? compileScript(parse(code).descriptor, { id, inlineTemplate: true }).content : null;
await build({
  root: app.folder,
  base: "./",
  logLevel: "error",
  plugins: [{ transform }],
  worker: { format: "es" },
  build: { rollupOptions: { input } },
});
const files = await app.serve();
after(() => Promise.all([browser.close(), withoutGpu.close(), files.close()]));

for (const name of ["react", "vue", "worker"]) {
  test(`the recipe for ${name} shows the result, with WebGPU and without`, async () => {
    for (const own of [browser, withoutGpu]) {
      const fetched = [];
      const { page, errors } = await visit(own, `${files.url}dist/${name}.html`, (page) =>
        page.on("request", (request) => fetched.push(request.url())),
      );
      const text = await page.waitForFunction(
        () => !/^(Working…)?$/.test(document.body.textContent) && document.body.textContent,
      );
      assert.deepStrictEqual([await text.jsonValue(), errors], ["Spread: 2", []]);
      assert.strictEqual(
        fetched.some((url) => url.includes("engine")),
        own === withoutGpu,
        String(fetched),
      );
      await page.close();
    }
  });
}

test("the recipe for three.js draws a ring", async () => {
  const { page, errors } = await visit(browser, `${files.url}dist/three.html`, async (page) => {
    await page.setViewport({ width: 256, height: 256 });
    await page.evaluateOnNewDocument(replaceCanvas, 256);
  });
  await page.waitForFunction("brightPixels().then((bright) => (globalThis.ring = bright).length > 500)");
  const radii = (await page.evaluate("ring")).map((at) => Math.hypot((at % 256) - 128, (at >> 8) - 128));
  // The camera shows one unit as 68.6 pixels, and the radius runs from 0.75 to 1.25.
  assert.ok(Math.min(...radii) > 49 && Math.max(...radii) < 88, `${Math.min(...radii)} to ${Math.max(...radii)}`);
  assert.deepStrictEqual(errors, []);
});
