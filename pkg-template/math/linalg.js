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
 * Cholesky's factorisation: the lower triangular L for which A = L·Lᴴ.
 *
 * Lᴴ is the transpose of L, conjugated if it is complex. With `linalg.choleskySolve`, this is the quickest way to
 * solve.
 * @param A Of shape [..., n, n]: symmetric and positive definite, as a covariance is; or one triangle of such a matrix.
 * @returns L, in the shape and type of A.
 * @throws `NOT_POSITIVE_DEFINITE` if a pivot is not a positive finite number, or is only rounding error.
 * @throws `NOT_SYMMETRIC` if `lower` is left out, and the two halves differ by more than rounding.
 * @python np.linalg.cholesky, scipy.linalg.cho_factor
 * @example
 * console.log(await linalg.cholesky(array([[4, 2], [2, 10]])).toArray()); // ≈ [[2, 0], [1, 3]]
 * @type {T.OfMatrix<T.Triangle>}
 */
export const cholesky = /* @__PURE__ */ plain("cholesky", 1, "info", "lower");

/**
 * Solves A·X = B, given Cholesky's factor of A.
 * @param L Of shape [..., n, n]: what `linalg.cholesky` gave, or its conjugate transpose.
 * @param B A vector of n; or of shape [..., n, k], with a right-hand side in each column. Leading axes broadcast.
 * @returns X, in the shape of B with those leading axes, and in the wider of the two types.
 * @throws `SINGULAR` if the diagonal has a zero.
 * @throws `NOT_TRIANGULAR` if `lower` is left out, and both triangles hold numbers.
 * @python scipy.linalg.cho_solve
 * @example
 * const L = linalg.cholesky(array([[4, 2], [2, 10]]));
 * console.log(await linalg.choleskySolve(L, array([8, 22])).toArray()); // ≈ [1, 2]
 * @type {T.FactorSolver}
 */
export const choleskySolve = /* @__PURE__ */ plain("choleskySolve", 2, "info", "lower");

/**
 * The LU factorisation, with partial pivoting.
 *
 * Keep the factors to solve again and again with the same matrix, by `linalg.luSolve`.
 * @param A Of shape [..., m, n].
 * @returns `{ LU, pivots }`. `LU` has the shape and type of A, and holds U, and below it L without its diagonal of
 *   ones. `pivots` is [..., min(m, n)] in `Uint32Array`: row k was exchanged with row `pivots[k]`.
 * @throws `SINGULAR` if a pivot is zero, or only rounding error. With `info`, the factors are whole even so.
 * @throws `OUT_OF_RANGE` if the rows differ so much in scale that L does not fit the type. `linalg.solve` still works.
 * @python scipy.linalg.lu_factor, scipy.linalg.lu
 * @job Gaussian elimination, LU decomposition
 * @example
 * const { LU, pivots } = linalg.lu(array([[1, 2], [4, 4]]));
 * console.log(await LU.toArray(), await pivots.toArray()); // ≈ [[4, 4], [0.25, 1]] [1, 1]
 * @type {T.Lu}
 */
export const lu = /* @__PURE__ */ several("lu", "lu", ["info"], (LU, pivots) => ({ LU, pivots }));

const solveByFactors = /* @__PURE__ */ plain("luSolve", 3, "info");

/**
 * Solves A·X = B, given the LU factors of a square A.
 * @param factors The `{ LU, pivots }` that `linalg.lu` gave.
 * @param B A vector of n; or of shape [..., n, k], with a right-hand side in each column. Leading axes broadcast.
 * @returns X, in the shape of B with those leading axes, and in the wider of the two types.
 * @throws `SINGULAR` if the diagonal has a zero.
 * @python scipy.linalg.lu_solve
 * @example
 * const factors = linalg.lu(array([[1, 2], [4, 4]]));
 * console.log(await linalg.luSolve(factors, array([5, 12])).toArray()); // ≈ [1, 2]
 * @type {T.LuSolver}
 */
