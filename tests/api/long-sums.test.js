// Sums too long for one thread, one workgroup or one submit. A bound on rounding errors is too wide
// to see a lost piece of such a sum, so the terms are small integers and the answers exact.

import assert from "node:assert";
import { test } from "node:test";
import * as ferroblas from "ferroblas";
import { force } from "../../dist/internals.js";
import { checkRoutine } from "../support/check-routine.js";
import { dispatchesOf, ownDevice } from "../support/devices.js";
import { gpuTest, ON_PROCESSOR } from "../support/engine.js";
import { f32, same, u32 } from "../support/expect.js";
import { PRECISIONS } from "../support/placement.js";
import { seeded } from "../support/random.js";
import { routine } from "../support/routines.js";
import { inner, total } from "../support/tensors.js";

const { GpuMatrix, GpuVector, init, nn } = ferroblas;
const [N, T] = ["no-transpose", "transpose"];

/** From 1 to 3, so that every term counts. */
const terms = (Flat, length, random) => Flat.from({ length }, () => 1 + (random.word() % 3));

const REDUCTIONS = { s: "sdot sasum snrm2", d: "ddot dasum dnrm2", c: "cdotu scasum scnrm2", z: "zdotu dzasum dznrm2" };

for (const [letter, { Host, Flat, Complex, parts, epsilon }] of Object.entries(PRECISIONS)) {
  const [dot, asum, nrm2] = REDUCTIONS[letter].split(" ");
  const scalar = (value) => (Complex ? new Complex(value, 0) : value);
  const upload = (device, flat) => {
    const vector = GpuVector.zeros(device, flat.length / parts, Host);
    vector.write(flat);
    return vector;
  };
  /** The parts of Σ x·y, over `count` elements of each from its start. */
  function dotOf(x, y, count) {
    const sum = (p, q) => total(Array.from({ length: count }, (_, at) => x[parts * at + p] * y[parts * at + q]));
    return parts === 1 ? [sum(0, 0)] : [sum(0, 0) - sum(1, 1), sum(0, 1) + sum(1, 0)];
  }

  test(`${dot}, ${asum}, ${nrm2} and ${letter}gemv count every term, with any adapter's choices`, async () => {
    const [device, random] = [await ownDevice(), seeded(letter)];
    for (const [software, n] of [
      [1, 40_001],
      [0, 40_001],
      [0, 300_007],
    ]) {
      force(device, "software", software);
      const [x, y] = [0, 1].map(() => terms(Flat, n * parts, random));
      const [X, Y, out] = [x, y, new Flat(parts)].map((flat) => upload(device, flat));
      const hasDot = async () => same(await out.read(new Flat(parts)), dotOf(x, y, n));
      await ferroblas[dot](device, n, X, 1, Y, 1, out);
      await hasDot();
      for (const [trans, A] of [
        [N, X.asMatrix(1, n)],
        [T, X.asMatrix(n, 1)],
      ]) {
        out.write(new Flat(parts));
        await ferroblas[`${letter}gemv`](device, trans, A.rows, A.cols, scalar(1), A, A.lda, Y, 1, scalar(0), out, 1);
        await hasDot();
      }
      assert.strictEqual((await ferroblas[asum](device, n, X, 1)).asum, total(x));
      const norm = (await ferroblas[nrm2](device, n, X, 1)).nrm2;
      assert.ok(Math.abs(norm / Math.sqrt(inner(x, x)) - 1) <= 2 * epsilon, `${nrm2} is ${norm}`);
    }
    device.destroy();
  });

  test(`${letter}gemm and a batch of them count all of k = 100,000`, async () => {
    const [device, random, k] = [await init(), seeded(letter), 100_000];
    const [a, b] = [0, 1].map(() => terms(Flat, 2 * k * parts, random));
    const [A, B, C] = [a, b, new Flat(2 * parts)].map((flat) => upload(device, flat));
    const expected = [0, k * parts].flatMap((at) => dotOf(a.subarray(at), b.subarray(at), k));
    const [one, zero] = [scalar(1), scalar(0)];
    await ferroblas[`${letter}gemmStridedBatched`](device, N, N, 1, 1, k, one, A, k, k, B, 1, k, zero, C, 1, 1, 2);
    same(await C.read(new Flat(2 * parts)), expected);
    const [row, column] = [A.subarray(k).asMatrix(1, k), B.subarray(k).asMatrix(k, 1)];
    await ferroblas[`${letter}gemm`](
      device,
      N,
      N,
      1,
      1,
      k,
      one,
      row,
      k,
      column,
      1,
      zero,
      C.subarray(0, 1).asMatrix(1, 1),
      1,
    );
    same(await C.subarray(0, 1).read(new Flat(parts)), expected.slice(parts));
  });
}

