// sgemm at many shapes.

import { sgemm } from "ferroblas";
import { cell, f32, sum } from "./case.js";

/** @import { Case, Target } from "./case.js" */

/**
 * @param {string} form Whether A and B are transposed: NN, NT, TN or TT.
 * @param {number[]} sizes
 * @param {Target[]} targets
 * @returns {Case}
 */
function product(form, [m, n, k], targets) {
  const [turnA, turnB] = [...form].map((letter) => letter === "T");
  const [transA, transB] = [turnA, turnB].map((turned) => (turned ? "transpose" : "no-transpose"));
  return {
    name: `sgemm ${form} ${m === n && n === k ? `${n}³` : `${m} × ${n} × ${k}`}`,
    unit: "TFLOP/s",
    work: 2 * m * n * k,
    targets,
    operands: { A: turnA ? f32(k, m) : f32(m, k), B: turnB ? f32(n, k) : f32(k, n), C: f32(m, n) },
    output: "C",
    expected(at, { A, B }) {
      const [i, j] = cell(at, n);
      return sum(k, (l) => A(turnA ? l * m + i : i * k + l) * B(turnB ? j * k + l : l * n + j));
    },
    ferroblas: (device, { A, B, C }) => sgemm(device, transA, transB, m, n, k, 1, A, A.lda, B, B.lda, 0, C, n),
    tfjs: (tf, { A, B }) => tf.matMul(A, B, turnA, turnB),
    jax: ({ numpy }, { A, B }) => numpy.matmul(turnA ? A.transpose() : A, turnB ? B.transpose() : B),
    torch: `torch.mm(A${turnA ? ".T" : ""}, B${turnB ? ".T" : ""}, out=C)`,
  };
}

export const PRODUCTS = ["NN", "NT", "TN", "TT"].flatMap((form) => [
  product(
    form,
    [4096, 4096, 4096],
    [
      { least: 0.7, of: "torch" },
      { least: 1.5, of: "tfjs" },
    ],
  ),
  product(form, [4097, 4097, 4097], []),
]);
