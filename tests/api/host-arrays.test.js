// Host arrays over buffers that are shared, or that change under us.

import assert from "node:assert";
import { test } from "node:test";
import { GpuVector, init, saxpy, sdot } from "ferroblas";
import { ON_PROCESSOR } from "../support/engine.js";
import { f32, holds, rejects, same, throws } from "../support/expect.js";

const detach = (array) => structuredClone(array.buffer, { transfer: [array.buffer] });
const resizable = (bytes) => new ArrayBuffer(bytes, { maxByteLength: 64 });

test("shared and resizable buffers work as any other", async () => {
  const device = await init();
  // A page has no SharedArrayBuffer constructor unless it is isolated, but wasm memory gives one.
  for (const buffer of [new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer, resizable(16)]) {
    const x = new Float32Array(buffer, 4, 2);
    x.set([1, 2]);
    same((await saxpy(device, 2, 2, x, 1, x, 1)).y, [3, 6]);
    const vector = GpuVector.from(device, x);
    await saxpy(device, 1, 1, vector.subarray(1), 1, vector, 1);
    same(await vector.read(x), [3, 2]);
  }
});

test("a detached array, or one that its buffer no longer holds, is refused", async () => {
  const device = await init();
  const [detached, cut, vector] = [f32(1, 2), new Float32Array(resizable(8), 0, 2), GpuVector.from(device, f32(5, 6))];
  detach(detached);
  cut.buffer.resize(4);
  for (const gone of [detached, cut]) {
    await rejects(sdot(device, 2, gone, 1, f32(1, 1), 1), "detached, or resized", "INVALID_ARGUMENT");
    throws(() => GpuVector.from(device, gone), "detached, or resized", "INVALID_ARGUMENT");
    throws(() => vector.write(gone), "expected an array of length 2", "INVALID_ARGUMENT");
    await rejects(vector.read(gone), "expected an array of length 2", "INVALID_ARGUMENT");
  }
  await holds(vector, [5, 6]);
});

test("what happens to an array after the call changes no result, and a read into it says so", async () => {
  const device = await init();
  const [x, y] = [f32(1, 2), new Float32Array(resizable(12)).fill(1)];
  const result = saxpy(device, 2, 1, x, 1, y, 1);
  detach(x);
  y.buffer.resize(0);
  assert.deepStrictEqual(await result, { y: f32(2, 3, 1) });

  // The processor has read so few numbers by the time that the call returns.
  if (ON_PROCESSOR) return;
  const [vector, moved, shrunk] = [GpuVector.from(device, f32(5, 6)), f32(0, 0), new Float32Array(resizable(8))];
  const reads = [moved, shrunk].map((into) => rejects(vector.read(into), "detached or shrunk", "INVALID_ARGUMENT"));
  detach(moved);
  shrunk.buffer.resize(4);
  await Promise.all([...reads, holds(vector, [5, 6])]);
});
