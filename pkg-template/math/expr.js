// The template tags that evaluate an expression on elements, or reduce one.

import { Steps } from "../arguments.js";
import { dtypeOfClass } from "../arrays/dtypes.js";
import { Region } from "../arrays/region.js";
import { during, invalid, summary } from "../errors.js";
import { compute, deviceOf, optionsOf } from "./compute.js";
import { parse } from "./parse.js";

/**
 * A template literal gives the same frozen list each time that it is evaluated, so it is parsed once.
 * @type {WeakMap<object, Steps>}
 */
const parsed = new WeakMap();

/**
 * An expression as the core takes it.
 * @type {(text: any, holes: unknown[]) => unknown[]}
 */
export function expressionOf(text, holes) {
  if (!Array.isArray(text) || text.length !== holes.length + 1)
    throw invalid(`it is a template tag, written without brackets: expr\`2 * \${x}\`; received ${summary(text)}`);
  let steps = parsed.get(text);
  if (!steps) {
    // A literal has no text of its own where it has a backslash that JavaScript cannot read.
    steps = new Steps(parse(Array.from(Reflect.get(text, "raw") ?? text, String)));
    if (Object.isFrozen(text)) parsed.set(text, steps);
  }
  return [steps, ...holes];
}

/** @type {(out: unknown, text: unknown, holes: unknown[]) => any} */
const evaluate = (out, text, holes) =>
  during("expr", () => {
    const values = [expressionOf(text, holes), undefined, undefined, undefined, out];
    return compute("evaluate", values, Region.of(out)?.device ?? deviceOf(holes));
  });

/** @param {unknown} out */
function into(out) {
  if (!Region.of(out)) throw invalid(`expr.into: out must be a GPU array; received ${summary(out)}`);
  return (/** @type {unknown} */ text, /** @type {unknown[]} */ ...holes) => evaluate(out, text, holes);
}

/**
 * For composed functions: the tag whose result has this element type, and perhaps this shape.
 * @type {(Class: Function, shape?: number[], device?: GPUDevice) => (text: readonly string[], ...holes: unknown[]) => any}
 */
export const exprAs =
  (Class, shape, device) =>
  (text, ...holes) =>
    compute("evaluate", [expressionOf(text, holes), shape, dtypeOfClass(Class).code], deviceOf(holes, device));

/**
 * The array itself if it has this element type, and else a copy that does.
 * @type {(Class: Function, x: { dtype: Function }) => any}
 */
export const inType = (Class, x) => (x.dtype === Class ? x : exprAs(Class)`${x}`);

/**
 * The array itself if it is real, and else its complex conjugate.
 * @type {(x: import("./composing.js").AnyArray) => import("./composing.js").AnyArray}
 */
export const conjugate = (x) => (dtypeOfClass(x.dtype).Complex ? anyExpr`conj(${x})` : x);

/**
 * It takes options and gives a tag, or is a tag itself.
 * @param {string} kind
 */
function fused(kind) {
  /** @type {(options: Record<string, any>, text: unknown, holes: unknown[]) => any} */
  const reduce = ({ axis, keepDims, out }, text, holes) =>
    during(`expr.${kind}`, () =>
      compute("reduce", [expressionOf(text, holes), kind, axis, keepDims, undefined, out], deviceOf([out, ...holes])),
    );
  return (/** @type {unknown} */ first, /** @type {unknown[]} */ ...rest) => {
    if (Array.isArray(first)) return reduce({}, first, rest);
    const options = during(`expr.${kind}`, () => optionsOf(first, "axis", "keepDims", "out"));
    return (/** @type {unknown} */ text, /** @type {unknown[]} */ ...holes) => reduce(options, text, holes);
  };
}

/**
 * Does arithmetic on every element of some arrays, in one pass over the data.
 *
 * It is a template tag. The text is a JavaScript expression for one element, without `Math.`, and arrays broadcast.
 * Each new text compiles a shader, so put a number that changes in `${…}`, where a new value compiles nothing.
 *
 * - Operators: `+ - * / % **`, `< <= > >= == !=`, `&& || !` and `?:`. True is 1 and false is 0. Both sides of `?:`,
 *   `&&` and `||` are computed.
 * - On 32 bits: `& | ^ ~ << >> >>>`. So `^` is not a power.
 * - Exact functions: `abs sign floor ceil round trunc min max isNaN isFinite`, and C's `copysign nextafter ldexp`.
 * - Elementary functions: `sqrt cbrt hypot pow exp expm1 log log1p log2 log10`, `sin cos tan asin acos atan atan2`,
 *   `sinh cosh tanh asinh acosh atanh`, and `erf erfc lgamma sigmoid`.
 * - Names: `PI E Infinity NaN`, and the imaginary unit `I`. Before the result, `const name = …;` names a value, which
 *   is computed once.
 * - The element's indices: `index(axis)`, and `row` and `col` for the last two axes. A vector is one row.
 * - For complex arrays: `+ - * / ** == !=`, `exp log sqrt pow`, `conj re im abs isNaN isFinite`, and `?:` with a real
 *   test.
 *
 * An expression with more than about seven full-sized arrays, or a dozen elementary functions in f64, takes several
 * passes and stores parts.
 * @usage expr`text with ${holes}`
 * @param text The expression. For one that is made at run time, call `expr(parts, ...holes)` with a list of the parts
 *   around the holes.
 * @param holes What each `${…}` holds: an array, or a number, which takes the arrays' type.
 * @returns An array of the shape that they broadcast to, in their widest type.
 * @throws `INVALID_ARGUMENT` for a mistake in the text, with its place; for a chain such as `a < b < c`; or for a
 *   number that the type would make infinite or zero.
 * @throws `TOO_LARGE` past 500 terms or 20,000 characters.
 * @python np.add, np.subtract, np.multiply, np.divide, np.power, np.sqrt, np.exp, np.log, np.sin, np.cos, np.tanh,
 *   np.abs, np.round, np.floor, np.where, np.clip, np.maximum, np.minimum, np.isnan, np.real, np.imag, np.conj
 * @job absolute value, add, elementwise arithmetic, formula, map, compare, clamp, square root
 * @see expr.into, expr.sum
 * @example
 * const x = array([-4, 9]);
 * console.log(await expr`${x} < 0 ? 0 : sqrt(${x}) * ${10}`.toArray()); // → [0, 30]
 * @type {import("./types.js").Expr}
 */
export const expr = /* @__PURE__ */ Object.assign(
  (/** @type {unknown} */ text, /** @type {unknown[]} */ ...holes) => evaluate(undefined, text, holes),
  {
    into,
    sum: /* @__PURE__ */ fused("sum"),
    mean: /* @__PURE__ */ fused("mean"),
    min: /* @__PURE__ */ fused("min"),
    max: /* @__PURE__ */ fused("max"),
    argmin: /* @__PURE__ */ fused("argmin"),
    argmax: /* @__PURE__ */ fused("argmax"),
  },
);

/** For composed functions, whose operands have any rank and type. */
export const anyExpr = /** @type {import("./types.js").Untyped} */ (/** @type {unknown} */ (expr));
