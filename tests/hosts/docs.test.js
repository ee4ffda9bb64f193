// Every JavaScript and HTML sample in the docs runs, and prints what its `// →` comments say. recipes.test.js has the recipes.

import assert from "node:assert";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { ROOT } from "../../scripts/shell.js";
import { launch, visit } from "../support/browser.js";
import { samplesIn } from "../support/samples.js";
import { install, TARBALL } from "./installed.js";

const [app, browser] = [install(TARBALL), await launch()];
const files = await app.serve();
app.addWebgpu();
after(() => Promise.all([browser.close(), files.close()]));

const RUNNERS = {
  js: (name) => app.run("node", name).trimEnd().split("\n"),
  async html(name, count) {
    const lines = [];
    const { page } = await visit(browser, files.url + name, (page) =>
      page.on("console", (message) => message.type() === "log" && lines.push(message.text())),
    );
    while (lines.length < count) await page.waitForNetworkIdle({ idleTime: 200 });
    return lines;
  },
};

for (const page of ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)].filter(
  (name) => name.endsWith(".md") && name !== "docs/recipes.md",
)) {
  for (const [at, { language, code }] of samplesIn(page)
    .filter(({ language }) => language !== "sh")
    .entries()) {
    test(`${page}, sample ${at + 1}`, { timeout: 300_000 }, async () => {
      const promised = [...code.matchAll(/\/\/ → (.*)/g)].map(([, line]) => line);
      assert.ok(promised.length > 0, "the sample says nothing of its result");
      writeFileSync(join(app.folder, `sample.${language}`), code);
      assert.deepStrictEqual(await RUNNERS[language](`sample.${language}`, promised.length), promised);
    });
  }
}
