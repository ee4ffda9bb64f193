import assert from "node:assert";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../../scripts/shell.js";
import { programOf } from "../../www/reference/examples.js";
import { readReference } from "../../www/reference/read.js";
import { checkPrinted, NEEDS_BROWSER } from "../support/printed.js";
import { open, PHONE } from "./driver.js";

const ENDED = /last line|failed/;

async function openPlayground(t, hash = "", options = {}) {
  const site = await open(t, `playground.html${hash}`, options);
  const { page } = site;
  async function withControl(key) {
    await page.keyboard.down("Control");
    await page.keyboard.press(key);
    await page.keyboard.up("Control");
  }
  async function write(code) {
    await (await page.waitForSelector(".cm-content")).focus();
    await withControl("a");
    await page.keyboard.sendCharacter(code);
  }
  return {
    ...site,
    write,
    code: () => page.$eval(".cm-content", ({ textContent }) => textContent),
    /** The lines that the code prints, once there are so many. */
    async run(code, count = 1) {
      await write(code);
      await withControl("Enter");
      await page.waitForSelector(`.demo output > :nth-child(${count})`);
      return site.texts("output div");
    },
  };
}

for (const hasGpu of [true, false]) {
  test(`each of the playground's examples prints what its comments say, ${hasGpu ? "with" : "without"} WebGPU`, async (t) => {
    const { page, field, texts, status, inspect } = await openPlayground(t, "", { hasGpu });
    await status(ENDED);
    const examples = await page.$$eval(".demo option", (all) => all.map(({ value }) => value));
    assert.strictEqual(examples.length, 14);
    for (const code of examples) {
      await (await field("example")).select(code);
      assert.match(await status(ENDED), /last line/);
      checkPrinted(code, await texts("output div"));
      assert.strictEqual((await page.$$("output > :is(canvas, svg)")).length, Number(code.includes('"playground"')));
    }
    if (!hasGpu) await inspect();
  });
}

test("the playground draws arrays, and says what it cannot draw", async (t) => {
  const { page, run, status } = await openPlayground(t);
  const head = `import { init } from "ferroblas"; import { array, zeros } from "ferroblas/math";
import { picture, plot } from "playground"; await init();\n`;
  await run(
    `${head}await picture([[-2, 3, 1, NaN]]); await picture(array([[[1, 0.2, 0]]]));
await plot([0, 1, 4], array([[1, 2, 3], [3, 2, 1]])); console.log();`,
    4,
  );
  const pixels = await page.$$eval("output canvas", (all) =>
    all.map((canvas) =>
      canvas
        .getContext("2d")
        .getImageData(0, 0, canvas.width, 1)
        .data.filter((_, at) => at % 4 < 2)
        .join(),
    ),
  );
  assert.deepStrictEqual(pixels, ["0,0,255,255,153,153,0,0", "255,51"]);
  const lines = await page.$$eval("output g[stroke^=var] path", (all) => all.map((path) => path.getAttribute("d")));
  const [rising, falling] = lines.map((line) => line.match(/[\d.]+/g).map(Number));
  assert.strictEqual((rising[4] - rising[0]) / (rising[2] - rising[0]), 4);
  assert.ok(rising[1] > rising[5] && falling[1] === rising[5]);

  for (const [code, message] of [
    ["await picture(zeros(3));", /^Line 3: Error: picture: it takes a matrix/],
    ["await plot([1, 2], [1, 2, 3]);", /^Line 3: Error: plot: x must have an element for each point/],
    ["await plot(zeros(200_000));", /plot: it takes up to 20 rows and 100000 points/],
  ])
    assert.match((await run(head + code))[0], message);
  assert.match((await run(`${head}for (;;) await picture([[0, 1]]);`, 25))[0], /too much output/);
  await status(/Running/);
});

test("the playground imports every entry of the package", async (t) => {
  const { run } = await openPlayground(t);
  const { exports } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const entries = Object.keys(exports).flatMap((path) =>
    exports[path].types ? `ferroblas${path.slice(1).replace("*", "dgesv")}` : [],
  );
  const wanted = await Promise.all(entries.map(async (entry) => Object.keys(await import(entry)).length));
  const code = `import "ferroblas/browser";
import wasm from "ferroblas/ferroblas.wasm";
import { drotg, loadWasm } from "ferroblas/slim";
await loadWasm(wasm);
const modules = [${entries.map((entry) => `await import("${entry}")`)}];
console.log(drotg(3, 4).a, typeof ferroblas.sdot, modules.map((module) => Object.keys(module).length).join());`;
  assert.deepStrictEqual(await run(code), [`5 function ${wanted}`]);
});

