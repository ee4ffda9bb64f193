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
 * The sum along one `axis` or a list of them, or else of the whole array. `skipNaN` leaves NaN out, here and below.
 * @function
 * @type {T.Reduction<"sum">}
 */
export const sum = /* @__PURE__ */ reduction("sum", sumOfNumbers);

/**
 * The mean along `axis`, or of the whole array.
 * @function
 * @type {T.Reduction<"sum">}
 */
export const mean = /* @__PURE__ */ reduction("mean", meanOfNumbers);

/**
 * The sum of squared deviations from the mean, divided by their number less `ddof`, which is 0 by default.
 * @function
 * @type {T.Reduction<"size", HostArray, T.Skipping & { ddof?: number }>}
 */
export const variance = /* @__PURE__ */ reduction("variance", varianceOfNumbers, "ddof");

/**
 * The square root of `variance`.
 * @function
 * @type {typeof variance}
 */
export const std = /* @__PURE__ */ reduction(
  "std",
  (x, options) => expr`sqrt(${varianceOfNumbers(x, options)})`,
  "ddof",
);

/**
 * The least element, or NaN if there is one.
 * @function
 * @type {T.Reduction<"element", T.RealArray>}
 */
export const min = /* @__PURE__ */ reduction("min", (x, options) => extremeOfNumbers("min", x, options));

/**
 * The greatest element, or NaN if there is one.
 * @function
 * @type {typeof min}
 */
export const max = /* @__PURE__ */ reduction("max", (x, options) => extremeOfNumbers("max", x, options));

/**
 * The first position of what `min` gives. Through several axes it counts row after row.
 * @function
 * @type {T.Reduction<"position", T.RealArray>}
 */
export const argmin = /* @__PURE__ */ reduction("argmin", /* @__PURE__ */ positionOfNumber("min"));

/**
 * The first position of what `max` gives. Through several axes it counts row after row.
 * @function
 * @type {typeof argmin}
 */
export const argmax = /* @__PURE__ */ reduction("argmax", /* @__PURE__ */ positionOfNumber("max"));

/** @type {(name: string, fn: (x: AnyArray, options: Options) => AnyArray) => any} */
const ofMask = (name, fn) =>
  composed(name, 1, ["axis", "keepDims", "out"], ({ axis, keepDims }, x) => fn(operand(x), { axis, keepDims }));

/**
 * How many elements are not 0, NaN included.
 * @function
 * @type {T.Reduction<"position", HostArray, unknown>}
 */
export const countNonzero = /* @__PURE__ */ ofMask("countNonzero", (x, options) => {
  const count = expr.sum(options)`${x} == 0 ? 0 : ${countingOne(x, options.axis)}`;
  return exprAs(Uint32Array)`${count}`;
});

/**
 * 1 if some element is not 0, and else 0.
 * @function
 * @type {T.Reduction<"truth", HostArray, unknown>}
 */
export const any = /* @__PURE__ */ ofMask(
  "any",
  (x, options) => exprAs(Float32Array)`${expr.sum(options)`${x} != 0`} > 0`,
);

/**
 * 1 if no element is 0, and else 0.
 * @function
 * @type {typeof any}
 */
export const all = /* @__PURE__ */ ofMask(
  "all",
  (x, options) => exprAs(Float32Array)`${expr.sum(options)`${x} == 0`} == 0`,
);
