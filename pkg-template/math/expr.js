// The template tag that evaluates an expression on elements.

import { Region } from "../arrays/region.js";
import { during, invalid, summary } from "../errors.js";
import { compute } from "./compute.js";
import { parse } from "./parse.js";

/**
 * A template literal gives the same frozen list each time that it is evaluated, so it is parsed once.
 * @type {WeakMap<object, number[]>}
 */
const parsed = new WeakMap();

/** @type {(text: any, holeCount: number) => number[]} */
export function stepsOf(text, holeCount) {
  if (!Array.isArray(text) || text.length !== holeCount + 1)
    throw invalid(`it is a template tag, written without brackets: expr\`2 * \${x}\`; received ${summary(text)}`);
  let steps = parsed.get(text);
  if (!steps) {
    // A literal has no text of its own where it has a backslash that JavaScript cannot read.
    steps = parse(Array.from(Reflect.get(text, "raw") ?? text, String));
    if (Object.isFrozen(text)) parsed.set(text, steps);
  }
  return steps;
}

/** @type {(out: unknown, text: unknown, holes: unknown[]) => any} */
const evaluate = (out, text, holes) =>
  during("expr", () => {
    const steps = stepsOf(text, holes.length);
    return compute("expr", [out, undefined, undefined, holes.length, ...holes], { steps });
  });

/** @param {unknown} out */
function into(out) {
  if (!Region.of(out)) throw invalid(`expr.into: out must be a GPU array; received ${summary(out)}`);
  return (/** @type {unknown} */ text, /** @type {unknown[]} */ ...holes) => evaluate(out, text, holes);
}

/**
 * Evaluates JavaScript's arithmetic for every element, in one kernel: expr`exp(-${x}) * ${rate} + 1`.
 * Arrays broadcast. Numbers in `${…}` are parameters, so a new value compiles nothing.
 * @function
 * @type {import("./types.js").Expr}
 */
export const expr = /* @__PURE__ */ Object.assign(
  (/** @type {unknown} */ text, /** @type {unknown[]} */ ...holes) => evaluate(undefined, text, holes),
  { into },
);
