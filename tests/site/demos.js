// The demos that download no model.

import assert from "node:assert";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { slowTest } from "../support/slow.js";
import { FAILED_REQUEST, OUT, onBothDevices, open, PHONE, withoutAccessTo } from "./driver.js";

const numberIn = (text, pattern) => Number(pattern.exec(text)[1]);

/** Moves a slider through these values in one go, faster than any GPU answers. */
const slide = (slider, values) =>
  slider.evaluate((input, values) => {
    for (const value of values) Object.assign(input, { value }).dispatchEvent(new Event("input", { bubbles: true }));
  }, values);

onBothDevices(
  "f64 restores the picture that f32 loses, and the slider skips the positions that it has left",
  async (t, device) => {
    const { field, texts, status, watchStatus, inspect, photograph } = await open(t, "precision.html", device);
    const errors = async () => (await texts("output")).map((text) => numberIn(text, /: (.*)/));
    await status(/Blurred 4 times/);
    const [single, double] = await errors();
    assert.ok(single > 0.1 && double < 1e-6, `${[single, double]}`);
    await inspect();
    await photograph(".pictures");

    const said = await watchStatus();
    await slide(await field("passes"), [5, 6, 5, 4, 3, 2, 1]);
    await status(/Blurred once/);
    assert.deepStrictEqual(
      (await said()).flatMap((text) => text.match(/Blurred \w+/) ?? []),
      ["Blurred 5", "Blurred once"],
    );
    assert.ok((await errors()).every((error) => error > 0 && error < 1e-3));
  },
);

onBothDevices(
  "the Gaussian process passes through its points, wherever pointer or keyboard puts them",
  async (t, device) => {
    const { page, field, status, inspect, photograph } = await open(t, "gaussian-process.html", device);
    const passesThroughAll = () =>
      page.waitForFunction(() =>
        [...document.querySelectorAll(".process circle")].every(({ cx, cy }) => {
          const nearest = document.querySelector(".mean").points[Math.round(20 * cx.baseVal.value)];
          return Math.abs(nearest?.y - cy.baseVal.value) < 0.15;
        }),
      );
    await status(/Solved/);
    await passesThroughAll();
    await inspect();
    await photograph(".process");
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
  },
);

onBothDevices(
  "the SVD's error falls to nothing at full rank, and it takes the visitor's picture",
  async (t, device) => {
    const { page, field, status, inspect, photograph } = await open(t, "svd.html", device);
    const errorAt = async (rank) => numberIn(await status(new RegExp(`Rank ${rank} `)), /off by (\S+)/);
    const some = await errorAt(12);
    await inspect();
    await photograph(".pictures");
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
  },
);

onBothDevices(
  "the network trains with a falling curve, and reads digits drawn by pointer and by keyboard",
  async (t, device) => {
    const { page, press, texts, status, watchStatus, focused, inspect, photograph } = await open(
      t,
      "digits.html",
      device,
    );
    await press("Train");
    assert.strictEqual(await focused(), "train");
    assert.ok(numberIn(await status(/Step ([6-9]\d|\d{3}) .* ms a step/), /loss (.*)/) < 0.7);
    const said = await watchStatus();
    await press("Stop");
    assert.ok(numberIn(await status(/After/), /([\d.]+) %/) > 85);
    assert.deepStrictEqual([(await said()).at(-2), await focused()], ["Stopping…", "stop"]);
    assert.match(await page.$eval(".curve g[stroke^=var] path", (path) => path.getAttribute("d")), /^M(.*?L){59}/);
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
    await inspect();
    await photograph(".demo .columns");
  },
);

test("digits that do not arrive are named", async (t) => {
  const { press, status } = await open(t, "digits.html", {
    prepare: withoutAccessTo(/digits.bin/),
    allowed: FAILED_REQUEST,
  });
  await press("Train");
  await status(/^Could not download the digits. Check your connection/);
});

test("the benchmark loads its peers on demand, can be stopped, and charts checked results with whole labels", async (t) => {
  const { page, press, texts, status, field, inspect } = await open(t, "benchmark.html", { hasGpu: true });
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
  await inspect();
  await page.setViewport(PHONE);
  assert.ok(await page.$$eval(".bars", (all) => all.every((bars) => bars.scrollWidth <= bars.clientWidth)));
});

slowTest("Check my GPU can be stopped, passes, tunes, and copies its report", async (t) => {
  const { page, press, status, watchStatus, inspect } = await open(t, "check.html", { hasGpu: true });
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
  assert.ok(selfTest.passed && selfTest.checks > 100 && profile.version === 2);
  await inspect();
});

test("without WebGPU, Check my GPU checks the processor, and offers no tuning", async (t) => {
  const { page, press, status, inspect } = await open(t, "check.html");
  await press("Check");
  assert.match(await status(/checks (passed|failed)/), /^All \d+ checks passed/);
  assert.ok(await (await page.$("[name=tune]")).isHidden());
  await inspect("check-processor");
});

