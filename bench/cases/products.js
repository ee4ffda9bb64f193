// The part of the sweep that is sgemm.

import { sgemm } from "ferroblas";
import { AHEAD_OF_WEB_PEERS, cell, f32, geometricMean, sum } from "./case.js";

/** @import { Case, Operand, Summary } from "./case.js" */

/**
 * @param {string} form Whether A and B are transposed: NN, NT, TN or TT.
 * @param {number[]} sizes
 * @param {Pick<Operand, "pad" | "offset">} [view]
 * @returns {Case}
 */
export function product(form, [m, n = m, k = m], view) {
  const [turnA, turnB] = [...form].map((letter) => letter === "T");
  const [transA, transB] = [turnA, turnB].map((turned) => (turned ? "transpose" : "no-transpose"));
  const placing = view ? (view.offset ? ", offset" : ", padded") : "";
  const label = `${m === n && n === k ? `${n}³` : `${m} × ${n} × ${k}`}${placing}`;
  const targets = {
    "4096³": [
      { least: 0.7, of: "torch" },
      { least: 1.5, of: "tfjs" },
      { least: 1, of: "jax" },
    ],
    "4097³": [{ least: 0.85, of: `sgemm ${form} 4096³` }, ...AHEAD_OF_WEB_PEERS],
  }[label];
  /** @type {(rows: number, cols: number, turned?: boolean) => Operand} */
  const matrix = (rows, cols, turned) => ({ ...(turned ? f32(cols, rows) : f32(rows, cols)), ...view });
  return {
    name: `sgemm ${form} ${label}`,
    point: { panel: `sgemm ${form}`, label },
    unit: "TFLOP/s",
    work: 2 * m * n * k,
    targets: targets ?? AHEAD_OF_WEB_PEERS,
    operands: { A: matrix(m, k, turnA), B: matrix(k, n, turnB), C: matrix(m, n) },
    output: "C",
    expected(at, { A, B }) {
      const [i, j] = cell(at, n);
      return sum(k, (l) => A(turnA ? l * m + i : i * k + l) * B(turnB ? j * k + l : l * n + j));
    },
    ferroblas: (device, { A, B, C }) => sgemm(device, transA, transB, m, n, k, 1, A, A.lda, B, B.lda, 0, C, C.lda),
    tfjs: (tf, { A, B }) => tf.matMul(A, B, turnA, turnB),
    jax: ({ numpy }, { A, B }) => numpy.matmul(turnA ? A.transpose() : A, turnB ? B.transpose() : B),
    torch: `torch.mm(A${turnA ? ".T" : ""}, B${turnB ? ".T" : ""}, out=C)`,
  };
}

const SQUARES = [64, 128, 256, 512, 1000, 1023, 1024, 2048, 3001, 4096, 4097, 8192].map((n) => [n]);
const OBLONGS = [
  [8, 4096, 4096],
  [4096, 8, 4096],
  [64, 64, 262_144],
  [100_000, 64, 384],
];

/** @type {(name: string, least: number, wanted: RegExp, combine: (shares: number[]) => number) => Summary} */
const shareOfCublas = (name, least, wanted, combine) => ({
  name,
  unit: "% of cuBLAS",
  targets: [{ least }],
  summarise(rows) {
    const chosen = rows.filter(({ name, work = 0 }) => wanted.test(name) && work >= 1e9);
    return 100 * combine(chosen.map(({ figures }) => Number(figures.ferroblas) / Number(figures.torch)));
  },
});

export const PRODUCTS = [
  ...["NN", "NT", "TN", "TT"].flatMap((form) => [
    ...[...SQUARES, ...OBLONGS].map((sizes) => product(form, sizes)),
    ...[{ pad: 4 }, { pad: 1, offset: 1 }].map((view) => product(form, [2048], view)),
  ]),
  shareOfCublas("sgemm 4096³, the best transposition", 80, /^sgemm .. 4096³$/, (shares) => Math.max(...shares)),
  shareOfCublas("sgemm from 1 GFLOP, the geometric mean", 90, /^sgemm .. /, geometricMean),
  shareOfCublas("sgemm from 1 GFLOP, the worst", 76, /^sgemm .. /, (shares) => Math.min(...shares)),
];