export const luSolve = (factors, B, options) => {
  if (!isPlainObject(factors))
    throw invalid(`luSolve: factors must be the { LU, pivots } that lu returns; received ${summary(factors)}`);
  return solveByFactors(factors.LU, factors.pivots, B, options);
};

/**
 * Solves the linear equations A·X = B, where A is square.
 *
 * Rows and columns are evened out first, so their units do not decide whether A counts as singular.
 * @param A The coefficients, of shape [..., n, n]: one matrix, or a batch of them.
 * @param B A vector of n; or of shape [..., n, k], with a right-hand side in each column. Leading axes broadcast.
 * @returns X, in the shape of B with those leading axes, and in the wider of the two types.
 * @throws `SINGULAR` if a pivot is zero, or only rounding error, so that no digit of X could be trusted.
 * @throws `INVALID_ARGUMENT` if A is not square. Use `linalg.lstsq`.
 * @python np.linalg.solve, scipy.linalg.solve
 * @job solve a system of linear equations, linear system
 * @see linalg.lstsq, linalg.lu, cg
 * @example
 * // 2x + y = 5 and 4x + 4y = 16
 * const x = linalg.solve(array([[2, 1], [4, 4]]), array([5, 16]));
 * console.log(await x.toArray()); // ≈ [1, 3]
 * @type {T.Solver}
 */
export const solve = /* @__PURE__ */ plain("solve", 2, "info");

/**
 * Solves A·X = B by substitution, where A is triangular.
 * @param A Of shape [..., n, n], upper or lower.
 * @param B A vector of n; or of shape [..., n, k], with a right-hand side in each column. Leading axes broadcast.
 * @option unit Takes the diagonal to be all ones. By default false.
 * @returns X, in the shape of B with those leading axes, and in the wider of the two types.
 * @throws `SINGULAR` if the diagonal has a zero.
 * @throws `NOT_TRIANGULAR` if `lower` is left out, and both triangles hold numbers.
 * @python scipy.linalg.solve_triangular
 * @job back substitution
 * @example
 * console.log(await linalg.solveTriangular(array([[1, 0], [2, 4]]), array([1, 42])).toArray()); // ≈ [1, 10]
 * @type {T.Solver<T.Triangle & { unit?: boolean }>}
 */
export const solveTriangular = /* @__PURE__ */ plain("solveTriangular", 2, "info", "lower", "unit");

/**
 * The inverse of a square matrix.
 *
 * To multiply by it, `linalg.solve` is quicker and more accurate.
 * @param A Of shape [..., n, n].
 * @returns The same shape and type.
 * @throws `SINGULAR` if a pivot is zero, or only rounding error.
 * @python np.linalg.inv
 * @job inverse, invert a matrix
 * @see linalg.pinv
 * @example
 * console.log(await linalg.inv(array([[1, 2], [4, 4]])).toArray()); // ≈ [[-1, 0.5], [1, -0.25]]
 * @type {T.OfMatrix}
 */
export const inv = /* @__PURE__ */ plain("inv", 1, "info");

/**
 * The determinant of a square matrix.
 *
 * That of a singular matrix is 0, or rounding error, and is no failure.
 * @param A Of shape [..., n, n].
 * @returns A number for each matrix, in the type of A.
 * @job determinant
 * @python np.linalg.det
 * @see linalg.slogdet
 * @example
 * console.log(await linalg.det(array([[1, 2], [4, 4]])).item()); // ≈ -4
 * @type {T.Det}
 */
export const det = /* @__PURE__ */ lastOf("det", "det", [], 2);

