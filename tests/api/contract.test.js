// What a program written for wgblas can observe: quick returns, and the phrases of each refusal.

import assert from "node:assert";
import { test } from "node:test";
import * as ferroblas from "ferroblas";
import { count, f32, f64, holds, rejects, same } from "../support/expect.js";

const { Complex32, Complex32Array, GpuMatrix, GpuVector, init } = ferroblas;
const N = "no-transpose";

/** Valid calls by argument name, for each row below to spoil. */
function validCalls() {
  const vectors = { x: count(6), incx: 1, y: count(6), incy: 1 };
  const [A, B, C] = [count(9), count(9), count(9)];
  return {
    cscal: { n: 1, alpha: new Complex32(1, 2), x: new Complex32Array(2), incx: 1 },
    saxpy: { n: 2, alpha: 2, ...vectors },
    ddot: { n: 2, x: f64(1, 2), incx: 1, y: f64(1, 2), incy: 1, out: undefined },
    sgemv: {
      trans: N,
      m: 2,
      n: 3,
      alpha: 2,
      A,
      lda: 3,
      x: count(6),
      incx: 1,
      beta: 2,
      y: count(6),
      incy: 1,
      layout: undefined,
    },
    sger: { m: 2, n: 3, alpha: 2, ...vectors, A, lda: 3, layout: undefined },
    sgemm: {
      transA: N,
      transB: N,
      m: 2,
      n: 3,
      k: 3,
      alpha: 2,
      A,
      lda: 3,
      B,
      ldb: 3,
      beta: 2,
      C,
      ldc: 3,
      layout: undefined,
    },
  };
}

const call = async (name, changes) =>
  ferroblas[name](await init(), ...Object.values({ ...validCalls()[name], ...changes }));

test("each refusal has its key phrase", async () => {
  await init();
  const vector = () => GpuVector.zeros(6);
  const matrix = (rows = 3, cols = 3) => GpuMatrix.zeros(rows, cols);
  const [shared, square] = [vector(), matrix()];
  const rows = [
    ["sgemv", { trans: "T" }, "trans must be 'no-transpose' or 'transpose'"],
    ["sgemm", { transB: "conjugate-transpose" }, "transB must be 'no-transpose' or 'transpose'"],
    ["sger", { layout: null }, "layout must be 'row-major' or 'column-major'"],
    ["cscal", { n: 1.5 }, "n and incx must be integers"],
    ["saxpy", { incy: "1" }, "n, incx, and incy must be integers"],
    ["sgemv", { lda: NaN }, "m, n, incx, incy, and lda must be integers"],
    ["sgemm", { k: 3n }, "m, n, k, lda, ldb, and ldc must be integers"],
    ["saxpy", { alpha: "2" }, "alpha must be a number"],
    ["sgemv", { beta: NaN }, "beta must not be NaN"],
    ["sgemm", { alpha: -Infinity }, "alpha must be finite"],
    ["cscal", { alpha: 2 }, "alpha must be a Complex32"],
    ["cscal", { alpha: new Complex32(1) }, "alpha must not be NaN"],
    ["saxpy", { alpha: vector() }, "alpha must be a Float32Array-backed GpuVector of length 1"],
    ["ddot", { out: GpuVector.zeros(1) }, "out must be a Float64Array-backed GpuVector of length 1"],
    ["cscal", { incx: -1 }, "incx must be positive"],
    ["saxpy", { n: 0, incy: 0 }, "incx and incy must be positive or negative"],
    ["saxpy", { n: 0, x: [1, 2] }, "x must be a Float32Array or GpuVector"],
    ["saxpy", { y: matrix() }, "y must be a Float32Array or GpuVector"],
    ["ddot", { x: f32(1, 2) }, "x must be a Float64Array or GpuVector"],
    ["cscal", { x: f32(1, 2) }, "x must be a Complex32Array or GpuVector"],
    [
      "cscal",
      { x: Object.assign(new Complex32Array(1), [3]) },
      "element 0 of the Complex32Array is not a complex number",
    ],
    ["sger", { A: vector() }, "A must be a Float32Array or GpuMatrix"],
    ["ddot", { x: vector() }, "x must be a Float64Array-backed GpuVector"],
    ["sgemm", { A: GpuMatrix.zeros(3, 3, Float64Array) }, "A must be a Float32Array-backed GpuMatrix"],
    ["saxpy", { x: vector() }, "x and y must be the same type"],
    ["sgemv", { x: vector(), y: vector() }, "A must be a GpuMatrix when x and y are GpuVectors"],
    ["sger", { A: matrix() }, "x and y must be GpuVectors when A is a GpuMatrix"],
    ["sgemm", { B: matrix() }, "C must be a GpuMatrix when A or B is a GpuMatrix"],
    ["sgemm", { A: matrix(), C: matrix() }, "A and B must be GpuMatrix when C is a GpuMatrix"],
    ["sgemv", { A: matrix(), x: shared, y: shared }, "x and y must not reference the same GPU buffer"],
    ["sger", { A: square, x: square.row(0), y: shared }, "A and x must not reference the same GPU buffer"],
    ["sgemm", { A: square, B: square, C: square }, "A and C must not reference the same GPU buffer"],
    ["sgemv", { m: -1 }, "m and n must be non-negative"],
    ["sgemm", { k: -1 }, "m, n, and k must be non-negative"],
    ["sgemm", { m: 0, ldb: 0 }, "lda, ldb, and ldc must be positive"],
    ["sgemv", { lda: 2 }, "lda must be >= n"],
    ["sgemv", { lda: 1, layout: "column-major" }, "lda must be >= n"],
    ["sger", { m: 0, lda: 2 }, "lda must be >= n"],
    ["sgemm", { lda: 2 }, "lda must be >= cols of A as stored"],
    ["sgemm", { ldb: 2, layout: "column-major" }, "ldb must be >= rows of B as stored"],
    ["sgemm", { A: matrix(), B: matrix(3, 4), C: matrix() }, "ldb must match B.lda"],
    ["sgemv", { A: matrix(1, 3), x: vector(), y: vector() }, "A is too small for the given"],
    ["sgemm", { C: count(5) }, "C does not have enough elements"],
    ["saxpy", { incx: -6 }, "x does not have enough elements"],
    ["saxpy", { n: 2 ** 53 }, "x does not have enough elements"],
    ["sger", { y: count(2), layout: "column-major" }, "y does not have enough elements"],
  ];
  for (const [name, changes, phrase] of rows) await rejects(call(name, changes), phrase, "INVALID_ARGUMENT");
  await rejects(ferroblas.sgemv({}, "bad"), "device must be a GPUDevice");
});

