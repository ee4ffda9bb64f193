import assert from "node:assert";
import { test } from "node:test";
import { cleanup, flush, GpuVector, init, nn, record, saxpy, sdot } from "ferroblas";
import { ownDevice, patched, spy } from "../support/devices.js";
import { gpuTest, ON_PROCESSOR } from "../support/engine.js";
import { f32, holds, rejects } from "../support/expect.js";

const onGpu = (device, ...arrays) => arrays.map((data) => GpuVector.from(device, data));

test("a program runs nothing until asked, then in call order on current contents", async () => {
  const device = await init();
  const [x, y, alpha, dot] = onGpu(device, f32(1, 2), f32(0, -9), f32(1), f32(0));
  const program = await record(device, () => {
    saxpy(device, 2, alpha, x, 1, y, 1);
    nn.relu(device, y);
    sdot(device, 2, x, 1, y, 1, dot);
  });
  await holds(y, [0, -9]);
  program.run();
  const first = dot.read();
  alpha.write(f32(10));
  assert.deepStrictEqual(await program.run(), {});
  program.run();
  program.destroy();
  assert.deepStrictEqual(await first, f32(1));
  await holds(dot, [101]);
  await rejects(program.run(), "the program has been destroyed", "DESTROYED");
});

test("replaying creates nothing, and scratch shared with other calls does no harm", async () => {
  const device = await init();
  const [x, y, out, sum] = onGpu(
    device,
    new Float32Array(99_999).fill(1),
    new Float32Array(99_999).fill(2),
    f32(0),
    f32(0),
  );
  const inner = await record(device, () => sdot(device, x.length, x, 1, x, 1, out));
  const outer = await record(device, () => {
    for (let i = 0; i < 300; i++) {
      if (i % 100 === 0) inner.run();
      nn.accumulate(device, out, sum);
    }
  });
  const calls = await spy(device, ["createBuffer", "createBindGroup", "createShaderModule"], () => outer.run());
  assert.deepStrictEqual(Object.values(calls).flat(), []);
  await holds(sum, [Array.from({ length: 300 }).reduce((total) => Math.fround(total + 99_999), 0)]);
  const [, { dot }] = await Promise.all([inner.run(), sdot(device, y.length, y, 1, y, 1), inner.run()]);
  assert.strictEqual(dot, 399_996);
  await holds(out, [99_999]);
});

test("record rejects what would reject or needs the host, and runs none of it", async () => {
  const device = await init();
  const [x, y] = onGpu(device, f32(1), f32(0));
  const add = () => saxpy(device, 1, 1, x, 1, y, 1);
  const helper = async () => {
    await add();
  };
  const rows = [
    [() => saxpy(device, 2, 1, x, 1, y, 1), "x does not have enough elements"],
    [() => saxpy(device, 1, 1, f32(1), 1, f32(1), 1), "host arrays cannot be recorded"],
    [() => sdot(device, 1, x, 1, x, 1), "a returned number needs the host"],
    [() => x.read(), "read needs the host"],
    [() => x.write(f32(5)), "write needs the host"],
    [() => flush(device), "flush needs the host"],
    [() => void helper().catch(() => {}), "must not be async"],
    [() => void record(device, add).catch(() => {}), "record needs the host"],
  ];
  for (const [call, phrase] of rows)
    await rejects(
      record(device, () => [add(), call()]),
      phrase,
      "INVALID_ARGUMENT",
    );
  await rejects(
    record(device, async () => add()),
    "must not be async",
  );
  await rejects(record(device, 7), "expected a function");
  await assert.rejects(
    record(device, () => JSON.parse(add())),
    SyntaxError,
  );
  await add();
  await Promise.all([holds(x, [1]), holds(y, [1])]);
});

test("a program with a destroyed operand or device rejects, and changes nothing", async () => {
  const device = await init({ benchmark: true });
  const [x, y, z] = onGpu(device, f32(1), f32(0), f32(0));
  const program = await record(device, () => [nn.accumulate(device, x, y), nn.accumulate(device, x, z)]);
  assert.ok((await program.run()).gpuTimeMs >= 0 || ON_PROCESSOR);
  z.destroy();
  await rejects(program.run(), "run: an operand has been destroyed", "DESTROYED");
  await holds(y, [1]);
  cleanup(device);
  await rejects(program.run(), "cleanup()", "DEVICE_LOST");
  program.destroy();
});

gpuTest("so does one whose operand was a view or a wrapped buffer, even within another program", async () => {
  const device = await init();
  const [x, y] = onGpu(device, f32(1), f32(0));
  for (const operand of [y.subarray(0), GpuVector.wrap(device, y.buffer, 1)]) {
    const inner = await record(device, () => nn.accumulate(device, x, operand));
    const outer = await record(device, () => inner.run());
    await outer.run();
    operand.destroy();
    for (const program of [inner, outer]) await rejects(program.run(), "an operand has been destroyed", "DESTROYED");
  }
  await holds(y, [2]);
});

test("programs nested past the limit of dispatches are refused, and the rest goes on working", async () => {
  const device = await init();
  const [x, y] = onGpu(device, f32(1), f32(0));
  const repeated = (times, call) => record(device, () => Array.from({ length: times }, call));
  const thousand = await repeated(1000, () => nn.accumulate(device, x, y));
  const million = await repeated(1000, () => thousand.run());
  await rejects(
    repeated(200, () => million.run()),
    "a program holds at most 4194304",
    "TOO_LARGE",
  );
  million.destroy();
  await thousand.run();
  await holds(y, [1000]);
});

gpuTest("a program's pipelines compile side by side, and a call shares them", async () => {
  const device = await ownDevice();
  const [x, y] = onGpu(device, f32(-1, 2), f32(0, 0));
  const calls = await spy(device, ["createComputePipeline", "createComputePipelineAsync"], async () => {
    const recording = record(device, () => [
      nn.relu(device, x, y),
      nn.add(device, x, y, y),
      nn.multiply(device, x, y, y),
    ]);
    await nn.relu(device, x, y);
    await holds(y, [0, 2]);
    await (await recording).run();
  });
  assert.deepStrictEqual(
    Object.values(calls).map(({ length }) => length),
    [0, 3],
  );
  await holds(y, [1, 8]);

  const misspell = (create, descriptor) =>
    create({ ...descriptor, code: descriptor.code.replace("params.first_group", "typo") });
  await patched(device, "createShaderModule", misspell, () =>
    rejects(
      record(device, () => nn.silu(device, x)),
      "shaders/grid.wgsl:11: ",
      "SHADER",
    ),
  );
  device.destroy();
});
