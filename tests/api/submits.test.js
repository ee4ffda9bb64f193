// Small awaited calls share a submit, unless somebody could tell.

import assert from "node:assert";
import { test } from "node:test";
import { GpuMatrix, GpuVector, saxpy, sgemm } from "ferroblas";
import { ownDevice, spy } from "../support/devices.js";
import { f32, holds, same } from "../support/expect.js";

/** A device whose saxpy is compiled, with x = 1 and y = 1. */
async function setUp() {
  const device = await ownDevice();
  const [x, y] = [1, 0].map((value) => GpuVector.from(device, f32(value)));
  await saxpy(device, 1, 1, x, 1, y, 1);
  await y.read();
  return { device, x, y };
}

/** What the caller's own WebGPU code would find in a buffer now. */
async function peek(device, buffer) {
  const staging = device.createBuffer({ size: 4, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, staging, 0, 4);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  return new Float32Array(staging.getMappedRange().slice());
}

const submitsOf = async (device, action) => (await spy(device.queue, ["submit"], action)).submit.length;

test("a loop of small awaited calls shares its submits, and the last goes without being asked for", async () => {
  const { device, x, y } = await setUp();
  const during = await submitsOf(device, async () => {
    for (let i = 0; i < 1000; i++) await saxpy(device, 1, 1, x, 1, y, 1);
  });
  assert.ok(during <= 10, `${during} submits`);
  await holds(y, [1001]);
  await saxpy(device, 1, 1, x, 1, y, 1);
  assert.strictEqual(await submitsOf(device, () => new Promise((resolve) => setTimeout(resolve, 50))), 1);
  await holds(y, [1002]);
  device.destroy();
});

test("a buffer holds every awaited call's result, whether it was taken before the call or after", async () => {
  const { device, x, y } = await setUp();
  await saxpy(device, 1, 1, x, 1, y, 1);
  const { buffer } = y.subarray(0);
  same(await peek(device, buffer), [2]);
  await saxpy(device, 1, 1, x, 1, y, 1);
  same(await peek(device, buffer), [3]);
  device.destroy();
});

test("an awaited call has read a buffer that was taken or wrapped, so its owner may overwrite it", async () => {
  const { device, x, y } = await setUp();
  const own = device.createBuffer({ size: 4, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(own, 0, f32(10));
  await saxpy(device, 1, 1, x, 1, y, 1);
  device.queue.writeBuffer(x.buffer, 0, f32(100));
  await saxpy(device, 1, 1, GpuVector.wrap(device, own, 1), 1, y, 1);
  device.queue.writeBuffer(own, 0, f32(-1));
  await saxpy(device, 1, 1, x, 1, y, 1);
  device.queue.writeBuffer(x.buffer, 0, f32(-1));
  await holds(y, [112]);
  device.destroy();
});

test("a large call is submitted by the time that it resolves", async () => {
  const device = await ownDevice();
  const [A, C] = [0, 1].map(() => GpuMatrix.zeros(device, 330, 330));
  const call = () => sgemm(device, "no-transpose", "no-transpose", 330, 330, 330, 1, A, 330, A, 330, 0, C, 330);
  await call();
  assert.strictEqual(await submitsOf(device, call), 1);
  device.destroy();
});

test("a read is helped along by empty submits in Firefox and Chromium, and only while it waits", async () => {
  const device = await ownDevice();
  const [A, C] = [0, 1].map(() => GpuMatrix.from(device, new Float32Array(330 * 330).fill(1), 330, 330));
  const { submit } = await spy(device.queue, ["submit"], async () => {
    for (let i = 1; i <= 20; i++) {
      sgemm(device, "no-transpose", "no-transpose", 330, 330, 330, 1, A, 330, A, 330, 1, C, 330);
      await Promise.all([0, 329].map((at) => holds(C.row(at), Array(330).fill(1 + 330 * i))));
    }
  });
  assert.strictEqual(
    submit.some(([commands]) => commands.length === 0),
    /Firefox|Chrome/.test(globalThis.navigator?.userAgent ?? ""),
  );
  assert.strictEqual(await submitsOf(device, () => new Promise((resolve) => setTimeout(resolve, 50))), 0);
  device.destroy();
});
