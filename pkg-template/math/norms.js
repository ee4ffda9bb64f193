// Norms of vectors and matrices, and condition numbers.

import { axesOf, shown } from "../arrays/shapes.js";
import { invalid, summary } from "../errors.js";
import { checkMatrices, composed, flagOf, operand, shapedAs, withAxesLast } from "./composing.js";
import { compute } from "./compute.js";
import { anyExpr as expr, exprAs, inType } from "./expr.js";
import { summed } from "./promotion.js";
import { reduce } from "./reductions.js";

/**
 * @import { AnyArray } from "./composing.js"
 * @import * as L from "./linalg-types.js"
 * @import * as T from "./types.js"
 */

const MATRIX_ORDERS = ["fro", "nuc", 1, -1, 2, -2, Infinity, -Infinity];

/** @type {(A: AnyArray) => AnyArray} */
const singularValues = (A) => compute("svd", [A]);

/**
 * Each of these takes the last axis, or the last two.
 * @type {(x: AnyArray, order: number) => AnyArray}
 */
function vectorNorms(x, order) {
  const last = { axis: -1 };
  if (order === 0) return expr.sum(last)`${x} != 0`;
  if (order === 2 || x.size === 0) return reduce("norm", x, last);
  if (order === 1) return expr.sum(last)`abs(${x})`;
  const extreme = expr[order > 0 ? "max" : "min"]({ ...last, keepDims: true })`abs(${x})`;
  if (!Number.isFinite(order)) return extreme;
  // In units of the element that counts most, no power overflows.
  const powers = expr.sum({ ...last, keepDims: true })`(abs(${x}) / ${extreme}) ** ${order}`;
  return expr`${extreme} && isFinite(${extreme}) ? ${extreme} * ${powers} ** ${1 / order} : ${extreme}`;
}

/** @type {(A: AnyArray, order: any) => AnyArray} */
function matrixNorms(A, order) {
  if (order === "fro" || A.size === 0) return reduce("norm", A, { axis: [-2, -1] });
  if (order === "nuc") return reduce("sum", singularValues(A), { axis: -1 });
  const candidates =
    Math.abs(order) === 2 ? singularValues(A) : expr.sum({ axis: Number.isFinite(order) ? -2 : -1 })`abs(${A})`;
  return reduce(order > 0 ? "max" : "min", candidates, { axis: -1 });
}

/** @param {unknown} order */
function checkMatrixOrder(order) {
  if (!MATRIX_ORDERS.includes(/** @type {any} */ (order)))
    throw invalid(
      `for a matrix, ord must be one of ${MATRIX_ORDERS.map(summary).join(", ")}; received ${summary(order)}`,
    );
}

/**
 * The length of a vector, or another norm of vectors or matrices.
 *
 * It overflows only if the result does. `linalg.norm` is the same function.
 * @param x Any array.
 * @option ord By default it is the root of the sum of squares. Along one axis, p gives the p-norm, ±Infinity the
 *   largest or least size, and 0 a count. Along two, it may be `"fro"`, `"nuc"`, ±1, ±2 or ±Infinity, as in NumPy.
 * @returns A real array without the axes that are gone through, in the precision of x, or f64 for integers.
 * @throws `INVALID_ARGUMENT` if `ord` is used with more than two axes, or with `skipNaN`.
 * @python np.linalg.norm, np.linalg.vector_norm, np.linalg.matrix_norm
 * @job magnitude, Euclidean distance, Frobenius norm
 * @example
 * const x = array([3, -4]);
 * console.log(await norm(x).item(), await norm(x, { ord: 1 }).item()); // ≈ 5 7
 * @type {T.Reduction<"size", import("../arrays/dtypes.js").HostArray, T.Skipping & { ord?: number | "fro" | "nuc" }>}
 */
export const norm = /* @__PURE__ */ composed(
  "norm",
  1,
  ["axis", "keepDims", "ord", "skipNaN", "out"],
  (options, given) => {
    const { ord, keepDims, skipNaN } = options;
    if (ord === undefined && !flagOf("skipNaN", skipNaN)) return reduce("norm", given, options);
    const own = operand(given);
    if (ord === undefined) return reduce("norm", exprAs(summed(own))`isNaN(${own}) ? 0 : ${own}`, options);
    if (skipNaN !== undefined) throw invalid("skipNaN cannot be used with ord");
    const [{ shape }, axes] = [own, axesOf(options.axis, own.shape)];
    if (![1, 2].includes(axes.length))
      throw invalid(`with ord, axis must name one or two axes of shape ${shown(shape)}`);
    if (axes.length === 2) checkMatrixOrder(ord);
    else if (typeof ord !== "number" || Number.isNaN(ord))
      throw invalid(`for a vector, ord must be a number; received ${summary(ord)}`);
    const { view, shape: wanted } = withAxesLast(inType(summed(own), own), axes, keepDims);
    return shapedAs((axes.length === 1 ? vectorNorms : matrixNorms)(view, ord), wanted);
  },
);

/**
 * The condition number of a matrix, which tells how much a solve magnifies errors.
 *
 * At 10ⁿ, about n digits are lost. That of a singular matrix is infinite, or huge.
 * @param A Of shape [..., m, n].
 * @option ord By default 2: the largest singular value over the smallest. Any other matrix `norm` gives that of A times
 *   that of its inverse, and needs a square A.
 * @returns A real number for each matrix, in the precision of A.
 * @throws `NOT_FINITE` if A has NaN or infinity, and its singular values are needed.
 * @python np.linalg.cond
 * @example
 * console.log(await linalg.cond(array([[100, 0], [0, 2]])).item()); // ≈ 50
 * @type {L.Cond}
 */
export const cond = /* @__PURE__ */ composed("cond", 1, ["ord", "out"], ({ ord = 2 }, given) => {
  const A = operand(given, "A");
  checkMatrices(A, "A");
  checkMatrixOrder(ord);
  if (A.shape.slice(-2).includes(0))
    throw invalid(`a matrix without elements has none; received shape ${shown(A.shape)}`);
  if (Math.abs(ord) === 2) {
    const values = singularValues(A);
    const [top, bottom] =
      ord > 0 ? [values.slice`..., 0`, values.slice`..., -1`] : [values.slice`..., -1`, values.slice`..., 0`];
    return expr`${bottom} ? ${top} / ${bottom} : Infinity`;
  }
  const own = matrixNorms(expr`${A}`, ord);
  const info = exprAs(Uint32Array, own.shape, A.device)`0`;
  const inverse = compute("inv", [A, info, undefined]);
  const usable = exprAs(inverse.dtype)`${A.ndim > 2 ? info.slice`..., None, None` : info} ? 0 : ${inverse}`;
  return exprAs(own.dtype)`isNaN(${own}) ? NaN : ${info} ? Infinity : ${own} * ${matrixNorms(usable, ord)}`;
});
