// Lines that take many workgroups, pieces or passes. Small integers make every answer exact.

import assert from "node:assert";
import { test } from "node:test";
import * as math from "ferroblas/math";
import { force } from "../../dist/internals.js";
import { DEVICES, ownDevice, withLimits } from "../support/devices.js";
import { same } from "../support/expect.js";
import { classOf, PLACEMENTS, place } from "../support/placed.js";
import { seeded } from "../support/random.js";

const ascending = (a, b) => (a < b ? -1 : a > b ? 1 : Number.isNaN(a) - Number.isNaN(b));
const order = (line) => [...line.keys()].sort((i, j) => ascending(line[i], line[j]));
const total = (line) => line.reduce((sum, value) => sum + value, 0);
const first = (line, pick) => line.indexOf(line.reduce((a, b) => pick(a, b)));

/** From a line to what the function makes of it. */
const ORACLES = {
  sum: (line) => [total(line)],
  max: (line) => [line[first(line, Math.max)]],
  argmin: (line) => [first(line, Math.min)],
  cumsum(line) {
    let sum = 0;
    return line.map((value) => (sum += value));
  },
  sort: (line) => order(line).map((at) => line[at]),
  argsort: order,
};

async function check(device, name, dtype, shape, axis, placement) {
  const random = seeded(`${name} ${shape}`);
  const product = (sizes) => sizes.reduce((a, b) => a * b, 1);
  const [length, inner] = [shape[axis], product(shape.slice(axis + 1))];
  const reach = name.includes("sum") ? 5 : Math.min(length, 5000);
  const odd = name.includes("sort") && dtype !== "Uint32Array" ? [-0, 0, NaN, Infinity, -Infinity] : [1];
  const least = dtype === "Uint32Array" ? 0 : 1 - reach;
  const data = Array.from({ length: product(shape) }, () =>
    random.word() % 16 ? Math.floor(random.between(least, reach + 1)) : random.pick(odd),
  );
  const x = place(device, { dtype, shape, data }, placement).array;
  const made = math[name](x, { axis });
  const out = place(device, { dtype: made.dtype.name, shape: made.shape }, placement);
  math[name](x, { axis, out: out.array });

  const expected = [];
  for (let line = 0; line < data.length / length; line++) {
    const [outer, offset] = [Math.floor(line / inner), line % inner];
    const results = ORACLES[name](Array.from({ length }, (_, at) => data[(outer * length + at) * inner + offset]));
    for (const [at, value] of results.entries()) expected[(outer * results.length + at) * inner + offset] = value;
  }
  const label = `${name} of ${shape} ${placement} ${dtype} along ${axis}`;
  same(await made.read(), expected, label);
  same(await out.read(), expected, label);
}

const SHAPES = [
  ...[255, 769, 1792, 1793, 2049, 3585, 20_001, 300_007].map((length) => [[length], 0]),
  [[3, 5381], 1],
  [[5381, 3], 0],
  [[1031, 67], 0],
  [[1031, 67], 1],
  ...[0, 1, 2].flatMap((axis) => [
    [[301, 3, 5], axis],
    [[3, 37, 1801], axis],
  ]),
];

for (const name of Object.keys(ORACLES)) {
  test(`${name} of long lines and of many`, async () => {
    const devices = [await DEVICES["a default device"](), await DEVICES["init's device"]()];
    for (const [at, [shape, axis]] of SHAPES.entries()) {
      await check(devices[0], name, "Float32Array", shape, axis, PLACEMENTS[at % 3]);
      if (at % 2) await check(devices[1], name, at % 4 > 1 ? "Float64Array" : "Uint32Array", shape, axis, "plain");
    }
  });
}

test("running sums of pieces of pieces, and sorts in workgroups of 128", async () => {
  const device = withLimits(await ownDevice(), { maxComputeInvocationsPerWorkgroup: 128 });
  force(device, "scan.rounds", 1);
  await check(device, "cumsum", "Float32Array", [1_100_003], 0, "plain");
  await check(device, "cumsum", "Float32Array", [4099, 9], 0, "plain");
  await check(device, "argsort", "Float32Array", [20_001], 0, "plain");
});

test("a variance keeps its digits beside a large mean, and a norm does not overflow", async () => {
  const device = await DEVICES["a default device"]();
  for (const [dtype, mean, tolerance] of [
    ["Float32Array", 2 ** 23, 1e-5],
    ["Float64Array", 2 ** 40, 1e-13],
  ]) {
    // Each row and each column has -3, -1, 1 and 3 equally often.
    const data = classOf(dtype).from(
      { length: 1204 * 260 },
      (_, at) => mean + 2 * ((at + Math.floor(at / 260)) % 4) - 3,
    );
    const x = math.array(data, { shape: [1204, 260], device });
    for (const axis of [undefined, 0, 1]) {
      const found = await math.variance(x, { axis }).read();
      assert.ok(
        found.length > 0 && found.every((value) => Math.abs(value - 5) < 5 * tolerance),
        `${dtype} ${axis}: ${found[0]}`,
      );
    }
  }
  const scales = [2 ** 100, 2 ** -100];
  const rows = math.array(
    scales.map((scale) => new Float32Array(4096).fill(scale)),
    { device },
  );
  same(
    await math.norm(rows, { axis: 1 }).read(),
    scales.map((scale) => 64 * scale),
  );
});
