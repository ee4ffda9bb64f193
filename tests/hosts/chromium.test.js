// Runs every file of tests/api in Chromium too.

import { readdirSync } from "node:fs";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { context } from "esbuild";
import { launchChromium, visit } from "../support/browser.js";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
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
const browser = await launchChromium();
after(() => Promise.all([browser.close(), bundler.dispose()]));

for (const file of files) {
  test(`${file} in Chromium`, async (parent) => {
    const { page } = await visit(browser, `http://127.0.0.1:${port}/`);
    const names = await page.evaluate((file) => import(`./${file}`).then(() => [...globalThis.tests.keys()]), file);
    for (const name of names)
      await parent.test(name, () => page.evaluate((name) => globalThis.tests.get(name)(), name));
    await page.close();
  });
}
