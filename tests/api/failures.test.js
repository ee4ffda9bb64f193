// WebGPU drops a failed submit silently. None of what it left behind may come back as a result.

import assert from "node:assert";
import { test } from "node:test";
import { cleanup, GpuVector, init, saxpy, sdot, sgemv } from "ferroblas";
import { ownDevice, patched, withFailingSubmits } from "../support/devices.js";
import { f32, holds, rejects } from "../support/expect.js";

const ones = (device, count) => Array.from({ length: count }, () => GpuVector.from(device, f32(1, 1)));

test("a failed submit spoils what it wrote and all that is computed from it, until overwritten", async () => {
  const device = await ownDevice();
  const [x, y, z, bystander] = ones(device, 4);
  await saxpy(device, 2, 1, x, 1, bystander, 1);
  await withFailingSubmits(device, () => saxpy(device, 2, 1, x, 1, y, 1));
  saxpy(device, 2, 1, y, 1, z, 1);
  await rejects(sdot(device, 2, z, 1, x, 1), "sdot: ", "GPU_FAILURE");
  await rejects(y.read(), "read: ", "GPU_FAILURE");
  await holds(x, [1, 1]);
  await holds(bystander, [2, 2]);

  y.subarray(1).write(f32(5));
  await rejects(y.read(), "read: ", "GPU_FAILURE");
  y.write(f32(3, 4));
  await holds(y, [3, 4]);
  await sgemv(device, "no-transpose", 2, 1, 1, y.asMatrix(2, 1), 1, x, 1, 0, z, 1);
  await holds(z, [3, 4]);
  device.destroy();
});

test("a host call whose submit fails rejects, and the next one works", async () => {
  const device = await ownDevice();
  const call = () => saxpy(device, 1, 2, f32(1), 1, f32(1), 1);
  await rejects(withFailingSubmits(device, call), "saxpy: ", "GPU_FAILURE");
  assert.deepStrictEqual(await call(), { y: f32(3) });
  device.destroy();
});

test("a wrapped buffer that its owner destroyed fails its own call and no other", async () => {
  const device = await ownDevice();
  const [x, y, z] = ones(device, 3);
  const buffer = device.createBuffer({ size: 8, usage: GPUBufferUsage.STORAGE });
  const wrapped = GpuVector.wrap(device, buffer, 2);
  buffer.destroy();
  const calls = [
    saxpy(device, 2, 1, x, 1, y, 1),
    saxpy(device, 2, 1, wrapped, 1, z, 1),
    saxpy(device, 2, 1, x, 1, y, 1),
  ];
  await rejects(calls[1], "destroyed", "GPU_FAILURE");
  await holds(y, [3, 3]);
  await rejects(z.read(), "destroyed", "GPU_FAILURE");
  device.destroy();
});

test("a failed allocation rejects what uses it, and takes no bystander down", async () => {
  const device = await ownDevice();
  const [x, y] = ones(device, 2);
  let doomed;
  const fail = (create, descriptor) => create({ ...descriptor, usage: descriptor.usage | GPUBufferUsage.MAP_READ });
  await patched(device, "createBuffer", fail, () => {
    doomed = GpuVector.zeros(device, 2 ** 23);
  });
  const calls = [saxpy(device, 2, 1, x, 1, y, 1), saxpy(device, 2, 1, x, 1, doomed, 1)];
  await rejects(calls[1], "could not allocate 33554432 bytes");
  await rejects(doomed.read(), "could not allocate");
  await holds(y, [2, 2]);
  device.destroy();
});

test("running out of memory, for an array or for a call's own buffers, says so and passes", async () => {
  const device = await ownDevice();
  const [x, y] = ones(device, 2);
  const exhausted = async (action) => {
    const filters = [];
    let failed = false;
    const create = (original, descriptor) => {
      failed = true;
      return original({ ...descriptor, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.STORAGE });
    };
    const pop = (original) => {
      const [popped, isOurs] = [original(), filters.pop() === "out-of-memory" && failed];
      failed &&= !isOurs;
      return isOurs ? popped.then(() => ({ message: "Out of memory" })) : popped;
    };
    const push = (original, filter) => filters.push(filter) && original(filter);
    await patched(device, "createBuffer", create, () =>
      patched(device, "pushErrorScope", push, () => patched(device, "popErrorScope", pop, action)),
    );
  };
  const fails = (call) => exhausted(() => rejects(call(), "could not allocate", "OUT_OF_MEMORY"));
  await fails(() => x.read());
  await fails(() => saxpy(device, 1, 2, f32(1), 1, f32(1), 1));
  await fails(() => saxpy(device, 2, 1, GpuVector.zeros(device, 2 ** 23), 1, y, 1));
  await holds(x, [1, 1]);
  await rejects(y.read(), "could not allocate", "OUT_OF_MEMORY");
  assert.deepStrictEqual(await saxpy(device, 1, 2, f32(1), 1, f32(1), 1), { y: f32(3) });
  device.destroy();
});

test("a shader that fails to compile names its file and line", async () => {
  const device = await ownDevice();
  const [x, y] = ones(device, 2);
  const misspell = (create, descriptor) =>
    create({ ...descriptor, code: descriptor.code.replace("params.first_group", "typo") });
  await patched(device, "createShaderModule", misspell, async () => {
    await rejects(saxpy(device, 2, 1, x, 1, y, 1), "failed to compile: shaders/grid.wgsl:11: ", "SHADER");
  });
  await rejects(saxpy(device, 2, 1, x, 1, y, 1), "typo", "SHADER");
  await rejects(y.read(), "shaders/grid.wgsl", "SHADER");
  assert.deepStrictEqual(await sdot(device, 2, x, 1, x, 1), { dot: 2 });
  device.destroy();
});

test("losing the device rejects pending reads and later calls, and a new init works", async () => {
  const device = await init();
  const [x] = ones(device, 1);
  const pending = [x.read(), sdot(device, 2, x, 1, x, 1)].map((promise) => rejects(promise, "device", "DEVICE_LOST"));
  device.destroy();
  await Promise.all([...pending, device.lost]);
  await rejects(sdot(device, 2, x, 1, x, 1), "the device was lost", "DEVICE_LOST");
  x.destroy();
  const fresh = await init();
  assert.notStrictEqual(fresh, device);
  await holds(GpuVector.from(f32(4)), [4]);
});

test("cleanup rejects the calls that are waiting in a batch", async () => {
  const device = await init();
  const [x, y] = ones(device, 2);
  await saxpy(device, 2, 1, x, 1, y, 1);
  const pending = [y.read(), saxpy(device, 2, 1, x, 1, y, 1), sdot(device, 2, x, 1, x, 1)];
  cleanup();
  await Promise.all(pending.map((promise) => rejects(promise, "cleanup()", "DEVICE_LOST")));
});