test("the reference's examples that need a browser print what they say", async (t) => {
  const all = readReference();
  const programs = all.filter(({ example = "" }) => NEEDS_BROWSER.test(example)).map((item) => programOf(item, all));
  assert.ok(programs.length > 0);
  const { run, status, texts } = await openPlayground(t);
  for (const program of programs) {
    await run(program);
    await status(ENDED);
    checkPrinted(program, await texts("output div"));
  }
});

test("the playground takes every form of import", async (t) => {
  const { run } = await openPlayground(t);
  const code = `import * as all from "ferroblas";
import {
  sum as total
} from 'ferroblas/math';
import { relu } from "ferroblas/nn"; import { sdot } from "ferroblas/sdot"; import "ferroblas/check";
import { Complex32Array } from "ferroblas/classes/Complex32"; import { randomFloat32Array } from "ferroblas/random";
const { openWeights } = await import("ferroblas/weights");
export const same = [total === all.math.sum, relu === all.nn.relu, sdot === all.sdot, Complex32Array === all.Complex32Array];
console.log(same, randomFloat32Array(2).length, typeof openWeights, 'import x from "ferroblas"');`;
  assert.deepStrictEqual(await run(code), ['[true, true, true, true] 2 function import x from "ferroblas"']);
});

test("an error in the playground has its line", async (t) => {
  const { run, status } = await openPlayground(t);
  const library =
    'import { init, sdot } from "ferroblas"; import { array, matmul } from "ferroblas/math";\nawait init();\n';
  for (const [code, message] of [
    ["\nlet x = ;", /^Line 2: SyntaxError: Unexpected token$/],
    ["\n\nnull.x;", /^Line 3: TypeError/],
    ['\nimport { nothing } from "ferroblas";', /^Line 2: .*"ferroblas" has no export named nothing/],
    ['import "left-pad";', /^Line 1: .*There is no "left-pad" here/],
    [`${library}await sdot(1);`, /^Line 3: Error: sdot: device must be a GPUDevice/],
    [`${library}\nmatmul(array([1]), array([1, 2]));`, /^Line 4: Error: matmul/],
    ['async function main() {\n  await 0;\n  throw new Error("late");\n}\nmain();', /^Line 3: Error: late/],
    ['setTimeout(() => {\n  throw new Error("later");\n}, 50);', /^Line 2: Error: later/],
    ['Promise.reject("plain");', /^plain$/],
  ]) {
    assert.match((await run(code)).join("\n"), message);
    await status(/It failed/);
  }
});

test("the playground shows late output, and text as text, and stops a loop", async (t) => {
  const { page, run, write, press, status, focused } = await openPlayground(t);
  const late = `async function main() { await new Promise((done) => setTimeout(done, 100)); console.log("<b>main</b>"); }
main(); setTimeout(() => console.error("timer"), 300); console.warn(new Map([[1, { a: [2] }]]));`;
  assert.deepStrictEqual(await run(late, 3), ["[[1, { a: [2] }]]", "<b>main</b>", "timer"]);
  assert.ok(await page.$eval("output div", ({ offsetHeight }) => offsetHeight < 30), "a line is one line high");
  assert.match((await run("for (;;) console.log(1);", 500)).at(-1), /too much output/);
  await write("for (;;);");
  await press("Run");
  await press("Stop");
  await status(/Stopped/);
  assert.strictEqual(await focused(), "stop");
});

test("edits survive a reload, and code from a link is shown without WebGPU too, and waits to be run", async (t) => {
  const { page, write, code, texts, press, status } = await openPlayground(t);
  const mine = 'console.log("é & # % + 😀");';
  await write(mine);
  await page.waitForFunction(() => location.hash.includes("%F0"));
  const workers = [];
  page.on("workercreated", (worker) => workers.push(worker));
  await page.reload();
  await status(/came with the address/);
  assert.strictEqual(await code(), mine);
  await page.evaluate(() => Object.assign(location, { hash: "code=console.log(7)%2F%2F%E0%A4" }));
  await page.waitForSelector(".cm-content::-p-text(7)");
  await page.waitForNetworkIdle();
  assert.deepStrictEqual([workers, await texts("output div")], [[], []]);
  await press("Run");
  await status(ENDED);
  assert.deepStrictEqual(await texts("output div"), ["7"]);
});

test("on a phone, the button and the result are on the screen together", async (t) => {
  const { page, status } = await openPlayground(t, "", { prepare: (page) => page.setViewport(PHONE) });
  await status(ENDED);
  for (const part of ["button[type=submit]", "output"]) {
    const { y, height } = await (await page.$(`.demo ${part}`)).boundingBox();
    assert.ok(y > 0 && y + height <= PHONE.height, `${part} is from ${y} to ${y + height}`);
  }
});
