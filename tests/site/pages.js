// What every page has, the manual, and getting about.

import assert from "node:assert";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createServer } from "vitepress";
import { ROOT } from "../../scripts/shell.js";
import { DEMOS } from "../../www/demos/list.js";
import { slowTest } from "../support/slow.js";
import { PAGES, textOf } from "./built.js";
import { FAILED_REQUEST, LAPTOP, open, PHONE, SITE, withoutAccessTo } from "./driver.js";

test("each page has a title of its own, and its links lead to pages and headings that exist", () => {
  const titles = [...PAGES.values()].map(({ title }) => title);
  assert.strictEqual(new Set(titles).size, titles.length);
  const broken = [...PAGES].flatMap(([name, document]) =>
    [...document.querySelectorAll("a[href]")].flatMap((link) => {
      const { origin, pathname, hash } = new URL(link.getAttribute("href"), SITE + name);
      const target = PAGES.get(pathname.slice(1).replace(/(^|\/)$/, "$1index.html"));
      const exists = target && (/^$|^#code=/.test(hash) || target.getElementById(decodeURIComponent(hash.slice(1))));
      return `${origin}/` !== SITE || exists ? [] : `${name}: ${pathname}${hash}`;
    }),
  );
  assert.deepStrictEqual(broken, []);
});

test("the site has the whole manual, and each demo's source", () => {
  for (const name of readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md")))
    assert.ok(
      PAGES.get("docs/first-steps.html").querySelector(`.VPSidebar [href$="/${name.replace(".md", ".html")}"]`),
      name,
    );
  for (const name of Object.keys(DEMOS)) {
    assert.ok(PAGES.get(`${name}.html`).querySelector(`.demo [href="/source/${name}.html"]`), name);
    assert.match(textOf(`source/${name}.html`), /export function start\(/);
  }
});

test("the front page says what this is, without loading it, and its gallery starts with f64", async (t) => {
  const { page, inspect, status } = await open(t, "index.html");
  for (const phrase of [
    /linear algebra/,
    /WebGPU/,
    /npm install ferroblas/,
    /linalg\.lstsq/,
    /data-centre GPU/,
    /numpy-ts/,
  ])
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
  assert.ok(widths.length === 3 + 2 * 8 && widths.every((width) => width > 300));
  await inspect();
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

test("no table and no code is cut off, on any page of the manual at any width", async (t) => {
  const { page, cutOff } = await open(t, "index.html");
  const found = [];
  for (const [name, document] of PAGES) {
    if (!document.querySelector(".vp-doc table")) continue;
    await page.goto(SITE + name);
    // The middle ones are the narrowest with whole tables, with a sidebar, and with an outline too.
    for (const width of [PHONE.width, 705, 960, 1280]) {
      await page.setViewport({ ...LAPTOP, width });
      found.push(...(await cutOff()));
    }
  }
  assert.deepStrictEqual(found, []);
});

const KINDS_OF_PAGE = [
  "docs/first-steps",
  "docs/how-to",
  "docs/performance",
  "reference/blas/sgemm",
  "reference/arrays/GpuArray",
  "source/field",
  "404",
];

test("each kind of page passes axe-core, on a phone in the dark and on a laptop", async (t) => {
  for (const name of KINDS_OF_PAGE) await t.test(name, async (t) => (await open(t, `${name}.html`)).inspect());
});

slowTest("so does every page but the functions' own, which are all alike", async (t) => {
  for (const name of PAGES.keys()) {
    if (!/^reference\/.*\//.test(name)) await t.test(name, async (t) => (await open(t, name)).inspect());
  }
});

test("the charts are dark in the dark theme, whatever the system's is", async (t) => {
  const { page } = await open(t, "docs/performance.html");
  async function groundOfChart() {
    const shot = await (await page.$(".vp-doc img")).screenshot({ encoding: "base64" });
    return page.evaluate(async (shot) => {
      const brush = new OffscreenCanvas(1, 1).getContext("2d");
      brush.drawImage(await createImageBitmap(await (await fetch(`data:image/png;base64,${shot}`)).blob()), -300, -5);
      return brush.getImageData(0, 0, 1, 1).data[0];
    }, shot);
  }
  const light = await groundOfChart();
  await page.evaluate(() => document.documentElement.classList.add("dark"));
  assert.deepStrictEqual([light, await groundOfChart()], [0xff, 0x20]);
});

test("Tab reaches every control of every demo, with a mark on it, and gets out again", async (t) => {
  for (const name of Object.keys(DEMOS)) {
    const { page } = await open(t, `${name}.html`, { hasGpu: Boolean(DEMOS[name].needsGpu) });
    await page.waitForSelector(".demo fieldset:enabled");
    const count = await page.$$eval(".demo :is(button, input, select, textarea, a, [tabindex='0'])", (all) => {
      globalThis.unreached = new Set(
        all.filter((one) => one.checkVisibility() && (one.type !== "radio" || one.checked)),
      );
      addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && unreached.delete(target));
      return unreached.size;
    });
    await page.focus("h1 a");
    for (let press = 0; press < count + 5; press++) await page.keyboard.press("Tab");
    assert.ok(count > 1, name);
    assert.deepStrictEqual(await page.evaluate(() => [...unreached].map(({ outerHTML }) => outerHTML)), [], name);
  }
});

test("without WebGPU, a demo says that it runs on the processor, or else why it cannot, with a picture", async (t) => {
  const prepare = (page) => page.evaluateOnNewDocument(() => delete Navigator.prototype.gpu);
  for (const [name, { needsGpu }] of Object.entries(DEMOS)) {
    await t.test(name, async (t) => {
      const { page, texts, inspect } = await open(t, `${name}.html`, { prepare });
      await page.waitForSelector(".notice::-p-text(This browser has no WebGPU)", { visible: true });
      assert.ok((await texts(".notice"))[0].includes(needsGpu ?? "This runs on your processor"));
      assert.strictEqual(await page.$eval(".demo fieldset", ({ disabled }) => disabled), Boolean(needsGpu));
      if (!needsGpu) return;
      await page.waitForFunction(() => document.querySelector(".still .when-light").naturalWidth > 0);
      await inspect("no-webgpu");
    });
  }
  const { page } = await open(t, "digits.html");
  await page.waitForSelector(".notice::-p-text(graphics acceleration)");
});

test("a demo whose code does not arrive says so", async (t) => {
  const prepare = withoutAccessTo(/chunks\/precision/);
  const { page, inspect } = await open(t, "precision.html", { prepare, allowed: FAILED_REQUEST });
  await page.waitForSelector(".notice::-p-text(Could not download this demo)", { visible: true });
  await inspect("no-code");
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