/**
 * The sign of a determinant and the logarithm of its size, which cannot overflow.
 * @param A Of shape [..., n, n].
 * @returns `{ sign, logAbs }`, each with a number for each matrix. `sign` is in the type of A, and `logAbs` is real.
 * @python np.linalg.slogdet
 * @job log determinant
 * @example
 * const { sign, logAbs } = linalg.slogdet(array([[1, 2], [4, 4]]));
 * console.log(await sign.item(), await logAbs.item()); // ≈ -1 1.386
 * @type {T.Slogdet}
 */
export const slogdet = /* @__PURE__ */ several("slogdet", "det", [], (logAbs, sign) => ({ sign, logAbs }));

/**
 * The QR factorisation: A = Q·R, where Q has orthonormal columns and R is upper triangular.
 * @param A Of shape [..., m, n].
 * @option full Gives Q all m columns, and R m rows. By default false.
 * @returns `{ Q, R }`, of shapes [..., m, k] and [..., k, n] where k is min(m, n), in the type of A. The signs of Q's
 *   columns may differ between devices.
 * @python np.linalg.qr
 * @job orthonormal basis, Gram-Schmidt, QR decomposition
 * @example
 * const { Q, R } = linalg.qr(array([[3], [4]]));
 * console.log(Q.shape, Math.abs(await R.item())); // ≈ [2, 1] 5
 * @type {T.Qr}
 */
export const qr = /* @__PURE__ */ several("qr", "qr", ["full"], (Q, R) => ({ Q, R }));

/**
 * Least squares: the X that brings A·X closest to B.
 *
 * A may have any shape and rank. If many X are as close, it gives the shortest. It takes about as long as `linalg.qr`
 * if A clearly has full rank and is not wide, and otherwise needs an SVD as well.
 * @param A Of shape [..., m, n]: a row for each observation, and a column for each unknown.
 * @param B A vector of m; or of shape [..., m, k], with a right-hand side in each column. Leading axes broadcast.
 * @returns X: [..., n] for a vector B, and else [..., n, k], in the wider of the two types. Unlike NumPy's, it gives
 *   nothing else.
 * @throws `NOT_FINITE` if A has NaN or infinity.
 * @python np.linalg.lstsq, np.polyfit
 * @job least squares, linear regression, fit a line, fit a polynomial
 * @see minimize
 * @example
 * // Fits price = base + rate × area.
 * const rows = array([[1, 30], [1, 50], [1, 70], [1, 90]]);
 * console.log(await linalg.lstsq(rows, array([112, 148, 188, 232])).toArray()); // ≈ [50, 2]
 * @type {T.Solver<T.Cutoff>}
 */
export const lstsq = /* @__PURE__ */ plain("lstsq", 2, "info", "rcond");

/**
 * The pseudo-inverse of any matrix.
 * @param A Of shape [..., m, n].
 * @returns Shape [..., n, m], in the type of A.
 * @throws `NOT_FINITE` if A has NaN or infinity.
 * @python np.linalg.pinv
 * @job Moore-Penrose
 * @see linalg.lstsq
 * @example
 * console.log(await linalg.pinv(array([[3], [4]])).toArray()); // ≈ [[0.12, 0.16]]
 * @type {T.OfMatrix<T.Cutoff>}
 */
export const pinv = /* @__PURE__ */ plain("pinv", 1, "info", "rcond");

/**
 * The rank of a matrix: how many of its columns are independent.
 * @param A Of shape [..., m, n].
 * @returns A number for each matrix, in `Uint32Array`.
 * @throws `NOT_FINITE` if A has NaN or infinity.
 * @job rank
 * @python np.linalg.matrix_rank
 * @example
 * console.log(await linalg.matrixRank(array([[1, 2], [2, 4]])).item()); // → 1
 * @type {T.Rank}
 */
export const matrixRank = /* @__PURE__ */ plain("matrixRank", 1, "info", "rcond");

