// What each function of `linalg` must satisfy. A judge takes the matrix, the results for it as host matrices, and the
// type.

import assert from "node:assert";
import { linalg, scope } from "ferroblas/math";
import { force } from "../../dist/internals.js";
import * as M from "./matrices.js";

const { adjoint, at, close, norm, orthonormal, part, product, scaled } = M;

const isTriangle = (A, keeps, label) => assert.strictEqual(norm(part(A, (i, j) => !keeps(i, j))), 0, label);

/** `scale` is what the matrix was multiplied by on its way to the GPU. */
export const JUDGES = {
  cholesky(A, { result }, dtype, label, scale) {
    const L = scaled(result, scale ** -0.5);
    isTriangle(L, (i, j) => i >= j, label);
    for (let i = 0; i < L.rows; i++) assert.ok(at(L, i, i)[0] > 0 && at(L, i, i)[1] === 0, label);
    close(product(L, adjoint(L)), A, dtype, label);
  },
  lu(A, { LU, pivots }, dtype, label, scale) {
    const order = Array.from({ length: A.rows }, (_, i) => i);
    for (const [k, row] of pivots.re.entries()) {
      assert.ok(row >= k && row < A.rows, label);
      [order[k], order[row]] = [order[row], order[k]];
    }
    const L = M.matrix(A.rows, pivots.rows, (i, j) => (i > j ? at(LU, i, j) : Number(i === j)));
    const U = M.matrix(pivots.rows, A.cols, (i, j) => (i <= j ? at(LU, i, j) : 0));
    // Rows and columns that differ much in scale are evened before their elements are compared.
    const sizes = [A, adjoint(A)].flatMap(({ rows, cols, re }) =>
      Array.from({ length: rows }, (_, i) => Math.max(...re.subarray(i * cols, (i + 1) * cols).map(Math.abs))),
    );
    const spread = A.rows === A.cols ? Math.max(...sizes) / Math.min(...sizes) : 1;
    const most = (M.isComplex(dtype) ? 1.4143 : 1) * (spread > 32 ? 2 * spread : 1);
    assert.ok(
      L.re.every((re, k) => Math.hypot(re, L.im[k]) <= most),
      `${label}: a pivot is not the largest`,
    );
    const exchanged = M.mapped(A, (_, i, j) => at(A, order[i], j));
    close(product(L, scaled(U, 1 / scale)), exchanged, dtype, label);
  },
  qr(A, { Q, R }, dtype, label, scale) {
    isTriangle(R, (i, j) => i <= j, label);
    orthonormal(Q, dtype, `${label}: Q`);
    close(product(Q, scaled(R, 1 / scale)), A, dtype, label);
  },
  eigh(A, { values, vectors }, dtype, label, scale) {
    assert.deepStrictEqual(values.re, values.re.toSorted(), label);
    orthonormal(vectors, dtype, `${label}: V`);
    close(product(vectors, scaled(M.diagonal(values.re), 1 / scale), adjoint(vectors)), A, dtype, label);
  },
  svd(A, { U, S, Vh }, dtype, label, scale) {
    assert.deepStrictEqual(S.re, S.re.map(Math.abs).sort().reverse(), label);
    orthonormal(U, dtype, `${label}: U`);
    orthonormal(adjoint(Vh), dtype, `${label}: V`);
    close(product(U, scaled(M.diagonal(S.re, U.cols, Vh.rows), 1 / scale), Vh), A, dtype, label);
  },
};

/** One matrix's part of each result. */
export async function resultsOf(returned, index) {
  const own = (array) => (index === undefined ? array : (array.at?.(index) ?? array.row(index)));
  const named = Object.entries(returned.shape ? { result: returned } : returned);
  return Object.fromEntries(await Promise.all(named.map(async ([key, array]) => [key, await M.download(own(array))])));
}

export const free = (returned) => {
  for (const array of returned.shape ? [returned] : Object.values(returned)) array.destroy();
};

/** The choices hold while `call` is planned. */
export function withChoices(device, choices, call) {
  try {
    for (const [choice, value] of Object.entries(choices)) force(device, choice, value);
    return call();
  } finally {
    for (const choice of Object.keys(choices)) force(device, choice);
  }
}

/** These take small matrices through every kernel for large ones, and across the edges of every block. */
export const SMALL_BLOCKS = {
  "linalg.small": 3,
  "linalg.panel": 4,
  "linalg.block": 12,
  "linalg.leaf": 4,
  "linalg.alone": 0,
};

/** Factors a matrix, or a list of them as a batch, and judges each. The unread triangle holds NaN. */
export async function check(device, name, dtype, given, { placement, options, scale = 1, choices = {}, kind } = {}) {
  const all = [given].flat().map((A) => scaled(M.rounded(scaled(A, scale), dtype), 1 / scale));
  const isHermitian = name === "cholesky" || name === "eigh";
  const stored = all.map((A) =>
    M.mapped(scaled(A, scale), (value, i, j) => (isHermitian && i < j ? Number.NaN : value)),
  );
  const { array, read } = M.upload(device, dtype, Array.isArray(given) ? stored : stored[0], placement);
  const before = await read();
  const returned = withChoices(device, choices, () =>
    scope(() => linalg[name](array, isHermitian ? { lower: true, ...options } : options)),
  );
  for (const [index, A] of all.entries()) {
    const label = `${name} of ${kind ?? ""} ${dtype} ${A.rows} × ${A.cols}, number ${index}, ${placement}, times ${scale}`;
    JUDGES[name](A, await resultsOf(returned, Array.isArray(given) ? index : undefined), dtype, label, scale);
  }
  assert.deepStrictEqual(await read(), before, "the input has changed");
  free(returned);
}

/** A random matrix that the function takes. */
export function drawFor(name, random, dtype, rows, cols = rows) {
  const A = M.drawn(random, dtype, rows, cols);
  if (name === "eigh") return M.hermitian(A);
  return name === "cholesky" ? M.hermitian(M.minus(product(A, adjoint(A)), scaled(M.eye(rows), -0.5))) : A;
}
