import assert from "node:assert";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { createServer } from "vite";
import { launchChromium, visit } from "../support/browser.js";

test("the page runs each routine and shows a right result and a time, or explains why it cannot", async (t) => {
  const root = fileURLToPath(new URL("../../www", import.meta.url));
  const server = await (await createServer({ root, logLevel: "error", server: { port: 0 } })).listen();
  const browser = await launchChromium();
  t.after(() => Promise.all([browser.close(), server.close()]));

  const { page, errors } = await visit(browser, server.resolvedUrls.local[0]);
  await page.getByRole("status").filter({ hasText: "All results are right" }).waitFor({ timeout: 300_000 });
  const rows = await page.locator("tbody tr").allInnerTexts();
  assert.strictEqual(rows.length, 10);
  for (const row of rows) assert.match(row, /\tright\t[\d.]+\t[\d.]+$/);
  assert.deepStrictEqual(errors, []);

  await page.addInitScript(() => delete Navigator.prototype.gpu);
  await page.reload();
  await page.getByRole("status").filter({ hasText: "WebGPU not supported" }).waitFor();
});
