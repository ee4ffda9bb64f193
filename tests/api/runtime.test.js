// Batching, ordering, reuse, and the limits of size.

import assert from "node:assert";
import { test } from "node:test";
import { BFloat16Array, GpuMatrix, GpuVector, init, nn, saxpy, scopy, sdot, sgemm, sgemv } from "ferroblas";
import { force, wasmMemoryBytes } from "../../dist/internals.js";
import { dispatchesOf, ownDevice, patched, spy } from "../support/devices.js";
import { f32, holds, rejects, same, throws } from "../support/expect.js";

const N = "no-transpose";
const onGpu = (device, ...arrays) => arrays.map((data) => GpuVector.from(device, data));

test("the calls of one tick share one submit and one upload", async () => {
  const device = await init();
  const [x, y] = onGpu(device, f32(1), f32(0));
  const calls = await spy(device.queue, ["submit", "writeBuffer"], () =>
    Promise.all(Array.from({ length: 200 }, (_, i) => saxpy(device, 1, i, x, 1, y, 1))),
  );
  assert.deepStrictEqual([calls.submit.length, calls.writeBuffer.length], [1, 1]);
  await holds(y, [19_900]);
});

test("calls, writes, reads and destroy take effect in call order, awaited or not", async () => {
  const device = await init();
  const [x, y] = onGpu(device, f32(1), f32(0));
  saxpy(device, 1, 1, x, 1, y, 1);
  const first = y.read();
  x.write(f32(10));
  saxpy(device, 1, 1, x, 1, y, 1);
  const dot = sdot(device, 1, y, 1, y, 1);
  x.write(f32(100));
  for (let i = 0; i < 1000; i++) saxpy(device, 1, 1, x, 1, y, 1);
  x.destroy();
  await holds(y, [100_011]);
  same(await first, [1]);
  assert.strictEqual((await dot).dot, 121);
});

test("host inputs are copied at the call, and calls in flight get their own answers", async () => {
  const device = await init();
  const [x, y] = [f32(0, 0), f32(0, 0)];
  const calls = Array.from({ length: 300 }, (_, i) => {
    x.fill(i);
    y.fill(-i);
    return i % 2 ? sdot(device, 2, x, 1, x, 1) : saxpy(device, 1, 3, x, 1, y, 1);
  });
  for (const [i, result] of (await Promise.all(calls)).entries()) {
    assert.deepStrictEqual(result, i % 2 ? { dot: 2 * i * i } : { y: f32(2 * i, -i) });
  }
});

test("a steady loop creates nothing but encoders", async () => {
  const device = await init();
  const [x, y] = onGpu(device, new Float32Array(100_000).fill(1), new Float32Array(100_000));
  const step = async (i) => {
    await saxpy(device, 1000 + i, i + 1, x.subarray(4 * i), 1, y, 1);
    assert.strictEqual((await sdot(device, x.length - i, x, 1, x, 1)).dot, x.length - i);
    same((await saxpy(device, 2, i + 1, f32(1, 2), 1, f32(0, 0), 1)).y, [i + 1, 2 * i + 2]);
  };
  for (let i = 0; i < 3; i++) await step(i);
  const creators = ["createBuffer", "createBindGroup", "createShaderModule", "createComputePipelineAsync"];
  const calls = await spy(device, creators, async () => {
    for (let i = 0; i < 20; i++) await step(i);
  });
  assert.deepStrictEqual(Object.values(calls).flat(), []);
});

test("a loop of awaited calls cannot outrun its verdicts", async () => {
  const device = await init();
  const [x, y] = onGpu(device, f32(1), f32(0));
  let [open, most] = [0, 0];
  const slowly = async (pop) => {
    most = Math.max(most, ++open);
    const [error] = await Promise.all([pop(), new Promise((resolve) => setTimeout(resolve, 1))]);
    open--;
    return error;
  };
  await patched(device, "popErrorScope", slowly, async () => {
    for (let i = 0; i < 500; i++) await saxpy(device, 1, 1, x, 1, y, 1);
  });
  assert.ok(most <= 3 * 33, `${most} scopes were unsettled at once`);
  await holds(y, [500]);
});

