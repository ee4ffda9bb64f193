import assert from "node:assert";
import { after, test } from "node:test";
import { GpuVector, sscal } from "ferroblas";
import { open } from "../../bench/contenders/tfjs.js";
import { findGpu } from "../../dist/internals.js";
import { spy } from "../support/devices.js";
import { count, same } from "../support/expect.js";

Object.defineProperty(globalThis, "navigator", { value: { gpu: await findGpu(false), userAgent: "" } });
const { library: tf } = await open();
const { device } = tf.backend();
after(() => device.destroy());

test("a tensor of TensorFlow.js is wrapped, changed by us and used by it again, with no copy through the host", async () => {
  const n = 10_000;
  const { buffer, tensorRef } = tf.add(tf.tensor(count(n)), 1).dataToGPU();
  let sum;
  const made = await spy(device, ["createBuffer"], async () => {
    const { writeBuffer } = await spy(device.queue, ["writeBuffer"], async () => {
      await sscal(device, n, 3, GpuVector.wrap(device, buffer, n), 1);
      sum = tf.add(tensorRef, tensorRef);
      await tf.finish();
    });
    assert.ok(writeBuffer.every(([, , data]) => data.byteLength <= 512));
  });
  // What the host can map has room for the library's receipts, but not for the tensor.
  const mapped = made.createBuffer.filter(
    ([{ usage, mappedAtCreation }]) => mappedAtCreation || usage & GPUBufferUsage.MAP_READ,
  );
  assert.ok(mapped.reduce((bytes, [{ size }]) => bytes + size, 0) < n);
  same(
    await sum.data(),
    count(n).map((value) => 6 * (value + 1)),
  );
});
