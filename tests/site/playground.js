import assert from "node:assert";
import { test } from "node:test";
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
      await page.waitForSelector(`.demo output div:nth-child(${count})`);
      return site.texts("output div");
    },
  };
}

test("each of the playground's dozen examples prints what its comments say", async (t) => {
  const { page, field, texts, status, photograph } = await openPlayground(t);
  await status(ENDED);
  await photograph();
  const examples = await page.$$eval(".demo option", (all) => all.map(({ value }) => value));
  assert.strictEqual(examples.length, 12);
  for (const code of examples) {
    await (await field("example")).select(code);
    assert.match(await status(ENDED), /last line/);
    const promised = [...code.matchAll(/\/\/ → (.*)/g)].map(([, line]) => line);
    assert.ok(promised.length > 0);
    assert.deepStrictEqual(await texts("output div"), promised);
  }
});

test("the playground takes every form of import, and every subpath", async (t) => {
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
  const { run, write, press, status, focused } = await openPlayground(t);
  const late = `async function main() { await new Promise((done) => setTimeout(done, 100)); console.log("<b>main</b>"); }
main(); setTimeout(() => console.error("timer"), 300); console.warn(new Map([[1, { a: [2] }]]));`;
  assert.deepStrictEqual(await run(late, 3), ["[[1, { a: [2] }]]", "<b>main</b>", "timer"]);
  assert.match((await run("for (;;) console.log(1);", 500)).at(-1), /Only the first 499 lines/);
  await write("for (;;);");
  await press("Run");
  await press("Stop");
  await status(/Stopped/);
  assert.strictEqual(await focused(), "stop");
});

test("edits survive a reload, and code from a link waits to be run", async (t) => {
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
