// The functions of arrays. The core checks their arguments.

import { dtypeOfClass } from "../arrays/dtypes.js";
import { during, failure, invalid, summary } from "../errors.js";
import { compute, declared, optionsOf } from "./compute.js";

/**
 * @import { ArrayOf } from "../arrays/dtypes.js"
 * @import { Complex32Array } from "../classes/Complex32.js"
 * @import { Complex64Array } from "../classes/Complex64.js"
 * @import { FUNCTIONS } from "../generated/tables.js"
 * @import * as T from "./types.js"
 */

const MAX_PARTS = 4096;

/** @type {(name: keyof typeof FUNCTIONS, ...more: string[]) => any} */
const reduction = (name, ...more) => declared(name, 1, "axis", "keepDims", ...more);

/**
 * The sum along `axis`, or of the whole array.
 * @function
 * @type {T.Reduction<"sum">}
 */
export const sum = /* @__PURE__ */ reduction("sum");

/**
 * The mean along `axis`, or of the whole array.
 * @function
 * @type {T.Reduction<"sum">}
 */
export const mean = /* @__PURE__ */ reduction("mean");

/**
 * The sum of squared deviations from the mean, divided by their number less `ddof`, which is 0 by default.
 * @function
 * @type {T.Reduction<"size", import("../arrays/dtypes.js").HostArray, { ddof?: number }>}
 */
export const variance = /* @__PURE__ */ reduction("variance", "ddof");

/**
 * The square root of `variance`.
 * @function
 * @type {typeof variance}
 */
export const std = /* @__PURE__ */ reduction("std", "ddof");

/**
 * The square root of the sum of squares, with no overflow on the way.
 * @function
 * @type {T.Reduction<"size">}
 */
export const norm = /* @__PURE__ */ reduction("norm");

/**
 * The least element, or NaN if there is one.
 * @function
 * @type {T.Reduction<"element", T.RealArray>}
 */
export const min = /* @__PURE__ */ reduction("min");

/**
 * The greatest element, or NaN if there is one.
 * @function
 * @type {typeof min}
 */
export const max = /* @__PURE__ */ reduction("max");

/**
 * The first position of what `min` gives. Without `axis` it counts row after row.
 * @function
 * @type {T.Reduction<"position", T.RealArray>}
 */
export const argmin = /* @__PURE__ */ reduction("argmin");

/**
 * The first position of what `max` gives. Without `axis` it counts row after row.
 * @function
 * @type {typeof argmin}
 */
export const argmax = /* @__PURE__ */ reduction("argmax");

/**
 * Running sums along `axis`. Without one they go through the whole array, row after row, and are a vector.
 * @function
 * @type {<A extends T.Operand, Along extends T.Axis<T.RankOf<A>> | undefined = undefined>(
 *   x: A, options?: { axis?: Along } & T.Into<T.Accumulated<A, Along>>) => T.Accumulated<A, Along>}
 */
export const cumsum = /* @__PURE__ */ declared("cumsum", 1, "axis");

/**
 * Sorts along `axis`, by default the last: ascending, with NaN at the end.
 * @function
 * @type {T.Sorting<"element">}
 */
export const sort = /* @__PURE__ */ declared("sort", 1, "axis");

/**
 * The positions of the elements in the order of `sort`. Equal elements keep their order.
 * @function
 * @type {T.Sorting<"position">}
 */
export const argsort = /* @__PURE__ */ declared("argsort", 1, "axis");

/**
 * The matrix product, as NumPy's `@`. A vector is a row on the left and a column on the right.
 * @function
 * @type {<A extends T.Operand, B extends T.Operand>(a: A, b: B, options?: T.Into<T.Product<A, B>>) => T.Product<A, B>}
 */
export const matmul = /* @__PURE__ */ declared("matmul", 2);

/**
 * Joins arrays along `axis`, by default the first.
 * @function
 * @type {<const Parts extends readonly T.Operand[]>(
 *   list: Parts & T.OfOneRank<Parts>,
 *   options?: { axis?: T.Axis<T.RankOf<Parts[number]>> } & T.Into<T.Joined<Parts>>) => T.Joined<Parts>}
 */
export const concat = (list, options) =>
  during("concat", () => {
    if (!Array.isArray(list) || list.length === 0)
      throw invalid(`expected a list of one or more arrays, as in concat([a, b]); received ${summary(list)}`);
    if (list.length > MAX_PARTS) throw failure("TOO_LARGE", `it joins at most ${MAX_PARTS} arrays at a time`);
    const { out, axis } = optionsOf(options, "axis");
    return compute("concat", [out, axis, list.length, ...list]);
  });

/**
 * A copy in another element type, rounded to nearest even. Complex numbers stay complex.
 * @function
 * @type {<A extends T.Operand,
 *   Class extends T.ElementOf<A> extends T.ComplexArray ? typeof Complex32Array | typeof Complex64Array : T.Dtype>(
 *   x: A, dtype: Class, options?: T.Into<T.Ranked<T.RankOf<A>, ArrayOf<Class>>>) => T.Ranked<T.RankOf<A>, ArrayOf<Class>>}
 */
export const astype = (x, dtype, options) =>
  during("astype", () => compute("astype", [optionsOf(options).out, x, dtypeOfClass(dtype).code]));
