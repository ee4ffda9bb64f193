// What the rules of linear algebra share. Every array here is a matrix, or a batch of them.

import { countOf, isSameShape } from "../../arrays/shapes.js";
import { multiplied, operand } from "../../math/composing.js";
import { compute } from "../../math/compute.js";
import { conjugate, anyExpr as expr, exprAs } from "../../math/expr.js";
import { epsilonOf, isInteger, moved, typeOf } from "../../math/promotion.js";
import { reduce } from "../../math/reductions.js";
import { zerosOf } from "../sums.js";
import { EACH_MATRIX, unlessFaulty } from "./checks.js";

/**
 * @import { AnyArray } from "../../math/composing.js"
 * @import { Rule } from "../tape.js"
 */

export const adjoint = (/** @type {AnyArray} */ x) => conjugate(x).T;

/** @type {(...factors: AnyArray[]) => AnyArray} From the left. */
export const times = (...factors) => factors.reduce((a, b) => multiplied(a, b));

/** @type {(x: AnyArray) => [rows: number, cols: number]} */
export const sidesOf = (x) => /** @type {[number, number]} */ (x.shape.slice(-2));

/** @type {(like: AnyArray, size: number) => AnyArray} */
export const identity = (like, size) => exprAs(moved(like), [size, size], like.device)`row == col`;

/** @type {(A: AnyArray) => AnyArray} An `info` for it. */
export const statusFor = (A) => zerosOf([...A.shape.slice(0, -2), 1, 1], Uint32Array, A.device);

/** @type {(x: AnyArray) => AnyArray} The norm of each column, as a row. */
export const columnNorms = (x) => reduce("norm", x, { axis: -2, keepDims: true });

/** @type {(A: AnyArray, B: AnyArray, lower?: boolean, unit?: boolean, info?: AnyArray) => AnyArray} */
export const substituted = (A, B, lower, unit, info) =>
  compute("solveTriangular", [A, B, info, lower, unit, undefined]);

/**
 * a · b, as the gradient of an array of this shape. If that is one matrix which a batch has shared, the sum over the batch
 * becomes part of the product.
 * @type {(a: AnyArray, b: AnyArray, shape: number[]) => AnyArray}
 */
export function summedProduct(a, b, shape) {
  const [leading, [rows, depth], [, cols]] = [a.shape.slice(0, -2), sidesOf(a), sidesOf(b)];
  if (shape.length > 2 || !isSameShape(leading, b.shape.slice(0, -2))) return times(a, b);
  const count = countOf(leading) * depth;
  return times(a.T.reshape([count, rows]).T, b.reshape([count, cols]));
}

/**
 * For each matrix, 1 if it has numbers only below its diagonal or on it, -1 if only above or on, and else 0. So a diagonal
 * matrix gives 0, unless its pattern shows that it is a triangle which happens to have zeros.
 * @type {(A: AnyArray, lower?: boolean, patternOf?: () => AnyArray | undefined) => AnyArray | number}
 */
export function sideOf(A, lower, patternOf) {
  if (lower !== undefined) return lower ? 1 : -1;
  const pattern = patternOf?.();
  const numbers = pattern ? expr`${A} != 0 || ${pattern}` : A;
  const [below, above] = [numbers, numbers.T].map((x) => expr.max(EACH_MATRIX)`row > col && ${x} != 0`);
  return exprAs(Float32Array)`${below} - ${above}`;
}

/**
 * The gradient of a matrix that stands for a Hermitian one, from that of the latter. A triangle gets both halves' shares.
 * @type {(grad: AnyArray, side: AnyArray | number) => AnyArray}
 */
export const ofHermitian = (grad, side) => expr`(${grad} + conj(${grad.T})) * ((1 + sign(row - col) * ${side}) / 2)`;

/**
 * For a square Q of which only the first `count` columns are decided by the matrix: their gradient. The others are any
 * basis of what is left, so they only follow, and the function must be the same for every such basis.
 * @type {(Q: AnyArray, grad: AnyArray | undefined, count: number, name?: string) => AnyArray | undefined} Without a name, that
 *   is not checked.
 */
export function ofLeadingColumns(Q, grad, count, name) {
  if (!grad || sidesOf(Q)[1] === count) return grad;
  const [rest, ofRest] = [Q, grad].map((x) => x.slice`..., ${count}:`);
  const total = expr`${grad.slice`..., :${count}`} - ${times(rest, times(adjoint(ofRest), Q.slice`..., :${count}`))}`;
  if (!name) return total;
  const [turn, sizes] = [times(adjoint(rest), ofRest), columnNorms(ofRest)];
  const isFelt = expr`abs(${turn} - conj(${turn.T})) > ${Math.sqrt(epsilonOf(Q))} * (${sizes} + ${sizes.T})`;
  const fault = "the function depends on which extra vectors { full: true } gives, but they are arbitrary";
  return unlessFaulty(total, isFelt, `${name}: # has no gradient: ${fault}`);
}

/**
 * @typedef {object} MatrixRule
 * @property {AnyArray} A
 * @property {AnyArray} [info]
 * @property {Record<string, AnyArray | undefined>} kept
 * @property {AnyArray[]} results Views of them as matrices. Their gradients come in those shapes.
 * @property {Rule["backward"]} backward
 * @property {string} [key]
 */

/**
 * With `info`, a matrix that fails spoils nothing, and leaves nonsense. Here it is replaced by a harmless one. Its gradient is
 * then 0 if the function has left its results out, and else NaN.
 * @type {(rule: MatrixRule) => Rule}
 */
export const ofMatrices = ({ A, info, kept, results, backward, key }) => ({
  key,
  kept: { ...kept, info },
  backward({ info, ...arrays }, given, inputs) {
    if (A.shape.includes(0)) return;
    let grads = given.map((grad, at) => grad?.reshape(results[at].shape));
    for (const [key, x] of Object.entries(arrays)) arrays[key] = operand(x);
    if (info) {
      const failed = exprAs(Float32Array)`${info.reshape([...A.shape.slice(0, -2), 1, 1])}`;
      grads = grads.map((grad) => grad && expr`${grad} * (${failed} && ${grad} != 0 ? NaN : 1)`);
      for (const [key, x] of Object.entries(arrays)) {
        if (!isInteger(typeOf(x)))
          arrays[key] = expr`${failed} ? (${sidesOf(x)[0] === 1} ? col + 1 : row == col) : ${x}`;
      }
    }
    backward(arrays, grads, inputs);
  },
});
