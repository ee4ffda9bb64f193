// Complex matrices in plain f64, by which the tests judge factorisations. Each is { rows, cols, re, im }, row-major.

import assert from "node:assert";
import { place } from "./placed.js";

export const TYPES = ["Float32Array", "Float64Array", "Complex32Array", "Complex64Array"];
export const isComplex = (dtype) => dtype.startsWith("Complex");
export const epsilonOf = (dtype) => (dtype.includes("32") ? 2 ** -23 : 2 ** -52);

/** `element` returns a number or [re, im]. */
export function matrix(rows, cols, element) {
  const [re, im] = [new Float64Array(rows * cols), new Float64Array(rows * cols)];
  for (let at = 0; at < rows * cols; at++) {
    const value = element(Math.floor(at / cols), at % cols);
    [re[at], im[at]] = typeof value === "number" ? [value, 0] : value;
  }
  return { rows, cols, re, im };
}

export const at = (A, i, j) => [A.re[i * A.cols + j], A.im[i * A.cols + j]];
export const eye = (rows, cols = rows) => matrix(rows, cols, (i, j) => Number(i === j));
export const diagonal = (values, rows = values.length, cols = rows) =>
  matrix(rows, cols, (i, j) => (i === j ? values[i] : 0));
export const mapped = (A, change) => matrix(A.rows, A.cols, (i, j) => change(at(A, i, j), i, j));
export const scaled = (A, factor) => mapped(A, ([re, im]) => [re * factor, im * factor]);
export const adjoint = (A) => matrix(A.cols, A.rows, (i, j) => [A.re[j * A.cols + i], -A.im[j * A.cols + i]]);
export const minus = (A, B) => mapped(A, ([re, im], i, j) => [re - at(B, i, j)[0], im - at(B, i, j)[1]]);
export const part = (A, keeps) => mapped(A, (value, i, j) => (keeps(i, j) ? value : 0));
export const block = (A, rows, cols) => matrix(rows, cols, (i, j) => at(A, i, j));
export const norm = (A) => Math.sqrt(A.re.reduce((sum, re, k) => sum + re ** 2 + A.im[k] ** 2, 0));

export const product = (...factors) =>
  factors.reduce((A, B) => {
    assert.strictEqual(A.cols, B.rows);
    const C = matrix(A.rows, B.cols, () => 0);
    for (let i = 0; i < A.rows; i++) {
      for (let k = 0; k < A.cols; k++) {
        const [re, im] = at(A, i, k);
        for (let j = 0; j < B.cols; j++) {
          C.re[i * B.cols + j] += re * B.re[k * B.cols + j] - im * B.im[k * B.cols + j];
          C.im[i * B.cols + j] += re * B.im[k * B.cols + j] + im * B.re[k * B.cols + j];
        }
      }
    }
    return C;
  });

/** The Hermitian matrix with the same lower triangle. */
export const hermitian = (A) =>
  mapped(A, (value, i, j) => (i > j ? value : [at(A, j, i)[0], i === j ? 0 : -at(A, j, i)[1]]));

export const drawn = (random, dtype, rows, cols) =>
  matrix(rows, cols, () => [random.between(-1, 1), isComplex(dtype) ? random.between(-1, 1) : 0]);

/** A after three random reflections from the left, which keep its singular values. */
function stirred(random, dtype, A) {
  return [1, 2, 3].reduce((B) => {
    const v = drawn(random, dtype, A.rows, 1);
    return minus(B, product(scaled(v, 2 / norm(v) ** 2), product(adjoint(v), B)));
  }, A);
}

export const withSingularValues = (random, dtype, rows, cols, values) =>
  stirred(random, dtype, adjoint(stirred(random, dtype, diagonal(values, cols, rows))));

export function withEigenvalues(random, dtype, values) {
  const Q = stirred(random, dtype, eye(values.length));
  return hermitian(product(Q, diagonal(values), adjoint(Q)));
}

/** As the type holds it. */
export const rounded = (A, dtype) => (dtype.includes("32") ? mapped(A, (value) => value.map(Math.fround)) : A);

export const flat = (A, dtype) => Array.from(A.re).flatMap((re, k) => (isComplex(dtype) ? [re, A.im[k]] : re));

/** A matrix, or a list of them as a batch, between canaries; see placed.js. */
export function upload(device, dtype, given, placement = "plain") {
  const all = [given].flat();
  const shape = [...(Array.isArray(given) ? [all.length] : []), all[0].rows, all[0].cols];
  return place(device, { dtype, shape, data: all.flatMap((A) => flat(A, dtype)) }, placement);
}

const partsOf = (value) => (typeof value === "number" ? value : [value.re, value.im]);

/** A GPU matrix, or a vector as one column. */
export async function download(array) {
  const [values, [rows, cols]] = [await array.toArray(), array.shape];
  return matrix(rows, cols ?? 1, (i, j) => partsOf(cols === undefined ? values[i] : values[i][j]));
}

/**
 * Two matrices differ by no more than rounding explains, beside `size`. LAPACK's tests allow 15·n·ε and more; this is
 * (n + 8)·ε. NaN fails it.
 */
export function close(found, wanted, dtype, label, size = norm(wanted), order = Math.max(wanted.rows, wanted.cols)) {
  assert.deepStrictEqual([found.rows, found.cols], [wanted.rows, wanted.cols], label);
  const [error, bound] = [norm(minus(found, wanted)), (order + 8) * epsilonOf(dtype) * size];
  assert.ok(error <= bound, `${label}: the error is ${error}, which is ${error / bound} times the bound`);
}

export function orthonormal(Q, dtype, label) {
  close(product(adjoint(Q), Q), eye(Q.cols), dtype, `${label} is orthonormal`, Math.sqrt(Q.cols), Q.rows);
}
