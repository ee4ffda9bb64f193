import * as blas from "ferroblas";
import { BYTES, c32, f32, f64, streaming, sum } from "./case.js";

const [singles, doubles] = [BYTES / 4, BYTES / 8];
// Positive terms keep a sum's size, so that its check means something.
const positive = { scale: 0.5, shift: 0.5 };

/** @type {import("./case.js").Case[]} */
export const LEVEL1 = [
  {
    name: "saxpy",
    ...streaming(3 * BYTES, 0.9),
    operands: { x: f32(singles), y: f32(singles) },
    output: "y",
    expected: (i, { x, y }) => x(i) + y(i),
    ferroblas: (device, { x, y }) => blas.saxpy(device, singles, 1, x, 1, y, 1),
    tfjs: (tf, { x, y }) => tf.add(x, y),
    jax: ({ numpy }, { x, y }) => numpy.add(x, y),
    torch: "cublas('Saxpy', y, len(x), 1.0, x, 1, y, 1)",
  },
  {
    name: "sdot",
    ...streaming(2 * BYTES, 0.9),
    operands: { x: { ...f32(singles), ...positive }, y: { ...f32(singles), ...positive }, out: f32(1) },
    output: "out",
    expected: (_, { x, y }) => sum(singles, (i) => x(i) * y(i)),
    ferroblas: (device, { x, y, out }) => blas.sdot(device, singles, x, 1, y, 1, out),
    tfjs: (tf, { x, y }) => tf.sum(tf.mul(x, y)),
    jax: ({ numpy }, { x, y }) => numpy.dot(x, y),
    torch: "torch.dot(x, y)",
  },
  {
    name: "cscal",
    ...streaming(2 * BYTES, 0.9),
    operands: { x: c32(doubles) },
    output: "x",
    expected: (i, { x }) => 0.6 * x(i) + (i % 2 ? 0.8 * x(i - 1) : -0.8 * x(i + 1)),
    ferroblas: (device, { x }) => blas.cscal(device, doubles, new blas.Complex32(0.6, 0.8), x, 1),
    torch: "cublas('Cscal', x, len(x), 0.6 + 0.8j, x, 1)",
  },
  {
    name: "dcopy",
    ...streaming(2 * BYTES, 0.9),
    operands: { x: f64(doubles), y: f64(doubles) },
    output: "y",
    expected: (i, { x }) => x(i),
    ferroblas: (device, { x, y }) => blas.dcopy(device, doubles, x, 1, y, 1),
    torch: "cublas('Dcopy', y, len(x), x, 1, y, 1)",
  },
  {
    name: "daxpy",
    ...streaming(3 * BYTES, 0.8),
    operands: { x: f64(doubles), y: f64(doubles) },
    output: "y",
    expected: (i, { x, y }) => 0.7 * x(i) + y(i),
    ferroblas: (device, { x, y }) => blas.daxpy(device, doubles, 0.7, x, 1, y, 1),
    torch: "cublas('Daxpy', y, len(x), 0.7, x, 1, y, 1)",
  },
  {
    name: "ddot",
    ...streaming(2 * BYTES, 0.5),
    operands: { x: f64(doubles), y: f64(doubles), out: f64(1) },
    output: "out",
    expected: (_, { x, y }) => sum(doubles, (i) => x(i) * y(i)),
    ferroblas: (device, { x, y, out }) => blas.ddot(device, doubles, x, 1, y, 1, out),
    torch: "torch.dot(x, y)",
  },
];
