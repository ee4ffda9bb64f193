// Every JavaScript and HTML sample in the docs runs, and prints what its `// →` comments say. recipes.test.js has the recipes.

import assert from "node:assert";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { math } from "ferroblas";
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

test("each call in docs/how-to.md runs", { timeout: 600_000 }, () => {
  const rows = readFileSync(join(ROOT, "docs/how-to.md"), "utf8").match(/^\|.*\|$/gm);
  const cells = rows.map((row) => row.split(" | ")[2]).filter((cell) => !cell.startsWith("["));
  const calls = cells.flatMap((cell) =>
    [...cell.matchAll(/`` (.*?) ``|`(.*?)`/g)].map(([, long, short]) => long ?? short),
  );
  const program = `import { cleanup, init, math, nn } from "ferroblas";
    const { ${Object.keys(math)} } = math;
    const device = await init();
    const [A, B, x, y, out] = [[[2, 1], [1, 3]], [[1, 0], [0, 1]], [1, 2], [3, 4], [0, 0]].map((values) => array(values));
    const [data, indices] = [new Float32Array(4), array(Uint32Array.of(1, 0))];
    ${calls.map((call) => `await ${call};`).join("\n")}
    await out.read();
    cleanup();`;
  assert.ok(calls.length > 50);
  writeFileSync(join(app.folder, "sample.js"), program);
  app.run("node", "sample.js");
});
