// Mixed calls, 64 in flight, with every answer checked and memory watched.

import assert from "node:assert";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { daxpy, GpuVector, idamax, init, nn, record, saxpy, sdot, sgemm, sgemv } from "ferroblas";
import { countBuffers } from "../../bench/count-buffers.js";
import { wasmMemoryBytes } from "../../dist/internals.js";
import { count, f32, f64, holds, rejects, same } from "../support/expect.js";
import { seeded } from "../support/random.js";

const [N, IN_FLIGHT] = ["no-transpose", 64];

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

/** Makes `total` calls, and returns the bytes in use after each fifth of them. */
export async function soak(total) {
  const [device, random] = [await init(), seeded("soak")];
  const buffers = countBuffers(device);
  const [ramp, input, doubled] = [count(300), f32(0), f32(0)].map((data) => GpuVector.from(data));
  const program = await record(device, () => nn.add(device, input, input, doubled));
  const kinds = [
    async (k) => same((await saxpy(device, 2, k, f32(1, 2), 1, f32(1, 1), 1)).y, [k + 1, 2 * k + 1]),
    async (k) => same((await daxpy(device, 1, 0.1, f64(k), 1, f64(0.3), 1)).y, [0.1 * k + 0.3]),
    async (k) => assert.strictEqual((await sdot(device, k, ramp, 1, ramp, 1)).dot, ((k - 1) * k * (2 * k - 1)) / 6),
    async (k) => assert.strictEqual((await idamax(device, k, count(k, Float64Array), 1)).index, k - 1),
    async (k) => same((await sgemv(device, N, 1, 2, 1, f32(k, 1), 2, f32(2, 3), 1, 0, f32(0), 1)).y, [2 * k + 3]),
    async (k) =>
      same((await sgemm(device, N, N, 2, 2, 1, 1, f32(1, k), 1, f32(2, 3), 2, 0, count(4), 2)).C, [2, 3, 2 * k, 3 * k]),
    (k) => rejects(sdot(device, 300 + k, ramp, 1, ramp, 1), "does not have enough elements"),
    async (k) => {
      const fresh = GpuVector.from(count(k).map((value) => value - 9));
      await nn.relu(device, fresh);
      await holds(
        fresh,
        count(k).map((value) => Math.max(value - 9, 0)),
      );
      fresh.destroy();
    },
    (k) => {
      input.write(f32(k));
      return Promise.all([program.run(), holds(doubled, [2 * k])]);
    },
  ];

  const samples = [];
  while (samples.length < 5) {
    let left = total / 5;
    const lane = async () => {
      while (left-- > 0) await random.pick(kinds)(1 + (random.word() % 300));
    };
    await Promise.all(Array.from({ length: IN_FLIGHT }, lane));
    collect();
    samples.push({ js: process.memoryUsage().heapUsed, wasm: wasmMemoryBytes(), gpu: buffers.live });
  }
  // Caches and pools fill during the first fifths.
  for (const [name, slack] of Object.entries({ js: 1 << 20, wasm: 1 << 20, gpu: 1 << 17 })) {
    assert.ok(
      samples[4][name] <= samples[1][name] + slack,
      `${name} memory grows: ${samples.map((sample) => sample[name])}`,
    );
  }
  return samples;
}
