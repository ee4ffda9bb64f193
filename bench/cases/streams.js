// The part of the sweep that memory limits: level 1 at many lengths, and sgemv at many shapes.

import { saxpy, sdot, sgemv } from "ferroblas";
import { AHEAD_OF_WEB_PEERS, BYTES, f32, POSITIVE, sum } from "./case.js";

/** @import { Case, Operand } from "./case.js" */

/** @type {(panel: string, label: string, work: number, least: number) => Pick<Case, "name" | "point" | "unit" | "work" | "targets">} */
const placed = (panel, label, work, least) => ({
  name: `${panel} ${label}`,
  point: { panel, label },
  unit: "GB/s",
  work,
  targets: [...AHEAD_OF_WEB_PEERS, ...(work > 0.9 * BYTES ? [{ least, of: "copy" }] : [])],
});

/** @type {(label: string, x: Operand, y: Operand) => Case[]} */
export function vectors(label, x, y) {
  const [n] = x.shape;
  return [
    {
      ...placed("saxpy", label, 12 * n, 0.8),
      operands: { x, y },
      output: "y",
      expected: (i, { x, y }) => x(i) + y(i),
      ferroblas: (device, { x, y }) => saxpy(device, n, 1, x, 1, y, 1),
      tfjs: (tf, { x, y }) => tf.add(x, y),
      jax: ({ numpy }, { x, y }) => numpy.add(x, y),
      torch: `cublas('Saxpy', y, ${n}, 1.0, x, 1, y, 1)`,
    },
    {
      ...placed("sdot", label, 8 * n, 0.8),
      operands: { x: { ...x, ...POSITIVE }, y, out: f32(1) },
      output: "out",
      expected: (_, { x, y }) => sum(n, (i) => x(i) * y(i)),
      ferroblas: (device, { x, y, out }) => sdot(device, n, x, 1, y, 1, out),
      tfjs: (tf, { x, y }) => tf.sum(tf.mul(x, y)),
      jax: ({ numpy }, { x, y }) => numpy.dot(x, y),
      torch: "torch.dot(x, y)",
    },
  ];
}

/** @type {(label: string, m: number, n: number, turned: boolean) => Case} */
export function product(label, m, n, turned) {
  const [outputs, inputs] = turned ? [n, m] : [m, n];
  return {
    ...placed(turned ? "sgemv T" : "sgemv N", label, 4 * m * n, m === 8192 ? 0.9 : 0.8),
    operands: { A: f32(m, n), x: f32(inputs), y: f32(outputs) },
    output: "y",
    expected: (i, { A, x }) => sum(inputs, (j) => A(turned ? j * n + i : i * n + j) * x(j)),
    ferroblas: (device, { A, x, y }) =>
      sgemv(device, turned ? "transpose" : "no-transpose", m, n, 1, A, n, x, 1, 0, y, 1),
    tfjs: (tf, { A, x }) => (turned ? tf.matMul(tf.reshape(x, [1, m]), A) : tf.matMul(A, tf.reshape(x, [n, 1]))),
    jax: ({ numpy }, { A, x }) => (turned ? numpy.matmul(x, A) : numpy.matmul(A, x)),
    torch: `torch.mv(A${turned ? ".T" : ""}, x, out=y)`,
  };
}

const LENGTHS = { "2¹⁰": 2 ** 10, "2¹⁴": 2 ** 14, "2¹⁸": 2 ** 18, "2²²": 2 ** 22, "2²⁶": 2 ** 26 };
const SHAPES = {
  "512²": [512, 512],
  "8191²": [8191, 8191],
  "8192²": [8192, 8192],
  "2²⁰ × 64": [2 ** 20, 64],
  "64 × 2²⁰": [64, 2 ** 20],
};

export const STREAMS = [
  ...Object.entries(LENGTHS).flatMap(([label, n]) => [
    ...vectors(label, f32(n), { ...f32(n), ...POSITIVE }),
    ...vectors(`${label} − 1, unaligned`, { ...f32(n - 1), offset: 1 }, { ...f32(n - 1), ...POSITIVE, offset: 3 }),
  ]),
  ...Object.entries(SHAPES).flatMap(([label, [m, n]]) => [false, true].map((turned) => product(label, m, n, turned))),
];
