// One call of each routine, and the last element of its result by plain JavaScript.

import * as blas from "ferroblas";

const n = 512;
const size = n * n;
const [a, b] = [1, 2].map((seed) => blas.randomFloat32Array(size, 0, 1, seed));
const [u, v] = [3, 4].map((seed) => blas.randomFloat64Array(size, 0, 1, seed));
const [x, y] = [a.subarray(0, n), b.subarray(0, n)];
const z = new blas.Complex32Array(a);
const [last, lastRow] = [size - 1, size - n];

/**
 * @param {number} count
 * @param {(index: number) => number} term
 */
const sum = (count, term) => Array.from({ length: count }, (_, i) => term(i)).reduce((total, next) => total + next);

/**
 * @typedef {{ gpuTimeMs?: number }} Result
 * @typedef {{ name: string, size: string, expected: number, call: (device: GPUDevice) => Promise<Result> }} Demo
 */

/** @type {(name: string, size: string | number, expected: number, call: Demo["call"]) => Demo} */
const demo = (name, size, expected, call) => ({ name, size: size.toLocaleString(), expected, call });

const square = `${n} × ${n}`;
const N = "no-transpose";

export const DEMOS = [
  demo("saxpy", size, 2 * a[last] + b[last], (device) => blas.saxpy(device, size, 2, a, 1, b, 1)),
  demo("daxpy", size, 2 * u[last] + v[last], (device) => blas.daxpy(device, size, 2, u, 1, v, 1)),
  demo("dcopy", size, u[last], (device) => blas.dcopy(device, size, u, 1, v, 1)),
  demo("cscal", z.length, -a[last], (device) => blas.cscal(device, z.length, new blas.Complex32(0, 1), z, 1)),
  demo(
    "sdot",
    size,
    sum(size, (i) => a[i] * b[i]),
    (device) => blas.sdot(device, size, a, 1, b, 1),
  ),
  demo(
    "ddot",
    size,
    sum(size, (i) => u[i] * v[i]),
    (device) => blas.ddot(device, size, u, 1, v, 1),
  ),
  demo(
    "sgemv",
    square,
    sum(n, (j) => a[lastRow + j] * x[j]),
    (device) => blas.sgemv(device, N, n, n, 1, a, n, x, 1, 0, y, 1),
  ),
  demo(
    "sgemv, transposed",
    square,
    sum(n, (i) => a[i * n + n - 1] * x[i]),
    (device) => blas.sgemv(device, "transpose", n, n, 1, a, n, x, 1, 0, y, 1),
  ),
  demo("sger", square, a[last] + x[n - 1] * y[n - 1], (device) => blas.sger(device, n, n, 1, x, 1, y, 1, a, n)),
  demo(
    "sgemm",
    `${square} × ${n}`,
    sum(n, (k) => a[lastRow + k] * b[k * n + n - 1]),
    (device) => blas.sgemm(device, N, N, n, n, n, 1, a, n, b, n, 0, a, n),
  ),
];
