import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { createServer } from "vite";
import { launch, visit } from "../support/browser.js";
import { folderWith } from "../support/folders.js";
import { slowTest } from "../support/slow.js";

const output = (name, ...args) => execFileSync("node", [`examples/${name}/main.js`, ...args], { encoding: "utf8" });

test("the spectrogram shows the whistle rising, and the hum only before the filter", () => {
  const [before, after] = output("spectrogram").split("After");
  const band = (text, hertz) => new RegExp(`^ *${hertz} Hz \\|(.*)`, "m").exec(text)[1];
  assert.match(band(before, 500), /^.#{60}/);
  assert.match(band(after, 500), /^.. {58}/);
  for (const text of [before, after])
    assert.ok(band(text, 3250).indexOf("#") > 50 && band(text, 1500).lastIndexOf("#") < 10);
});

const accuracyAfter = (steps) => Number(/([\d.]+) % right/.exec(output("convnet", steps))[1]);

test("the convolutional network learns", () => assert.ok(accuracyAfter(20) > 70));

slowTest("it ends better than the perceptron", () => assert.ok(accuracyAfter(500) > 97));

test("the page blurs a picture and finds its edges, and says when a file is no picture", {
  timeout: 300_000,
}, async (t) => {
  const server = await createServer({
    root: "examples/edges",
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
  });
  const browser = await launch("Chromium", { hasCanvases: true });
  t.after(() => Promise.all([browser.close(), server.close()]));
  await server.listen();
  const { page, errors } = await visit(browser, server.resolvedUrls.local[0]);
  const says = (pattern) => page.waitForFunction(`${pattern}.test(document.querySelector("output").value)`);
  await says(/480 × 320/);
  const [blurred, slopes] = await page.$$eval("canvas", (canvases) =>
    canvases.map((canvas) =>
      [0, 119, 240].map((col) => [...canvas.getContext("2d").getImageData(col, 160, 1, 1).data]),
    ),
  );
  // The middle weight of the bell is a fifth, and the pixel beside the step has half of the rest from the gold.
  assert.deepStrictEqual(blurred, [
    [0, 0, 128, 255],
    [102, 86, 77, 255],
    [255, 215, 0, 255],
  ]);
  assert.deepStrictEqual(
    slopes.map(([level]) => Math.round(level / 255)),
    [0, 1, 0],
  );
  await (await page.$("input[type=file]")).uploadFile(`${folderWith(t, { "a.png": "No picture" })}/a.png`);
  await says(/decoded/);
  assert.deepStrictEqual(errors, []);
});
