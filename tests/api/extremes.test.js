// Values at the ends of a type's range, where an intermediate result can go wrong silently.

import assert from "node:assert";
import { test } from "node:test";
import * as ferroblas from "ferroblas";
import { f32, holds, rejects, same, u32 } from "../support/expect.js";
import { PRECISIONS } from "../support/placement.js";

const { Complex32, Complex32Array, GpuMatrix, GpuVector, init, nn } = ferroblas;
const N = "no-transpose";
const NO_DRAW = 2 ** 32 - 1;

function near(found, expected, tolerance, label = "") {
  for (const [at, value] of expected.entries())
    assert.ok(Math.abs(found[at] - value) <= tolerance, `${label} [${at}] is ${found[at]}, not ${value}`);
}

async function draws(row, count, temperature) {
  const device = await init();
  const logits = Float32Array.from({ length: count * row.length }, (_, at) => row[at % row.length]);
  const out = GpuVector.zeros(count, Uint32Array);
  await nn.sample(device, GpuMatrix.from(logits, count, row.length), GpuVector.from(u32(1)), out, { temperature });
  return out.read();
}

test("sample draws evenly from equal logits, however large they are or small the temperature", async () => {
  for (const [logit, temperature] of [
    [-1e9, 1],
    [3e38, 1],
    [-3e38, 0.01],
    [5, 1e-12],
  ]) {
    const found = await draws([logit, logit, -Infinity, logit, logit], 4000, temperature);
    const counts = [0, 1, 2, 3, 4].map((position) => found.filter((draw) => draw === position).length);
    // Five standard deviations.
    near(counts, [1000, 1000, 0, 1000, 1000], 137, `${logit} at ${temperature}`);
    assert.strictEqual(counts[2], 0);
  }
});

test("sample says when there is nothing to draw from", async () => {
  const long = new Array(5000).fill(0).with(4321, NaN);
  for (const row of [[1, NaN, 2], [-Infinity, NaN], [-Infinity, -Infinity], [Infinity, NaN], long])
    for (const temperature of [1, 0]) same(await draws(row, 2, temperature), [NO_DRAW, NO_DRAW]);
  same(await draws([1, Infinity, -Infinity], 2, 1), [1, 1]);
});

test("a complex solve divides the largest and the smallest numbers", async () => {
  const device = await init();
  for (const [letter, sizes] of Object.entries({ z: [1e308, 1.7e308, 1e-308, 5e-324], c: [1e38, 3e38, 2e-38] })) {
    const { Host, epsilon } = PRECISIONS[letter];
    for (const size of sizes) {
      const solve = async (b) => {
        const { x } = await ferroblas[`${letter}trsv`](
          device,
          "lower",
          N,
          "non-unit",
          1,
          new Host([size, size]),
          1,
          new Host(b),
          1,
        );
        return [x[0].re, x[0].im];
      };
      near(await solve([size, 0]), [0.5, -0.5], 4 * epsilon, `${letter}trsv ${size}`);
      near(await solve([size, size]), [1, 0], 4 * epsilon, `${letter}trsv ${size}`);
    }
  }
  near((await ferroblas.strsv(device, "lower", N, "non-unit", 1, f32(3e38), 1, f32(1.5e38), 1)).x, [0.5], 2 ** -22);
});

test("icamax and izamax compare magnitudes whose parts add up past the largest number", async () => {
  const device = await init();
  for (const [letter, size] of Object.entries({ c: 3e38, z: 1.7e308 })) {
    const x = new PRECISIONS[letter].Host([size, size / 2, size, size, size, size / 1.5]);
    assert.strictEqual((await ferroblas[`i${letter}amax`](device, 3, x, 1)).index, 1);
    Object.assign(x[2], { re: 0, im: -Infinity });
    assert.strictEqual((await ferroblas[`i${letter}amax`](device, 3, x, 1)).index, 2);
  }
});

test("adam steps by its rate for a huge gradient, and does not hide an overflow", async () => {
  const device = await init();
  const [param, grad, m, v] = [f32(1, 1, 1), f32(1e20, -1e20, 1e30), f32(0, 0, 0), f32(0, 0, 0)].map((data) =>
    GpuVector.from(data),
  );
  await nn.adam(device, param, grad, m, v, GpuVector.from(u32(0)), 0.1);
  const found = await param.read();
  near(found, [0.9, 1.1], 1e-6);
  same(found.subarray(2), [NaN]);
});

test("rotary is accurate at any frequency and position", async () => {
  const device = await init();
  const frequencies = f32(1e8, -1e8, 3e38, 12_345.678, 1, 1e-20);
  // Powers of two keep the oracle's product exact.
  for (const position of [1, 2 ** 20, 2 ** 31]) {
    const x = GpuVector.from(f32(...frequencies.map(() => 1), ...frequencies.map(() => 0))).asMatrix(1, 12);
    await nn.rotary(device, x, GpuVector.from(frequencies), GpuVector.from(u32(position)));
    const expected = [Math.cos, Math.sin].flatMap((f) => [...frequencies].map((frequency) => f(frequency * position)));
    near(await x.read(), expected, 4e-6, `position ${position}`);
  }
});

test("a factor that is finite only in double precision is refused by the single-precision calls", async () => {
  const device = await init();
  const x = GpuVector.from(f32(0));
  const refused = (promise, name) => rejects(promise, `${name} must be`, "INVALID_ARGUMENT");
  await refused(ferroblas.saxpy(device, 1, 1e39, f32(0), 1, f32(0), 1), "alpha");
  await refused(ferroblas.sgemv(device, N, 1, 1, 1, f32(1), 1, f32(1), 1, -1e39, f32(0), 1), "beta");
  await refused(ferroblas.srot(device, 1, f32(0), 1, f32(0), 1, 1, 1e39), "s");
  await refused(ferroblas.csscal(device, 1, 1e39, new Complex32Array(1), 1), "alpha");
  await rejects(
    ferroblas.cscal(device, 1, new Complex32(1e39, 0), new Complex32Array(1), 1),
    "alpha",
    "INVALID_ARGUMENT",
  );
  await refused(nn.scale(device, x, 1e39), "factor");
  await refused(nn.sgd(device, x, GpuVector.from(f32(0)), 1e39), "learningRate");
  await holds(x, [0]);
  same((await ferroblas.daxpy(device, 1, 1e39, Float64Array.of(1), 1, Float64Array.of(0), 1)).y, [1e39]);
});
