// Runs the files of tests/api in a browser.

import { readdirSync } from "node:fs";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { context } from "esbuild";
import { launch, visit } from "../support/browser.js";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

export async function testApiIn(name) {
  const files = readdirSync(path("../api"));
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
  after(() => bundler.dispose());

  for (const file of files) {
    test(`${file} in ${name}`, async (parent) => {
      // A browser each, so that one file's shaders and memory do not weigh on the next.
      const browser = await launch(name);
      parent.after(() => browser.close());
      const { page } = await visit(browser, `http://127.0.0.1:${port}/`);
      const titles = await page.evaluate((file) => import(`./${file}`).then(() => [...globalThis.tests.keys()]), file);
      for (const title of titles)
        await parent.test(title, () => page.evaluate((title) => globalThis.tests.get(title)(), title));
    });
  }
}
