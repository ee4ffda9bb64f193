// Picks elements by a mask, or the distinct ones. How many there are depends on the data, so each gives a promise.

import { axisOf, countOf, denseStrides, isSameShape, shown } from "../arrays/shapes.js";
import { invalid } from "../errors.js";
import { runPrimitive } from "../primitives.js";
import { flagOf, joined, operand, operandOrData } from "./composing.js";
import { compute, optionsOf } from "./compute.js";
import { anyExpr as expr, exprAs } from "./expr.js";
import { inTwoSteps } from "./later.js";
import { typeOf } from "./promotion.js";

/**
 * @import { AnyArray } from "./composing.js"
 * @import * as T from "./types.js"
 */

/**
 * How many elements the mask keeps, and a vector that starts with them; or without x, with their positions.
 * @type {(mask: AnyArray, x?: AnyArray) => AnyArray[]}
 */
const compact = (mask, x) =>
  runPrimitive("compact", mask.device, [typeOf(mask).Complex ? expr`${mask} != 0` : mask, x]).reverse();

/**
 * Picks the elements, or the rows, where a mask is not 0.
 *
 * It is NumPy's `x[mask]`. How many there are depends on the data, so it cannot be recorded, and no `scope` frees its
 * result.
 * @param x Any array. It is taken as it is at the call.
 * @param mask An array or a list, in the shape of x or of its first axes.
 * @option axis The one axis that a vector as the mask picks along. By default the mask covers the first axes.
 * @returns A promise of an array in the type of x, with one axis for those that are picked in place of the mask's.
 * @python np.compress, np.extract
 * @job boolean indexing, mask, select
 * @example
 * const x = array([3, -1, 4]);
 * const positive = await filter(x, expr`${x} > 0`);
 * console.log(await positive.toArray()); // → [3, 4]
 * @type {T.Filter}
 */
export const filter = (/** @type {unknown} */ given, /** @type {unknown} */ test, /** @type {unknown} */ options) =>
  inTwoSteps("filter", () => {
    const [x, { axis }] = [operand(given), optionsOf(options, "axis")];
    const [mask, first] = [operandOrData(test, "mask", x, Float32Array), axisOf(axis ?? 0, x.shape)];
    const end = axis === undefined ? mask.ndim : first + 1;
    if (!isSameShape(mask.shape, x.shape.slice(first, end))) {
      const wanted = axis === undefined ? "that of x or of its first axes" : `[${x.shape[first]}], for axis ${first}`;
      throw invalid(`x has shape ${shown(x.shape)}, so that of mask must be ${wanted}; received ${shown(mask.shape)}`);
    }
    if (mask.ndim === x.ndim) return { arrays: compact(mask, x), finish: (count, [, kept]) => kept.slice`:${count}` };
    return {
      arrays: [...compact(mask), x.reshape(x.shape.toSpliced(first, end - first, countOf(mask.shape)))],
      finish: (count, [, places, rows]) => compute("gather", [rows, places.slice`:${count}`, first]),
    };
  });

/**
 * The indices of the elements that are not 0.
 *
 * How many there are depends on the data, so it cannot be recorded, and no `scope` frees its result.
 * @param x Any array. It is taken as it is at the call.
 * @returns A promise of a list with a vector of `Uint32Array` for each axis.
 * @python np.nonzero, np.flatnonzero, np.argwhere
 * @example
 * const [rows, cols] = await nonzero(array([[0, 7], [8, 0]]));
 * console.log(await rows.toArray(), await cols.toArray()); // → [0, 1] [1, 0]
 * @type {(x: T.Operand) => Promise<T.Positions[]>}
 */
export const nonzero = (given) =>
  inTwoSteps("nonzero", () => {
    const x = operand(given);
    const { shape } = x;
    /** @type {(places: AnyArray) => AnyArray[]} */
    const split = (places) =>
      denseStrides(shape).map(
        (stride, axis) =>
          exprAs(Uint32Array)`const k = floor(${places} / ${stride}); k - floor(k / ${shape[axis]}) * ${shape[axis]}`,
      );
    return {
      arrays: compact(x),
      finish: (count, [, places]) => (shape.length === 1 ? [places.slice`:${count}`] : split(places.slice`:${count}`)),
    };
  });

/**
 * The distinct elements of an array, in ascending order.
 *
 * NaN comes once, at the end. How many there are depends on the data, so it cannot be recorded, and no `scope` frees
 * its result.
 * @param x An array of real numbers. It is taken as it is at the call.
 * @option returnIndex Also gives `index`: where each first occurs. By default false.
 * @option returnInverse Also gives `inverse`: for each element of x, which of them it is. By default false.
 * @option returnCounts Also gives `counts`: how often each occurs. By default false.
 * @returns A promise of a vector in the type of x. With any option it is `{ values, index, inverse, counts }`, of which
 *   the last three are in `Uint32Array`.
 * @python np.unique
 * @job remove duplicates
 * @example
 * const { values, counts } = await unique(array([3, 1, 3]), { returnCounts: true });
 * console.log(await values.toArray(), await counts.toArray()); // → [1, 3] [1, 2]
 * @type {T.Unique}
 */
export const unique = (/** @type {unknown} */ given, /** @type {unknown} */ options = undefined) =>
  inTwoSteps("unique", () => {
    const names = ["returnIndex", "returnInverse", "returnCounts"];
    const flags = optionsOf(options, ...names);
    const [wantsIndex, wantsInverse, wantsCounts] = names.map((name) => flagOf(name, flags[name]));
    const own = operand(given);
    const { shape, size } = own;
    const x = own.reshape(size);
    const order = wantsIndex || wantsInverse ? [compute("sort", [x, 0, true])] : [];
    const sorted = order.length > 0 ? compute("gather", [x, ...order]) : compute("sort", [x]);
    const earlier = joined([sorted.slice`:1`, sorted.slice`:-1`], 0);
    const isFirst = exprAs(Float32Array)`col == 0 || (${sorted} != ${earlier} && !isNaN(${earlier}))`;
    return {
      arrays: [...compact(isFirst), sorted, isFirst, ...order],
      finish(count, [, places, sorted, isFirst, order]) {
        const starts = places.slice`:${count}`;
        const values = compute("gather", [sorted, starts]);
        if (!wantsIndex && !wantsInverse && !wantsCounts) return values;
        /** @type {Record<string, AnyArray>} */
        const results = { values };
        if (wantsIndex) results.index = compute("gather", [order, starts]);
        if (wantsInverse) {
          const groups = exprAs(Uint32Array)`${compute("scan", [exprAs(Float64Array)`${isFirst}`])} - 1`;
          results.inverse = compute("gather", [groups, compute("sort", [order, 0, true])]).reshape(shape);
        }
        if (wantsCounts) {
          const ends = joined([starts, exprAs(Uint32Array, [1], starts.device)`${size}`], 0).slice`1:`;
          results.counts = exprAs(Uint32Array)`${ends} - ${starts}`;
        }
        return results;
      },
    };
  });
