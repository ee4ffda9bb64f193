// Faults that users of similar libraries have met. Those of hosts and bundlers are in tests/hosts,
// and that of memory in tests/soak.

import assert from "node:assert";
import { test } from "node:test";
import * as blas from "ferroblas";
import { force } from "../../dist/internals.js";
import { DEVICES, dispatchesOf, ownDevice } from "../support/devices.js";
import { gpuTest, ON_PROCESSOR } from "../support/engine.js";
import { count, f32, f64, holds, rejects, same, u32 } from "../support/expect.js";

const { BFloat16Array, GpuVector, init, nn } = blas;
const N = "no-transpose";
const up = (data) => GpuVector.from(data);
const bf16 = (...values) => up(BFloat16Array.fromFloats(values));
const filled = (length, value) => new Float32Array(length).fill(value);

function near(found, expected) {
  for (const [i, value] of expected.entries()) {
    assert.ok(Math.abs(found[i] - value) <= 1e-6 * Math.abs(value) + 1e-37, `[${i}] is ${found[i]}, not ${value}`);
  }
}

async function applied(name, ...values) {
  const [device, x] = [await init(), up(f32(...values))];
  await nn[name](device, x);
  return x.read();
}

test("overflow inside an activation", async () => {
  near(await applied("gelu", -13.24, 20.625, 45, 1000), [0, 20.625, 45, 1000]);
  near(await applied("silu", 100, -100, 1000, -1000), [100, 0, 1000, 0]);
});

test("masked or very negative softmax", async () => {
  near(await applied("softmax", -Infinity, 0, 0), [0, 0.5, 0.5]);
  near(await applied("softmax", -1000, -1000), [0.5, 0.5]);
});

test("cancellation in a loss", async () => {
  const [device, loss] = [await init(), up(f32(0))];
  await nn.softmaxCrossEntropy(device, up(f32(1e8, 1e8)), up(u32(1)), loss);
  near(await loss.read(), [Math.LN2]);
});

test("a narrow accumulator, and odd lengths of bf16", async () => {
  const [device, out] = [await init(), up(f32(0, 0, 0))];
  await nn.linear(device, bf16(1, 2, 3), bf16(...filled(9, 1)).asMatrix(3, 3), out);
  await nn.linear(device, bf16(256, 256), bf16(256, 256).asMatrix(1, 2), out.subarray(2));
  await holds(out, [6, 6, 131_072]);
});

test("truncating to bf16", async () => {
  const [device, out] = [await init(), bf16(0, 0)];
  await nn.copy(device, up(new Float32Array(u32(0x4048f5c3, 0x7f800001).buffer)), out);
  same((await out.read()).toFloat32Array(), [3.140625, NaN]);
});

test("reading what must be ignored, and k = 0", async () => {
  const device = await init();
  const [ones, nans] = [filled(35 * 35, 1), filled(35 * 35, NaN)];
  const gemm = async (k, alpha, A, beta, C) =>
    (await blas.sgemm(device, N, N, 35, 35, k, alpha, A, 35, ones, 35, beta, C, 35)).C;
  same(await gemm(35, 1, ones, 0, nans), filled(35 * 35, 35));
  same(await gemm(35, 0, nans, 2, ones), filled(35 * 35, 2));
  same(await gemm(0, 1, nans, 3, ones), filled(35 * 35, 3));
  same((await blas.sgemv(device, N, 35, 35, 1, ones, 35, ones, 1, 0, filled(35, NaN), 1)).y, filled(35, 35));
  same((await blas.sgemv(device, N, 35, 35, 0, nans, 35, ones, 1, 2, filled(35, 1), 1)).y, filled(35, 2));
});

test("unscaled squares", async () => {
  const device = await init();
  const norm = async (name, x) => (await blas[name](device, x.length, x, 1)).nrm2;
  near([await norm("snrm2", f32(1e20)), 1e30 * (await norm("snrm2", f32(3e-30, 4e-30)))], [1e20, 5]);
  same(
    [await norm("snrm2", f32(3, 4)), await norm("snrm2", f32(Infinity, 1)), await norm("snrm2", f32(Infinity, NaN))],
    [5, Infinity, NaN],
  );
  for (const unit of [2 ** 1000, 2 ** -1074])
    assert.strictEqual(await norm("dnrm2", f64(3 * unit, 4 * unit)), 5 * unit);
  // Each sum of squares is exact, so these are correctly rounded square roots.
  for (let a = 1; a < 2 ** 26; a = 3 * a + 1) assert.strictEqual(await norm("dnrm2", f64(a, 7)), Math.sqrt(a * a + 49));
});

