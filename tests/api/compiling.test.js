// Shaders compile in the background, and nothing but the wait shows it.

import assert from "node:assert";
import { test } from "node:test";
import { flush, GpuMatrix, GpuVector, nn, prepare, record, saxpy, sdot, sgemm, sscal } from "ferroblas";
import { force, profileOf, useProfile } from "../../dist/internals.js";
import { dispatchesOf, ownDevice, patched, spy } from "../support/devices.js";
import { f32, holds, rejects, same } from "../support/expect.js";

const N = "no-transpose";
const COMPILERS = ["createComputePipeline", "createComputePipelineAsync"];
const onGpu = (device, ...arrays) => arrays.map((data) => GpuVector.from(device, data));
const turns = () => new Promise((resolve) => setTimeout(resolve, 20));

/** While `action` runs, no compilation ends before it calls `release`. `started` has their labels. */
function withSlowCompiler(device, action) {
  let release;
  const [started, released] = [[], new Promise((resolve) => (release = resolve))];
  const compile = (original, descriptor) => {
    started.push(descriptor.label);
    const compiling = original(descriptor);
    compiling.catch(() => {});
    return released.then(() => compiling);
  };
  const untilStarted = async (count) => {
    while (started.length < count) await turns();
  };
  return patched(device, "createComputePipelineAsync", compile, () => action({ release, started, untilStarted }));
}

test("each shader compiles once, in the background, whether a call, a program or prepare wants it", async () => {
  const device = await ownDevice();
  const [x, y] = onGpu(device, f32(1, 2), f32(0, 0));
  const call = () => saxpy(device, 2, 2, x, 1, y, 1);
  const calls = await spy(device, COMPILERS, async () => {
    const [, , program] = await Promise.all([call(), prepare(device, call), record(device, call), call()]);
    await program.run();
    await (await record(device, call)).run();
  });
  assert.deepStrictEqual([calls.createComputePipeline.length, calls.createComputePipelineAsync.length], [0, 1]);
  await holds(y, [8, 16]);
  device.destroy();
});

test("shaders compile side by side, and calls, writes, reads and destroy keep their order meanwhile", async () => {
  const device = await ownDevice();
  const [x, y] = onGpu(device, f32(1, 2), f32(0, 0));
  await saxpy(device, 2, 1, x, 1, y, 1);
  await withSlowCompiler(device, async ({ release, untilStarted }) => {
    const data = f32(100, 200);
    let isDone = false;
    const calls = [sscal(device, 2, 10, y, 1).then(() => (isDone = true)), saxpy(device, 2, 1, x, 1, y, 1)];
    const first = y.read();
    x.write(data);
    data.fill(-1);
    calls.push(saxpy(device, 2, 1, x, 1, y, 1), nn.relu(device, y));
    const dot = sdot(device, 2, x, 1, y, 1);
    x.destroy();
    // It may get the memory of x, which must not be cleared before its last use.
    const fresh = GpuVector.zeros(device, 2).read();
    await untilStarted(3);
    assert.ok(!isDone, "a call resolved before it was submitted");
    release();
    await Promise.all(calls);
    same(await first, [11, 22]);
    same(await fresh, [0, 0]);
    assert.strictEqual((await dot).dot, 100 * 111 + 200 * 222);
  });
  await holds(y, [111, 222]);
  device.destroy();
});

test("flush submits a call whose shader is not ready, before it returns", async () => {
  for (const hasStarted of [false, true]) {
    const device = await ownDevice();
    const [x] = onGpu(device, f32(1, 2));
    await withSlowCompiler(device, async ({ release, started, untilStarted }) => {
      const call = sscal(device, 2, 3, x, 1);
      if (hasStarted) await untilStarted(1);
      flush(device);
      device.queue.writeBuffer(x.buffer, 0, f32(7));
      await call;
      await holds(x, [7, 6]);
      assert.strictEqual(started.length, Number(hasStarted));
      release();
    });
    await sscal(device, 2, 2, x, 1);
    await holds(x, [14, 12]);
    device.destroy();
  }
});

