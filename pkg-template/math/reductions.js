// The functions that give one number for each line along some axes.

import { axesOf, countOf } from "../arrays/shapes.js";
import { during, invalid, summary } from "../errors.js";
import { composed, flagOf, operand, withOwnResults } from "./composing.js";
import { alone, compute, deviceOf, optionsOf } from "./compute.js";
import { anyExpr as expr, exprAs } from "./expr.js";
import { isInteger, realPart, summed, typeOf } from "./promotion.js";

/**
 * @import { HostArray } from "../arrays/dtypes.js"
 * @import { AnyArray } from "./composing.js"
 * @import * as T from "./types.js"
 * @typedef {{ axis?: any, keepDims?: any, ddof?: any, out?: unknown }} Options
 */

/** f32 holds every whole number up to this. */
export const F32_INTEGERS = 2 ** 24;

/** @type {(kind: string, x: unknown, options: Options) => any} */
export const reduce = (kind, x, { axis, keepDims, ddof, out }) =>
  compute("reduce", [alone(x), kind, axis, keepDims, ddof, out], deviceOf([x]));

/**
 * The number 1, in a type that can count the elements of a line exactly.
 * @type {(x: AnyArray, axis: unknown) => AnyArray | number}
 */
function countingOne(x, axis) {
  const isLong = countOf(axesOf(axis, x.shape).map((at) => x.shape[at])) > F32_INTEGERS;
  return isLong ? exprAs(Float64Array, [1], x.device)`1` : 1;
}

/** @type {(x: AnyArray, options: Options) => AnyArray} */
export const countNumbers = (x, { axis, keepDims }) =>
  expr.sum({ axis, keepDims })`isNaN(${x}) ? 0 : ${countingOne(x, axis)}`;

/** @type {(x: AnyArray, options: Options) => AnyArray} */
const sumOfNumbers = (x, { axis, keepDims }) => expr.sum({ axis, keepDims })`isNaN(${x}) ? 0 : ${x}`;

/** @type {(x: AnyArray, options: Options) => AnyArray} */
const meanOfNumbers = (x, options) => exprAs(summed(x))`${sumOfNumbers(x, options)} / ${countNumbers(x, options)}`;

/** @param {unknown} ddof */
export function checkFreedom(ddof) {
  if (typeof ddof !== "number" || !(ddof >= 0))
    throw invalid(`ddof must be a number that is not negative; received ${summary(ddof)}`);
}

/** @type {(x: AnyArray, options: Options) => AnyArray} */
function varianceOfNumbers(x, options) {
  const { axis, keepDims, ddof = 0 } = options;
  checkFreedom(ddof);
  const centre = meanOfNumbers(x, { axis, keepDims: true });
  const squares = expr.sum({
    axis,
    keepDims,
  })`const gap = ${x} - ${centre}; isNaN(${x}) ? 0 : re(gap) ** 2 + im(gap) ** 2`;
  const count = countNumbers(x, options);
  return exprAs(realPart(x))`${count} > ${ddof} ? ${squares} / (${count} - ${ddof}) : NaN`;
}

/** @type {(kind: "min" | "max", x: AnyArray, options: Options) => AnyArray} */
function extremeOfNumbers(kind, x, options) {
  const { axis, keepDims } = options;
  const found = expr[kind]({ axis, keepDims })`isNaN(${x}) ? ${kind === "min" ? Infinity : -Infinity} : ${x}`;
  return exprAs(found.dtype)`${countNumbers(x, options)} ? ${found} : NaN`;
}

/** @type {(kind: "min" | "max") => (x: AnyArray, options: Options) => AnyArray} */
const positionOfNumber =
  (kind) =>
  (x, { axis, keepDims }) =>
    expr.argmax({ axis, keepDims })`${x} == ${extremeOfNumbers(kind, x, { axis, keepDims: true })}`;

/**
 * `ofNumbers` computes it with `skipNaN`.
 * @type {(kind: string, ofNumbers: (x: AnyArray, options: Options) => AnyArray, ...more: string[]) => any}
 */
