// What an error tells the developer: the call, the class as they know it, and their own line.

import assert from "node:assert";
import { test } from "node:test";
import { flush, GpuMatrix, GpuVector, init, nn, record, saxpy, sdot } from "ferroblas";
import { ownDevice } from "../support/devices.js";
import { f32, rejects, throws } from "../support/expect.js";

test("a missing device is named with the call, and the class that came in its place", async () => {
  await init();
  const [x, A] = [GpuVector.zeros(1), GpuMatrix.zeros(1, 1)];
  await rejects(sdot(x, 1, x, 1, x, 1), "sdot: device must be a GPUDevice; received a GpuVector");
  await rejects(nn.relu(A), "relu: device must be a GPUDevice; received a GpuMatrix");
  await rejects(
    record(x, () => {}),
    "record: device must be a GPUDevice; received a GpuVector",
  );
  throws(() => flush(), "flush: device must be a GPUDevice; received undefined");
});

test("an array of another device gets wgblas's phrase", async () => {
  const [device, other] = [await init(), await ownDevice()];
  const x = GpuVector.zeros(other, 1);
  await rejects(sdot(device, 1, x, 1, x, 1), "cannot be shared across devices");
  other.destroy();
});

test("the stack of a refusal holds the caller", async () => {
  const device = await init();
  const [x, y, gone] = [2, 3, 2].map((length) => GpuVector.zeros(length));
  gone.destroy();
  const mistakes = [
    () => nn.add(device, x, y, x),
    () => nn.linear(device, x, GpuMatrix.zeros(3, 3), y),
    () => saxpy(device, 3, 1, x, 1, y, 1),
    () => gone.read(),
    () => gone.write(f32(1, 2)),
    () => GpuVector.zeros(2 ** 40),
  ];
  for (const mistake of mistakes) {
    const theCaller = async () => await mistake();
    await assert.rejects(theCaller, ({ stack }) => stack.includes("theCaller") || assert.fail(`${mistake}: ${stack}`));
  }
  const theCallback = () => nn.add(device, x, y, x);
  await assert.rejects(record(device, theCallback), ({ stack }) => stack.includes("theCallback"));
});
