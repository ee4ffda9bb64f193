// The dense layer.

import { ownRegion } from "../arrays/handles.js";
import { shown } from "../arrays/shapes.js";
import { invalid } from "../errors.js";
import * as nn from "../generated/layers/operations.js";
import { multiplied, operand } from "../math/composing.js";
import { regionOf } from "../math/compute.js";
import { anyExpr as expr, inType } from "../math/expr.js";
import { isInteger } from "../math/promotion.js";
import { areFusable, resultOf, rowsOf, withRule } from "./kernels.js";
import { layer } from "./layer.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import * as T from "./types.js"
 */

/** @type {(x: AnyArray) => AnyArray} The kernel reads every format of floats as it is. */
const asFloats = (x) => (isInteger(ownRegion(x).dtype) ? inType(Float32Array, x) : x);

/** @type {(x: AnyArray, weight: AnyArray, bias?: AnyArray) => AnyArray} x is a matrix. */
function fused(x, weight, bias) {
  const result = resultOf(nn.linear, [x.shape[0], weight.shape[0]], [x, weight], { bias });
  return withRule("linear", [x, weight, bias], result, (varies) => ({
    kept: { x: varies(weight) ? x : undefined, weight: varies(x) ? weight : undefined },
    backward(kept, [grad], { add }) {
      add(weight, () => multiplied(grad.T, kept.x));
      add(bias, () => grad);
      add(x, () => multiplied(grad, kept.weight));
    },
  }));
}

/**
 * A dense layer: x · weightᵀ + bias.
 * @param x Of shape [..., inputs].
 * @param weight A matrix of outputs × inputs. It may be a `QuantizedMatrix`, as a constant.
 * @param [bias] A vector with a number for each output. By default there is none.
 * @returns Shape [..., outputs], in floats of their widest precision.
 * @python torch.nn.functional.linear
 * @job fully connected layer, perceptron
 * @example
 * console.log(await linear(array([1, 10]), array([[1, 2], [3, 4]]), array([1, 1])).toArray()); // → [22, 44]
 * @type {T.Linear}
 */
export const linear = /* @__PURE__ */ layer("linear", 3, [], (_, given, weight, offsets) => {
  const [x, { shape }, bias] = [operand(given), regionOf(weight, "weight"), offsets && operand(offsets, "bias")];
  if (shape.length !== 2 || shape[1] !== x.shape.at(-1))
    throw invalid(
      `x has shape ${shown(x.shape)}, so weight must have shape [outputs, ${x.shape.at(-1)}]; received ${shown(shape)}`,
    );
  if (offsets !== undefined && (bias?.ndim !== 1 || bias.size !== shape[0]))
    throw invalid(
      `bias must be a GPU array of shape [${shape[0]}], to match weight${bias ? `; received ${shown(bias.shape)}` : ""}`,
    );
  if (areFusable(x, weight, bias))
    return fused(asFloats(rowsOf(x)), asFloats(weight), bias && asFloats(bias)).reshape(x.shape.with(-1, shape[0]));
  const product = multiplied(x, operand(weight).T);
  return bias ? expr`${product} + ${bias}` : product;
});
