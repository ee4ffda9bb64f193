// Checks a factorisation of any size on the host. Both sides of its equation are applied to one vector, which takes n²
// steps.

import { check } from "./cases/case.js";
import { TABLE } from "./inputs.js";

/** @typedef {Float32Array | Float64Array} Numbers Square matrices are row-major. */

/**
 * Ax or Aᵀx. `keep` gives what an element counts as.
 * @type {(A: Numbers, x: Numbers, turned?: boolean, keep?: (value: number, i: number, j: number) => number) => Float64Array}
 */
function times(A, x, turned = false, keep = undefined) {
  const [n, y] = [x.length, new Float64Array(x.length)];
  for (let i = 0; i < n; i++) {
    for (let j = 0; j < n; j++) {
      const value = keep ? keep(A[i * n + j], i, j) : A[i * n + j];
      if (turned) y[j] += value * x[i];
      else y[i] += value * x[j];
    }
  }
  return y;
}

/** @type {(x: Numbers) => number} */
const norm = (x) => Math.sqrt(Float64Array.from(x).reduce((sum, value) => sum + value * value, 0));
/** @type {(a: Numbers, b: Numbers) => number} */
const distance = (a, b) => norm(Float64Array.from(a, (value, i) => value - b[i]));
/** @type {(A: Numbers, x: Numbers) => Float64Array} */
const upperTimes = (A, x) => times(A, x, false, (value, i, j) => (i <= j ? value : 0));

/** @type {(Q: Numbers, x: Numbers) => number} */
const skew = (Q, x) => distance(times(Q, times(Q, x), true), x) / norm(x);

/**
 * Each gives errors that are relative to the matrix, from A, the results in order, the vector, and b.
 * @type {Record<string, (A: Numbers, results: any[], x: Float64Array, b: Numbers) => (number | Numbers)[]>}
 */
const SIDES = {
  cholesky: (_, [L], x) => [times(L, times(L, x, true))],
  lu(_, [LU, pivots], x) {
    const y = times(LU, upperTimes(LU, x), false, (value, i, j) => (i > j ? value : Number(i === j)));
    for (let k = y.length - 1; k >= 0; k--) [y[k], y[pivots[k]]] = [y[pivots[k]], y[k]];
    return [y];
  },
  qr(_, [QR, tau], x) {
    const [y, n] = [upperTimes(QR, x), x.length];
    for (let k = n - 1; k >= 0; k--) {
      const v = y.map((_, i) => (i > k ? QR[i * n + k] : Number(i === k)));
      const share = tau[k] * v.reduce((sum, value, i) => sum + value * y[i], 0);
      for (let i = k; i < n; i++) y[i] -= share * v[i];
    }
    return [y];
  },
  bothOfQr: (_, [Q, R], x) => [times(Q, times(R, x)), skew(Q, x)],
  eigh: (_, [values, V], x) => [
    times(
      V,
      times(V, x, true).map((value, i) => value * values[i]),
    ),
    skew(V, x),
  ],
  svd: (_, [U, S, Vh], x) => [
    times(
      U,
      times(Vh, x).map((value, i) => value * S[i]),
    ),
    skew(U, x),
    skew(Vh, x),
  ],
  solve: (A, [solution], _, b) => [distance(times(A, solution), b) / (norm(A) / Math.sqrt(b.length)) / norm(solution)],
  inv: (A, [inverse], x) => [distance(times(A, times(inverse, x)), x) / norm(x)],
};

/**
 * The worst error, in units of ε. It throws if that is past LAPACK's threshold of 30·n·ε·‖A‖, with ε half of ours. A
 * vector among a job's errors stands for Ax.
 * @type {(job: string, A: Numbers, results: Numbers[], b: Numbers) => number}
 */
export function residualOf(job, A, results, b) {
  const [n, epsilon] = [b.length, A instanceof Float32Array ? 2 ** -23 : 2 ** -52];
  const x = TABLE.slice(7, 7 + n);
  const wanted = times(A, x);
  const errors = SIDES[job](A, results, x, b).map((side) =>
    typeof side === "number" ? side : distance(side, wanted) / norm(wanted),
  );
  const worst = Math.max(...errors) / epsilon;
  check(worst <= 15 * n, `its residual is ${worst} ε`);
  return worst;
}
