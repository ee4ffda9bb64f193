import assert from "node:assert";
import { test } from "node:test";
import {
  cleanup,
  GpuVector,
  gpuName,
  init,
  randomFloat32Array,
  randomFloat64Array,
  randomTriangularFloat32Array,
  saxpy,
  sdot,
  sgemm,
} from "ferroblas";
import { findGpu } from "../../dist/internals.js";
import { ownDevice } from "../support/devices.js";
import { f32, holds, rejects, same, throws } from "../support/expect.js";

test("init shares one device per set of options, and the oldest is the default", async () => {
  cleanup();
  throws(() => gpuName(), "WebGPU adapter not initialized: call init() first");
  throws(() => GpuVector.from(f32(1)), "WebGPU device not initialized: call init() first");
  const [first, twin] = await Promise.all([init(), init({ powerPreference: "high-performance" })]);
  const second = await init({ benchmark: true });
  assert.ok(first instanceof GPUDevice && first === twin && first !== second);
  assert.strictEqual(GpuVector.from(f32(1)).device, first);
  assert.ok(Object.values(gpuName()).every((name) => typeof name === "string" && name));

  assert.strictEqual(cleanup(first), undefined);
  cleanup(first);
  assert.strictEqual(GpuVector.from(f32(1)).device, second);
  assert.notStrictEqual(await init(), first);
  cleanup();
  cleanup();
  await rejects(sdot(second, 1, f32(1), 1, f32(1), 1), "cleanup()", "DEVICE_LOST");
});

test("init asks for the adapter's limits, subgroups and the caller's features", async () => {
  const [device, adapter] = [
    await init({ requiredFeatures: ["timestamp-query"] }),
    await (await findGpu(false)).requestAdapter(),
  ];
  for (const name of ["maxStorageBufferBindingSize", "maxBufferSize", "maxComputeWorkgroupStorageSize"])
    assert.strictEqual(device.limits[name], adapter.limits[name]);
  assert.strictEqual(device.features.has("subgroups"), adapter.features.has("subgroups"));
  assert.ok(device.features.has("timestamp-query"));
  assert.deepStrictEqual(await sdot(device, 1, f32(2), 1, f32(3), 1), { dot: 6 });
  cleanup(device);
  await rejects(init({ requiredFeatures: ["teleport"] }), "lacks the feature 'teleport'", "UNSUPPORTED");
  await rejects(init({ powerPreference: "max" }), "powerPreference must be");
});

test("a caller's device works from its first, synchronous use, and globals stay as they were", async () => {
  const device = await ownDevice();
  const globals = () => [
    ...["navigator", "Window"].map((name) => Object.getOwnPropertyDescriptor(globalThis, name)),
    Object.getOwnPropertyDescriptors(globalThis.navigator ?? {}),
  ];
  const before = globals();
  const x = GpuVector.from(device, f32(1, 2));
  assert.deepStrictEqual(globals(), before);
  cleanup(device);
  assert.deepStrictEqual(await sdot(device, 2, x, 1, x, 1), { dot: 5 });
  await rejects(sdot(await init(), 2, x, 1, x, 1), "sdot: x belongs to a different GPUDevice");
  device.destroy();
});

test("a benchmark device times each call that does work", async () => {
  const device = await init({ benchmark: true });
  const ones = new Float32Array(128 * 128).fill(1);
  const { C, gpuTimeMs } = await sgemm(
    device,
    "no-transpose",
    "no-transpose",
    128,
    128,
    128,
    1,
    ones,
    128,
    ones,
    128,
    0,
    ones,
    128,
  );
  assert.ok(gpuTimeMs >= 0 && gpuTimeMs < 60_000 && C.every((value) => value === 128));
  const [x, y] = [f32(1), f32(2)].map((data) => GpuVector.from(device, data));
  const results = await Promise.all([
    saxpy(device, 1, 1, x, 1, y, 1),
    sdot(device, 1, x, 1, y, 1),
    saxpy(device, 1, 0, x, 1, y, 1),
  ]);
  assert.deepStrictEqual(results.map(Object.keys), [["gpuTimeMs"], ["dot", "gpuTimeMs"], []]);
  assert.strictEqual(results[1].dot, 3);
  await holds(y, [3]);
  cleanup(device);
});

test("the random helpers follow the contract", () => {
  same(randomFloat64Array(3, 0, 1, 1), [0.6270739405881613, 0.002735721180215478, 0.5274470399599522]);
  same(randomFloat32Array(5, -1, 1, 0), Float32Array.from(randomFloat64Array(5, -1, 1, 0)));
  assert.notDeepStrictEqual(randomFloat32Array(9), randomFloat32Array(9));
  const pattern = (...args) =>
    randomTriangularFloat32Array(...args).map((value) => (value >= 5 ? 2 : Math.ceil(value)));
  same(pattern(2, 3, "lower", 0.1, 1), [2, 0, 0, 1, 2, 0]);
  same(pattern(2, 3, "upper", 0.1, 1), [2, 1, 0, 0, 2, 0]);
  same(pattern(2, 3, "lower", 0.1, 1, 5, 15, "column-major"), [2, 1, 0, 0, 2, 0]);
  throws(() => randomTriangularFloat32Array(2, 1), "lda must be >= n");
  throws(() => randomTriangularFloat32Array(2, 2, "L"), "uplo must be 'lower' or 'upper'");
});
