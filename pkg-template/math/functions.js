// The functions of arrays that are each one primitive. The core checks their arguments.

import { dtypeOfClass } from "../arrays/dtypes.js";
import { during, failure, invalid, summary } from "../errors.js";
import { alone, compute, declared, deviceOf, optionsOf } from "./compute.js";
import { MULTIPLY } from "./sparse-product.js";

/**
 * @import { ArrayOf } from "../arrays/dtypes.js"
 * @import { Complex32Array } from "../classes/Complex32.js"
 * @import { Complex64Array } from "../classes/Complex64.js"
 * @import * as T from "./types.js"
 */

const MAX_PARTS = 4096;

/**
 * Sorts along `axis`, by default the last: ascending, with NaN at the end.
 * @function
 * @type {T.Sorting<"element">}
 */
export const sort = /* @__PURE__ */ declared("sort", "sort", 1, ["axis"], (values) => [...values, false]);

/**
 * The positions of the elements in the order of `sort`. Equal elements keep their order.
 * @function
 * @type {T.Sorting<"position">}
 */
export const argsort = /* @__PURE__ */ declared("argsort", "sort", 1, ["axis"], (values) => [...values, true]);

const denseProduct = /* @__PURE__ */ declared("matmul", "product", 2, []);

/**
 * The matrix product, as NumPy's `@`. A vector is a row on the left and a column on the right. Leading axes broadcast. Either
 * side may be a sparse matrix.
 * @function
 * @type {<A extends T.Factor, B extends T.Factor>(a: A, b: B, options?: T.Into<T.Product<A, B>>) => T.Product<A, B>}
 */
export const matmul = (a, b, options) => (Object(a)[MULTIPLY] ?? Object(b)[MULTIPLY] ?? denseProduct)(a, b, options);

/** @type {(list: unknown) => asserts list is unknown[]} */
export function checkParts(list) {
  if (!Array.isArray(list) || list.length === 0)
    throw invalid(`expected a list of one or more arrays, such as [a, b]; received ${summary(list)}`);
  if (list.length > MAX_PARTS) throw failure("TOO_LARGE", `it joins at most ${MAX_PARTS} arrays at a time`);
}

/**
 * Joins arrays along `axis`, by default the first.
 * @function
 * @type {<const Parts extends readonly T.Operand[]>(
 *   list: Parts & T.OfOneRank<Parts>,
 *   options?: { axis?: T.Axis<T.RankOf<Parts[number]>> } & T.Into<T.Joined<Parts>>) => T.Joined<Parts>}
 */
export const concat = (list, options) =>
  during("concat", () => {
    checkParts(list);
    const { out, axis } = optionsOf(options, "axis", "out");
    return compute("join", [list, axis, out], deviceOf(list));
  });

/**
 * A copy in another element type, rounded to nearest even. Complex numbers stay complex.
 * @function
 * @type {<A extends T.Operand,
 *   Class extends T.ElementOf<A> extends T.ComplexArray ? typeof Complex32Array | typeof Complex64Array : T.Dtype>(
 *   x: A, dtype: Class, options?: T.Into<T.Ranked<T.RankOf<A>, ArrayOf<Class>>>) => T.Ranked<T.RankOf<A>, ArrayOf<Class>>}
 */
export const astype = (x, dtype, options) =>
  during("astype", () => {
    const { out } = optionsOf(options, "out");
    return compute("evaluate", [alone(x), undefined, dtypeOfClass(dtype).code, false, out], deviceOf([x]));
  });
