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
 * The value that a share `q` of the elements lies below, by linear interpolation. For a list of shares, the result has a new
 * first axis.
 * @function
 * @type {T.Quantile}
 */
export const quantile = /* @__PURE__ */ composed("quantile", 2, OPTIONS, quantiles);

/**
 * The middle element along `axis`, or of the whole array; or the mean of the middle two.
 * @function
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
 * The covariances of the variables in x, and in y if that is given. As in NumPy, each row is a variable, unless `rowVar` is
 * false, and `ddof` is 1.
 * @function
 * @type {T.Covariance}
 */
export const cov = (/** @type {unknown} */ x, /** @type {unknown[]} */ ...rest) =>
  during("cov", () => {
    const arrays = Region.of(rest[0]) ? [x, rest.shift()] : [x];
    const options = optionsOf(rest[0], "rowVar", "ddof", "out");
    return /** @type {any} */ (withOwnResults(() => covariances(arrays, options), options.out));
  });
