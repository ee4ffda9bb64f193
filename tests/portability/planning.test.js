// What the library would ask of real GPUs, at sizes that no software adapter could run.

import assert from "node:assert";
import { test } from "node:test";
import * as ferroblas from "ferroblas";
import { countBuffers } from "../../bench/count-buffers.js";
import { force, profileOf } from "../../dist/internals.js";
import { rejects, throws } from "../support/expect.js";
import { GPUS, planningDevice } from "./planning-device.js";

const { GpuMatrix, GpuVector, nn } = ferroblas;
const { linalg, scope, zeros } = ferroblas.math;
const [N, MiB] = ["no-transpose", 2 ** 20];

/** `prepare` makes the operands and returns the call. Gives its submits, its shaders and its scratch. */
async function plan(gpu, prepare) {
  const device = planningDevice(gpu);
  const call = prepare(device);
  const before = device.seen.bytes;
  await call();
  ferroblas.flush(device);
  return { ...device.seen, scratch: device.seen.mostBytes - before };
}

const product = (name, Type, m, n, k) => (device) => {
  const [A, B, C] = [
    [m, k],
    [k, n],
    [m, n],
  ].map((shape) => GpuMatrix.zeros(device, ...shape, Type));
  const [one, zero] = [1, 0].map((value) => (name === "zgemm" ? new ferroblas.Complex64(value, 0) : value));
  return () => ferroblas[name](device, N, N, m, n, k, one, A, k, B, n, zero, C, n);
};
const dgemm = (n) => product("dgemm", Float64Array, n, n, n);

test("a large f64 product has the scratch that errors.md states, at any size", async () => {
  const products = [dgemm(6000), dgemm(12_000), product("zgemm", ferroblas.Complex64Array, 5001, 5001, 5001)];
  for (const gpu of [GPUS.desktop, GPUS.apple]) {
    for (const prepare of products) {
      const { scratch } = await plan(gpu, prepare);
      assert.ok(scratch > 64 * MiB && scratch <= 240 * MiB, `${scratch / MiB} MiB`);
    }
  }
});

test("packed digits are chosen only where dot4I8Packed is an instruction", async () => {
  const packs = async (vendor, architecture) =>
    (await plan({ ...GPUS.desktop, vendor, architecture }, dgemm(1024))).modules.some(({ code }) =>
      code.includes("dot4I8Packed"),
    );
  for (const name of ["nvidia hopper", "nvidia pascal", "amd rdna-3", "intel gen-12lp", "intel xe-2lpg"])
    assert.ok(await packs(...name.split(" ")), name);
  for (const name of ["apple metal-3", "apple ", "nvidia maxwell", "amd gcn-5", "intel gen-9", "arm valhall", " "])
    assert.ok(!(await packs(...name.split(" "))), name);
  // Metal emulates it even on a GPU that has it.
  navigator.platform = "MacIntel";
  assert.ok(!(await packs("amd", "rdna-2")));
  delete navigator.platform;
});

test("the default profile follows the vendor, and is a modest GPU's where that is unknown", () => {
  const profile = (vendor) => profileOf(planningDevice({ ...GPUS.desktop, vendor, architecture: "" }));
  assert.deepStrictEqual(
    ["nvidia", "amd", "apple", "intel", "arm"].map((vendor) => profile(vendor).cores),
    [128, 32, 16, 8, 8],
  );
  for (const vendor of ["", "unheard of", undefined]) assert.deepStrictEqual(profile(vendor), profile("arm"));
});

test("no submit holds a GPU of 100 GFLOP/s for a second", async () => {
  // Each row has the least work that the call takes, in f32 operations, and so the fewest submits.
  const rows = [
    [GPUS.apple, dgemm(2048), 2 * 16 * 2048 ** 3],
    [GPUS.desktop, dgemm(4096), (2 * 29 * 4096 ** 3) / 4],
    [GPUS.phone, product("sgemm", Float32Array, 5000, 5000, 5000), 2 * 5000 ** 3],
    [GPUS.desktop, product("sgemm", Float32Array, 512, 512, 1e6), 2 * 512 ** 2 * 1e6],
    [GPUS.compatibility, product("dgemm", Float64Array, 100, 4000, 4000), 100 * 100 * 4000 ** 2],
  ];
  for (const [at, [gpu, prepare, operations]] of rows.entries()) {
    const { submits } = await plan(gpu, prepare);
    assert.ok(operations / submits.length <= 1e11, `row ${at} has ${submits.length} submits`);
  }
});

