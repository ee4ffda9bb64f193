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
 * Running sums along `axis`. Without one they go through the whole array, row after row, and are a vector.
 * @function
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
 * Running products, as `cumsum` has sums.
 * @function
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
 * The product along `axis`, or of the whole array. It overflows only if the result does.
 * @function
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
 * Each element less the one before it along `axis`, by default the last, and that `n` times over. `prepend` and `append` are
 * first joined to the ends.
 * @function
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
