import assert from "node:assert";
import { test } from "node:test";
import { GpuVector, init, record } from "ferroblas";
import { random } from "ferroblas/math";
import { same, throws, u32 } from "../support/expect.js";
import { place } from "../support/placed.js";

const COUNT = 100_003;
const meanOf = (values, term) => values.reduce((sum, value, at) => sum + term(value, at), 0) / values.length;

test("the bits are Threefry's, as its authors publish them for a key and a counter of zero", async () => {
  await init();
  const [low, high] = [0x6b200159, 0x99ba4efe];
  assert.strictEqual(await random.uniform(1, { seed: 0 }).item(), (high >>> 8) / 2 ** 24);
  assert.strictEqual(
    await random.uniform(1, { seed: 0, dtype: Float64Array }).item(),
    high / 2 ** 32 + (low >>> 11) / 2 ** 53,
  );
});

for (const dtype of [Float32Array, Float64Array]) {
  test(`draws in a ${dtype.name} have their distribution, and neighbours and seeds are unrelated`, async () => {
    await init();
    const quantiles = {
      uniform: { 0: 0, 0.001: 0.001, 0.25: 0.25, 0.5: 0.5, 0.9: 0.9, 1: 1 },
      normal: { "-9": 0, "-3": 0.00135, "-1": 0.158655, 0: 0.5, 0.5: 0.691462, 2: 0.97725, 9: 1 },
    };
    for (const [name, [mean, variance]] of Object.entries({ uniform: [0.5, 1 / 12], normal: [0, 1] })) {
      const [x, ...others] = await Promise.all(
        [7, 8, 7 + 2 ** 32].map((seed) => random[name](COUNT, { seed, dtype }).read()),
      );
      for (const [bound, share] of Object.entries(quantiles[name])) {
        const found = meanOf(x, (value) => value < Number(bound));
        assert.ok(
          Math.abs(found - share) <= 4 * Math.sqrt((share * (1 - share)) / COUNT),
          `${name} under ${bound}: ${found}`,
        );
      }
      for (const other of [...others, x.map((_, at) => x.at(at - 1))]) {
        const correlation = meanOf(x, (value, at) => (value - mean) * (other[at] - mean)) / variance;
        assert.ok(Math.abs(correlation) < 4 / Math.sqrt(COUNT), `${name}: ${correlation}`);
      }
    }
  });
}

test("a seed repeats in any shape and layout, a vector moves on, and a program without one draws afresh", async () => {
  const device = await init();
  const expected = await random.normal(35, { seed: 5 }).read();
  const out = place(device, { dtype: "Float32Array", shape: [5, 7] }, "turned");
  random.normal([5, 7], { seed: 5, out: out.array });
  same(await out.read(), expected);

  const seed = GpuVector.from(u32(5));
  same(await random.normal([5, 1, 7], { seed }).read(), expected);
  let unseeded;
  const program = await record(device, () => (unseeded = random.normal(35)));
  const draws = [expected, await random.normal(35, { seed }).read(), await random.normal(35).read()];
  for (const _ of [1, 2]) draws.push(await program.run().then(() => unseeded.read()));
  assert.strictEqual(new Set(draws.flatMap((draw) => [...draw])).size, 5 * 35);

  throws(() => random.uniform(3, { seed: 0.5 }), "random.uniform: seed must be a safe integer");
  throws(
    () => random.uniform(3, { seed: GpuVector.zeros(1) }),
    "seed must be a Uint32Array-backed GpuVector of length 1",
  );
  throws(() => random.normal(3, { dtype: Uint32Array }), "dtype must be Float32Array or Float64Array");
});
