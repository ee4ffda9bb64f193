// A product gives the same bits before and after its tuned kernel has compiled.

import assert from "node:assert";
import { test } from "node:test";
import * as blas from "ferroblas";
import { force, hasPackedDot } from "../../dist/internals.js";
import { dispatchesOf, ownDevice } from "../support/devices.js";

const { BFloat16Array, Complex32, Complex32Array, GpuMatrix, GpuVector, nn, randomFloat32Array, randomFloat64Array } =
  blas;
const [N, T] = ["no-transpose", "transpose"];
const [m, n, k] = [67, 45, 203];

const NUMBERS = {
  f32: (count) => randomFloat32Array(count, -1, 1, count),
  f64: (count) => randomFloat64Array(count, -1, 1, count),
  c32: (count) => new Complex32Array(NUMBERS.f32(2 * count)),
  bf16: (count) => BFloat16Array.fromFloats(NUMBERS.f32(count)),
};

const gemm = (name, type, trans, alpha, beta) => (device, matrix) => {
  const [A, B, C] = [trans === N ? [m, k] : [k, m], [k, n], [m, n]].map((shape) => matrix(type, ...shape));
  return [C, () => blas[name](device, trans, N, m, n, k, alpha, A, A.lda, B, n, beta, C, n)];
};
const sgemm = gemm("sgemm", "f32", N, 0.3, 0.7);
const dgemm = gemm("dgemm", "f64", N, 0.3, 0.7);

const CASES = {
  ...Object.fromEntries([0, 1, 2, 3].map((tile) => [`sgemm, tile ${tile}`, [sgemm, { "gemm.tile": tile }]])),
  "sgemm, transposed and in pieces": [gemm("sgemm", "f32", T, 1, 0), { "gemm.pieces": 3 }],
  cgemm: [gemm("cgemm", "c32", "conjugate-transpose", new Complex32(0.3, 0.9), new Complex32(0.7, -0.1))],
  "dgemm, wide digits": [dgemm, { "gemm.digits": 1 }],
  "dgemm, the best digits": [dgemm, { "gemm.digits": 2 }],
  ssyrk: [
    (device, matrix) => {
      const [A, C] = [matrix("f32", m, k), matrix("f32", m, m)];
      return [C, () => blas.ssyrk(device, "lower", N, m, k, 0.3, A, k, 0.7, C, m)];
    },
  ],
  strmm: [
    (device, matrix) => {
      const [A, B] = [matrix("f32", k, k), matrix("f32", k, n)];
      return [B, () => blas.strmm(device, "left", "upper", N, "non-unit", k, n, 0.3, A, k, B, n)];
    },
  ],
  "linear, with a bias": [
    (device, matrix) => {
      const [x, W, y] = [matrix("f32", m, 200), matrix("bf16", n, 200), matrix("f32", m, n)];
      const bias = GpuVector.from(device, NUMBERS.f32(n));
      return [y, () => nn.linear(device, x, W, y, { bias, accumulate: true })];
    },
  ],
};

for (const [name, [setUp, choices = {}]] of Object.entries(CASES)) {
  test(`${name}: the interim kernel gives the same bits`, async () => {
    const device = await ownDevice();
    const matrix = (type, rows, cols) => GpuMatrix.from(device, NUMBERS[type](rows * cols), rows, cols);
    for (const [choice, value] of Object.entries(choices)) force(device, choice, value);
    if (choices["gemm.digits"] && !hasPackedDot()) force(device, "gemm.digits", 1);
    const results = [];
    for (const interim of [0, 1]) {
      force(device, "gemm.interim", interim);
      const [output, call] = setUp(device, matrix);
      const before = JSON.stringify([...(await output.read())]);
      const labels = (await dispatchesOf(device, call)).map(({ label }) => label);
      assert.strictEqual(
        labels.some((label) => label.startsWith("gemm interim")),
        interim === 1,
      );
      results.push(JSON.stringify([...(await output.read())]));
      assert.ok(results[interim] !== before && !results[interim].includes("null"), "nothing was computed");
    }
    assert.ok(results[0] === results[1], "they differ");
    device.destroy();
  });
}
