// The ways of calling LAPACK's routines that its own programs do not try: row-major, on the GPU, recorded, and wrongly.

import assert from "node:assert";
import { test } from "node:test";
import * as ferroblas from "ferroblas";
import { dgetrf as bySubpath } from "ferroblas/dgetrf";
import { array, zeros } from "ferroblas/math";
import { ON_PROCESSOR } from "../support/engine.js";
import { f32, f64, holds, rejects, same, u32 } from "../support/expect.js";
import { drawFor } from "../support/factorisations.js";
import * as M from "../support/matrices.js";
import { classOf, place } from "../support/placed.js";
import { seeded } from "../support/random.js";

const { init, record } = ferroblas;
const [m, n, k] = [7, 5, 3];

/** Each routine's arguments. An object is an array: a general or positive matrix, a vector, or pivots. */
const general = (...shape) => ({ shape });
const [positive, pivots] = [
  { shape: [n, n], isPositive: true },
  { shape: [n], dtype: "Uint32Array" },
];
const real = { shape: [n], isReal: true };
const CALLS = {
  potrf: ["upper", n, positive],
  potrs: ["upper", n, k, positive, general(n, k)],
  potri: ["lower", n, positive],
  posv: ["lower", n, k, positive, general(n, k)],
  getrf: [m, n, general(m, n), pivots],
  getrs: ["transpose", n, k, positive, pivots, general(n, k)],
  getri: [n, positive, pivots],
  gesv: [n, k, general(n, n), pivots, general(n, k)],
  geqrf: [m, n, general(m, n), general(n)],
  "orgqr ungqr": [m, n, k, general(m, n), general(k)],
  "ormqr unmqr": ["right", "no-transpose", m, n, k, general(n, k), general(k), general(m, n)],
  gels: ["no-transpose", n, m, k, general(n, m), general(m, k)],
  "syevd heevd": ["vectors", "upper", n, positive, real],
  gesvd: ["all", "overwrite", m, n, general(m, n), real, general(m, m), undefined, undefined],
};

for (const [letter, dtype] of [
  ["s", "Float32Array"],
  ["z", "Complex64Array"],
]) {
  for (const [names, args] of Object.entries(CALLS)) {
    const name = letter + names.split(" ").at(letter === "s" ? 0 : -1);
    test(`${name} gives the same for views in a program as for column-major host arrays`, async () => {
      const [device, random, arrays] = [await init(), seeded(name), []];
      const [onHost, onGpu] = [[], []];
      for (const arg of args) {
        if (!arg?.shape) {
          onHost.push(arg);
          onGpu.push(arg);
          continue;
        }
        const type = arg.dtype ?? (arg.isReal ? dtype.replace("Complex", "Float") : dtype);
        const [rows, cols] = arg.shape;
        const drawn = drawFor(arg.isPositive ? "cholesky" : "lu", random, type, rows, cols ?? 1);
        const A = arg.dtype ? M.matrix(n, 1, (i) => Math.max(i, 3)) : M.rounded(drawn, type);
        const byColumns = M.flat(
          M.matrix(A.cols, A.rows, (i, j) => M.at(A, j, i)),
          type,
        );
        const flat = classOf(type.replace("Complex", "Float")).from(byColumns);
        const placed = place(
          device,
          { dtype: type, shape: arg.shape, data: M.flat(A, type) },
          cols ? "inset" : "turned",
        );
        arrays.push({ ...placed, type, A });
        onHost.push(M.isComplex(type) ? new (classOf(type))(flat) : flat, ...(cols ? [rows] : []));
        onGpu.push(placed.array, ...(cols ? [placed.array.lda] : []));
      }
      const { info, ...results } = await ferroblas[name](device, ...onHost, "column-major");
      const status = array(u32(9));
      await (await record(device, () => ferroblas[name](device, ...onGpu, status))).run();
      assert.deepStrictEqual([info, await status.item()], [0, 0]);

      const written = [];
      for (const { array, read, A, type } of arrays) {
        const numbers = await read();
        if (numbers.some((number, at) => number !== M.flat(A, type)[at])) written.push(await M.download(array));
      }
      assert.strictEqual(written.length, Object.keys(results).length);
      for (const [at, [key, host]] of Object.entries(results).entries()) {
        const [{ rows, cols }, values] = [written[at], [...host]];
        const parts = (value) => (typeof value === "number" ? value : [value.re, value.im]);
        M.close(
          written[at],
          M.matrix(rows, cols, (i, j) => parts(values[j * rows + i])),
          dtype,
          key,
        );
      }
    });
  }
}

test("info is in the result, pivots count from 0, and a failure leaves B alone", async () => {
  const device = await init();
  const A = f64(1, 2, 4, 4);
  assert.deepStrictEqual(await bySubpath(device, 2, 2, A, 2, u32(7, 7)), {
    A: f64(4, 4, 0.25, 1),
    ipiv: u32(1, 1),
    info: 0,
  });
  same(A, [1, 2, 4, 4]);
  const singular = await ferroblas.sgesv(device, 2, 1, f32(1, 2, 2, 4), 2, u32(0, 0), f32(5, 6), 1);
  assert.deepStrictEqual([singular.info, singular.B], [2, f32(5, 6)]);
  const [P, B] = [array(f32(1, 2, 2, 1)).reshape([2, 2]), array(f32(5, 6)).reshape([2, 1])];
  assert.deepStrictEqual(await ferroblas.sposv(device, "lower", 2, 1, P, 2, B, 1), { info: 2 });
  await holds(B, [5, 6]);
  assert.strictEqual(
    (await ferroblas.ssyevd(device, "no-vectors", "lower", 2, f32(1, 0, 0, NaN), 2, f32(0, 0))).info,
    2,
  );
  assert.deepStrictEqual(await ferroblas.spotrf(device, "lower", 0, f32(), 0), { A: f32(), info: 0 });
  assert.deepStrictEqual(
    (await ferroblas.sgesvd(device, "no-vectors", "no-vectors", 1, 2, f32(3, 4), 2, f32(0))).S,
    f32(5),
  );
});

