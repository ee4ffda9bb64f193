// Drives each page of the built site, and leaves screenshots of it in target/site.

import assert from "node:assert";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { build, createServer, preview } from "vite";
import { ROOT } from "../../scripts/shell.js";
import { launch, visit } from "../support/browser.js";
import { answerOfHub } from "../support/hub.js";
import { FILES } from "../support/tiny-model.js";

const OUT = join(ROOT, "target/site");
const settings = {
  root: join(ROOT, "www"),
  logLevel: "error",
  build: { outDir: join(OUT, "built"), emptyOutDir: true },
  server: { port: 0 },
  preview: { port: 0 },
};
await build(settings);
const [server, browser] = [await preview(settings), await launch()];
after(() => Promise.all([browser.close(), server.close()]));

async function open(t, name, prepare, url = server.resolvedUrls.local[0]) {
  const { page, errors } = await visit(browser, `${url}#${name}`, prepare);
  t.after(() => page.close().then(() => assert.deepStrictEqual(errors, [])));
  await page.setViewport({ width: 1200, height: 800 });
  const within = (selector) => `section:not([hidden]) ${selector}`;
  return {
    page,
    press: (label) => page.locator(within(`button:enabled::-p-text(${label})`)).click(),
    field: (name) => page.waitForSelector(within(`[name=${name}]:enabled`)),
    texts: (selector) => page.$$eval(within(selector), (all) => all.map((one) => one.textContent)),
    /** Waits for the status line to match, and returns it. */
    async status(pattern) {
      const matches = (selector, source) =>
        new RegExp(`${source}.*`).exec(document.querySelector(selector)?.textContent)?.input;
      return (
        await page.waitForFunction(matches, { polling: 100 }, within("[role=status]"), pattern.source)
      ).jsonValue();
    },
    async photograph() {
      for (const [look, value, width] of [
        ["phone", "dark", 360],
        ["light", "light", 1200],
      ]) {
        await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
        await page.setViewport({ width, height: 800 });
        assert.strictEqual(
          await page.evaluate(() => document.documentElement.scrollWidth),
          width,
          "it scrolls sideways",
        );
        await page.screenshot({ path: join(OUT, `${name}-${look}.png`), fullPage: true });
      }
    },
  };
}

test("the playground runs each example and edits of it, shows text as text, and stops a loop", async (t) => {
  const { page, press, field, texts, status, photograph } = await open(t, "playground");
  await (await field("example")).focus();
  for (const [at, result] of [/y = \[7, 16\]/, /\[64, 64, 64\]/, /f32: 1\nf64: 1\.0+9\n/, /run: 0\.833/].entries()) {
    if (at > 0) await page.keyboard.press("ArrowDown");
    await status(/Done|failed/);
    assert.match((await texts("output"))[0], result);
  }
  await photograph();
  const run = async (code) => {
    await (await field("code")).evaluate((area, code) => Object.assign(area, { value: code }).focus(), code);
    await page.keyboard.down("Control");
    await page.keyboard.press("Enter");
    await page.keyboard.up("Control");
  };
  await run('import { sdot } from "ferroblas";\nconsole.log("<b>bold</b>"); await sdot(1);');
  await status(/failed/);
  assert.match((await texts("output"))[0], /^<b>bold<\/b>\nError: sdot: device must be a GPUDevice/);
  await run("for (;;);");
  await press("Stop");
  await status(/Stopped/);
});

test("the benchmark loads its peers on demand, can be cancelled, and charts checked results", async (t) => {
  const { page, press, texts, status, field, photograph } = await open(t, "benchmark");
  await (await field("size")).select("small");
  const isSoftware = await page.evaluate(async () => (await navigator.gpu.requestAdapter()).info.isFallbackAdapter);
  assert.strictEqual(
    (await texts(".notice")).some((text) => text.includes("software adapter")),
    isSoftware,
  );
  assert.deepStrictEqual(
    await page.evaluate(() =>
      performance.getEntriesByType("resource").filter(({ name }) => /tfjs|jax|worker/.test(name)),
    ),
    [],
  );
  await press("Start");
  await status(/ferroblas: /);
  await press("Cancel");
  await status(/Cancelled/);
  await press("Start");
  assert.match(await status(/Done|Error/), /^Done/);
  const charts = await texts("svg");
  assert.deepStrictEqual(
    charts.map((text) => text.match(/\d (GFLOP|GB)\/s/g).length),
    [4, 4, 4],
  );
  await photograph();
});

