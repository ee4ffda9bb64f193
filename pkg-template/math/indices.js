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
 * Picks elements, or rows, by their indices.
 * @param x Any array.
 * @param indices A list or an array of whole numbers. Negative ones count from the end.
 * @option axis The axis that they index. By default they index the whole array, row after row.
 * @returns The shape of x with that of the indices in place of the axis, or without `axis` just theirs. It is in the
 *   type of x.
 * @throws `OUT_OF_RANGE` if an index is.
 * @python np.take
 * @job fancy indexing, gather, look up, select rows
 * @example
 * console.log(await take(array([[1, 2], [3, 4]]), [-1, 0], { axis: 0 }).toArray()); // → [[3, 4], [1, 2]]
 * @type {<A extends T.Operand, const Indices extends T.Numeric, Along extends T.Axis<T.RankOf<A>> | undefined = undefined>(
 *   x: A, indices: Indices, options?: { axis?: Along } & T.Into<T.Taken<A, Indices, Along>>
 * ) => T.Taken<A, Indices, Along>}
 */
export const take = /* @__PURE__ */ composed("take", 2, ["axis", "out"], ({ axis, out }, x, indices) =>
  compute("gather", [x, operandOrData(indices, "indices", x), axis, false, out]),
);

/**
 * Picks from each line by indices of its own, as `argsort` gives them.
 * @param x Any array.
 * @param indices Whole numbers, with as many axes as x. Negative ones count from the end.
 * @option axis The axis that they index, by default the last.
 * @returns The shape of the indices, in the type of x.
 * @throws `OUT_OF_RANGE` if an index is.
 * @python np.take_along_axis
 * @example
 * console.log(await takeAlong(array([[1, 2], [3, 4]]), [[1], [0]]).toArray()); // → [[2], [3]]
 * @type {T.Rearranging<[indices: T.Numeric], { axis?: number }>}
 */
export const takeAlong = /* @__PURE__ */ composed("takeAlong", 2, ["axis", "out"], ({ axis = -1, out }, x, indices) =>
  compute("gather", [x, operandOrData(indices, "indices", x), axis, true, out]),
);

/**
 * The k largest elements of each line, and their positions.
 *
 * NaN counts as larger than any number, and the lowest position comes first in a tie.
 * @param x An array of real numbers.
 * @param k How many, up to the length of a line.
 * @option axis By default the last.
 * @option largest By default true. With false it gives the smallest, from the least on.
 * @returns `{ values, indices }`, from the largest on. Both have the shape of x with k along the axis: one in its type,
 *   and one in `Uint32Array`.
 * @python np.argpartition, torch.topk
 * @job nearest neighbours, best few
 * @example
 * const { values, indices } = topK(array([5, 1, 9]), 2);
 * console.log(await values.toArray(), await indices.toArray()); // → [9, 5] [2, 0]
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
 * Finds where each value would go in a sorted vector.
 * @param sorted A vector that ascends.
 * @param values A number, a list or an array.
 * @option side With `"left"`, the default, a value goes before the elements that equal it, and with `"right"` after
 *   them.
 * @returns The shape of the values, in `Uint32Array`.
 * @throws `INVALID_ARGUMENT` if the vector is not sorted. That spoils the result.
 * @python np.searchsorted, np.digitize
 * @job binary search
 * @example
 * console.log(await searchsorted(array([10, 20, 30]), [20, 25]).toArray()); // → [1, 2]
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
 * Adds up elements, or rows, by the group that each belongs to.
 *
 * The result has the same bits in every run.
 * @param x Any array.
 * @param ids A whole number for each of its elements, or for each place along its first axes.
 * @param count The number of groups.
 * @returns The shape of x with `count` in place of the axes of the ids, in its type, or f64 for integers.
 * @throws `OUT_OF_RANGE` if an id is not from 0 to count − 1.
 * @python np.add.at, jax.ops.segment_sum
 * @job group by, scatter add
 * @example
 * console.log(await segmentSum(array([1, 2, 4]), [2, 0, 2], 3).toArray()); // → [2, 0, 5]
 * @type {<A extends T.Operand, const Ids extends T.Numeric>(x: A, ids: Ids, count: number,
 *   options?: T.Into<T.Segments<A, Ids>>) => T.Segments<A, Ids>}
 */
export const segmentSum = /* @__PURE__ */ composed("segmentSum", 3, ["out"], ({ out }, x, ids, count) => {
  checkCount("count", count, MAX_SIZE);
  return compute("scatter", [operandOrData(ids, "ids", x), count, operand(x), out]);
});
