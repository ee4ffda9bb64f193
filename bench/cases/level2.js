import * as blas from "ferroblas";
import { BYTES, cell, f32, streaming, sum } from "./case.js";

const n = 8192;
const operands = { A: f32(n, n), x: f32(n), y: f32(n) };

/** @type {import("./case.js").Case[]} */
export const LEVEL2 = [
  {
    name: "sgemv 8192²",
    ...streaming(BYTES, 0.9),
    operands,
    output: "y",
    expected: (i, { A, x }) => sum(n, (j) => A(i * n + j) * x(j)),
    ferroblas: (device, { A, x, y }) => blas.sgemv(device, "no-transpose", n, n, 1, A, n, x, 1, 0, y, 1),
    tfjs: (tf, { A, x }) => tf.matMul(A, tf.reshape(x, [n, 1])),
    jax: ({ numpy }, { A, x }) => numpy.matmul(A, x),
    torch: "torch.mv(A, x, out=y)",
  },
  {
    name: "sgemv 8192², transposed",
    ...streaming(BYTES, 0.9),
    operands,
    output: "y",
    expected: (j, { A, x }) => sum(n, (i) => A(i * n + j) * x(i)),
    ferroblas: (device, { A, x, y }) => blas.sgemv(device, "transpose", n, n, 1, A, n, x, 1, 0, y, 1),
    tfjs: (tf, { A, x }) => tf.matMul(tf.reshape(x, [1, n]), A),
    jax: ({ numpy }, { A, x }) => numpy.matmul(x, A),
    torch: "torch.mv(A.T, x, out=y)",
  },
  {
    name: "sger 8192²",
    ...streaming(2 * BYTES),
    targets: [{ least: 1, of: "torch" }],
    operands,
    output: "A",
    expected: (at, { A, x, y }) => A(at) + 0.5 * x(cell(at, n)[0]) * y(at % n),
    ferroblas: (device, { A, x, y }) => blas.sger(device, n, n, 0.5, x, 1, y, 1, A, n),
    torch: `cublas('Sger', A, ${n}, ${n}, 0.5, y, 1, x, 1, A, ${n})`,
  },
];
