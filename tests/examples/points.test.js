import assert from "node:assert";
import { test } from "node:test";
import { createServer } from "vite";
import { launch, visit } from "../support/browser.js";
import { replaceCanvas } from "../support/canvas.js";

const SIDE = 256;

test("three.js draws the points, and they move", { timeout: 300_000 }, async (t) => {
  const server = await createServer({
    root: "examples/points",
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
  });
  const browser = await launch();
  t.after(() => Promise.all([browser.close(), server.close()]));
  await server.listen();
  const { page, errors } = await visit(browser, server.resolvedUrls.local[0], async (page) => {
    await page.setViewport({ width: SIDE, height: SIDE });
    await page.evaluateOnNewDocument(replaceCanvas, SIDE);
  });
  await page.waitForFunction("brightPixels().then((bright) => (globalThis.first = new Set(bright)).size > 5000)");
  await page.waitForFunction("brightPixels().then((bright) => bright.filter((at) => !first.has(at)).length > 1000)");
  assert.ok((await page.evaluate("first.size")) < SIDE ** 2 / 2);
  assert.deepStrictEqual(errors, []);
});