const reduction =
  (kind, ofNumbers, ...more) =>
  (/** @type {unknown} */ x, /** @type {unknown} */ given) =>
    during(kind, () => {
      const options = optionsOf(given, "axis", "keepDims", "skipNaN", ...more, "out");
      if (!flagOf("skipNaN", options.skipNaN)) return reduce(kind, x, options);
      return withOwnResults(() => {
        const array = operand(x);
        return isInteger(typeOf(array)) ? reduce(kind, array, options) : ofNumbers(array, options);
      }, options.out);
    });

/**
 * Adds up the elements, of the whole array or along some axes.
 * @param x Any array.
 * @returns An array without those axes, in the type of x, or f64 for integers. A single number is a vector of one.
 * @python np.sum, np.nansum
 * @job total
 * @see expr.sum
 * @example
 * const A = array([[1, 2], [3, 4]]);
 * console.log(await sum(A).item(), await sum(A, { axis: 0 }).toArray()); // → 10 [4, 6]
 * @type {T.Reduction<"sum">}
 */
export const sum = /* @__PURE__ */ reduction("sum", sumOfNumbers);

/**
 * The mean, of the whole array or along some axes.
 *
 * It overflows only if the result does.
 * @param x Any array.
 * @returns An array without those axes, in the type of x, or f64 for integers. A single number is a vector of one.
 * @python np.mean, np.nanmean, np.average
 * @job average
 * @example
 * console.log(await mean(array([[1, 2], [3, NaN]]), { axis: 1, skipNaN: true }).toArray()); // → [1.5, 3]
 * @type {T.Reduction<"sum">}
 */
export const mean = /* @__PURE__ */ reduction("mean", meanOfNumbers);

/**
 * The variance: the mean of the squared distances from the mean.
 *
 * It overflows only if the result does.
 * @param x Any array.
 * @option ddof What is taken off their number before the sum is divided by it: by default 0, and 1 for a sample.
 * @returns A real array without the axes that are gone through, in the precision of x, or f64 for integers.
 * @python np.var, np.nanvar
 * @see std
 * @example
 * console.log(await variance(array([1, 3, 5]), { ddof: 1 }).item()); // ≈ 4
 * @type {T.Reduction<"size", HostArray, T.Skipping & { ddof?: number }>}
 */
export const variance = /* @__PURE__ */ reduction("variance", varianceOfNumbers, "ddof");

/**
 * The standard deviation, which is the square root of the `variance`.
 *
 * It overflows only if the result does.
 * @param x Any array.
 * @option ddof What is taken off the number of elements before it divides: by default 0, and 1 for a sample.
 * @returns A real array without the axes that are gone through, in the precision of x, or f64 for integers.
 * @python np.std, np.nanstd
 * @job standard deviation, spread
 * @example
 * console.log(await std(array([2, 4, 4, 4, 5, 5, 7, 9])).item()); // ≈ 2
 * @type {typeof variance}
 */
export const std = /* @__PURE__ */ reduction(
  "std",
  (x, options) => expr`sqrt(${varianceOfNumbers(x, options)})`,
  "ddof",
);

/**
 * The least element, of the whole array or along some axes.
 *
 * If there is a NaN, it gives that. For the lesser of two arrays, use `min` in an `expr`.
 * @param x An array of real numbers.
 * @returns An array without those axes, in the type of x.
 * @throws `INVALID_ARGUMENT` if there are no elements to choose from.
 * @python np.min, np.amin, np.nanmin
 * @job minimum, minimum, smallest
 * @example
 * console.log(await min(array([[4, 2], [3, 9]]), { axis: 1 }).toArray()); // → [2, 3]
 * @type {T.Reduction<"element", T.RealArray>}
 */
export const min = /* @__PURE__ */ reduction("min", (x, options) => extremeOfNumbers("min", x, options));