/**
 * The eigenvalues and eigenvectors of a symmetric or Hermitian matrix.
 *
 * The sign of an eigenvector is arbitrary, and may differ from NumPy's.
 * @param A Of shape [..., n, n]; or one triangle of such a matrix, with zeros in the other.
 * @returns `{ values, vectors }`. The values are [..., n], real and ascending. The vectors are the columns of [..., n,
 *   n], in the type of A.
 * @throws `NOT_SYMMETRIC` if `lower` is left out, and the two halves differ by more than rounding. Use `linalg.eig`.
 * @throws `NOT_FINITE` if A has NaN or infinity.
 * @throws `NO_CONVERGENCE` if the iteration does not settle.
 * @python np.linalg.eigh
 * @job eigenvalues, eigenvectors, eigendecomposition, diagonalise
 * @see eigsh
 * @example
 * const { values, vectors } = linalg.eigh(array([[5, 4], [4, 5]]));
 * console.log(await values.toArray(), vectors.shape); // ≈ [1, 9] [2, 2]
 * @type {T.Eigh}
 */
export const eigh = /* @__PURE__ */ several("eigh", "eigh", ["info", "lower"], (vectors, values) => ({
  values,
  vectors,
}));

/**
 * Only the eigenvalues of a symmetric or Hermitian matrix.
 * @param A Of shape [..., n, n]; or one triangle of such a matrix, with zeros in the other.
 * @returns Shape [..., n], real and ascending, in the precision of A.
 * @throws `NOT_SYMMETRIC` if `lower` is left out, and the two halves differ by more than rounding.
 * @throws `NOT_FINITE` if A has NaN or infinity.
 * @throws `NO_CONVERGENCE` if the iteration does not settle.
 * @python np.linalg.eigvalsh
 * @example
 * console.log(await linalg.eigvalsh(array([[5, 4], [4, 5]])).toArray()); // ≈ [1, 9]
 * @type {T.Values<T.Triangle>}
 */
export const eigvalsh = /* @__PURE__ */ lastOf("eigvalsh", "eigh", ["info", "lower"], 2);

/**
 * The singular value decomposition: A = U·diag(S)·Vh.
 *
 * The sign of a pair of singular vectors is arbitrary, and may differ from NumPy's.
 * @param A Of shape [..., m, n]: one matrix, or a batch of them.
 * @option full Makes U m × m, and Vh n × n. By default false, unlike NumPy's `full_matrices`.
 * @returns `{ U, S, Vh }`, where k is min(m, n). `U` is [..., m, k], with the left vectors as columns, and `Vh` is
 *   [..., k, n], with the right ones as rows; both are in the type of A. `S` is [..., k], real and descending.
 * @throws `NOT_FINITE` if A has NaN or infinity.
 * @throws `NO_CONVERGENCE` if the iteration does not settle.
 * @python np.linalg.svd
 * @job principal components, PCA, low-rank approximation
 * @see linalg.svdvals
 * @example
 * const { U, S, Vh } = linalg.svd(array([[0, 2], [-3, 0], [0, 0]]));
 * console.log(U.shape, await S.toArray(), Vh.shape); // ≈ [3, 2] [3, 2] [2, 2]
 * console.log(await matmul(expr`${U} * ${S}`, Vh).toArray()); // ≈ [[0, 2], [-3, 0], [0, 0]]
 * @type {T.Svd}
 */
export const svd = /* @__PURE__ */ several("svd", "svd", ["info", "full"], (U, Vh, S) => ({ U, S, Vh }));

/**
 * Only the singular values of a matrix.
 * @param A Of shape [..., m, n].
 * @returns Shape [..., min(m, n)], real and descending, in the precision of A.
 * @throws `NOT_FINITE` if A has NaN or infinity.
 * @throws `NO_CONVERGENCE` if the iteration does not settle.
 * @python np.linalg.svdvals
 * @example
 * console.log(await linalg.svdvals(array([[0, 2], [-3, 0]])).toArray()); // ≈ [3, 2]
 * @type {T.Values}
 */
export const svdvals = /* @__PURE__ */ lastOf("svdvals", "svd", ["info"], 4);
