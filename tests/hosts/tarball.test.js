// Installs the packed tarball outside the checkout, and uses it as a new user would.

import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { build, createServer, preview } from "vite";
import { launchChromium, visit } from "../support/browser.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const EXPECTED = { y: [7, 16], timed: true, dot: 305, draw: 0.6270739405881613, oneClass: true };

const app = mkdtempSync(join(tmpdir(), "ferroblas-app-"));
const run = (program, args, cwd = app) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });
cpSync(join(ROOT, "tests/hosts/consumer"), app, { recursive: true });
writeFileSync(join(app, "package.json"), '{ "type": "module" }');
const tarball = run("npm", ["pack", "--ignore-scripts", "--silent", "--pack-destination", app], ROOT).trim();
run("npm", ["install", "--prefer-offline", "--no-audit", `./${tarball}`]);

const browser = await launchChromium();
after(async () => {
  await browser.close();
  rmSync(app, { recursive: true });
});

async function checkApp(server) {
  try {
    const { page, errors } = await visit(browser, server.resolvedUrls.local[0]);
    const report = await page.waitForFunction(() => globalThis.report, null, { timeout: 120_000 });
    assert.deepStrictEqual(JSON.parse(await report.jsonValue()), EXPECTED);
    assert.deepStrictEqual(errors, []);
  } finally {
    await server.close();
  }
}

const vite = { root: app, logLevel: "error", server: { port: 0 }, preview: { port: 0 } };

test("a Vite app in development", async () => checkApp(await (await createServer(vite)).listen()));

test("a Vite app, built", async () => {
  await build(vite);
  await checkApp(await preview(vite));
});

test("the classic script defines its globals at once, and fetches nothing", async () => {
  for (const name of ["ferroblas", "wgblas"]) {
    const page = await browser.newPage();
    const requests = [];
    await page.route("**", (route) => {
      requests.push(route.request().url());
      route.fulfill({ contentType: "text/html", body: "" });
    });
    await page.goto("http://localhost/");
    await page.addScriptTag({ path: join(app, `node_modules/ferroblas/dist/${name}.browser.js`) });
    const dot = await page.evaluate(async () => {
      const x = Float64Array.of(1, 2 ** -30);
      return (await ferroblas.ddot(await wgblas.init(), 2, x, 1, Float64Array.of(1, 1), 1)).dot;
    });
    assert.deepStrictEqual([dot, requests], [1 + 2 ** -30, ["http://localhost/"]]);
  }
});

test("Node says what to install, and then works", () => {
  assert.throws(() => run("node", ["example.js"]), /npm install webgpu/);
  symlinkSync(join(ROOT, "node_modules/webgpu"), join(app, "node_modules/webgpu"), "junction");
  assert.deepStrictEqual(JSON.parse(run("node", ["example.js"])), EXPECTED);
});

test("a strict TypeScript program gets exact types", () => {
  const options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "esnext"];
  assert.strictEqual(run(join(ROOT, "node_modules/.bin/tsc"), [...options, "types.ts"]), "");
});
