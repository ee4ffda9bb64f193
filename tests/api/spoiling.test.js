// No result comes back that is not what its calls made it, and no other is lost.

import assert from "node:assert";
import { test } from "node:test";
import { flush, GpuVector, init, nn, record, saxpy } from "ferroblas";
import { array, concat, expr, linalg, ones, scope, sum, zeros } from "ferroblas/math";
import { wasmMemoryBytes } from "../../dist/internals.js";
import { ownDevice, patched, spy } from "../support/devices.js";
import { gpuTest } from "../support/engine.js";
import { f32, holds, rejects } from "../support/expect.js";

const matrix = (...values) => array(f32(...values), { shape: [2, 2] });
const [singular, good] = [() => matrix(1, 2, 2, 4), () => matrix(2, 0, 0, 4)];
const INVERSE = [0.5, 0, 0, 0.25];

test("a failure reaches an out that is also an input", async () => {
  await init();
  const b = array(f32(1, 1));
  await rejects(linalg.solve(singular(), b, { out: b }).read(), "solve: ", "SINGULAR");
  for (const [name, A, code] of [
    ["inv", singular(), "SINGULAR"],
    ["cholesky", singular(), "NOT_POSITIVE_DEFINITE"],
    ["pinv", matrix(1, Number.NaN, 0, 1), "NOT_FINITE"],
  ])
    await rejects(linalg[name](A, { out: A }).read(), `${name}: `, code);
});

test("each run of a program within another has its own fate", async () => {
  const [device, A, bad, fine] = [await init(), good(), singular(), good()];
  let inverse, first, second, own;
  const inner = await record(device, () => (inverse = linalg.inv(A)));
  const invert = (given) => {
    expr.into(A)`${given}`;
    inner.run();
    return expr`${inverse}`;
  };
  const outer = await record(device, () => {
    own = linalg.inv(bad);
    [first, second] = [invert(bad), invert(fine)];
  });
  outer.run();
  for (const spoiled of [own, first]) await rejects(spoiled.read(), "the pivot in column 1 ", "SINGULAR");
  await holds(second, INVERSE);
});

test("what does not depend on a spoiled array stays readable, in a program and after any number of calls", async () => {
  const device = await init();
  const [spoiled, w, sink] = [linalg.inv(singular()), zeros(1), zeros([2, 2])];
  const program = await record(device, () => [expr.into(sink)`${spoiled}`, expr.into(w)`${w} + ${1}`]);
  for (let round = 0; round < 150; round++) {
    for (let at = 0; at < 70; at++) zeros(1 + (at % 3)).destroy();
    program.run();
    for (let at = 0; at < 40; at++) expr.into(w)`${w} + ${1}`;
    flush(device);
  }
  await holds(w, [150 * 41]);
  await rejects(sink.read(), "inv: ", "SINGULAR");
  await holds(concat([ones([1, 2]), ones([1, 2])], { out: sink }), [1, 1, 1, 1]);
});

test("solves that are never awaited take flat memory, and each of a long chain counts", async () => {
  await init();
  const [A, bad, b] = [matrix(0, 1, 1, 0), singular(), array(f32(1, 2))];
  const many = (count) => {
    for (let at = 0; at < count; at++) scope(() => void linalg.solve(at % 2 ? A : bad, b));
    return holds(linalg.solve(A, b), [2, 1]);
  };
  await many(1);
  await many(4000);
  const before = wasmMemoryBytes();
  await many(12_000);
  // Only a submit, of some 170 solves, leaves anything behind.
  assert.ok(wasmMemoryBytes() - before < 2 ** 20, `${wasmMemoryBytes() - before} bytes`);
  const [x, y] = [array(f32(1, 2)), array(f32(1, 2))];
  for (let at = 0; at < 2000; at++) {
    linalg.solve(A, x, { out: x });
    linalg.solve(at === 1500 ? bad : A, y, { out: y });
  }
  await holds(x, [1, 2]);
  await rejects(y.read(), "solve: ", "SINGULAR");
});

test("a program of 1,500 chained solves holds a few kilobytes for each", async () => {
  const [device, A] = [await init(), matrix(0, 1, 1, 0)];
  const [start, before] = [array(f32(1, 2)), wasmMemoryBytes()];
  let x = start;
  const program = await record(device, () => {
    for (let at = 0; at < 1501; at++) x = linalg.solve(A, x);
  });
  assert.ok(wasmMemoryBytes() - before < 1501 * 4096, `${wasmMemoryBytes() - before} bytes`);
  program.run();
  await holds(x, [2, 1]);
  program.destroy();
});

