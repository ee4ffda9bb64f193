// A check passes the gradient on. Rules use one to say that there is no gradient, where only the GPU can tell.

import { failure } from "../../errors.js";
import { compute } from "../../math/compute.js";
import { anyExpr as expr } from "../../math/expr.js";

/** @import { AnyArray } from "../../math/composing.js" */

/** For a reduction of each matrix, whose result broadcasts to it. */
export const EACH_MATRIX = { axis: [-2, -1], keepDims: true };

/**
 * The matrices x, spoiled if `isFaulty` is not 0 somewhere. It has a number, or a matrix of them, for each.
 * @param {AnyArray} x
 * @param {AnyArray} isFaulty
 * @param {string} message A # stands for the matrix.
 * @param {import("../../errors.js").ErrorCode} [code]
 * @returns {AnyArray}
 */
export function unlessFaulty(x, isFaulty, message, code = "NOT_DIFFERENTIABLE") {
  if (isFaulty.size === 0) return x;
  const flags = isFaulty.ndim > 1 ? expr.max(EACH_MATRIX)`${isFaulty} != 0` : isFaulty.reshape([1, 1]);
  const each = flags.broadcastTo([...x.shape.slice(0, -2), 1, 1]);
  return compute("unlessFaulty", [x, each, failure(code, message), undefined]);
}

/** @type {import("./index.js").Rules} */
export const RULES = {
  unlessFaulty: ([x], varies) => (varies(x) ? { backward: (_, [grad], { add }) => add(x, () => grad) } : undefined),
};
