// Level 2. sgemv is in streams.js. cuBLAS is column-major, so it is asked for the transpose.

import * as blas from "ferroblas";
import { BYTES, c32, cell, f32, f64, partsOf, solved, streaming, sum, times } from "./case.js";

/** @import { Case } from "./case.js" */

const N = "no-transpose";
const n = 8192;
const square = { A: f32(n, n), x: f32(n), y: f32(n) };
const [ONE, ZERO] = [1, 0].map((re) => new blas.Complex32(re, 0));

/** @type {(name: "cgemv" | "dgemv", turned: boolean) => Case} */
function product(name, turned) {
  const [isComplex, m] = [name === "cgemv", n / 2];
  const [type, one, zero] = isComplex ? [c32, ONE, ZERO] : [f64, 1, 0];
  const [outputs, inputs] = turned ? [n, m] : [m, n];
  return {
    name: `${name} ${m} × ${n}${turned ? ", transposed" : ""}`,
    ...streaming(BYTES, isComplex ? 0.85 : 0.6),
    operands: { A: type(m, n), x: type(inputs), y: type(outputs) },
    output: "y",
    expected(at, { A, x }) {
      const [i, part] = cell(at, isComplex ? 2 : 1);
      return sum(
        inputs,
        (j) => times(partsOf(A, turned ? j * n + i : i * n + j, isComplex), partsOf(x, j, isComplex))[part],
      );
    },
    ferroblas: (device, { A, x, y }) =>
      /** @type {any} */ (blas[name])(device, turned ? "transpose" : N, m, n, one, A, n, x, 1, zero, y, 1),
    torch: `torch.mv(A${turned ? ".T" : ""}, x, out=y)`,
  };
}

/** @type {(change: (i: number, j: number, operands: Parameters<Case["expected"]>[1]) => number) => Case["expected"]} */
const lowerUpdate = (change) => (at, operands) => {
  const [i, j] = cell(at, n);
  return operands.A(at) + (j <= i ? change(i, j, operands) : 0);
};

/** @type {Case[]} */
export const LEVEL2 = [
  ...[false, true].flatMap((turned) => [product("cgemv", turned), product("dgemv", turned)]),
  {
    name: "sger 8192²",
    ...streaming(2 * BYTES),
    targets: [{ least: 1, of: "torch" }],
    operands: square,
    output: "A",
    expected: (at, { A, x, y }) => A(at) + 0.5 * x(cell(at, n)[0]) * y(at % n),
    ferroblas: (device, { A, x, y }) => blas.sger(device, n, n, 0.5, x, 1, y, 1, A, n),
    torch: `cublas('Sger', A, ${n}, ${n}, 0.5, y, 1, x, 1, A, ${n})`,
  },
  {
    name: "cgeru 4096 × 8192",
    ...streaming(2 * BYTES),
    targets: [{ least: 0.95, of: "torch" }],
    operands: { A: c32(n / 2, n), x: c32(n / 2), y: c32(n) },
    output: "A",
    expected(at, { A, x, y }) {
      const [i, j] = cell(at >> 1, n);
      return A(at) + times(partsOf(x, i, true), partsOf(y, j, true))[at & 1];
    },
    ferroblas: (device, { A, x, y }) => blas.cgeru(device, n / 2, n, ONE, x, 1, y, 1, A, n),
    torch: `cublas('Cgeru', A, ${n}, ${n / 2}, 1 + 0j, y, 1, x, 1, A, ${n})`,
  },
  {
    name: "ssymv 8192",
    ...streaming(BYTES / 2, 0.6),
    operands: square,
    output: "y",
    expected: (i, { A, x }) => sum(n, (j) => A(Math.max(i, j) * n + Math.min(i, j)) * x(j)),
    ferroblas: (device, { A, x, y }) => blas.ssymv(device, "lower", n, 1, A, n, x, 1, 0, y, 1),
    torch: `cublas('Ssymv', y, 1, ${n}, 1.0, A, ${n}, x, 1, 0.0, y, 1)`,
  },
  {
    name: "strmv 8192",
    ...streaming(BYTES / 2, 0.6),
    operands: square,
    output: "y",
    expected: (i, { A, x }) => sum(i + 1, (j) => A(i * n + j) * x(j)),
    ferroblas: (device, { A, x, y }) => blas.strmv(device, "lower", N, "non-unit", n, A, n, x, 1, y, 1),
    torch: `cublas('Strmv', x, 1, 1, 0, ${n}, A, ${n}, x, 1)`,
  },
  {
    name: "ssyr 8192",
    ...streaming(BYTES, 0.6),
    operands: square,
    output: "A",
    expected: lowerUpdate((i, j, { x }) => 0.5 * x(i) * x(j)),
    ferroblas: (device, { A, x }) => blas.ssyr(device, "lower", n, 0.5, x, 1, A, n),
    torch: `cublas('Ssyr', A, 1, ${n}, 0.5, x, 1, A, ${n})`,
  },
  {
    name: "ssyr2 8192",
    ...streaming(BYTES, 0.6),
    operands: square,
    output: "A",
    expected: lowerUpdate((i, j, { x, y }) => 0.5 * (x(i) * y(j) + y(i) * x(j))),
    ferroblas: (device, { A, x, y }) => blas.ssyr2(device, "lower", n, 0.5, x, 1, y, 1, A, n),
    torch: `cublas('Ssyr2', A, 1, ${n}, 0.5, x, 1, y, 1, A, ${n})`,
  },
  {
    name: "strsv 4096",
    unit: "µs",
    work: 1,
    targets: [{ least: 0.3, of: "torch" }],
    operands: { A: { ...f32(4096, 4096), scale: 0.01, diagonal: 1 }, x: f32(4096) },
    output: "x",
    expected: (at, { A, x }) => solved(A, 4096, x, 1, at),
    ferroblas: (device, { A, x }) => blas.strsv(device, "lower", N, "non-unit", 4096, A, 4096, x, 1),
    torch: "cublas('Strsv', x, 1, 1, 0, 4096, A, 4096, x, 1)",
  },
];