test("a quick return gives back the caller's own arrays", async () => {
  const own = count(9);
  const rows = [
    ["saxpy", { n: -3, x: f32() }, "y"],
    ["saxpy", { alpha: 0 }, "y"],
    ["sgemv", { n: 0, lda: -1 }, "y"],
    ["sger", { alpha: 0 }, "A"],
    ["sgemm", { m: 0, lda: 1, A: f32() }, "C"],
  ];
  for (const [name, changes, key] of rows) {
    const result = await call(name, { ...changes, [key]: own });
    assert.ok(result[key] === own && Object.keys(result).length === 1, name);
  }
  same(own, count(9));
  assert.notStrictEqual((await call("sgemv", { alpha: 0, beta: 1, y: own })).y, own);
  assert.deepStrictEqual(await call("ddot", { n: 0 }), { dot: 0 });
  const out = GpuVector.from(f64(7));
  assert.deepStrictEqual(await call("ddot", { n: 0, out }), {});
  await holds(out, [0]);
});

test("scal multiplies even by zero, and k = 0 scales C", async () => {
  const { x } = await call("cscal", { n: 2, alpha: new Complex32(0, 0), x: new Complex32Array([1, 1, NaN, 1]) });
  assert.deepStrictEqual([x[0].re, x[1].re], [0, NaN]);
  const { C } = await call("sgemm", { k: 0, A: f32(), B: f32() });
  same(C, [0, 2, 4, 6, 8, 10, 6, 7, 8]);
});

test("small integer problems are exact", async () => {
  same((await call("saxpy", { n: 3, alpha: 1, x: f32(1, 2, 3), incx: -1, y: f32(0, 0, 0) })).y, [3, 2, 1]);
  same((await call("sgemv", {})).y, [10, 30, 2, 3, 4, 5]);
  same((await call("saxpy", { n: 1, incx: 2 ** 40, incy: -(2 ** 40), x: f32(3) })).y, [6, 1, 2, 3, 4, 5]);
});

