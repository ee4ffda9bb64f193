// Seeded random programs of views, broadcasting and functions, at ranks 1 to 8, against NumPy; see tests/values/programs.py.

import assert from "node:assert";
import { test } from "node:test";
import * as math from "ferroblas/math";
import { DEVICES } from "../support/devices.js";
import { PLACEMENTS, place } from "../support/placed.js";
import PROGRAMS from "../values/programs.json" with { type: "json" };

const AsyncFunction = (async () => {}).constructor;
const GROUP = 20;
/** For results that are rounded, in the precision's ε, of the largest number in the result or 1. */
const TOLERANCE = 32;

async function compare(found, { dtype, shape, data }, isRounded, label) {
  assert.deepStrictEqual([found.shape, found.dtype.name], [shape, dtype], label);
  const numbers = (await found.toArray()).flat(8).flatMap((one) => (typeof one === "number" ? one : [one.re, one.im]));
  const expected = data.map((number) => (/32/.test(dtype) && !/nt/.test(dtype) ? Math.fround(number) : Number(number)));
  const size = Math.max(1, ...expected.filter(Number.isFinite).map(Math.abs));
  const tolerance = isRounded && !/nt/.test(dtype) ? TOLERANCE * size * (/64/.test(dtype) ? 2 ** -52 : 2 ** -23) : 0;
  const wrong = expected.findIndex(
    (value, at) => !Object.is(numbers[at], value) && !(Math.abs(numbers[at] - value) <= tolerance),
  );
  assert.ok(
    wrong < 0 && numbers.length === expected.length,
    `${label}\n[${wrong}] is ${numbers[wrong]}, not ${expected[wrong]}`,
  );
}

async function run(device, { inputs, lines, results, rounded }, seed) {
  // Only a row-major array is sure to make the same views as NumPy's does.
  const placed = Object.values(inputs).map((input, at) =>
    place(device, input, PLACEMENTS[at > 0 ? (seed + at) % 3 : 0]),
  );
  const body = `${lines.join("\n")}\nreturn { ${Object.keys(results)} };`;
  const label = `program ${seed}, of ${Object.values(inputs)
    .map(({ shape, dtype }) => `${dtype} [${shape}]`)
    .join(", ")}:\n${body}`;
  const program = new AsyncFunction(...Object.keys(math), ...Object.keys(inputs), body);
  const found = await program(...Object.values(math), ...placed.map(({ array }) => array)).catch((error) =>
    assert.fail(`${label}\n${error.message}`),
  );
  for (const [name, expected] of Object.entries(results))
    await compare(found[name], expected, rounded.includes(name), `${name} of ${label}`);
  // This checks the canaries.
  for (const { read } of placed) await read();
}

for (let first = 0; first < PROGRAMS.length; first += GROUP) {
  test(`programs ${first} to ${first + GROUP - 1} give what NumPy does`, async () => {
    const device = await DEVICES["a default device"]();
    const faults = [];
    for (const [at, program] of PROGRAMS.slice(first, first + GROUP).entries())
      await run(device, program, first + at).catch((error) => faults.push(error.message));
    assert.strictEqual(faults.length, 0, faults.join("\n\n"));
  });
}

test("the programs have every rank, empty axes, negative steps, overlapping assignments and NaN", () => {
  const arrays = PROGRAMS.flatMap(({ results }) => Object.values(results));
  for (let rank = 1; rank <= 8; rank++)
    assert.ok(arrays.filter(({ shape }) => shape.length === rank).length > 5, `rank ${rank}`);
  assert.ok(arrays.some(({ shape }) => shape.includes(0)) && arrays.some(({ data }) => data.includes("NaN")));
  for (const pattern of [/:-[12]/, /^expr\.into/])
    assert.ok(PROGRAMS.filter(({ lines }) => lines.some((line) => pattern.test(line))).length > 10);
});