/**
 * The greatest element, of the whole array or along some axes.
 *
 * If there is a NaN, it gives that. For the greater of two arrays, use `max` in an `expr`.
 * @param x An array of real numbers.
 * @returns An array without those axes, in the type of x.
 * @throws `INVALID_ARGUMENT` if there are no elements to choose from.
 * @python np.max, np.amax, np.nanmax
 * @job maximum, maximum, largest
 * @example
 * console.log(await max(array([[4, 2], [3, 9]])).item()); // → 9
 * @type {typeof min}
 */
export const max = /* @__PURE__ */ reduction("max", (x, options) => extremeOfNumbers("max", x, options));

/**
 * The first position of the least element, or of a NaN if there is one.
 *
 * Through several axes it counts row after row.
 * @param x An array of real numbers.
 * @returns An array without the axes that are searched, in `Uint32Array`.
 * @throws `INVALID_ARGUMENT` if there are no elements to choose from.
 * @python np.argmin, np.nanargmin
 * @job index of the minimum
 * @example
 * console.log(await argmin(array([4, 2, 2])).item()); // → 1
 * @type {T.Reduction<"position", T.RealArray>}
 */
export const argmin = /* @__PURE__ */ reduction("argmin", /* @__PURE__ */ positionOfNumber("min"));

/**
 * The first position of the greatest element, or of a NaN if there is one.
 *
 * Through several axes it counts row after row.
 * @param x An array of real numbers.
 * @returns An array without the axes that are searched, in `Uint32Array`.
 * @throws `INVALID_ARGUMENT` if there are no elements to choose from.
 * @python np.argmax, np.nanargmax
 * @job index of the maximum
 * @example
 * console.log(await argmax(array([[4, 2], [3, 9]]), { axis: 1 }).toArray()); // → [0, 1]
 * @type {typeof argmin}
 */
export const argmax = /* @__PURE__ */ reduction("argmax", /* @__PURE__ */ positionOfNumber("max"));

/** @type {(name: string, fn: (x: AnyArray, options: Options) => AnyArray) => any} */
const ofMask = (name, fn) =>
  composed(name, 1, ["axis", "keepDims", "out"], ({ axis, keepDims }, x) => fn(operand(x), { axis, keepDims }));

/**
 * Counts the elements that are not 0, NaN among them.
 * @param x Any array, such as a mask from `expr`.
 * @returns An array without the axes that are gone through, in `Uint32Array`.
 * @python np.count_nonzero
 * @example
 * console.log(await countNonzero(array([0, 5, NaN])).item()); // → 2
 * @type {T.Reduction<"position", HostArray, unknown>}
 */
export const countNonzero = /* @__PURE__ */ ofMask("countNonzero", (x, options) => {
  const count = expr.sum(options)`${x} == 0 ? 0 : ${countingOne(x, options.axis)}`;
  return exprAs(Uint32Array)`${count}`;
});

/**
 * Tells whether some element is not 0.
 * @param x Any array, such as a mask from `expr`. NaN is not 0.
 * @returns An array of 1 or 0 without the axes that are gone through, in f32.
 * @python np.any
 * @example
 * console.log(await any(expr`${array([1, 5])} > 4`).item()); // → 1
 * @type {T.Reduction<"truth", HostArray, unknown>}
 */
export const any = /* @__PURE__ */ ofMask(
  "any",
  (x, options) => exprAs(Float32Array)`${expr.sum(options)`${x} != 0`} > 0`,
);

/**
 * Tells whether no element is 0.
 * @param x Any array, such as a mask from `expr`. NaN is not 0.
 * @returns An array of 1 or 0 without the axes that are gone through, in f32.
 * @python np.all
 * @example
 * console.log(await all(expr`${array([1, 5])} > 4`).item()); // → 0
 * @type {typeof any}
 */
export const all = /* @__PURE__ */ ofMask(
  "all",
  (x, options) => exprAs(Float32Array)`${expr.sum(options)`${x} == 0`} == 0`,
);
