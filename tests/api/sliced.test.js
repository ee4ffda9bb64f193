// Small f64 products go term by term, and large ones by integer slices. Here each way is forced, and
// held to the bound in blas.md for each element, against exact sums in BigInt.

import assert from "node:assert";
import { test } from "node:test";
import { dgemm, init } from "ferroblas";
import { array, matmul } from "ferroblas/math";
import { force, hasPackedDot } from "../../dist/internals.js";
import { checkRoutine } from "../support/check-routine.js";
import { ownDevice, spy } from "../support/devices.js";
import { same } from "../support/expect.js";
import { seeded } from "../support/random.js";
import { routine } from "../support/routines.js";

/** In units of 2⁻¹⁰⁷⁴. */
function exact(value) {
  const [bits] = new BigUint64Array(Float64Array.of(Math.abs(value)).buffer);
  const field = bits >> 52n;
  const magnitude = field === 0n ? bits : ((bits & (2n ** 52n - 1n)) + 2n ** 52n) << (field - 1n);
  return value < 0 ? -magnitude : magnitude;
}
const abs = (whole) => (whole < 0n ? -whole : whole);

const [M, N, K] = [9, 11, 600];
const DATA = {
  ordinary: (random) => random.between(-1, 1),
  "all of one sign, at the top of their range": (random) => random.pick([2 - 2 ** -52, 2 - 2 ** -8, 1.5]),
  "1e-150 beside 1e150": (random, k, isB) => random.between(-1, 1) * ((k % 2 === 0) === isB ? 1e150 : 1e-150),
  "spread over 60 binades": (random) => random.between(-1, 1) * 2 ** random.between(-30, 30),
  "heavy cancellation": (random, k, isB) => (isB ? 1 + random.between(0, 1e-14) : (k % 2 ? -1 : 1) * Math.PI),
  "small terms beside two large ones that cancel": (random, k, isB) =>
    isB ? 1 : ([1e20, -1e20][k] ?? random.between(0, 1)),
  "bells far apart": (_, k, isB) => Math.exp(-((k - (isB ? 100 : 450)) ** 2) / 500),
  "steps of 2⁻⁵⁰ and 2⁻⁶⁰ beside one large term": (random, k, isB) =>
    random.between(1, 2) *
    (k === (isB ? 7 : 300) ? 2 ** -90 : 1) *
    (k === 7 || k === 300 ? 2 ** 60 : 2 ** (k < 200 ? -10 : -15)),
  sparse: (random) => (random.word() % 20 ? 0 : random.between(-1, 1)),
  subnormal: (random, _, isB) => random.between(-1, 1) * (isB ? 1e300 : 1e-315),
  "NaN and infinity": (random) =>
    random.word() % 1500 ? random.between(-1, 1) : random.pick([NaN, Infinity, -Infinity]),
};

/** Each element must be within k · 2^−bits · Σ|a||b|. */
async function checkBound(device, random, bits) {
  for (const [name, draw] of Object.entries(DATA)) {
    const [A, B] = [M, N].map((lines) =>
      Float64Array.from({ length: lines * K }, (_, at) => draw(random, at % K, lines === N)),
    );
    const { C } = await dgemm(
      device,
      "no-transpose",
      "transpose",
      M,
      N,
      K,
      1,
      A,
      K,
      B,
      K,
      0,
      new Float64Array(M * N),
      N,
    );
    for (const [at, found] of C.entries()) {
      const [a, b] = [A.subarray(Math.floor(at / N) * K), B.subarray((at % N) * K)].map((line) => [
        ...line.subarray(0, K),
      ]);
      const plain = a.reduce((sum, value, k) => sum + value * b[k], 0);
      if (!Number.isFinite(plain)) {
        assert.strictEqual(found, plain, `${name} [${at}]`);
        continue;
      }
      const terms = a.map((value, k) => exact(value) * exact(b[k]));
      const error = abs(terms.reduce((sum, term) => sum - term, exact(found) << 1074n));
      const size = terms.reduce((sum, term) => sum + abs(term), 0n);
      assert.ok(error << bits <= BigInt(K) * size, `${name} [${at}] is ${found}, not about ${plain}`);
    }
  }
}

test("dgemm term by term is within its bound on every kind of data", async () =>
  checkBound(await init(), seeded("terms"), 52n));

for (const [index, kind] of ["wide", "packed"].entries()) {
  async function withSlices(action) {
    const device = await ownDevice();
    // A browser without dot4I8Packed never chooses it, and tries the wide digits twice.
    force(device, "gemm.digits", hasPackedDot() ? index + 1 : 1);
    const calls = await spy(device, ["createShaderModule"], () => action(device, seeded(kind)));
    assert.ok(calls.createShaderModule.some(([{ label }]) => label.startsWith("slice")));
    device.destroy();
  }

  test(`dgemm by ${kind} digits is within the bound on every kind of data`, () =>
    withSlices((device, random) => checkBound(device, random, 53n)));

  test(`dgemm by ${kind} digits keeps the bound when k goes in pieces, side by side and in turn`, () =>
    withSlices(async (device, random) => {
      force(device, "gemm.pieces", 2);
      force(device, "longest.run", 128);
      await checkBound(device, random, 53n);
    }));

  test(`XᵀX by ${kind} digits is exact for whole numbers, over the longest pieces`, () =>
    withSlices(async (device, random) => {
      const [rows, cols] = [9001, 5];
      // Residues of 127 and −128 give the largest sums.
      const draw = (at) => [127, -128, 1, 0][at % cols] ?? Math.round(random.between(-1e6, 1e6));
      const X = Float64Array.from({ length: rows * cols }, (_, at) => draw(at));
      const [onGpu, wanted] = [array(X, { shape: [rows, cols], device }), new Float64Array(cols * cols)];
      for (let at = 0; at < X.length * cols; at++) {
        const [row, pair] = [Math.floor(at / cols ** 2), at % cols ** 2];
        wanted[pair] += X[row * cols + Math.floor(pair / cols)] * X[row * cols + (pair % cols)];
      }
      same(await matmul(onGpu.T, onGpu).read(), wanted);
    }));

  test(`the d and z routines of level 3 by ${kind} digits, over several panels`, () =>
    withSlices(async (device, random) => {
      // The slices of 16 lines then serve two panels in turn.
      force(device, "gemm.panel", 8);
      for (const name of ["dgemm", "zgemm", "dgemmtr", "dsymm", "zherk", "dsyr2k", "dtrmm", "ztrmm", "dtrsm"]) {
        await checkRoutine(device, routine(name), random, { alpha: [0.5, 0], m: 45, n: 37, k: 41 });
      }
    }));
}