test("the network trains with a falling curve, and reads digits drawn by pointer and by keyboard", async (t) => {
  const { page, press, texts, status, photograph } = await open(t, "digits");
  await press("Train");
  assert.ok(Number(/loss (.*)/.exec(await status(/Step ([6-9]\d|\d{3}) /))[1]) < 0.7);
  await press("Stop");
  assert.ok(Number(/([\d.]+) %/.exec(await status(/After/))[1]) > 85);
  assert.match(await page.$eval(".curve [aria-label=line] path", (path) => path.getAttribute("d")), /^M(.*?L){59}/);
  const guessed = (digit) => page.waitForSelector(`output::-p-text(looks like ${digit})`, { timeout: 60_000 });

  await page.focus(".sheet canvas");
  for (const key of ["Space", ...new Array(12).fill("ArrowDown")]) await page.keyboard.press(key);
  await guessed(1);
  await press("Clear");
  const { x, y } = await (await page.$(".sheet canvas")).boundingBox();
  for (let step = 0; step <= 24; step++) {
    await page.mouse.move(
      x + 140 + 70 * Math.sin((step * Math.PI) / 12),
      y + 140 - 95 * Math.cos((step * Math.PI) / 12),
    );
    if (step === 0) await page.mouse.down();
  }
  await page.mouse.up();
  await guessed(0);
  assert.strictEqual((await texts(".chances li")).length, 10);
  await photograph();
});

test("the chat takes a folder or a download, which it keeps, and explains what it refuses", async (t) => {
  const downloads = [];
  const standInForTheHub = async (page) => {
    await page.setRequestInterception(true);
    page.on("request", (request) => {
      if (!request.url().startsWith("https://huggingface.co/")) return request.continue();
      if (request.url().includes("/resolve/")) downloads.push(request.url());
      return request.respond(answerOfHub({ main: "abc", commits: { abc: FILES } }, request.url(), request.headers()));
    });
  };
  const { press, field, texts, status, photograph } = await open(t, "chat", standInForTheHub);
  const choose = async (name, files) => {
    mkdirSync(join(OUT, name), { recursive: true });
    for (const [file, bytes] of Object.entries(files)) writeFileSync(join(OUT, name, file), bytes);
    await (await field("folder")).uploadFile(join(OUT, name));
  };
  await choose("cut", { ...FILES, "model.safetensors": FILES["model.safetensors"].subarray(0, 5000) });
  await status(/model.safetensors is truncated/);
  await (await field("file")).uploadFile(join(ROOT, "tests/model/tiny/llama3.gguf"));
  await status(/Ready/);
  await choose("whole", FILES);
  await status(/Ready/);
  for (const _ of [1, 2]) {
    await press("Download");
    await status(/Ready/);
  }
  assert.strictEqual(downloads.length, 4);

  await (await field("message")).type("<i>Hello</i>\n");
  await field("send");
  await status(/Ready/);
  const [question, answer] = await texts(".log p");
  assert.ok(question === "<i>Hello</i>" && answer.length > 100);
  await photograph();
  await (await field("message")).type("More\n");
  await status(/The prompt has \d+ tokens, and the context holds 300/);
  await press("New conversation");
  assert.deepStrictEqual(await texts(".log p"), []);
});

test("f64 restores the picture that f32 loses, and the keyboard reaches the page", async (t) => {
  const { page, field, texts, status, photograph } = await open(t, "precision");
  const errors = async () => (await texts("output")).map((text) => Number(text.split(": ")[1]));
  await status(/Blurred 4 times/);
  const [single, double] = await errors();
  assert.ok(single > 0.1 && double < 1e-6, `${[single, double]}`);
  await photograph();
  await (await field("passes")).press("Home");
  await status(/Blurred once/);
  assert.ok((await errors())[0] < 1e-3);
  await page.focus(".brand");
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.waitForSelector("[data-page=benchmark] h1:focus");
});

test("without WebGPU, or an adapter, it says what is missing", async (t) => {
  const rows = [
    [() => delete Navigator.prototype.gpu, "This browser has no WebGPU"],
    [() => Object.assign(navigator.gpu, { requestAdapter: async () => null }), "graphics acceleration"],
  ];
  for (const [spoil, phrase] of rows) {
    const { page } = await open(t, "digits", (page) => page.evaluateOnNewDocument(spoil));
    await page.waitForSelector(`#notice::-p-text(${phrase})`, { visible: true });
    assert.strictEqual(await page.$("button:enabled"), null);
  }
});

test("the server of `npm start` shows it too", async (t) => {
  const development = await (await createServer(settings)).listen();
  const { texts, status } = await open(t, "playground", undefined, development.resolvedUrls.local[0]);
  t.after(() => development.close());
  await status(/Done|failed/);
  assert.match((await texts("output"))[0], /y = \[7, 16\]/);
});
