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
 * Sets negative elements to zero: max(x, 0).
 *
 * Its gradient at 0 is 0.
 * @param x An array of real numbers.
 * @returns Its shape, in floats of its precision.
 * @python torch.nn.functional.relu
 * @job activation
 * @example
 * console.log(await relu(array([-1, 2])).toArray()); // → [0, 2]
 * @type {T.Activation}
 */
export const relu = /* @__PURE__ */ layer("relu", 1, [], (_, given) => {
  const x = realOperand(given);
  return expr`${x} <= 0 ? 0 : ${x}`;
});

/**
 * The activation GELU: x times the chance that a standard normal number is below it.
 * @param x An array of real numbers.
 * @option approximate By default `"none"`. With `"tanh"` it is as in GPT-2.
 * @returns Its shape, in floats of its precision.
 * @python torch.nn.functional.gelu
 * @example
 * console.log(await gelu(array([-1, 2])).toArray()); // ≈ [-0.159, 1.954]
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
 * The activation SiLU, or swish: x / (1 + e⁻ˣ).
 * @param x An array of real numbers.
 * @returns Its shape, in floats of its precision.
 * @python torch.nn.functional.silu
 * @example
 * console.log(await silu(array([0, 2])).toArray()); // ≈ [0, 1.762]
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
 * Turns each line of scores into chances, which are positive and add up to 1.
 * @param x An array of real numbers. −∞ masks an element.
 * @option axis By default the last.
 * @returns Its shape, in floats of its precision.
 * @python scipy.special.softmax, torch.nn.functional.softmax
 * @job probabilities
 * @example
 * console.log(await softmax(array([0, Math.log(3), -Infinity])).toArray()); // ≈ [0.25, 0.75, 0]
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
 * @param x An array of real numbers.
 * @option axis By default the last.
 * @returns Its shape, in floats of its precision.
 * @python scipy.special.log_softmax, torch.nn.functional.log_softmax
 * @example
 * console.log(await logSoftmax(array([0, 1000])).toArray()); // ≈ [-1000, 0]
 * @type {typeof softmax}
 */
export const logSoftmax = /* @__PURE__ */ layer("logSoftmax", 1, ["axis"], (options, given) => {
  const x = realOperand(given);
  const [top, total] = exponentialsOf(x, axisOf(options.axis ?? -1, x.shape));
  return expr`${x} - ${top} - ${expr`log(${total})`}`;
});
