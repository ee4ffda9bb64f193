// Picks and adds elements by their indices, which may be on the GPU or on the host, and finds such indices.

import { axisOf, MAX_SIZE, shown } from "../arrays/shapes.js";
import { checkCount } from "../errors.js";
import { runPrimitive } from "../primitives.js";
import { along, composed, flagOf, operand, operandOrData, wordOf } from "./composing.js";
import { compute } from "./compute.js";
import { exprAs } from "./expr.js";
import { moved } from "./promotion.js";

/** @import * as T from "./types.js" */

/**
 * Picks along `axis`, or from the whole array, row after row. The indices are a list or an array of whole numbers, and
 * negative ones count from the end. One that is out of range spoils the result.
 * @function
 * @type {<A extends T.Operand, const Indices extends T.Numeric, Along extends T.Axis<T.RankOf<A>> | undefined = undefined>(
 *   x: A, indices: Indices, options?: { axis?: Along } & T.Into<T.Taken<A, Indices, Along>>
 * ) => T.Taken<A, Indices, Along>}
 */
export const take = /* @__PURE__ */ composed("take", 2, ["axis", "out"], ({ axis, out }, x, indices) =>
  compute("gather", [x, operandOrData(indices, "indices", x), axis, false, out]),
);

/**
 * The same where each line along `axis`, by default the last, has indices of its own, as `argsort` gives them.
 * @function
 * @type {T.Rearranging<[indices: T.Numeric], { axis?: number }>}
 */
export const takeAlong = /* @__PURE__ */ composed("takeAlong", 2, ["axis", "out"], ({ axis = -1, out }, x, indices) =>
  compute("gather", [x, operandOrData(indices, "indices", x), axis, true, out]),
);

/**
 * The k largest elements along `axis`, by default the last, from the largest on; or if `largest` is false, the smallest. NaN
 * counts as larger than any number, and the lowest position comes first in a tie.
 * @function
 * @type {<A extends T.Operand<T.RealArray>>(x: A, k: number, options?: { axis?: T.Axis<T.RankOf<A>>, largest?: boolean })
 *   => { values: T.Ranked<T.RankOf<A>, T.Moved<T.ElementOf<A>>>, indices: T.Ranked<T.RankOf<A>, Uint32Array> }}
 */
export const topK = /* @__PURE__ */ composed("topK", 2, ["axis", "largest"], (options, given, k) => {
  const x = operand(given);
  const [axis, isLargest] = [axisOf(options.axis ?? -1, x.shape), flagOf("largest", options.largest) ?? true];
  checkCount(`k, for axis ${axis} of shape ${shown(x.shape)},`, k, x.shape[axis]);
  if (isLargest && moved(x) === Float32Array) {
    const [values, indices] = runPrimitive("largest", x.device, [x, k, axis]);
    return { values, indices };
  }
  // A sort keeps ties in their order. So one of the reversed line, read backwards, has them in their order too.
  const order = compute("sort", [isLargest ? x.flip(axis) : x, axis, true]);
  const picked = along(isLargest ? order.flip(axis) : order, axis, `:${k}`);
  const indices = isLargest ? exprAs(Uint32Array)`${x.shape[axis] - 1} - ${picked}` : picked;
  return { values: compute("gather", [x, indices, axis, true]), indices };
});

/**
 * Where each value would go in a sorted vector: before the elements that equal it, or if `side` is "right" after them. If
 * the vector is not sorted, the result is spoiled.
 * @function
 * @type {<const Values extends T.Numeric>(sorted: T.Operand<T.RealArray>, values: Values,
 *   options?: { side?: "left" | "right" } & T.Into<T.Found<Values>>) => T.Found<Values>}
 */
export const searchsorted = /* @__PURE__ */ composed(
  "searchsorted",
  2,
  ["side", "out"],
  ({ side, out }, given, values) => {
    const [sorted, isRight] = [operand(given, "sorted"), wordOf("side", side, ["left", "right"]) === "right"];
    return compute("search", [sorted, operandOrData(values, "values", sorted), isRight, out]);
  },
);

/**
 * For each id from 0 up to `count`, the sum of the elements or rows of x that have it. An id that is out of range spoils
 * the result.
 * @function
 * @type {<A extends T.Operand, const Ids extends T.Numeric>(x: A, ids: Ids, count: number,
 *   options?: T.Into<T.Segments<A, Ids>>) => T.Segments<A, Ids>}
 */
export const segmentSum = /* @__PURE__ */ composed("segmentSum", 3, ["out"], ({ out }, x, ids, count) => {
  checkCount("count", count, MAX_SIZE);
  return compute("scatter", [operandOrData(ids, "ids", x), count, operand(x), out]);
});
