// A destroyed array's memory serves a later array, which cannot tell.

import assert from "node:assert";
import { test } from "node:test";
import { GpuVector, nn, record, saxpy } from "ferroblas";
import { countBuffers } from "../../bench/count-buffers.js";
import { ownDevice, spy, withFailingSubmits } from "../support/devices.js";
import { f32, holds, rejects, throws } from "../support/expect.js";

const filled = (device, length, value) => GpuVector.from(device, new Float32Array(length).fill(value));

test("a steady loop of temporaries makes no buffers or bind groups, and shares its submits", async () => {
  const device = await ownDevice();
  const [one, total] = [1, 0].map((value) => filled(device, 1000, value));
  const loop = async () => {
    for (let i = 0; i < 200; i++) {
      const two = GpuVector.zeros(device, 1000);
      await nn.add(device, one, one, two);
      await saxpy(device, 1000, 1, two, 1, total, 1);
      two.destroy();
    }
  };
  await loop();
  await loop();
  const made = await spy(device, ["createBuffer", "createBindGroup", "createCommandEncoder"], loop);
  assert.deepStrictEqual([made.createBuffer.length, made.createBindGroup.length], [0, 0]);
  assert.ok(made.createCommandEncoder.length <= 10, `${made.createCommandEncoder.length} submits`);
  await holds(total, new Array(1000).fill(1200));
  device.destroy();
});

test("a large temporary is reused even if it is freed before WebGPU has reported on its allocation", async () => {
  const device = await ownDevice();
  const total = filled(device, 1, 0);
  const { createBuffer } = await spy(device, ["createBuffer"], () => {
    for (let i = 1; i <= 3; i++) {
      const large = GpuVector.zeros(device, 2 ** 22);
      nn.fill(device, large.subarray(-i), i);
      nn.accumulate(device, large.subarray(-1), total);
      large.destroy();
    }
  });
  assert.strictEqual(createBuffer.filter(([{ size }]) => size >= 2 ** 24).length, 1);
  await holds(total, [6]);
  device.destroy();
});

test("reused memory starts as zeros, however it is first used", async () => {
  const device = await ownDevice();
  const uses = {
    read: () => [],
    "a partial write": (array) => [array.subarray(0, 1).write(f32(3)) ?? 3],
    "a partial call": (array) => [nn.fill(device, array.subarray(0, 1), 3) && 3],
    "an update": (array) => [saxpy(device, 1, 3, filled(device, 1, 1), 1, array, 1) && 3],
    "a program": async (array) => {
      await (await record(device, () => nn.fill(device, array.subarray(0, 1), 3))).run();
      return [3];
    },
    "its buffer": (array) => [device.queue.writeBuffer(array.buffer, 0, f32(3)) ?? 3],
  };
  for (const length of [5, 20_001]) {
    for (const [name, use] of Object.entries(uses)) {
      const old = GpuVector.zeros(device, length);
      await nn.fill(device, old, 9);
      await old.read();
      old.destroy();
      let array;
      const { createBuffer } = await spy(device, ["createBuffer"], () => (array = GpuVector.zeros(device, length)));
      assert.strictEqual(createBuffer.length, 0, name);
      await holds(array, Object.assign(new Array(length).fill(0), await use(array)));
    }
  }
  device.destroy();
});

test("nothing that knew a destroyed array reaches its successor", async () => {
  const device = await ownDevice();
  const [plain, recorded, taken] = [1, 2, 3].map((value) => filled(device, 4, value));
  const [view, { buffer }] = [plain.subarray(1), taken];
  const program = await record(device, () => nn.fill(device, recorded, 7));
  for (const array of [plain, recorded, taken]) array.destroy();
  const successors = [1, 2, 3].map(() => filled(device, 4, 5));
  throws(() => view.write(f32(7, 7, 7)), "destroyed", "DESTROYED");
  await rejects(nn.fill(device, plain, 7), "destroyed", "DESTROYED");
  await rejects(program.run(), "destroyed", "DESTROYED");
  plain.destroy();
  for (const stale of [buffer, plain.buffer]) {
    device.pushErrorScope("validation");
    device.queue.writeBuffer(stale, 0, f32(7));
    assert.ok(await device.popErrorScope(), "a destroyed array's buffer can still be written");
  }
  for (const array of successors) await holds(array, [5, 5, 5, 5]);
  device.destroy();
});

test("a failure does not outlive the array that it spoiled", async () => {
  const device = await ownDevice();
  const old = filled(device, 2, 1);
  await nn.relu(device, old);
  await withFailingSubmits(device, () => nn.relu(device, old));
  await rejects(old.read(), "read: ", "GPU_FAILURE");
  old.destroy();
  await holds(GpuVector.zeros(device, 2), [0, 0]);
  device.destroy();
});

test("spare memory is bounded, and is freed once it is no longer asked for", async () => {
  const device = await ownDevice();
  await nn.relu(device, filled(device, 1, 1));
  const bytes = countBuffers(device);
  for (let at = 0; at < 40; at++) GpuVector.zeros(device, 2 ** 22 - at).destroy();
  assert.ok(bytes.most <= (288 + 2 * 16) * 2 ** 20 && bytes.live > 0, `${bytes.most} bytes`);
  for (let waits = 0; bytes.live > 0 && waits < 600; waits++) await new Promise((resolve) => setTimeout(resolve, 100));
  assert.strictEqual(bytes.live, 0);
  device.destroy();
});

test("a loop reuses its temporaries however large they are, until other memory is needed", async () => {
  const device = await ownDevice();
  await nn.relu(device, filled(device, 1, 1));
  const [bytes, length] = [countBuffers(device), 40 * 2 ** 20];
  const [before, both] = [bytes.live, 8 * length];
  for (let step = 0; step < 3; step++) {
    const temporaries = [length, length + 4].map((size) => GpuVector.zeros(device, size));
    for (const array of temporaries) array.destroy();
  }
  assert.strictEqual(bytes.ever, both + 16);
  GpuVector.zeros(device, length - 4);
  assert.ok(bytes.most - before <= both + 16, `${bytes.most} bytes`);
  device.destroy();
});