test("the refusals of the other families have their phrases too", async () => {
  const device = await init();
  const [x, A, v, m] = [count(3), count(9), GpuVector.zeros(3), GpuMatrix.zeros(3, 3)];
  const rows = [
    ["srot", [3, x, 1, x, 1, NaN, 1], "c and s must not be NaN"],
    ["srot", [3, x, 1, x, 1, 1, "0"], "s must be a number"],
    ["srotm", [3, x, 1, x, 1, f64(0, 0, 0, 0, 0)], "param must be a Float32Array of length 5"],
    ["srotm", [3, x, 1, x, 1, f32(2, 0, 0, 0, 0)], "param[0] (flag) must be one of -2, -1, 0, or 1"],
    ["sasum", [3, x, -1], "incx must be positive"],
    ["ssymv", ["L", 3, 1, A, 3, x, 1, 0, x, 1], "uplo must be 'lower' or 'upper'"],
    ["ssymv", ["lower", -1, 1, A, 3, x, 1, 0, x, 1], "n must be non-negative"],
    ["strmv", ["lower", N, "U", 3, A, 3, x, 1, x, 1], "diag must be 'unit' or 'non-unit'"],
    ["strmv", ["lower", N, "unit", 3, m, 3, v, 1, v, 1], "x and y must not reference the same GPU buffer"],
    ["strsv", ["lower", N, "unit", 3, A, 3, v, 1], "A must be a GpuMatrix when x is a GpuVector"],
    ["ssyr", ["lower", 3, 1, x, 1, m, 3], "x must be a GpuVector when A is a GpuMatrix"],
    ["ssyr", ["lower", 3, 1, x, 1, A, 2, "column-major"], "lda must be >= n"],
    ["ssymm", ["L", "lower", 3, 3, 1, A, 3, A, 3, 0, A, 3], "side must be 'left' or 'right'"],
    ["ssymm", ["left", "lower", 3, 2, 1, A, 2, A, 3, 0, A, 3], "lda must be >= m"],
    ["strsm", ["right", "lower", N, "unit", 2, 3, 1, A, 2, A, 3], "lda must be >= n"],
    [
      "strmm",
      ["left", "lower", N, "unit", 3, 3, 1, m, 3, A, 3],
      "A and B must both be GpuMatrix or both be Float32Array",
    ],
    ["ssyrk", ["lower", N, 3, -1, 1, A, 3, 0, A, 3], "n and k must be non-negative"],
    ["ssyrk", ["lower", N, 3, 3, 1, A, 3, 0, A, 0], "lda and ldc must be positive"],
    ["ssyrk", ["lower", N, 3, 3, 1, A, 3, 0, A, 2], "ldc must be >= n"],
    ["ssyrk", ["lower", N, 3, 3, 1, m, 3, 0, A, 3], "C must be a GpuMatrix when A is a GpuMatrix"],
    ["ssyrk", ["lower", N, 3, 3, 1, A, 3, 0, m, 3], "A must be a GpuMatrix when C is a GpuMatrix"],
    ["sgbmv", [N, 3, 3, 1, 2, 1, A, 3, x, 1, 0, x, 1], "lda must be >= the number of diagonals"],
    ["sspmv", ["lower", 3, 1, x, x, 1, 0, x, 1], "AP does not have enough elements"],
  ];
  for (const [name, args, phrase] of rows) await rejects(ferroblas[name](device, ...args), phrase, "INVALID_ARGUMENT");
});

test("rotg and rotmg make rotations that zero the second element, at any scale", () => {
  assert.deepStrictEqual(ferroblas.drotg(3, 0), { a: 3, b: 0, c: 1, s: 0 });
  for (const unit of [1, 1e300, 1e-300]) {
    const { a, b, c, s } = ferroblas.drotg(3 * unit, -4 * unit);
    const z = ferroblas.zrotg(new ferroblas.Complex64(0, 3 * unit), new ferroblas.Complex64(4 * unit, 0));
    const expected = [-5, -5 / 3, -0.6, 0.8, 5, 0.6, 0.8];
    for (const [i, found] of [a / unit, b, c, s, z.a.im / unit, z.c, z.s.im].entries())
      assert.ok(Math.abs(found - expected[i]) < 4e-15);
  }
  assert.deepStrictEqual(ferroblas.srotmg(1, 1, 2, 1), {
    d1: Math.fround(0.8),
    d2: Math.fround(0.8),
    x1: 2.5,
    param: f32(0, 0, -0.5, 0.5, 0),
  });
  assert.throws(() => ferroblas.srotg(1, NaN), /srotg: b must be finite/);
});
