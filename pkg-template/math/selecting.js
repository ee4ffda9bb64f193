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
 * The elements where the mask is not 0, as NumPy's x[mask]. A mask for only the first axes picks whole rows. With `axis`, it
 * is a vector that picks along that.
 * @function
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
 * The indices of the elements that are not 0: a vector for each axis.
 * @function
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
 * The distinct elements in ascending order, with NaN once at the end. With any of the options, they are `values`, beside where
 * each first occurs, how often it does, and for each element which of them it is.
 * @function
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
