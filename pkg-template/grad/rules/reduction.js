// The gradients of reductions.

import { Region } from "../../arrays/region.js";
import { axesOf, countOf } from "../../arrays/shapes.js";
import { anyExpr as expr } from "../../math/expr.js";
import { reduce } from "../../math/reductions.js";
import { Chain } from "../chain.js";
import { isFollowed } from "../tape.js";
import { unlessFaulty } from "./checks.js";

/**
 * @import { AnyArray } from "../../math/composing.js"
 * @import { Rule, Varies } from "../tape.js"
 *
 * @typedef {object} Lines
 * @property {number[]} shape That of the terms.
 * @property {number[]} axes
 * @property {number} length How many terms each result has.
 * @property {(result: AnyArray) => AnyArray} lined A view of a result that broadcasts to its terms.
 */

/** @type {(holes: any[]) => number[]} What the arrays among them broadcast to. */
function commonShape(holes) {
  const shapes = holes.flatMap((hole) => (Region.of(hole) ? [hole.shape.toReversed()] : []));
  const rank = Math.max(...shapes.map(({ length }) => length));
  const sizeAt = (/** @type {number} */ axis) =>
    shapes.map((shape) => shape[axis] ?? 1).find((size) => size !== 1) ?? 1;
  return Array.from({ length: rank }, (_, axis) => sizeAt(axis)).reverse();
}

/** @type {(expression: any[], kind: string, result: AnyArray, lines: Lines, varies: Varies) => Rule | undefined} */
function ofTerms(expression, kind, result, { shape, axes, length, lined }, varies) {
  const picks = kind === "min" || kind === "max";
  const chain = new Chain(expression, varies, result, { picks });
  if (chain.isFlat) return undefined;
  return {
    kept: { ...chain.kept, extreme: picks ? result : undefined },
    backward(kept, [grad], inputs) {
      if (!picks) return chain.backward(kept, lined(kind === "mean" ? expr`${grad} / ${length}` : grad), shape, inputs);
      // Elements that tie share the gradient. None equals an extreme that is NaN.
      const extreme = lined(kept.extreme).broadcastTo(shape);
      const ties = chain.countTies(kept, extreme, axes);
      const share = expr`${ties} ? ${lined(grad)} / ${ties} : ${lined(grad)} == 0 ? 0 : NaN`;
      chain.backward(kept, share, shape, inputs, extreme);
    },
  };
}

/** @type {(x: AnyArray, kind: string, ddof: number, result: AnyArray, lines: Lines) => Rule} */
const ofSize = (x, kind, ddof, result, { axes, length, lined }) => ({
  kept: { x, result },
  backward(kept, [given], { add }) {
    const centre = kind === "norm" ? 0 : reduce("mean", kept.x, { axis: axes, keepDims: true });
    const freedom = kind === "norm" ? 1 : Math.max(length - ddof, 0);
    let [grad, divisor] = [lined(given), kind === "variance" ? 0.5 : lined(kept.result)];
    if (kind !== "variance" && isFollowed(kept.x)) {
      const fault = `${kind}: it has no second derivative where it is 0. For its square, use ${kind === "norm" ? "a sum of squares" : "variance"}`;
      grad = unlessFaulty(grad.reshape([1, grad.size]), expr.max`${divisor} == 0`, fault).reshape(grad.shape);
    }
    // At 0 it has no slope, and 0 is the middle of those nearby.
    add(
      x,
      () => expr`
        const product = ${grad} * (${divisor} == 0 ? 0 : (${kept.x} - ${centre}) / ${divisor} / ${freedom});
        ${grad} == 0 && isNaN(product) ? 0 : product`,
    );
  },
});

/** @type {import("./index.js").Rules} */
export const RULES = {
  reduce([expression, kind, axis, , ddof = 0, result], varies) {
    const shape = commonShape(expression);
    const axes = axesOf(axis, shape);
    const lined = (/** @type {AnyArray} */ x) => x.reshape(shape.map((size, at) => (axes.includes(at) ? 1 : size)));
    const lines = { shape, axes, length: countOf(axes.map((at) => shape[at])), lined };
    // Only a plain array has these three.
    if (["variance", "std", "norm"].includes(kind)) return ofSize(expression[1], kind, ddof, result, lines);
    return ofTerms(expression, kind, result, lines, varies);
  },
};
