// Level 3 beyond sgemm, counting useful flops. cuBLAS is column-major, so it is asked for the transpose.

import * as blas from "ferroblas";
import { c32, cell, f32, f64, partsOf, solved, sum, times } from "./case.js";

/** @import { Case, Target } from "./case.js" */

const [N, n] = /** @type {const} */ (["no-transpose", 4096]);
const squares = { A: f32(n, n), B: f32(n, n), C: f32(n, n) };
const [ONE, ZERO] = [1, 0].map((re) => new blas.Complex32(re, 0));

/** @type {(name: string, flopsPerCube: number, targets?: Target[]) => Pick<Case, "name" | "unit" | "work" | "targets" | "operands" | "output">} */
const cubic = (name, flopsPerCube, targets = [{ least: 0.75, of: "sgemm NN 4096³" }]) => ({
  name,
  unit: "TFLOP/s",
  work: flopsPerCube * n ** 3,
  targets,
  operands: squares,
  output: "C",
});

/** @typedef {(i: number, j: number, k: number, operands: Parameters<Case["expected"]>[1]) => number} Term */

/** @type {(term: Term, lowerOnly?: boolean) => Case["expected"]} */
const sumOf = (term, lowerOnly) => (at, operands) => {
  const [i, j] = cell(at, n);
  return lowerOnly && j > i ? operands.C(at) : sum(n, (k) => term(i, j, k, operands));
};
/** @type {Term} */
const plain = (i, j, k, { A, B }) => A(i * n + k) * B(k * n + j);

/** @type {(n: number) => Case} */
export const doubles = (n) => ({
  ...{ name: `dgemm ${n}³`, unit: "TFLOP/s", work: 2 * n ** 3, targets: [] },
  operands: { A: f64(n, n), B: f64(n, n), C: f64(n, n) },
  output: "C",
  expected(at, { A, B }) {
    const [i, j] = cell(at, n);
    return sum(n, (k) => A(i * n + k) * B(k * n + j));
  },
  ferroblas: (device, { A, B, C }) => blas.dgemm(device, N, N, n, n, n, 1, A, n, B, n, 0, C, n),
  torch: "torch.mm(A, B, out=C)",
});

/** @type {Case[]} */
export const LEVEL3 = [
  {
    ...cubic("ssymm 4096", 2),
    expected: sumOf((i, j, k, { A, B }) => A(Math.max(i, k) * n + Math.min(i, k)) * B(k * n + j)),
    ferroblas: (device, { A, B, C }) => blas.ssymm(device, "left", "lower", n, n, 1, A, n, B, n, 0, C, n),
    torch: `cublas('Ssymm', C, 1, 1, ${n}, ${n}, 1.0, A, ${n}, B, ${n}, 0.0, C, ${n})`,
  },
  {
    ...cubic("ssyrk 4096", 1),
    expected: sumOf((i, j, k, { A }) => A(i * n + k) * A(j * n + k), true),
    ferroblas: (device, { A, C }) => blas.ssyrk(device, "lower", N, n, n, 1, A, n, 0, C, n),
    torch: `cublas('Ssyrk', C, 1, 1, ${n}, ${n}, 1.0, A, ${n}, 0.0, C, ${n})`,
  },
  {
    ...cubic("ssyr2k 4096", 2),
    expected: sumOf((i, j, k, { A, B }) => A(i * n + k) * B(j * n + k) + B(i * n + k) * A(j * n + k), true),
    ferroblas: (device, { A, B, C }) => blas.ssyr2k(device, "lower", N, n, n, 1, A, n, B, n, 0, C, n),
    torch: `cublas('Ssyr2k', C, 1, 1, ${n}, ${n}, 1.0, A, ${n}, B, ${n}, 0.0, C, ${n})`,
  },
  {
    ...cubic("strmm 4096", 1),
    output: "B",
    expected: sumOf((i, j, k, operands) => (k <= i ? plain(i, j, k, operands) : 0)),
    ferroblas: (device, { A, B }) => blas.strmm(device, "left", "lower", N, "non-unit", n, n, 1, A, n, B, n),
    torch: `cublas('Strmm', C, 1, 1, 0, 0, ${n}, ${n}, 1.0, A, ${n}, B, ${n}, C, ${n})`,
  },
  {
    ...cubic("sgemmtr 4096", 1),
    expected: sumOf(plain, true),
    ferroblas: (device, { A, B, C }) => blas.sgemmtr(device, "lower", N, N, n, n, n, 1, A, n, B, n, 0, C, n),
  },
  {
    ...cubic("cgemm 4096³", 8),
    operands: { A: c32(n, n), B: c32(n, n), C: c32(n, n) },
    expected: (at, operands) =>
      sumOf((i, j, k, { A, B }) => times(partsOf(A, i * n + k, true), partsOf(B, k * n + j, true))[at & 1])(
        at >> 1,
        operands,
      ),
    ferroblas: (device, { A, B, C }) => blas.cgemm(device, N, N, n, n, n, ONE, A, n, B, n, ZERO, C, n),
    torch: "torch.mm(A, B, out=C)",
  },
  {
    ...cubic("strsm 4096", 1, [{ least: 0.5, of: "torch" }]),
    operands: { A: { ...f32(n, n), scale: 0.01, diagonal: 1 }, B: f32(n, n) },
    output: "B",
    expected: (at, { A, B }) => solved(A, n, B, n, at),
    ferroblas: (device, { A, B }) => blas.strsm(device, "left", "lower", N, "non-unit", n, n, 1, A, n, B, n),
    torch: `cublas('Strsm', B, 1, 1, 0, 0, ${n}, ${n}, 1.0, A, ${n}, B, ${n})`,
  },
  {
    ...cubic("sgemmStridedBatched, 4,096 of 32³", (2 * n * 32 ** 3) / n ** 3, [{ least: 0.5, of: "torch" }]),
    operands: { A: f32(n * 1024), B: f32(n * 1024), C: f32(n * 1024) },
    expected: (at, { A, B }) => sum(32, (k) => A((at & ~31) + k) * B((at & ~1023) + 32 * k + (at & 31))),
    ferroblas: (device, { A, B, C }) =>
      blas.sgemmStridedBatched(device, N, N, 32, 32, 32, 1, A, 32, 1024, B, 32, 1024, 0, C, 32, 1024, n),
    torch: "torch.bmm(A.view(-1, 32, 32), B.view(-1, 32, 32), out=C.view(-1, 32, 32))",
  },
  { ...doubles(n), targets: [{ least: 4.3 }] },
  { ...doubles(n), name: "dgemm 4096³ without dot4I8Packed", targets: [{ least: 1 }], choices: { "gemm.digits": 1 } },
];
