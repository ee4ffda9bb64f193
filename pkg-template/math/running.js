// Running totals, products, and their inverse: differences.

import { axisOf } from "../arrays/shapes.js";
import { checkCount } from "../errors.js";
import { along, composed, flagOf, joined, linesOf, operand, operandOrData, shapedAs } from "./composing.js";
import { compute } from "./compute.js";
import { anyExpr as expr, exprAs } from "./expr.js";
import { realPart, summed, typeOf, widened } from "./promotion.js";

/**
 * @import { AnyArray } from "./composing.js"
 * @import * as T from "./types.js"
 */

/** @type {(x: AnyArray, skipNaN: unknown, neutral: number) => AnyArray} */
const terms = (x, skipNaN, neutral) =>
  flagOf("skipNaN", skipNaN) ? exprAs(summed(x))`isNaN(${x}) ? ${neutral} : ${x}` : x;

/**
 * Running sums.
 *
 * They are added in pieces, so their last bits differ from a plain loop's. Even so, a term that is not negative never
 * lowers the sum, and 0 leaves it as it is.
 * @param x Any array.
 * @returns Its shape, or without `axis` a vector; in its type, or f64 for integers.
 * @python np.cumsum, np.cumulative_sum, np.nancumsum
 * @job cumulative sum, cumulative sum, prefix sum, scan, running total
 * @example
 * console.log(await cumsum(array([1, 2, 3])).toArray()); // → [1, 3, 6]
 * @type {T.Running}
 */
export const cumsum = /* @__PURE__ */ composed("cumsum", 1, ["axis", "skipNaN", "out"], ({ axis, skipNaN, out }, x) =>
  compute("scan", [terms(operand(x), skipNaN, 0), axis, false, out]),
);

/** @type {(x: AnyArray, powers: AnyArray) => AnyArray} x · 2^powers */
function scaled(x, powers) {
  const tag = exprAs(summed(x));
  return typeOf(x).Complex
    ? tag`ldexp(re(${x}), ${powers}) + ldexp(im(${x}), ${powers}) * I`
    : tag`ldexp(${x}, ${powers})`;
}

/**
 * The GPU multiplies stretches of a line by themselves, and such a product could overflow where the running one does not. So
 * each factor is scaled by the power of two that keeps the running product near 1, and those powers are put back at the end.
 * @type {(x: AnyArray, axis: number) => AnyArray}
 */
function runningProducts(x, axis) {
  const levels = expr`const size = abs(${x}); size && isFinite(size) ? log2(size) : 0`;
  const totals = compute("scan", [exprAs(Float64Array)`${levels}`, axis]);
  const earlier = joined([expr`${along(totals, axis, ":1")} * 0`, along(totals, axis, ":-1")], axis);
  const real = exprAs(realPart(x));
  const products = compute("scan", [scaled(x, real`round(${earlier}) - round(${totals})`), axis, true]);
  return scaled(products, real`round(${totals})`);
}

/**
 * Running products.
 * @param x Any array.
 * @returns Its shape, or without `axis` a vector; in its type, or f64 for integers.
 * @python np.cumprod, np.cumulative_prod, np.nancumprod
 * @job cumulative product
 * @example
 * console.log(await cumprod(array([2, 3, 4])).toArray()); // → [2, 6, 24]
 * @type {T.Running}
 */
export const cumprod = /* @__PURE__ */ composed(
  "cumprod",
  1,
  ["axis", "skipNaN", "out"],
  ({ axis, skipNaN }, given) => {
    const x = terms(operand(given), skipNaN, 1);
    return axis === undefined ? runningProducts(x.reshape(-1), 0) : runningProducts(x, axisOf(axis, x.shape));
  },
);

/**
 * Multiplies the elements together, of the whole array or along some axes.
 *
 * It overflows only if the result does.
 * @param x Any array.
 * @returns An array without those axes, in the type of x, or f64 for integers.
 * @python np.prod, np.nanprod
 * @example
 * console.log(await prod(array([2, 3, 4])).item()); // → 24
 * @type {T.Reduction<"sum">}
 */
export const prod = /* @__PURE__ */ composed("prod", 1, ["axis", "keepDims", "skipNaN", "out"], (options, given) => {
  const { lines, shape } = linesOf(terms(operand(given), options.skipNaN, 1), options);
  const [count, length] = lines.shape;
  return shapedAs(
    length > 0 ? runningProducts(lines, 1).slice`:, -1` : exprAs(summed(lines), [count], lines.device)`1`,
    shape,
  );
});

/**
 * Each element less the one before it.
 * @param x Any array.
 * @option n How many times to do that, by default 1.
 * @option axis By default the last.
 * @option prepend A number or an array, which is first joined to the start. By default there is none.
 * @option append One that is joined to the end. By default there is none.
 * @returns An array that is n shorter along that axis, in floats.
 * @python np.diff
 * @job differences
 * @example
 * console.log(await diff(array([1, 4, 9]), { prepend: 0 }).toArray()); // → [1, 3, 5]
 * @type {T.Differences}
 */
export const diff = /* @__PURE__ */ composed("diff", 1, ["n", "axis", "prepend", "append", "out"], (options, given) => {
  const { n = 1, prepend, append } = options;
  let x = operand(given);
  const axis = axisOf(options.axis ?? -1, x.shape);
  checkCount("n", n);
  /** @type {(value: unknown, name: string) => AnyArray[]} */
  const end = (value, name) => {
    if (value === undefined) return [];
    const array = operandOrData(value, name, x, widened(typeOf(x)).Host);
    return [typeof value === "number" ? array.broadcastTo(x.shape.with(axis, 1)) : array];
  };
  if (prepend !== undefined || append !== undefined)
    x = joined([...end(prepend, "prepend"), x, ...end(append, "append")], axis);
  for (let done = 0; done < n && x.shape[axis] > 0; done++)
    x = expr`${along(x, axis, "1:")} - ${along(x, axis, ":-1")}`;
  return x.dtype === widened(typeOf(x)).Host ? x : expr`${x}`;
});
