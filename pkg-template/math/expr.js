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
 * Evaluates JavaScript's arithmetic for every element, in one kernel: expr`exp(-${x}) * ${rate} + 1`.
 * Arrays broadcast. Numbers in `${…}` are parameters, so a new value compiles nothing.
 * @function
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