test("dsdot and sdsdot count every term", async () => {
  const [device, x] = [await init(), terms(Float32Array, 300_007, seeded("widened"))];
  assert.strictEqual((await ferroblas.dsdot(device, x.length, x, 1, x, 1)).dot, inner(x, x));
  assert.strictEqual((await ferroblas.sdsdot(device, x.length, 5, x, 1, x, 1)).dot, 5 + inner(x, x));
});

test("a band a million wide goes in pieces", async () => {
  const [device, n] = [await ownDevice(), 1_000_003];
  const x = terms(Float32Array, n, seeded("band"));
  const dispatches = await dispatchesOf(device, async () => {
    same((await ferroblas.sgbmv(device, N, 1, n, 0, n - 1, 1, x, n, x, 1, 0, f32(0), 1)).y, [inner(x, x)]);
  });
  if (!ON_PROCESSOR) assert.ok(dispatches[0].x > 1);
  device.destroy();
});

test("scatter adds a run of any length, beside short ones, and gives the same bits each time", async () => {
  const [device, random] = [await init(), seeded("runs")];
  const indices = Uint32Array.from({ length: 140_001 }, (_, at) =>
    at % 2 ? 2 : random.pick([0, 0, 0, 0, 4, 2 ** 32 - 1]),
  );
  indices.fill(1, 0, 257);
  const scattered = async (x) => {
    const table = GpuVector.from(device, x.constructor.of(1, 1, 1, 1, 1));
    await nn.scatter(device, GpuVector.from(device, x), GpuVector.from(device, indices), table, { accumulate: true });
    return table.read();
  };
  for (const Type of [Float32Array, Float64Array, Uint32Array]) {
    const x = terms(Type, indices.length, random);
    same(
      await scattered(x),
      [0, 1, 2, 3, 4].map((row) => 1 + total(x.filter((_, at) => indices[at] === row))),
    );
  }
  const fractions = Float32Array.from(indices, () => random.between(-1, 1));
  same(await scattered(fractions), await scattered(fractions));
});

test("attention over a million keys counts each, into a block of a matrix", async () => {
  const [device, count] = [await ownDevice(), 2 ** 20];
  const values = Float32Array.from(
    { length: 4 * count },
    (_, at) => [1, at >> 17, at === 2 ? count : 0, (at >> 2) % 4][at % 4],
  );
  const out = GpuMatrix.from(device, new Float32Array(12).fill(7), 2, 6);
  const [q, keys] = [2, count].map((rows) => GpuMatrix.zeros(device, rows, 4));
  const positions = GpuVector.from(device, u32(count - 1, count / 2 - 1));
  const dispatches = await dispatchesOf(device, () =>
    nn.attention(device, q, keys, GpuMatrix.from(device, values, count, 4), positions, 4, out.block(0, 1, 2, 4)),
  );
  if (!ON_PROCESSOR) assert.ok(dispatches[0].x >= 64);
  const expected = [7, 1, 15.5, 1, 1.5, 7, 7, 1, 7.5, 2, 1.5, 7];
  // One key more or less would be off by 2⁻²⁰.
  for (const [at, found] of (await out.read()).entries())
    assert.ok(Math.abs(found / expected[at] - 1) <= 2 ** -21, `[${at}] is ${found}, not ${expected[at]}`);
  device.destroy();
});

const GENERAL = { onGpu: true, gpuScalars: false, alpha: [0.5, 0], beta: [-2, 0] };

gpuTest("a k that goes in turns gives what a whole one does, in triangles and by digits too", async () => {
  const [device, random] = [await ownDevice(), seeded("turns")];
  const dispatchesFor = (name) =>
    dispatchesOf(device, () => checkRoutine(device, routine(name), random, { ...GENERAL, m: 150, n: 140, k: 150 }));
  force(device, "longest.run", 64);
  force(device, "gemm.pieces", 1);
  for (const name of ["sgemm", "cgemmtr", "ssyrk", "strmm", "dtrmm"])
    assert.ok((await dispatchesFor(name)).filter(({ label }) => label.startsWith("gemm")).length >= 3, name);
  force(device, "gemm.digits", 1);
  assert.strictEqual((await dispatchesFor("dgemm")).filter(({ label }) => label.startsWith("finish")).length, 3);
  device.destroy();
});

gpuTest("work that is cut for the watchdog gives the right results", async () => {
  const [device, random] = [await ownDevice(), seeded("watchdog")];
  force(device, "submit.cost", 10);
  for (const [name, sizes] of Object.entries({
    saxpy: { n: 9001 },
    sgemv: { m: 301, n: 203 },
    sgemm: { m: 131, n: 150, k: 20 },
    dsyrk: { n: 50, k: 9 },
    strsm: { m: 60, n: 60 },
  })) {
    const dispatches = await dispatchesOf(device, () =>
      checkRoutine(device, routine(name), random, { ...GENERAL, ...sizes }),
    );
    assert.ok(dispatches.length > 2 && dispatches.every(({ x, y }) => x * y === 1), name);
  }
  device.destroy();
});
