// What every page has, the manual, and getting about.

import assert from "node:assert";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as ferroblas from "ferroblas";
import { parseHTML } from "linkedom";
import { createServer } from "vitepress";
import { ROOT } from "../../scripts/shell.js";
import { DEMOS } from "../../www/demos/list.js";
import { slowTest } from "../support/slow.js";
import { BUILT, FAILED_REQUEST, open, SITE, withoutAccessTo } from "./driver.js";

const PAGES = new Map(
  readdirSync(BUILT, { recursive: true })
    .filter((name) => name.endsWith(".html") && name !== "404.html")
    .map((name) => [name, parseHTML(readFileSync(join(BUILT, name), "utf8")).document]),
);
const textOf = (name) => PAGES.get(name).querySelector(".VPContent").textContent;

test("each page has a title of its own, and its links lead to pages and headings that exist", () => {
  const titles = [...PAGES].filter(([name]) => !name.startsWith("api/")).map(([, { title }]) => title);
  assert.strictEqual(new Set(titles).size, titles.length);
  const broken = [...PAGES].flatMap(([name, document]) =>
    [...document.querySelectorAll("a[href]")].flatMap((link) => {
      const { origin, pathname, hash } = new URL(link.getAttribute("href"), SITE + name);
      const target = PAGES.get(pathname.slice(1).replace(/(^|\/)$/, "$1index.html"));
      const exists = target && (!hash || target.getElementById(decodeURIComponent(hash.slice(1))));
      return `${origin}/` !== SITE || exists ? [] : `${name}: ${pathname}${hash}`;
    }),
  );
  assert.deepStrictEqual(broken, []);
});

test("the site has the whole manual, every export's types, and each demo's source", () => {
  for (const name of readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md")))
    assert.ok(
      PAGES.get("docs/first-steps.html").querySelector(`.VPSidebar [href$="/${name.replace(".md", ".html")}"]`),
      name,
    );
  const documented = new Set([...PAGES.keys()].map((name) => name.match(/(\w+)(\/index)?\.html/)[1]));
  const exported = [ferroblas, ferroblas.math, ferroblas.math.linalg, ferroblas.nn].flatMap(Object.keys);
  assert.deepStrictEqual(
    exported.filter((name) => !documented.has(name)),
    [],
  );
  assert.match(textOf("api/ferroblas/functions/sgemv.html"), /The step between elements of x/);
  for (const name of Object.keys(DEMOS)) {
    assert.ok(PAGES.get(`${name}.html`).querySelector(`.demo [href="/source/${name}.html"]`), name);
    assert.match(textOf(`source/${name}.html`), /export function start\(/);
  }
});

test("the front page says what this is, without loading it, and its gallery starts with f64", async (t) => {
  const { page, photograph, status } = await open(t, "index.html");
  for (const phrase of [/matrix/, /WebGPU/, /npm install ferroblas/, /linalg\.lstsq/, /recorded on data-centre GPUs/])
    assert.match(textOf("index.html"), phrase);
  const widths = await page.$$eval(".VPContent img", (images) =>
    Promise.all(
      images.map((image) =>
        Object.assign(image, { loading: "eager" })
          .decode()
          .then(() => image.naturalWidth),
      ),
    ),
  );
  assert.ok(widths.length === 9 && widths.every((width) => width > 300));
  await photograph();
  assert.ok(
    await page.evaluate(() =>
      performance.getEntriesByType("resource").every(({ decodedBodySize }) => decodedBodySize < 400_000),
    ),
  );

  // Going from one demo to another gives each a device of its own.
  await page.click(".gallery a");
  await status(/Blurred 4 times/);
  await page.goBack();
  await page.locator(".gallery a:nth-child(2)").click();
  await status(/Solved in f64/);
  assert.match(await page.title(), /^A Gaussian process/);
});

test("the manual can be read on a phone, and searched", async (t) => {
  for (const name of [
    "docs/first-steps",
    "docs/how-to",
    "docs/performance",
    "api/ferroblas/functions/sgemm",
    "source/svd",
  ])
    await (await open(t, `${name}.html`)).photograph();
  const { page } = await open(t, "docs/math.html");
  await page.waitForNetworkIdle();
  await page.click(".DocSearch-Button");
  await page.locator("#localsearch-input").fill("choleskySolve");
  await page.locator('.result[href*="/api/"][href*=choleskySolve]').click();
  await page.waitForSelector("h1::-p-text(choleskySolve)");
});

test("without WebGPU, or an adapter, a demo says what is missing and shows a picture", async (t) => {
  const noGpu = [() => delete Navigator.prototype.gpu, "This browser has no WebGPU"];
  const noAdapter = [() => Object.assign(navigator.gpu, { requestAdapter: async () => null }), "graphics acceleration"];
  for (const [name, [spoil, phrase]] of [...Object.keys(DEMOS).map((name) => [name, noGpu]), ["digits", noAdapter]]) {
    const { page, photograph } = await open(t, `${name}.html`, {
      prepare: (page) => page.evaluateOnNewDocument(spoil),
    });
    await page.waitForSelector(`.notice::-p-text(${phrase})`, { visible: true });
    assert.strictEqual(await page.$(".demo button:enabled"), null);
    if (DEMOS[name].summary) await page.waitForFunction(() => document.querySelector(".still").naturalWidth > 0);
    assert.ok((await page.$eval(".VPContent", ({ textContent }) => textContent.length)) > 600, name);
    if (name === "precision") await photograph("no-webgpu");
  }
});

test("a demo whose code does not arrive says so", async (t) => {
  const prepare = withoutAccessTo(/chunks\/precision/);
  const { page, photograph } = await open(t, "precision.html", { prepare, allowed: FAILED_REQUEST });
  await page.waitForSelector(".notice::-p-text(Could not download this demo)", { visible: true });
  await photograph("no-code");
});

slowTest("the server of `npm start` shows it too, and sends the digits in under 2 MB", async (t) => {
  const server = await (await createServer(join(ROOT, "www"), { host: "127.0.0.1", port: 0 })).listen();
  const site = server.resolvedUrls.local[0];
  // It must outlast the pages, which would report its going.
  t.signal.addEventListener("abort", () => server.close());
  const playground = await open(t, "playground.html", { site });
  assert.match(await playground.status(/last line|failed/), /last line/);
  assert.deepStrictEqual(await playground.texts("output div"), ["50.0 2.0"]);
  const { page, press, status } = await open(t, "digits.html", { site });
  await page.waitForSelector(".demo button:enabled");
  await page.evaluate(() => performance.clearResourceTimings());
  await press("Train");
  await status(/Compiling|Step/);
  const sizes = await page.evaluate(() =>
    performance.getEntriesByType("resource").map(({ encodedBodySize }) => encodedBodySize),
  );
  assert.ok(sizes.length === 1 && sizes[0] > 1e6 && sizes[0] < 2e6, String(sizes));
});