test("grids past 65,535 workgroups are covered, and nothing beyond", async () => {
  const device = await init();
  // bf16, so that this many fit the smallest binding limit.
  const n = 65_535 * 1024 + 1;
  const [from, to] = [
    GpuVector.from(device, new BFloat16Array(n + 3).fill(2)),
    GpuVector.zeros(device, n + 3, BFloat16Array),
  ];
  const dispatches = await dispatchesOf(device, () => nn.fill(device, to.subarray(0, n), 1));
  assert.ok(
    dispatches.some(({ y }) => y > 1),
    JSON.stringify(dispatches),
  );
  await nn.copy(device, to.subarray(0, n), from.subarray(0, n));
  const result = await from.read();
  assert.strictEqual(
    result.findIndex((bits) => bits !== 0x3f80),
    n,
  );
  same(result.subarray(n), [2, 2, 2]);

  const [x, y] = [1, 2].map((value) => GpuVector.from(device, new Float32Array(400_000).fill(value)));
  const rows = 131_073;
  await sgemv(device, N, rows, 3, 1, x.subarray(0, 3 * rows).asMatrix(rows, 3), 3, x, 1, 1, y, 1);
  assert.strictEqual(
    (await y.subarray(0, rows + 1).read()).findIndex((value) => value !== 5),
    rows,
  );
  from.destroy();
  to.destroy();
  assert.ok(wasmMemoryBytes() < 16 << 20, "the data went through wasm memory");
});

test("long work is cut into several submits, and into more on the slower interim kernel", async () => {
  const device = await ownDevice();
  const n = 4096;
  const [a, c] = [GpuMatrix.zeros(device, n, n), GpuMatrix.zeros(device, n, n)];
  const submits = [0, 0];
  for (const interim of [0, 1]) {
    force(device, "gemm.interim", interim);
    // Counted but not run: a software adapter would take minutes.
    await patched(
      device.queue,
      "submit",
      () => submits[interim]++,
      () => sgemm(device, N, N, n, n, n, 1, a, n, a, n, 0, c, n),
    );
  }
  assert.deepStrictEqual(submits, [2, 16]);
  device.destroy();
});

test("an operand past the binding limit is refused by name, while its views and transfers work", async () => {
  const device = await ownDevice();
  const n = 2 ** 25 + 1024;
  const x = GpuVector.zeros(device, n);
  const limit = "x is too large for this device: it spans";
  await rejects(sdot(device, 2 ** 25 + 1, x, 1, x, 1), limit, "TOO_LARGE");
  await rejects(sdot(device, 2, new Float32Array(n), n - 1, f32(1, 1), 1), "maxStorageBufferBindingSize", "TOO_LARGE");
  throws(() => GpuVector.zeros(device, 2 ** 26 + 1), "maxBufferSize", "TOO_LARGE");

  const ends = x.asMatrix(32_769, 1024).column(1023);
  x.subarray(0, 1).write(f32(1));
  ends.write(new Float32Array(ends.length).fill(7));
  await holds(ends, new Float32Array(ends.length).fill(7));
  await saxpy(device, 3, 2, x.subarray(0, 3), 1, x.subarray(n - 3), -1);
  await holds(x.subarray(n - 3), [0, 0, 9]);
  device.destroy();
});

test("a call that binds one buffer in two parts does not get the pipeline of one that binds two", async () => {
  const device = await ownDevice();
  const [x, y] = onGpu(device, f32(1, 2, 3, 4), f32(0, 0, 0, 0));
  await scopy(device, 4, x, 1, y, 1);
  const large = GpuVector.zeros(device, 40_000_000);
  for (const [from, to] of [
    [0, 8],
    [39_999_000, 39_999_996],
    [16, 39_000_000],
  ]) {
    const [source, target] = [from, to].map((at) => large.subarray(at, at + 4));
    await Promise.all([scopy(device, 4, y, 1, source, 1), scopy(device, 4, source, 1, target, 1)]);
    await holds(target, [1, 2, 3, 4]);
  }
  device.destroy();
});
