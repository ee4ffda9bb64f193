// Gathering and scattering are each other's gradients. An index that is repeated gets the sum.

import { axisOf, countOf } from "../../arrays/shapes.js";
import { transposedBack } from "../../math/composing.js";
import { compute } from "../../math/compute.js";
import { exprAs } from "../../math/expr.js";

/** @import { AnyArray } from "../../math/composing.js" */

/**
 * The gradient of an array of this shape, where each of its lines has had indices of its own.
 * @type {(grad: AnyArray, indices: AnyArray, shape: number[], axis: number) => AnyArray}
 */
export function scatterAlong(grad, indices, shape, given) {
  const axis = axisOf(given, shape);
  const order = [...[...shape.keys()].toSpliced(axis, 1), axis];
  const others = grad.shape.toSpliced(axis, 1);
  const [count, length] = [countOf(others), shape[axis]];
  const [values, picks] = [grad, indices.broadcastTo(grad.shape)].map((x) =>
    x.transpose(order).reshape([count, grad.shape[axis]]),
  );
  const places = exprAs(Uint32Array)`row * ${length} + (${picks} < 0 ? ${picks} + ${length} : ${picks})`;
  const sums = compute("scatter", [places, count * length, values, undefined]);
  return transposedBack(sums.reshape([...others, length]), order);
}

/** @type {(grad: AnyArray, indices: AnyArray, shape: number[], axis?: number) => AnyArray} The same where they share them. */
function scatterAcross(grad, indices, shape, given) {
  const [own, axis] = given === undefined ? [[countOf(shape)], 0] : [shape, axisOf(given, shape)];
  const order = [axis, ...[...own.keys()].toSpliced(axis, 1)];
  const values = grad.reshape(own.with(axis, indices.size)).transpose(order);
  const picks = indices.reshape(indices.size);
  const places =
    picks.dtype === Uint32Array ? picks : exprAs(Uint32Array)`${picks} < 0 ? ${picks} + ${own[axis]} : ${picks}`;
  return transposedBack(compute("scatter", [places, own[axis], values, undefined]), order).reshape(shape);
}

/** @type {import("./index.js").Rules} */
export const RULES = {
  gather([x, indices, axis, isAlong], varies) {
    if (!varies(x)) return undefined;
    const scatter = isAlong ? scatterAlong : scatterAcross;
    return {
      kept: { indices },
      backward: (kept, [grad], { add }) => add(x, () => scatter(grad, kept.indices, x.shape, axis)),
    };
  },

  scatter([ids, , x], varies) {
    if (!varies(x)) return undefined;
    return {
      kept: { ids },
      backward: (kept, [grad], { add }) => add(x, () => compute("gather", [grad, kept.ids, 0, false, undefined])),
    };
  },
};