test("a shader that fails in the background fails its own calls and what they wrote, and no other", async () => {
  const device = await ownDevice();
  const [x, y, z] = onGpu(device, f32(1), f32(1), f32(1));
  const refuse = (compile, descriptor) =>
    descriptor.label.includes("relu") ? Promise.reject(new Error("too many registers")) : compile(descriptor);
  await patched(device, "createComputePipelineAsync", refuse, async () => {
    const calls = [saxpy(device, 1, 1, x, 1, y, 1), nn.relu(device, z), saxpy(device, 1, 1, x, 1, y, 1)];
    await rejects(calls[1], "too many registers", "SHADER");
    await Promise.all([calls[0], calls[2]]);
  });
  await holds(y, [3]);
  await rejects(z.read(), "too many registers", "SHADER");
  await rejects(
    prepare(device, () => nn.relu(device, x)),
    "too many registers",
    "SHADER",
  );
  await holds(x, [1]);
  device.destroy();
});

test("calls that wait for a shader reject when the device is lost", async () => {
  const device = await ownDevice();
  const [x] = onGpu(device, f32(1));
  await withSlowCompiler(device, async ({ release, untilStarted }) => {
    const waiting = [sscal(device, 1, 3, x, 1), x.read(), prepare(device, () => nn.relu(device, x))];
    const checks = waiting.map((call) => rejects(call, "lost", "DEVICE_LOST"));
    await untilStarted(2);
    device.destroy();
    await Promise.all(checks.slice(0, 2));
    release();
    await checks[2];
  });
});

test("prepare compiles calls on GPU and host arrays, and runs none", async () => {
  const device = await ownDevice();
  const [x, y] = onGpu(device, f32(1, 2), f32(5, 5));
  const host = f32(1, 2, 3);
  const calls = () => [
    saxpy(device, 2, 2, x, 1, y, 1),
    sdot(device, 3, host, 1, host, 1),
    sscal(device, 3, 2, host, 1),
  ];
  assert.deepStrictEqual(
    await dispatchesOf(device, async () => assert.strictEqual(await prepare(device, calls), undefined)),
    [],
  );
  await holds(y, [5, 5]);
  same(host, [1, 2, 3]);
  let results;
  const made = await spy(device, [...COMPILERS, "createShaderModule"], async () => {
    results = await Promise.all(calls());
  });
  assert.deepStrictEqual(Object.values(made).flat(), []);
  assert.strictEqual(results[1].dot, 14);
  await holds(y, [7, 9]);
  device.destroy();
});

test("prepare refuses what would have an effect, and reports a bad call", async () => {
  const device = await ownDevice();
  const [x] = onGpu(device, f32(1));
  for (const action of [() => x.write(f32(2)), () => flush(device)])
    await rejects(prepare(device, action), "inside prepare", "INVALID_ARGUMENT");
  await rejects(
    prepare(device, async () => {}),
    "prepare: the callback must not be async",
  );
  await rejects(prepare(device, 3), "prepare: expected a function");
  await rejects(
    prepare({}, () => {}),
    "device must be a GPUDevice",
  );
  await rejects(
    prepare(device, () => sscal(device, 2, 1, x, 1)),
    "sscal: ",
    "INVALID_ARGUMENT",
  );
  await holds(x, [1]);
  device.destroy();
});

test("an interim kernel gives a product's first results, and its tuned kernel takes over", async () => {
  const device = await ownDevice();
  force(device, "software", 0);
  // The profile of a real GPU stays, but not the forced choice, under which no interim kernel would run.
  const profile = profileOf(device);
  force(device, "software");
  useProfile(device, profile);
  const [A, C] = [1, 0].map((value) => GpuMatrix.from(device, new Float32Array(400).fill(value), 20, 20));
  const call = () => sgemm(device, N, N, 20, 20, 20, 1, A, 20, A, 20, 1, C, 20);
  const labels = async () => (await dispatchesOf(device, call)).map(({ label }) => label.split(" ")[1]);
  assert.deepStrictEqual(await labels(), ["interim"]);
  // Nothing asks for the tuned kernel but the interim kernel.
  let calls = 2;
  for (; (await labels())[0] === "interim"; calls++) await turns();
  await holds(C, new Array(400).fill(20 * calls));
  device.destroy();
});
