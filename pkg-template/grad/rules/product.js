// The gradients of a matrix product.

import { operand } from "../../math/composing.js";
import { anyExpr as expr } from "../../math/expr.js";
import { summedProduct } from "./matrices.js";

/** @import { AnyArray } from "../../math/composing.js" */

/**
 * What the gradient of a product is multiplied by, for one operand: the conjugate of the other. A NaN there counts as 0. If
 * the result depends on it, the gradient is NaN already, and if that has been masked out, so must this be.
 * @type {(other: AnyArray) => AnyArray}
 */
export const asFactor = (other) => expr`isNaN(${other}) ? 0 : conj(${other})`;

/**
 * grad · otherᴴ, summed to a shape.
 * @type {(grad: AnyArray, other: AnyArray, shape: number[]) => AnyArray}
 */
function timesAdjoint(grad, other, shape) {
  // With a single row, a sum in one pass is quicker than a copy and a product.
  if (grad.shape.at(-2) === 1) {
    const rows = expr.sum({ axis: -1 })`${grad} * (isNaN(${other}) ? 0 : conj(${other}))`;
    return rows.slice`..., None, :`;
  }
  const isTransposed = Math.abs(other.strides[other.ndim - 1]) > Math.abs(other.strides[other.ndim - 2]);
  return summedProduct(grad, isTransposed ? asFactor(other.T) : asFactor(other).T, shape);
}

/** @type {import("./index.js").Rules} */
export const RULES = {
  product: ([a, b], varies) => ({
    kept: { a: varies(b) ? a : undefined, b: varies(a) ? b : undefined },
    backward(kept, [given], { add }) {
      // On the left a vector is a row, and on the right a column.
      const left = a.shape.length > 1 ? a.shape : [1, a.size];
      const right = b.shape.length > 1 ? b.shape : [b.size, 1];
      const sides = Number(a.shape.length > 1) + Number(b.shape.length > 1);
      const leading = sides > 0 ? given.shape.slice(0, -sides) : [];
      const grad = given.reshape([...leading, left.at(-2), right.at(-1)]);
      const swapped = [...right.slice(0, -2), right.at(-1), right.at(-2)];
      add(a, () => {
        const rows = timesAdjoint(grad, operand(kept.b).reshape(right), left);
        return a.ndim > 1 ? rows : rows.slice`..., 0, :`;
      });
      add(b, () => {
        const rows = timesAdjoint(grad.T, operand(kept.a).reshape(left).T, swapped);
        return b.ndim > 1 ? rows.T : rows.slice`..., 0, :`;
      });
    },
  }),
};