test("the order of a parallel reduction", async () => {
  const device = await init();
  for (const [name, of] of Object.entries({ isamax: f32, idamax: f64 })) {
    const index = async (...values) => (await blas[name](device, values.length, of(...values), 1)).index;
    same(
      [await index(8, -7, 9, 5, 9, 8, 7, 7), await index(NaN, 0, -Infinity), await index(NaN, NaN), await index()],
      [2, 2, 0, -1],
    );
  }
});

test("strides, lost error terms and a view's offset", async () => {
  const device = await init();
  same((await blas.saxpy(device, 3, 1, f32(1, 2, 3), -1, f32(0, 0, 0), 1)).y, [3, 2, 1]);
  assert.strictEqual((await blas.ddot(device, 2, f64(1, 2 ** -30), 1, f64(1, 1), 1)).dot, 1 + 2 ** -30);
  await holds(up(count(12).subarray(4, 8)), [4, 5, 6, 7]);
});

gpuTest("more than 65,535 workgroups", async () => {
  const [device, rows] = [await ownDevice(), 65_537];
  // A workgroup for each row. runtime.test.js does the same to elementwise calls.
  force(device, "reduce.lanes", 256);
  const dispatches = await dispatchesOf(device, async () => {
    const { y } = await blas.sgemv(device, N, rows, 2, 1, count(2 * rows), 2, f32(1, 2), 1, 0, filled(rows + 1, 0), 1);
    same(
      y,
      count(rows + 1).map((row) => (row < rows ? 6 * row + 2 : 0)),
    );
  });
  assert.ok(
    dispatches.some(({ x, y }) => x * y >= rows),
    JSON.stringify(dispatches),
  );
  device.destroy();
});

gpuTest("a binding over the limit", async () => {
  const device = await DEVICES["a default device"]();
  const x = GpuVector.zeros(device, 2 ** 25 + 1);
  await rejects(nn.relu(device, x), "maxStorageBufferBindingSize", "TOO_LARGE");
  x.destroy();
});

test("one buffer as two operands, and calls in flight together", async () => {
  const [device, x] = [await init(), up(f32(1, 2, 3))];
  await nn.multiply(device, x, x, x);
  await holds(x, [1, 4, 9]);
  assert.deepStrictEqual(await Promise.all([2, 3].map((n) => blas.sdot(device, n, x, 1, x, 1))), [
    { dot: 17 },
    { dot: 98 },
  ]);
});

test("a lost device", async () => {
  const device = await init();
  const x = up(f32(1));
  const isLost = (read) => rejects(read, "device", "DEVICE_LOST");
  // The processor reads at once, unless it has just been busy for long enough to let the page have a turn.
  const pending = ON_PROCESSOR ? holds(x, [1]).catch((error) => isLost(Promise.reject(error))) : isLost(x.read());
  device.destroy();
  await Promise.all([pending, device.lost]);
  await rejects(nn.relu(device, x), "lost", "DEVICE_LOST");
  near(await applied("relu", 2), [2]);
});

test("trmm skips the other triangle, and trsv spreads infinity as substitution does", async () => {
  const [device, n] = [await init(), 300];
  const lower = Float32Array.from({ length: n * n }, (_, at) => (at % (n + 1) === 0 ? 1 : 2 ** -20));
  const column = filled(n, 0).fill(Infinity, 200, 201);
  const { B } = await blas.strmm(device, "left", "lower", N, "non-unit", n, 1, 1, lower, n, column, 1);
  same(B, filled(n, 0).fill(Infinity, 200));
  const { x } = await blas.strsv(device, "lower", N, "non-unit", n, lower, n, column, 1);
  same(
    x.map((value) => value + 0),
    filled(n, 0).fill(Infinity, 200).fill(-Infinity, 201).fill(NaN, 202),
  );
});