test("a long sum is shared among many workgroups, whatever its shape", async () => {
  const n = 1e8;
  const calls = {
    sgbmv(device, x, y) {
      const A = x.asMatrix(1, n);
      return ferroblas.sgbmv(device, N, 1, n, 0, n - 1, 1, A, n, x, 1, 0, y, 1);
    },
    batch: (device, x, y) => ferroblas.sgemmStridedBatched(device, N, N, 1, 1, n, 1, x, n, 0, x, 1, 0, 0, y, 1, 1, 2),
    softmax: (device, x) => nn.softmax(device, x),
    attention(device, x, y) {
      const [cache, positions] = [x.asMatrix(n / 4, 4), GpuVector.zeros(device, 2, Uint32Array)];
      return nn.attention(
        device,
        cache.block(0, 0, 2, 4),
        cache,
        cache,
        positions,
        4,
        y.asMatrix(2, 5).block(0, 0, 2, 4),
      );
    },
  };
  for (const [name, call] of Object.entries(calls)) {
    const { submits } = await plan(
      GPUS.desktop,
      (device) => () => call(device, ...[n, 10].map((length) => GpuVector.zeros(device, length))),
    );
    const groups = submits.flat().reduce((sum, { groups }) => sum + groups, 0);
    assert.ok(groups >= 1000, `${name} has ${groups} workgroups`);
  }
});

test("a call past the limit of dispatches is refused before it is planned", async () => {
  const device = planningDevice(GPUS.desktop);
  // With the usual blocks, no solve that fits a binding quite reaches the limit.
  force(device, "substitute.steps", 16);
  const n = 2e8;
  const [A, x] = [GpuMatrix.zeros(device, n, 1, Float64Array), GpuVector.zeros(device, n, Float64Array)];
  await rejects(ferroblas.dtbsv(device, "lower", N, "non-unit", n, 0, A, 1, x, 1), "at most 4194304", "TOO_LARGE");
  assert.deepStrictEqual(device.seen.modules, []);
});

test("a factorisation has the working memory that linalg.md states", async () => {
  const { linalg, zeros } = ferroblas.math;
  // In multiples of the matrix, beyond the results.
  for (const [name, most, results] of [
    ["cholesky", 2.3, 1],
    ["lu", 2.3, 1],
    ["qr", 3, 2],
    ["eigh", 8, 1],
    ["svd", 16, 2],
  ]) {
    for (const n of [4096, 4100]) {
      const { scratch } = await plan(GPUS.desktop, (device) => {
        const A = zeros([n, n], { device });
        return () => linalg[name](A);
      });
      const multiple = scratch / (4 * n * n) - results;
      assert.ok(multiple >= 1 && multiple <= most, `${name} of ${n} takes ${multiple} times its matrix`);
    }
  }
});

test("a factorisation that is too large for the device is refused before anything is allocated", async () => {
  const [device, { linalg, zeros }] = [planningDevice(GPUS.phone), ferroblas.math];
  const [A, tall] = [
    [5000, 5000],
    [6000, 2],
  ].map((shape) => zeros(shape, { device }));
  const [host, before] = [new Float32Array(5000 ** 2), device.seen.bytes];
  throws(() => linalg.svd(A), "bytes of working memory in one buffer", "TOO_LARGE");
  throws(() => linalg.qr(tall, { full: true }), "bytes of working memory", "TOO_LARGE");
  const sgesvd = ferroblas.sgesvd(device, "no-vectors", "no-vectors", 5000, 5000, host, 5000, host.subarray(0, 5000));
  await rejects(sgesvd, "bytes of working memory", "TOO_LARGE");
  assert.ok(device.seen.mostBytes === before);
  throws(
    () => linalg.qr(zeros([2 ** 25 + 1, 1], { device: planningDevice(GPUS.desktop) })),
    "its sides may be",
    "TOO_LARGE",
  );
});

test("a loop reuses a call's working memory however large it is, which is freed once the loop ends", async () => {
  const device = planningDevice(GPUS.desktop);
  const [X, y] = [[100_000, 100], [100_000]].map((shape) => zeros(shape, { dtype: Float64Array, device }));
  const bytes = countBuffers(device);
  const fit = () => scope(() => linalg.lstsq(X, y)).read();
  await fit();
  await fit();
  const [settled, kept] = [bytes.ever, 289 * MiB];
  assert.ok(bytes.live > kept, `only ${bytes.live} bytes`);
  await fit();
  assert.ok(bytes.ever - settled < MiB, `${bytes.ever - settled} new bytes`);
  for (let waits = 0; bytes.live > kept && waits < 600; waits++) await new Promise((done) => setTimeout(done, 100));
  assert.ok(bytes.live <= kept, `${bytes.live} bytes`);
});
