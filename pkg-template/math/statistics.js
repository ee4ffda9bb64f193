// Quantiles and covariances.

import { Region } from "../arrays/region.js";
import { shown } from "../arrays/shapes.js";
import { during, invalid, summary } from "../errors.js";
import {
  composed,
  flagOf,
  joined,
  linesOf,
  multiplied,
  operand,
  operandOrData,
  shapedAs,
  withOwnResults,
} from "./composing.js";
import { compute, optionsOf } from "./compute.js";
import { conjugate, anyExpr as expr, exprAs } from "./expr.js";
import { summed } from "./promotion.js";
import { checkFreedom, countNumbers, reduce } from "./reductions.js";

/**
 * @import { AnyArray } from "./composing.js"
 * @import * as T from "./types.js"
 */

const OPTIONS = ["axis", "keepDims", "skipNaN", "out"];

/** @type {(options: Record<string, any>, x: unknown, q: any) => AnyArray} */
function quantiles(options, x, q) {
  const shares = Array.isArray(q) || ArrayBuffer.isView(q) ? Array.from(/** @type {unknown[]} */ (q)) : [q];
  const wrong = shares.findIndex((share) => typeof share !== "number" || !(share >= 0 && share <= 1));
  if (wrong >= 0)
    throw invalid(`q must be a number from 0 to 1, or a list of them; received ${summary(shares[wrong])}`);
  const { lines, shape } = linesOf(operand(x), options);
  const [skipsNaN, length] = [flagOf("skipNaN", options.skipNaN), lines.shape[1]];
  if (length === 0) throw invalid(`there are no elements to choose from, in shape ${shown(operand(x).shape)}`);

  const sorted = compute("sort", [lines]);
  const count = skipsNaN ? countNumbers(lines, { axis: 1, keepDims: true }) : length;
  const places = expr`max(${count} - 1, 0) * ${operandOrData([shares], "q", lines)}`;
  const pick = (/** @type {AnyArray} */ indices) => compute("gather", [sorted, indices, 1, true]);
  const [low, high] = [exprAs(Uint32Array)`floor(${places})`, exprAs(Uint32Array)`ceil(${places})`].map(pick);
  const tag = exprAs(summed(lines));
  // Any NaN has been sorted to the end. The nearer neighbour is the one to start from, and the gap may overflow.
  const found = tag`
    const share = ${tag`${places} - floor(${places})`};
    const gap = ${high} - ${low};
    const between = share < 0.5 ? ${low} + gap * share : ${high} - gap * (1 - share);
    ${!skipsNaN} && isNaN(${sorted.slice`:, -1:`}) ? NaN
      : ${low} == ${high} ? ${low} : isFinite(gap) ? between : ${low} * (1 - share) + ${high} * share`;
  return shapedAs(found.T, typeof q === "number" ? shape : [shares.length, ...shape]);
}

/**
 * The value that a given share of the elements lies below, by linear interpolation.
 * @param x An array of real numbers. A line with NaN gives NaN.
 * @param q The share, from 0 to 1; or a plain list of them.
 * @returns An array without the axes that are gone through, and for a list with a new first axis. It is in the type of
 *   x, or f64 for integers.
 * @throws `INVALID_ARGUMENT` if there are no elements to choose from.
 * @python np.quantile, np.percentile, np.nanquantile
 * @job quartiles
 * @example
 * console.log(await quantile(array([0, 10, 20]), [0.25, 1]).toArray()); // → [5, 20]
 * @type {T.Quantile}
 */
export const quantile = /* @__PURE__ */ composed("quantile", 2, OPTIONS, quantiles);

/**
 * The middle element, or the mean of the middle two.
 * @param x An array of real numbers. A line with NaN gives NaN.
 * @returns An array without the axes that are gone through, in the type of x, or f64 for integers.
 * @throws `INVALID_ARGUMENT` if there are no elements to choose from.
 * @python np.median, np.nanmedian
 * @example
 * console.log(await median(array([9, 1, 2, 4])).item()); // → 3
 * @type {T.Reduction<"sum", T.RealArray>}
 */
export const median = /* @__PURE__ */ composed("median", 1, OPTIONS, (options, x) => quantiles(options, x, 0.5));

/** @type {(given: unknown[], options: Record<string, any>) => AnyArray} */
function covariances(given, { rowVar, ddof = 1 }) {
  checkFreedom(ddof);
  const tables = given.map((value, at) => {
    const table = operand(value, "xy"[at]);
    if (table.ndim === 1) return table.slice`None`;
    return (flagOf("rowVar", rowVar) ?? true) ? table : table.T;
  });
  const table = tables.length > 1 ? joined(tables, -2) : tables[0];
  const gaps = expr`${table} - ${reduce("mean", table, { axis: -1, keepDims: true })}`;
  const products = multiplied(gaps, conjugate(gaps).T);
  const result = expr.into(products)`${products} / ${Math.max(table.shape[table.ndim - 1] - ddof, 0)}`;
  return result.ndim === 2 && result.size === 1 ? result.reshape(1) : result;
}

/**
 * The covariances of some variables.
 * @param x A matrix with a row for each variable and a column for each observation; or one variable, as a vector.
 * @param [y] More variables, in the same form. By default there are none.
 * @option rowVar By default true. With false, each column is a variable.
 * @option ddof What is taken off the number of observations before it divides, by default 1.
 * @returns A square matrix with a row for each variable, in the type of x, or f64 for integers. A single variable gives
 *   a vector of one.
 * @python np.cov
 * @job covariance matrix
 * @example
 * console.log(await cov(array([1, 2, 3]), array([6, 4, 2])).toArray()); // ≈ [[1, -2], [-2, 4]]
 * @type {T.Covariance}
 */
export const cov = (/** @type {unknown} */ x, /** @type {unknown[]} */ ...rest) =>
  during("cov", () => {
    const arrays = Region.of(rest[0]) ? [x, rest.shift()] : [x];
    const options = optionsOf(rest[0], "rowVar", "ddof", "out");
    return /** @type {any} */ (withOwnResults(() => covariances(arrays, options), options.out));
  });
