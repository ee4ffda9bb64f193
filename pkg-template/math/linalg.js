// `linalg`: solves, factorisations and decompositions, of a matrix or of each one along some leading axes. The core checks their
// arguments.

import { during, invalid, summary } from "../errors.js";
import { runPrimitive } from "../primitives.js";
import { isPlainObject } from "../realms.js";
import { declared, deviceOf, optionsOf } from "./compute.js";

export { eig, eigvals } from "./eig.js";
export { expm } from "./expm.js";
export { cond, norm } from "./norms.js";

/**
 * @import { Primitive } from "./compute.js"
 * @import * as T from "./linalg-types.js"
 */

/**
 * The function that is the primitive of the same name.
 * @type {(name: Primitive, count: number, ...names: string[]) => any}
 */
const plain = (name, count, ...names) => declared(name, name, count, names);

/**
 * A function of one matrix that has several results, and so no `out`. A primitive that can do with fewer is asked for all.
 * @type {(name: string, primitive: Primitive, names: string[], named: (...results: unknown[]) => object) => any}
 */
const several = (name, primitive, names, named) => (/** @type {unknown} */ A, /** @type {unknown} */ given) =>
  during(name, () => {
    const options = optionsOf(given, ...names);
    const wantsAll = ["det", "eigh", "svd"].includes(primitive) ? [true] : [];
    return named(
      ...runPrimitive(primitive, deviceOf([A]), [A, ...names.map((option) => options[option]), ...wantsAll]),
    );
  });

/**
 * One that wants only the last result of its primitive, and so leaves out so many values before that.
 * @type {(name: string, primitive: Primitive, names: string[], unused: number) => any}
 */
const lastOf = (name, primitive, names, unused) =>
  declared(name, primitive, 1, names, (values) => [...values, ...Array(unused)]);

/**
 * The lower triangular L for which A = L·Lᴴ. A must be symmetric and positive definite, or one triangle of such a
 * matrix. With `lower`, only that triangle is read.
 * @function
 * @type {T.OfMatrix<T.Triangle>}
 */
export const cholesky = /* @__PURE__ */ plain("cholesky", 1, "info", "lower");

/**
 * X for which A·X = B, given `cholesky(A)` or its adjoint. With `lower`, only that triangle is read.
 * @function
 * @type {T.Solver<T.Triangle>}
 */
export const choleskySolve = /* @__PURE__ */ plain("choleskySolve", 2, "info", "lower");

/**
 * LU with partial pivoting. `LU` holds U, and below it L without its diagonal of ones. Row k was exchanged with row
 * `pivots[k]`.
 * @function
 * @type {T.Lu}
 */
export const lu = /* @__PURE__ */ several("lu", "lu", ["info"], (LU, pivots) => ({ LU, pivots }));

const solveByFactors = /* @__PURE__ */ plain("luSolve", 3, "info");

/**
 * X for which A·X = B, given `lu(A)`.
 * @function
 * @type {T.LuSolver}
 */
export const luSolve = (factors, B, options) => {
  if (!isPlainObject(factors))
    throw invalid(`luSolve: factors must be the { LU, pivots } that lu returns; received ${summary(factors)}`);
  return solveByFactors(factors.LU, factors.pivots, B, options);
};

/**
 * X for which A·X = B, where A is square.
 * @function
 * @type {T.Solver}
 */
export const solve = /* @__PURE__ */ plain("solve", 2, "info");

/**
 * The same for a triangular A. With `lower`, only that triangle is read. With `unit`, the diagonal counts as ones.
 * @function
 * @type {T.Solver<T.Triangle & { unit?: boolean }>}
 */
export const solveTriangular = /* @__PURE__ */ plain("solveTriangular", 2, "info", "lower", "unit");

/**
 * The inverse. To multiply by it, `solve` is quicker and more accurate.
 * @function
 * @type {T.OfMatrix}
 */
export const inv = /* @__PURE__ */ plain("inv", 1, "info");

/**
 * The determinant. That of a singular matrix is 0, or rounding error.
 * @function
 * @type {T.Det}
 */
export const det = /* @__PURE__ */ lastOf("det", "det", [], 2);

/**
 * The determinant as `sign` · exp(`logAbs`), which cannot overflow.
 * @function
 * @type {T.Slogdet}
 */
export const slogdet = /* @__PURE__ */ several("slogdet", "det", [], (logAbs, sign) => ({ sign, logAbs }));

/**
 * A = Q·R, where Q has orthonormal columns and R is upper triangular. Q has min(m, n) columns, or m if `full`.
 * @function
 * @type {T.Qr}
 */
export const qr = /* @__PURE__ */ several("qr", "qr", ["full"], (Q, R) => ({ Q, R }));

/**
 * The shortest X that brings A·X closest to B. The units of A's columns have no say in its rank, unless `rcond` is given:
 * then singular values up to that times the largest count as zero.
 * @function
 * @type {T.Solver<T.Cutoff>}
 */
export const lstsq = /* @__PURE__ */ plain("lstsq", 2, "info", "rcond");

/**
 * The pseudo-inverse, with `rcond` as in `lstsq`.
 * @function
 * @type {T.OfMatrix<T.Cutoff>}
 */
export const pinv = /* @__PURE__ */ plain("pinv", 1, "info", "rcond");

/**
 * The rank, as `lstsq` finds it.
 * @function
 * @type {T.Rank}
 */
export const matrixRank = /* @__PURE__ */ plain("matrixRank", 1, "info", "rcond");

/**
 * The eigenvalues of a symmetric or Hermitian matrix, ascending, and its eigenvectors as columns. With `lower`,
 * only that triangle is read.
 * @function
 * @type {T.Eigh}
 */
export const eigh = /* @__PURE__ */ several("eigh", "eigh", ["info", "lower"], (vectors, values) => ({
  values,
  vectors,
}));

/**
 * Only the eigenvalues of `eigh`.
 * @function
 * @type {T.Values<T.Triangle>}
 */
export const eigvalsh = /* @__PURE__ */ lastOf("eigvalsh", "eigh", ["info", "lower"], 2);

/**
 * A = U·diag(S)·Vh, with S descending. U and Vh have min(m, n) vectors, or all if `full`.
 * @function
 * @type {T.Svd}
 */
export const svd = /* @__PURE__ */ several("svd", "svd", ["info", "full"], (U, Vh, S) => ({ U, S, Vh }));

/**
 * Only the singular values of `svd`.
 * @function
 * @type {T.Values}
 */
export const svdvals = /* @__PURE__ */ lastOf("svdvals", "svd", ["info"], 4);
