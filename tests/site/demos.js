// The demos that download no model.

import assert from "node:assert";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { slowTest } from "../support/slow.js";
import { FAILED_REQUEST, OUT, open, PHONE, withoutAccessTo } from "./driver.js";

const numberIn = (text, pattern) => Number(pattern.exec(text)[1]);

/** Moves a slider through these values in one go, faster than any GPU answers. */
const slide = (slider, values) =>
  slider.evaluate((input, values) => {
    for (const value of values) Object.assign(input, { value }).dispatchEvent(new Event("input", { bubbles: true }));
  }, values);

slowTest("f64 restores the picture that f32 loses, and the slider skips the positions that it has left", async (t) => {
  const { field, texts, status, watchStatus, photograph } = await open(t, "precision.html");
  const errors = async () => (await texts("output")).map((text) => numberIn(text, /: (.*)/));
  await status(/Blurred 4 times/);
  const [single, double] = await errors();
  assert.ok(single > 0.1 && double < 1e-6, `${[single, double]}`);
  await photograph(undefined, ".pictures");

  const said = await watchStatus();
  await slide(await field("passes"), [5, 6, 5, 4, 3, 2, 1]);
  await status(/Blurred once/);
  assert.deepStrictEqual(
    (await said()).flatMap((text) => text.match(/Blurred \w+/) ?? []),
    ["Blurred 5", "Blurred once"],
  );
  assert.ok((await errors()).every((error) => error > 0 && error < 1e-3));
});

test("the Gaussian process passes through its points, wherever pointer or keyboard puts them", async (t) => {
  const { page, field, status, photograph } = await open(t, "gaussian-process.html");
  const passesThroughAll = () =>
    page.waitForFunction(() =>
      [...document.querySelectorAll(".process circle")].every(({ cx, cy }) => {
        const nearest = document.querySelector(".mean").points[Math.round(20 * cx.baseVal.value)];
        return Math.abs(nearest?.y - cy.baseVal.value) < 0.15;
      }),
    );
  await status(/Solved/);
  await passesThroughAll();
  await photograph(undefined, ".process");
  const widthAt = (at) => page.$eval(".band", ({ points }, at) => points[401 - at].y - points[at].y, at);
  // At a point the band is about four times the noise, and between points far wider.
  assert.ok(Math.abs((await widthAt(16)) - 0.32) < 0.02 && (await widthAt(103)) > 2);

  const point = await page.$(".process circle:nth-of-type(5)");
  const height = () => point.evaluate(({ cy }) => cy.baseVal.value);
  await point.hover();
  const { x, y } = await point.clickablePoint();
  await page.mouse.down();
  await page.mouse.move(x - 60, y - 200, { steps: 5 });
  await page.mouse.up();
  const dragged = await height();
  assert.ok(dragged < -0.5, String(dragged));
  await point.evaluate((circle) => circle.focus());
  await page.keyboard.press("ArrowUp");
  assert.ok(Math.abs((await height()) - (dragged - 0.1)) < 1e-5);
  await passesThroughAll();
  await slide(await field("noise"), [1]);
  await page.waitForFunction(
    () => document.querySelector(".band").points[385].y - document.querySelector(".band").points[16].y > 2,
  );
});

slowTest("the SVD's error falls to nothing at full rank, and it takes the visitor's picture", async (t) => {
  const { page, field, status, photograph } = await open(t, "svd.html");
  const errorAt = async (rank) => numberIn(await status(new RegExp(`Rank ${rank} `)), /off by (\S+)/);
  const some = await errorAt(12);
  await photograph(undefined, ".pictures");
  await slide(await field("rank"), [1]);
  const one = await errorAt(1);
  await slide(await field("rank"), [192]);
  assert.ok(one > 2 * some && some > 2 && (await errorAt(192)) < 0.05, `${[one, some]}`);
  const [original, rebuilt] = await page.$$eval(".demo canvas", (all) => all.map((canvas) => canvas.toDataURL()));
  assert.ok(original === rebuilt && original.length > 10_000);

  const [picture, text] = ["picture.png", "text.png"].map((name) => join(OUT, name));
  await page.screenshot({ path: picture, clip: { x: 0, y: 0, width: 1024, height: 160 } });
  writeFileSync(text, "not a picture");
  await (await field("file")).uploadFile(text);
  await status(/cannot read text.png as a picture/);
  await (await field("file")).uploadFile(picture);
  assert.ok((await errorAt(40)) < 0.05);
});

slowTest("the network trains with a falling curve, and reads digits drawn by pointer and by keyboard", async (t) => {
  const { page, press, texts, status, watchStatus, focused, photograph } = await open(t, "digits.html");
  await press("Train");
  assert.strictEqual(await focused(), "train");
  assert.ok(numberIn(await status(/Step ([6-9]\d|\d{3}) .* ms a step/), /loss (.*)/) < 0.7);
  const said = await watchStatus();
  await press("Stop");
  assert.ok(numberIn(await status(/After/), /([\d.]+) %/) > 85);
  assert.deepStrictEqual([(await said()).at(-2), await focused()], ["Stopping…", "stop"]);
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
  await photograph(undefined, ".demo .columns");
});

test("digits that do not arrive are named", async (t) => {
  const { press, status } = await open(t, "digits.html", {
    prepare: withoutAccessTo(/digits.bin/),
    allowed: FAILED_REQUEST,
  });
  await press("Train");
  await status(/^Could not download the digits. Check your connection/);
});

test("the benchmark loads its peers on demand, can be stopped, and charts checked results with whole labels", async (t) => {
  const { page, press, texts, status, field, photograph } = await open(t, "benchmark.html");
  await (await field("size")).select("small");
  const isSoftware = await page.evaluate(async () => (await navigator.gpu.requestAdapter()).info.isFallbackAdapter);
  assert.strictEqual(
    (await texts(".notice")).some((text) => text.includes("software adapter")),
    isSoftware,
  );
  const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  assert.doesNotMatch(loaded.join(), /tfjs|jax|worker/);
  await press("Start");
  await status(/ferroblas: /);
  await press("Stop");
  await status(/Stopped/);
  await press("Start");
  assert.match(await status(/Done|Error/), /^Done/);
  assert.deepStrictEqual(
    (await texts("figure")).map(
      (text) => text.includes("Transfers are left out") && text.match(/\d (GFLOP|GB)\/s/g).length,
    ),
    [4, 4, 4],
  );
  await photograph();
  await page.setViewport(PHONE);
  assert.ok(await page.$$eval(".bars", (all) => all.every((bars) => bars.scrollWidth <= bars.clientWidth)));
});

slowTest("Check my GPU can be stopped, passes, tunes, and copies its report", async (t) => {
  const { page, press, status, watchStatus, photograph } = await open(t, "check.html");
  page.setDefaultTimeout(1_200_000);
  await press("Check");
  await status(/Checking, \d+ of/);
  const said = await watchStatus();
  await press("Stop");
  await status(/Stopped/);
  assert.strictEqual((await said()).at(-2), "Stopping…");
  await press("Check");
  assert.match(await status(/checks (passed|failed)/), /^All \d+ checks passed/);
  await press("Tune");
  await status(/Tuned/);
  await page
    .browserContext()
    .overridePermissions(new URL(page.url()).origin, ["clipboard-read", "clipboard-sanitized-write"]);
  await press("Copy");
  await status(/Copied/);
  const { selfTest, profile } = JSON.parse(await page.evaluate(() => navigator.clipboard.readText()));
  assert.ok(selfTest.passed && selfTest.checks > 100 && profile.version === 1);
  await photograph();
});
