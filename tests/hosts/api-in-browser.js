// Runs files of tests/api in a browser.

import { readdirSync } from "node:fs";
import { after, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { context } from "esbuild";
import { launch } from "../support/browser.js";
import { WITH_SLOW } from "../support/slow.js";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

export const API_FILES = readdirSync(path("../api"));

/** `concurrency` is the number of browsers at work together. */
export async function testApiIn(name, files, concurrency, { onProcessor = false } = {}) {
  const bundler = await context({
    entryPoints: files.map((file) => path(`../api/${file}`)),
    outdir: path("shims"),
    inject: onProcessor ? [path("../support/on-processor.js")] : [],
    bundle: true,
    write: false,
    logOverride: { "ignored-bare-import": "silent" },
    format: "esm",
    alias: { "node:test": path("shims/test.js"), "node:assert": "assert" },
    banner: { js: `const process = { env: { FERROBLAS_SLOW: ${WITH_SLOW} } };` },
  });
  const { port } = await bundler.serve({ host: "127.0.0.1", port: 0, servedir: path("shims") });
  after(() => bundler.dispose());

  describe(`the API in ${name}${onProcessor ? ", on the processor" : ""}`, { concurrency }, () => {
    for (const file of files.filter((name) => !name.endsWith(".worker.js"))) {
      test(file, { concurrency: 1 }, async (parent) => {
        // Each file gets a browser, and uses the tab that it starts with. Firefox sometimes discards a tab that is
        // opened while others open or close, and it slows the timers of a hidden one.
        const browser = await launch(name, { hasCanvases: file.endsWith(".page.js") });
        parent.after(() => browser.close());
        const [page] = await browser.pages();
        await page.goto(`http://127.0.0.1:${port}/`, { timeout: 300_000 });
        const titles = await page.evaluate(
          (file) => import(`./${file}`).then(() => [...globalThis.tests.keys()]),
          file,
        );
        for (const title of titles)
          await parent.test(title, () => page.evaluate((title) => globalThis.tests.get(title)(), title));
      });
    }
  });
}