test("a program needs a vector for an info that can tell something", async () => {
  const [device, A, tau] = [await init(), array(f32(3, 0, 4, 5)).reshape([2, 2]), zeros(2)];
  await rejects(
    record(device, () => ferroblas.spotrf(device, "lower", 2, A, 2)),
    "pass a GpuVector as info",
  );
  await (await record(device, () => ferroblas.sgeqrf(device, 2, 2, A, 2, tau))).run();
  assert.strictEqual((await A.read())[0], -5);
  await rejects(
    record(device, () => ferroblas.dsgesv(device)),
    "dsgesv needs the host",
  );
});

test("dsgesv and dsposv refine where f32 factors do, and fall back where they do not", async () => {
  const [device, order, dtype] = [await init(), 70, "Float64Array"];
  for (const [condition, scale, refines] of [
    [10, 1, true],
    [1e5, 2 ** -1000, true],
    [1e5, 2 ** 1000, true],
    [1e11, 1, false],
  ]) {
    const values = Array.from({ length: order }, (_, i) => condition ** (-i / (order - 1)));
    const [A, B] = [M.withEigenvalues(seeded(condition), dtype, values), M.drawn(seeded(1), dtype, order, 2)];
    const [a, b] = [A, B].map((one) => M.scaled(one, scale));
    for (const isPositive of [false, true]) {
      const call = (A, ipiv, B, X, ...rest) =>
        isPositive
          ? ferroblas.dsposv(device, "upper", order, 2, A, order, B, 2, X, 2, ...rest)
          : ferroblas.dsgesv(device, order, 2, A, order, ipiv, B, 2, X, 2, ...rest);
      const onHost = await call(a.re, new Uint32Array(order), b.re, new Float64Array(2 * order), "row-major");
      const [gpuA, gpuB, X] = [a, b, b].map((one) => M.upload(device, dtype, one).array);
      const [iter, info] = [zeros(1, { dtype: Float64Array }), array(u32(9))];
      await call(gpuA, zeros(order, { dtype: Uint32Array }), gpuB, X, iter, info);
      assert.deepStrictEqual(
        [onHost.iter, onHost.info, onHost.X],
        [await iter.item(), await info.item(), await X.read()],
      );
      // The processor's first solution is in f64, and needs no steps.
      const hasRefined = ON_PROCESSOR ? refines && onHost.iter === 0 : onHost.iter > 0;
      assert.deepStrictEqual([hasRefined, onHost.info, Object.hasOwn(onHost, "B")], [refines, 0, false]);
      if (refines) same(onHost.A, a.re);
      const found = await M.download(X);
      M.close(M.product(A, found), B, dtype, `condition ${condition}`, M.norm(A) * M.norm(found), 0);
    }
  }
});

test("bad arguments reject, and name the cause", async () => {
  const [device, A] = [await init(), f32(1, 0, 0, 1)];
  const { sgetrf, sgetrs, sorgqr, sormqr, sgesvd, cgels, spotrf, Complex32Array } = ferroblas;
  const complex = new Complex32Array(new Float32Array(8));
  const cases = [
    [() => sgetrf(device, 2, 2, A, 1, u32(0, 0)), "lda must be >= cols of A as stored"],
    [() => sgetrf(device, 2, 2, A, 2, u32(0)), "ipiv does not have enough elements"],
    [() => sgetrf(device, 2, 2, A, 2, Int32Array.of(0, 0)), "ipiv must be a Uint32Array"],
    [
      () => sgetrf(device, 2, 2, A, 2, zeros(2, { dtype: Uint32Array })),
      "A and ipiv must be all host arrays or all GPU arrays",
    ],
    [() => sgetrf(device, -1, 2, A, 2, u32()), "m and n must be non-negative"],
    [
      () => sgetrs(device, "no-transpose", 2, 2, A, 2, u32(1, 2), A, 2),
      "ipiv counts from 0, so it must be below 2; it has 2",
    ],
    [() => spotrf(device, "L", 2, A, 2), "uplo must be 'lower' or 'upper'"],
    [() => spotrf(device, "lower", 2, A, 2, 0), "info must be a Uint32Array-backed GpuVector of length 1"],
    [() => sorgqr(device, 1, 2, 1, A, 2, A), "k ≤ n ≤ m must hold"],
    [() => sormqr(device, "left", "transpose", 1, 2, 2, A, 2, A, A, 2), "k must be at most the order of Q"],
    [() => cgels(device, "transpose", 2, 2, 2, complex, 2, complex, 2), "'no-transpose' or 'conjugate-transpose'"],
    [() => sgesvd(device, "overwrite", "overwrite", 2, 2, A, 2, A), "must not both be 'overwrite'"],
    [() => sgesvd(device, "thin", "no-vectors", 2, 2, A, 2, A, undefined, 2), "U must be a Float32Array"],
  ];
  for (const [call, phrase] of cases) await rejects(call(), phrase, "INVALID_ARGUMENT");
});
