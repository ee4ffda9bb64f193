// WebGPU's compatibility mode, which is all that many phones and older laptops offer.

import assert from "node:assert";
import { test } from "node:test";
import { cleanup, init, sdot } from "ferroblas";
import { selfTest } from "ferroblas/check";
import { findGpu } from "../../dist/internals.js";
import { patched, spy, withLimits } from "../support/devices.js";
import { f32, rejects } from "../support/expect.js";
import { slowTest } from "../support/slow.js";

/** A browser without the mode gives an ordinary device, which is then told the same limits. */
async function smallDevice(threads) {
  const adapter = await (await findGpu(false)).requestAdapter({ featureLevel: "compatibility" });
  const limits = { maxComputeInvocationsPerWorkgroup: threads, maxComputeWorkgroupSizeX: threads };
  return withLimits(await adapter.requestDevice(), limits);
}

slowTest("every kernel works with 128 threads", async () => {
  const device = await smallDevice(128);
  const { createShaderModule } = await spy(device, ["createShaderModule"], async () => {
    assert.deepStrictEqual((await selfTest(device)).failures, []);
  });
  const sizes = createShaderModule.map(([{ code }]) => Number(/const THREADS = (\d+)/.exec(code)[1]));
  assert.strictEqual(Math.max(...sizes), 128);
  device.destroy();
});

test("fewer threads than WebGPU promises are refused by name", async () => {
  const device = await smallDevice(64);
  await rejects(sdot(device, 1, f32(2), 1, f32(3), 1), "must allow 128 threads in a workgroup", "INVALID_ARGUMENT");
  device.destroy();
});

test("init takes an adapter in compatibility mode if there is no other, and else says that there is none", async () => {
  const gpu = await findGpu(false);
  const older = async (request, options) => (options?.featureLevel === "compatibility" ? request(options) : null);
  const device = await patched(gpu, "requestAdapter", older, () => init());
  assert.deepStrictEqual(await sdot(device, 1, f32(2), 1, f32(3), 1), { dot: 6 });
  cleanup();
  await rejects(
    patched(gpu, "requestAdapter", async () => null, init),
    "No WebGPU adapter found",
    "UNSUPPORTED",
  );
});