/** The red, green and blue of the demo's first canvas, at shares of its width and height. */
const colourAt = (page, x, y) =>
  page.$eval(
    ".demo canvas",
    (canvas, x, y) => [
      ...canvas
        .getContext("2d")
        .getImageData(x * canvas.width, y * canvas.height, 1, 1)
        .data.slice(0, 3),
    ],
    x,
    y,
  );

onBothDevices(
  "the plate is warm where heat is painted and cold where cold is, by pointer and by keyboard",
  async (t, device) => {
    const { page, press, field, status, inspect, photograph } = await open(t, "field.html", device);
    const solved = await status(/Solved 65,025/);
    const residual = numberIn(solved, /residual of (\S+)\./);
    assert.ok(numberIn(solved, /in (\d+) steps/) < 20 && residual > 0 && residual <= 1e-10, solved);
    const warmth = (x, y) => colourAt(page, x, y).then(([red, , blue]) => red - blue);
    assert.ok((await warmth(0.25, 0.4)) > 100 && (await warmth(0.75, 0.65)) < -100);
    await inspect();
    await photograph(".plate");

    const clear = async () => {
      await press("Clear");
      await status(/in 0 steps/);
      assert.strictEqual(await warmth(0.25, 0.4), 0);
    };
    await clear();
    await page.click(".plate");
    await status(/in \d\d steps/);
    // One spot in the middle of a square warms it alike in all four directions.
    const around = await Promise.all(
      [
        [0.3, 0.5],
        [0.7, 0.5],
        [0.5, 0.3],
        [0.5, 0.7],
      ].map(([x, y]) => warmth(x, y)),
    );
    assert.ok(new Set(around).size === 1 && around[0] > 0 && around[0] < (await warmth(0.5, 0.5)), String(around));

    await clear();
    await (await field("paint")).focus();
    for (const key of ["ArrowRight", "Tab", "Tab", "Space"]) await page.keyboard.press(key);
    await status(/in \d\d steps/);
    assert.ok((await warmth(0.5, 0.5)) < -100);
  },
);

/** Six seconds of two tones in a WAV file. That of 5,000 Hz has a fifth of the energy. */
function twoTones() {
  const rate = 22_050;
  const samples = new Int16Array(6 * rate).map(
    (_, at) => 8000 * Math.sin((2 * Math.PI * 1000 * at) / rate) + 4000 * Math.sin((2 * Math.PI * 5000 * at) / rate),
  );
  const [oneChannel, twoBytes] = [0x10001, 0x100002];
  const parts = [
    "RIFF",
    [36 + samples.byteLength],
    "WAVEfmt ",
    [16, oneChannel, rate, 2 * rate, twoBytes],
    "data",
    [samples.byteLength],
  ];
  const header = parts.map((part) => Buffer.from(typeof part === "string" ? part : Uint32Array.from(part).buffer));
  return Buffer.concat([...header, Buffer.from(samples.buffer)]);
}

onBothDevices(
  "the spectrogram moves, shows a file's tones, and loses those that the filter leaves out",
  async (t, device) => {
    const { page, press, field, status, inspect, photograph } = await open(t, "spectrogram.html", device);
    await status(/keeps 200 to 10,200 Hz/);
    await inspect();
    await photograph(".spectrogram");
    const requests = [];
    page.on("request", (request) => request.url().endsWith("favicon.ico") || requests.push(request.url()));
    const picture = await page.$eval(".demo canvas", (canvas) => canvas.toDataURL());
    await press("Play");
    await page.waitForFunction((before) => document.querySelector(".demo canvas").toDataURL() !== before, {}, picture);
    await press("Pause");

    for (const [name, bytes, message] of [
      ["text.mp3", "not a sound", "cannot read text.mp3 as a sound"],
      ["empty.wav", "", "cannot read empty.wav as a sound"],
      ["long.wav", Buffer.alloc(21e6), "long.wav has 21 MB"],
      ["tones.wav", twoTones(), "6.0 s of tones.wav"],
    ]) {
      writeFileSync(join(OUT, name), bytes);
      await (await field("file")).uploadFile(join(OUT, name));
      await page.waitForSelector(`output::-p-text(${message})`);
    }
    const isLit = async (hertz) => (await colourAt(page, 0.5, 1 - hertz / 11_025))[1] > 200;
    const lit = () => Promise.all([1000, 3000, 5000].map(isLit));
    const [upper, lower] = await page.$$(".demo [role=slider]");
    await lower.focus();
    await page.keyboard.press("ArrowUp");
    await status(/keeps 300 to 10,200 Hz, which has 100.0 %/);
    assert.deepStrictEqual(await lit(), [true, false, true]);
    await page.keyboard.press("PageUp");
    await status(/keeps 1,300 to 10,200 Hz, which has 20.0 %/);
    assert.deepStrictEqual(await lit(), [false, false, true]);

    // One edge may pass the other.
    const { x, y, height } = await (await page.$(".spectrogram")).boundingBox();
    await upper.hover();
    await page.mouse.down();
    await page.mouse.move(x + 50, y + height + 10, { steps: 3 });
    await page.mouse.up();
    await status(/keeps 0 to 1,300 Hz, which has 80.0 %/);
    assert.deepStrictEqual([await lit(), requests], [[true, false, false], []]);
  },
);
