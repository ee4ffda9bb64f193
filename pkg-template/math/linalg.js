// `linalg`: solves, factorisations and decompositions, of a matrix or of each one in a batch. The core checks their
// arguments.

import { checkOptionNames, during, invalid, summary } from "../errors.js";
import { isPlainObject } from "../realms.js";
import { compute, declared, optionsOf } from "./compute.js";

/**
 * @import { FUNCTIONS } from "../generated/tables.js"
 * @import * as T from "./linalg-types.js"
 */

/**
 * A function of one matrix that has several results, and so no `out`.
 * @type {(name: keyof typeof FUNCTIONS, keys: string[], ...names: string[]) => any}
 */
const several =
  (name, keys, ...names) =>
  (/** @type {unknown} */ A, /** @type {unknown} */ given) =>
    during(name, () => {
      if (isPlainObject(given)) checkOptionNames(/** @type {object} */ (given), names);
      const options = optionsOf(given, ...names);
      return compute(name, [undefined, A, ...names.map((option) => options[option])], { keys });
    });

/**
 * The lower triangular L for which A = L·Lᴴ. A must be symmetric and positive definite, or one triangle of such a
 * matrix. With `lower`, only that triangle is read.
 * @function
 * @type {T.OfMatrix<T.Triangle>}
 */
export const cholesky = /* @__PURE__ */ declared("cholesky", 1, "info", "lower");

/**
 * X for which A·X = B, given `cholesky(A)` or its adjoint. With `lower`, only that triangle is read.
 * @function
 * @type {T.Solver<T.Triangle>}
 */
export const choleskySolve = /* @__PURE__ */ declared("choleskySolve", 2, "info", "lower");

/**
 * LU with partial pivoting. `LU` holds U, and below it L without its diagonal of ones. Row k was exchanged with row
 * `pivots[k]`.
 * @function
 * @type {T.Lu}
 */
export const lu = /* @__PURE__ */ several("lu", ["LU", "pivots"], "info");

const solveByFactors = /* @__PURE__ */ declared("luSolve", 3, "info");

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
export const solve = /* @__PURE__ */ declared("solve", 2, "info");

/**
 * The same for a triangular A. With `lower`, only that triangle is read. With `unit`, the diagonal counts as ones.
 * @function
 * @type {T.Solver<T.Triangle & { unit?: boolean }>}
 */
export const solveTriangular = /* @__PURE__ */ declared("solveTriangular", 2, "info", "lower", "unit");

/**
 * The inverse. To multiply by it, `solve` is quicker and more accurate.
 * @function
 * @type {T.OfMatrix}
 */
export const inv = /* @__PURE__ */ declared("inv", 1, "info");

/**
 * The determinant. That of a singular matrix is 0, or rounding error.
 * @function
 * @type {T.Det}
 */
export const det = /* @__PURE__ */ declared("det", 1);

/**
 * The determinant as `sign` · exp(`logAbs`), which cannot overflow.
 * @function
 * @type {T.Slogdet}
 */
export const slogdet = /* @__PURE__ */ several("slogdet", ["sign", "logAbs"]);

/**
 * A = Q·R, where Q has orthonormal columns and R is upper triangular. Q has min(m, n) columns, or m if `full`.
 * @function
 * @type {T.Qr}
 */
export const qr = /* @__PURE__ */ several("qr", ["Q", "R"], "full");

/**
 * The shortest X that brings A·X closest to B. The units of A's columns have no say in its rank, unless `rcond` is given:
 * then singular values up to that times the largest count as zero.
 * @function
 * @type {T.Solver<T.Cutoff>}
 */
export const lstsq = /* @__PURE__ */ declared("lstsq", 2, "info", "rcond");

/**
 * The pseudo-inverse, with `rcond` as in `lstsq`.
 * @function
 * @type {T.OfMatrix<T.Cutoff>}
 */
export const pinv = /* @__PURE__ */ declared("pinv", 1, "info", "rcond");

/**
 * The rank, as `lstsq` finds it.
 * @function
 * @type {T.Rank}
 */
export const matrixRank = /* @__PURE__ */ declared("matrixRank", 1, "info", "rcond");

/**
 * The eigenvalues of a symmetric or Hermitian matrix, ascending, and its eigenvectors as columns. With `lower`,
 * only that triangle is read.
 * @function
 * @type {T.Eigh}
 */
export const eigh = /* @__PURE__ */ several("eigh", ["values", "vectors"], "info", "lower");

/**
 * Only the eigenvalues of `eigh`.
 * @function
 * @type {T.Values<T.Triangle>}
 */
export const eigvalsh = /* @__PURE__ */ declared("eigvalsh", 1, "info", "lower");

/**
 * A = U·diag(S)·Vh, with S descending. U and Vh have min(m, n) vectors, or all if `full`.
 * @function
 * @type {T.Svd}
 */
export const svd = /* @__PURE__ */ several("svd", ["U", "S", "Vh"], "info", "full");

/**
 * Only the singular values of `svd`.
 * @function
 * @type {T.Values}
 */
export const svdvals = /* @__PURE__ */ declared("svdvals", 1, "info");
