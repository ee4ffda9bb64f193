// Runs files of tests/api in a browser.

import { readdirSync } from "node:fs";
import { after, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { context } from "esbuild";
import { launch, visit } from "../support/browser.js";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

export const API_FILES = readdirSync(path("../api"));

/** `concurrency` is the number of pages at work together. */
export async function testApiIn(name, files, concurrency) {
  const bundler = await context({
    entryPoints: files.map((file) => path(`../api/${file}`)),
    outdir: path("shims"),
    bundle: true,
    write: false,
    format: "esm",
    alias: { "node:test": path("shims/test.js"), "node:assert": "assert" },
    banner: { js: "const process = { env: {} };" },
  });
  const { port } = await bundler.serve({ host: "127.0.0.1", port: 0, servedir: path("shims") });
  const browser = await launch(name);
  after(() => Promise.all([browser.close(), bundler.dispose()]));

  describe(`the API in ${name}`, { concurrency }, () => {
    for (const file of files) {
      test(file, { concurrency: 1 }, async (parent) => {
        // A window each: closing it frees the file's devices, and timers are slowed in a hidden tab.
        const window = await browser.createBrowserContext();
        parent.after(() => window.close());
        const { page } = await visit(window, `http://127.0.0.1:${port}/`);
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
