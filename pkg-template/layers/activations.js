// The functions between a network's linear layers.

import { axisOf } from "../arrays/shapes.js";
import * as nn from "../generated/layers/operations.js";
import { renamed } from "../grad/memory.js";
import { wordOf } from "../math/composing.js";
import { anyExpr as expr, inType } from "../math/expr.js";
import { areFusable, resultOf, run, withRule } from "./kernels.js";
import { layer, realOperand } from "./layer.js";

/**
 * @import { Declaration } from "../call.js"
 * @import { AnyArray } from "../math/composing.js"
 * @import * as T from "./types.js"
 */

/** The tanh form of `gelu` is x · σ(x · (LINEAR + CUBIC · x²)). */
const LINEAR = 2 * Math.sqrt(2 / Math.PI);
const CUBIC = LINEAR * 0.044715;

/** @type {(forward: Declaration, backward: Declaration, given: AnyArray, options: object) => AnyArray} */
function fused(forward, backward, given, options) {
  const x = inType(Float32Array, given);
  const result = resultOf(forward, x.shape, [x], options);
  return withRule(forward.name, [x], result, () => ({
    // The gradient of `softmax` comes from its result.
    kept: { source: forward === nn.softmax ? result : x },
    backward: ({ source }, [grad], { addInPlace }) =>
      addInPlace([x], ([ofX]) => run(backward, [source, grad, ofX, options])),
  }));
}

/**
 * max(x, 0), whose gradient at 0 is 0.
 * @function
 * @type {T.Activation}
 */
export const relu = /* @__PURE__ */ layer("relu", 1, [], (_, given) => {
  const x = realOperand(given);
  return expr`${x} <= 0 ? 0 : ${x}`;
});

/**
 * x times the chance that a standard normal number is below it. With `approximate: "tanh"` it is as in GPT-2.
 * @function
 * @type {T.Activation<{ approximate?: "none" | "tanh" }>}
 */
export const gelu = /* @__PURE__ */ layer("gelu", 1, ["approximate"], ({ approximate }, given) => {
  const [x, exact] = [realOperand(given), wordOf("approximate", approximate, ["none", "tanh"]) === "none"];
  if (areFusable(x)) return fused(nn.gelu, nn.geluBackward, x, { exact });
  return exact
    ? expr`${x} == -Infinity ? 0 : ${x} * erfc(-${x} * ${Math.SQRT1_2}) / 2`
    : expr`${x} == -Infinity ? 0 : ${x} * sigmoid(${x} * (${LINEAR} + ${CUBIC} * ${x} ** 2))`;
});

/**
 * x · sigmoid(x).
 * @function
 * @type {T.Activation}
 */
export const silu = /* @__PURE__ */ layer("silu", 1, [], (_, given) => {
  const x = realOperand(given);
  return areFusable(x) ? fused(nn.silu, nn.siluBackward, x, {}) : expr`${x} == -Infinity ? 0 : ${x} * sigmoid(${x})`;
});

/**
 * The largest of each line, and the sum of the exponentials with that taken off, so that none overflows.
 * @type {(x: AnyArray, axis: number) => [top: AnyArray, total: AnyArray]}
 */
function exponentialsOf(x, axis) {
  const top = x.size > 0 ? expr.max({ axis, keepDims: true })`${renamed(x)}` : x;
  return [top, expr.sum({ axis, keepDims: true })`exp(${x} - ${top})`];
}

/**
 * Makes each line along `axis`, by default the last, positive with a sum of 1. −∞ masks an element.
 * @function
 * @type {T.Activation<{ axis?: number }>}
 */
export const softmax = /* @__PURE__ */ layer("softmax", 1, ["axis"], (options, given) => {
  const x = realOperand(given);
  const axis = axisOf(options.axis ?? -1, x.shape);
  if (areFusable(x)) return fused(nn.softmax, nn.softmaxBackward, x, { axis });
  const [top, total] = exponentialsOf(x, axis);
  return expr`exp(${x} - ${top}) / ${total}`;
});

/**
 * The logarithm of `softmax`, which is accurate where that is tiny too.
 * @function
 * @type {typeof softmax}
 */
export const logSoftmax = /* @__PURE__ */ layer("logSoftmax", 1, ["axis"], (options, given) => {
  const x = realOperand(given);
  const [top, total] = exponentialsOf(x, axisOf(options.axis ?? -1, x.shape));
  return expr`${x} - ${top} - ${expr`log(${total})`}`;
});
