// All that `matmul` and gradients know of `ferroblas/sparse`, so that a program without it does not download it.

import { compute } from "./compute.js";

/**
 * @import { Pattern } from "../sparse/pattern.js"
 * @import { AnyArray } from "./composing.js"
 */

/** Names the method to which `matmul` hands its arguments, if either has it. */
export const MULTIPLY = /* @__PURE__ */ Symbol("ferroblas.multiply");

/**
 * Leads from the primitive's `starts` back to their pattern, whose transpose a gradient needs.
 * @type {WeakMap<object, Pattern>}
 */
export const PATTERNS = /* @__PURE__ */ new WeakMap();

/** @type {(pattern: Pattern, values: AnyArray, x: AnyArray, out?: unknown) => AnyArray} */
export function sparseProduct(pattern, values, x, out) {
  const { shares, longRows, parts, starts, columns, places } = pattern.compressed();
  PATTERNS.set(starts, pattern);
  return compute("sparseProduct", [shares, longRows, parts, starts, columns, places, values, x, out]);
}
