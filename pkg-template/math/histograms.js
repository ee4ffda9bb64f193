// Counts how often values occur.

import { dtypeOfClass } from "../arrays/dtypes.js";
import { Region } from "../arrays/region.js";
import { MAX_SIZE, shown } from "../arrays/shapes.js";
import { checkCount, during, invalid, summary } from "../errors.js";
import { isPlainObject } from "../realms.js";
import { checkSameShape, composed, flagOf, operand, operandOrData, withOwnResults } from "./composing.js";
import { compute, optionsOf } from "./compute.js";
import { anyExpr as expr, exprAs, inType } from "./expr.js";
import { inTwoSteps } from "./later.js";
import { filling } from "./making.js";
import { summed } from "./promotion.js";
import { reduce } from "./reductions.js";

/**
 * @import { AnyArray } from "./composing.js"
 * @import * as T from "./types.js"
 */

/** @type {(ids: AnyArray, length: number, weights: unknown, out?: unknown) => AnyArray} */
function tally(ids, length, weights, out) {
  const values = weights === undefined ? undefined : operandOrData(weights, "weights", ids);
  if (values) checkSameShape(ids, values, "x and weights");
  return compute("scatter", [ids, length, values, out]);
}

/**
 * Counts how often each whole number occurs.
 *
 * The result has the same bits in every run.
 * @param x An array of whole numbers from 0.
 * @option weights An array or a list in the shape of x, whose elements are added up. By default each counts as 1.
 * @option length How many numbers there may be. By default the largest decides that, so the result is a promise.
 * @option minLength The least length of that promised result, by default 0.
 * @option out With `length`, a vector to write into. By default the result is a new one.
 * @returns A vector with a count for each number, in `Uint32Array`; or with weights, in their type.
 * @throws `OUT_OF_RANGE` if an element is negative, not whole, or not under `length`.
 * @python np.bincount
 * @see segmentSum
 * @example
 * console.log(await bincount(array([0, 2, 2]), { length: 4 }).toArray()); // → [1, 0, 2, 0]
 * @type {T.Bincount}
 */
export const bincount = (/** @type {unknown} */ x, /** @type {any} */ given) => {
  if (isPlainObject(given) && given.length !== undefined) {
    return during("bincount", () => {
      const { length, weights, out } = optionsOf(given, "length", "weights", "out");
      checkCount("length", length, MAX_SIZE);
      return /** @type {any} */ (withOwnResults(() => tally(operand(x), length, weights, out), out));
    });
  }
  return inTwoSteps("bincount", () => {
    const { minLength = 0, weights } = optionsOf(given, "length", "minLength", "weights");
    checkCount("minLength", minLength, MAX_SIZE);
    const ids = operand(x);
    const values = weights === undefined ? [] : [operandOrData(weights, "weights", ids)];
    for (const array of values) checkSameShape(ids, array, "x and weights");
    const largest = ids.size > 0 ? reduce("max", ids, {}) : exprAs(Float32Array, [1], ids.device)`-1`;
    return {
      arrays: [largest, ids, ...values],
      finish(number, [, ids, values]) {
        if (!Number.isInteger(number) || number >= MAX_SIZE)
          throw invalid(`x must have whole numbers under 2³¹; it has ${number}`);
        return tally(ids, Math.max(number + 1, minLength, Math.min(ids.size, 1)), values);
      },
    };
  });
};

/** @type {(x: AnyArray, count: number, range: any) => AnyArray} */
function evenEdges(x, count, range) {
  if (count === 0) throw invalid("bins must not be 0");
  checkCount("bins", count, MAX_SIZE - 2);
  const isRange = Array.isArray(range) && range.length === 2 && range.every(Number.isFinite) && range[0] <= range[1];
  if (range !== undefined && !isRange)
    throw invalid(
      `range must be [lowest, highest], both finite; received ${Array.isArray(range) ? shown(range) : summary(range)}`,
    );
  const [lowest, highest] =
    range ??
    (x.size > 0 ? [expr.min`isFinite(${x}) ? ${x} : Infinity`, expr.max`isFinite(${x}) ? ${x} : -Infinity`] : [0, 1]);
  // As in NumPy, a range that is one number is widened by ½ each way, and without any numbers it is from 0 to 1.
  return filling({ shape: [count + 1], dtype: dtypeOfClass(summed(x)), device: x.device, out: undefined })`
    const margin = ${lowest} == ${highest} ? 0.5 : 0;
    const first = ${lowest} <= ${highest} ? ${lowest} - margin : 0;
    const last = ${lowest} <= ${highest} ? ${highest} + margin : 1;
    const step = isFinite(last - first) ? (last - first) / ${count} : last / ${count} - first / ${count};
    col == ${count} ? last : min(first + col * step, last)`;
}

/** @type {(x: AnyArray, bins: unknown) => AnyArray} */
function givenEdges(x, bins) {
  const edges = operandOrData(bins, "bins", x);
  if (edges.ndim !== 1 || edges.size < 2)
    throw invalid(`bins must be a count, or a list of two or more edges; received shape ${shown(edges.shape)}`);
  const list = Region.of(bins) ? [] : Array.from(/** @type {number[]} */ (bins));
  const wrong = list.findIndex((edge, at) => at > 0 && !(edge >= list[at - 1]));
  if (wrong >= 0) throw invalid(`the edges of bins must ascend, but ${list[wrong]} follows ${list[wrong - 1]}`);
  return inType(summed(edges), edges);
}

/**
 * Counts how many elements lie in each of some bins.
 *
 * Only the last bin includes its upper edge. NaN, and what lies outside, are not counted.
 * @param x An array of real numbers, in any shape.
 * @option bins How many equal ones there are, by default 10; or a list of their edges.
 * @option range The [lowest, highest] of equal bins. By default it holds all the finite elements.
 * @option weights An array or a list in the shape of x, whose elements are added up. By default each counts as 1.
 * @option density Divides by the total and by each bin's width. By default false.
 * @returns `{ counts, edges }`: a vector with an element for each bin, and one that is one longer. Plain counts are in
 *   `Uint32Array`.
 * @throws `INVALID_ARGUMENT` if a list of edges does not ascend.
 * @python np.histogram
 * @example
 * const { counts, edges } = histogram(array([0, 1, 1, 4]), { bins: 2 });
 * console.log(await counts.toArray(), await edges.toArray()); // → [3, 1] [0, 2, 4]
 * @type {T.Histogram}
 */
export const histogram = /* @__PURE__ */ composed(
  "histogram",
  1,
  ["bins", "range", "weights", "density"],
  (options, given) => {
    const [x, { bins = 10, range, weights, density }] = [operand(given), options];
    if (typeof bins !== "number" && range !== undefined)
      throw invalid("range needs bins to be a count, since a list of edges has its own");
    const edges = typeof bins === "number" ? evenEdges(x, bins, range) : givenEdges(x, bins);
    // In the order of a sort, what comes after infinity is NaN.
    const limits = expr`col < ${edges.size - 1} ? ${edges} : ${edges} == Infinity ? NaN : nextafter(${edges}, Infinity)`;
    // The first and the last count are of what lies outside.
    const counts = tally(compute("search", [limits, x, true]), edges.size + 1, weights).slice`1:-1`;
    if (!flagOf("density", density)) return { counts, edges };
    const total = reduce("sum", counts, {});
    return { counts: expr`${counts} / (${edges.slice`1:`} - ${edges.slice`:-1`}) / ${total}`, edges };
  },
);