gpuTest("a submit that vanishes with no report spoils what it should have written", async () => {
  const device = await ownDevice();
  const [x, y, bystander] = [1, 1, 1].map((value) => GpuVector.from(device, f32(value)));
  const dropping = (action) => {
    flush(device);
    return patched(device.queue, "submit", () => {}, action);
  };
  await saxpy(device, 1, 1, x, 1, bystander, 1);
  await dropping(() => [saxpy(device, 1, 1, x, 1, y, 1), flush(device)]);
  await rejects(y.read(), "the GPU dropped some calls", "GPU_FAILURE");
  await holds(bystander, [2]);
  // If it is the read's own, nothing is lost.
  await rejects(
    dropping(() => x.read()),
    "the GPU dropped some calls",
    "GPU_FAILURE",
  );
  await holds(x, [1]);
  // Large zeros in the memory of an earlier array have a submit of their own.
  const old = GpuVector.from(device, new Float32Array(2 ** 16).fill(1));
  await old.read();
  old.destroy();
  const cleared = GpuVector.zeros(device, 2 ** 16);
  await dropping(() => cleared.buffer);
  await rejects(cleared.read(), "the GPU dropped some calls", "GPU_FAILURE");
  device.destroy();
});

test("a refused call spoils its outputs until its caller has heard, and then nothing is lost", async () => {
  const device = await init();
  const [x, out, doomed] = [array(f32(1, 2, 3)), array(f32(7, 8)), zeros(2)];
  const program = await record(device, () => nn.copy(device, doomed, out));
  doomed.destroy();
  for (const [call, code] of [
    [() => scope(() => [nn.relu(device, x, out)])[0], "INVALID_ARGUMENT"],
    [() => nn.scale(device, out, Number.NaN), "INVALID_ARGUMENT"],
    [() => nn.softmax(device, out, { dim: 0 }), "INVALID_ARGUMENT"],
    [() => nn.sigmoidCrossEntropy(device, x, x, zeros(3), { logitsGrad: out }), "INVALID_ARGUMENT"],
    [() => saxpy(device, 3, 1, x, 1, out, 1), "INVALID_ARGUMENT"],
    [() => program.run(), "DESTROYED"],
  ]) {
    const refusals = [call(), call()];
    // This keeps the host from reporting them, and is not noticed as a caller's `catch` is.
    for (const refusal of refusals) Promise.prototype.then.call(refusal, undefined, () => {});
    const derived = sum(out);
    await rejects(out.read(), "a call that was refused, and not awaited", code);
    await holds(x, [1, 2, 3]);
    await assert.rejects(refusals[0]);
    await rejects(out.read(), "refused");
    await assert.rejects(refusals[1]);
    await holds(out, [7, 8]);
    await rejects(derived.item(), "refused");
  }
  // Catching the error does not hold up the read that follows. Awaiting it does hold up its caller.
  nn.relu(device, x, out).catch(() => {});
  await rejects(out.read(), "refused");
  await Promise.all([assert.rejects(nn.relu(device, x, out)), holds(sum(out), [15])]);
});

test("an array that a program makes cannot be read or used before the first run", async () => {
  const [device, x] = [await init(), array(f32(1, 2))];
  let made;
  const program = await record(
    device,
    () => (made = [sum(x), array(f32(5)), zeros(1), linalg.lu(good()).LU.row(0).subarray(0, 1)]),
  );
  for (const one of [...made, sum(made[0])]) await rejects(one.read(), "until the program has run", "NOT_COMPUTED");
  program.run();
  await holds(concat(made), [3, 5, 0, 2]);
});

gpuTest("a buffer holds the result of a call that returned no promise, even one with a new shader", async () => {
  const device = await ownDevice();
  const peek = async (buffer) => {
    const staging = device.createBuffer({ size: 4, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(buffer, 0, staging, 0, 4);
    device.queue.submit([encoder.finish()]);
    await staging.mapAsync(GPUMapMode.READ);
    return new Float32Array(staging.getMappedRange())[0];
  };
  const x = array(f32(1), { device });
  array(f32(99), { device }).destroy();
  const y = await expr`${x} + 1`;
  const { buffer } = y;
  assert.strictEqual(await peek(buffer), 2);
  await expr.into(y)`${x} + 2`;
  assert.strictEqual(await peek(buffer), 3);
  expr.into(y)`${x} + 3`;
  assert.strictEqual(await peek(y.buffer), 4);
  // Work on other arrays still waits for the background.
  const calls = await spy(device, ["createComputePipeline"], () => holds(expr`${x} + 4`, [5]));
  assert.deepStrictEqual(calls.createComputePipeline, []);
  device.destroy();
});
