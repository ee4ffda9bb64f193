// What gradients need to know about views and their memory.

import { arrayOver, ownRegion, viewOf } from "../arrays/handles.js";
import { isSameShape } from "../arrays/shapes.js";
import { giveToProgram } from "../recording.js";

/**
 * @import { Geometry } from "../arrays/views.js"
 * @import { AnyArray } from "../math/composing.js"
 */

/**
 * The same elements, which stay until this is destroyed, whatever frees the array.
 * @type {(array: AnyArray) => AnyArray}
 */
export function held(array) {
  const region = ownRegion(array).withNewOwner();
  giveToProgram(region);
  return arrayOver(region);
}

/** @type {typeof held} The same for a new array that nothing else will use. */
export function adopted(array) {
  const own = held(array);
  array.destroy();
  return own;
}

/**
 * A view that gradients take for an array of its own.
 * @type {(array: AnyArray) => AnyArray}
 */
export function renamed(array) {
  const view = viewOf(array, (own) => own);
  ownRegion(view).variable = ownRegion(view);
  return view;
}

/** @type {(geometry: Geometry) => Geometry} With a size of 1 along each axis that only repeats. */
export const withoutRepeats = ({ origin, shape, strides }) => ({
  origin,
  shape: shape.map((size, axis) => (strides[axis] === 0 ? Math.min(size, 1) : size)),
  strides,
});

/** @type {(geometry: Geometry) => number[]} Its axes, from that with the longest steps to that with the shortest. */
export const inMemoryOrder = ({ strides }) =>
  [...strides.keys()].sort((a, b) => Math.abs(strides[b]) - Math.abs(strides[a]));

/**
 * Whether two of its places may be the same element. They are not if each axis steps over all that the shorter steps reach.
 * @param {Geometry} geometry
 */
export function mayOverlap(geometry) {
  let reach = 0;
  for (const axis of inMemoryOrder(geometry).reverse()) {
    const [size, step] = [geometry.shape[axis], Math.abs(geometry.strides[axis])];
    if (size > 1 && step <= reach) return true;
    reach += (size - 1) * step;
  }
  return false;
}

/** @type {(a: Geometry, b: Geometry) => boolean} Whether they differ only in where they start. */
const areAlike = (a, b) => isSameShape(a.shape, b.shape) && isSameShape(a.strides, b.strides);

/** @type {(a: AnyArray, b: AnyArray) => boolean} */
export function isSameView(a, b) {
  const [first, second] = [ownRegion(a), ownRegion(b)];
  return first.variable === second.variable && first.origin === second.origin && areAlike(first, second);
}

/** @type {(a: AnyArray, b: AnyArray) => boolean} */
export function mayShareElements(a, b) {
  const [first, second] = [ownRegion(a), ownRegion(b)];
  if (first.variable !== second.variable) return false;
  const both = { origin: 0, shape: [2, ...first.shape], strides: [second.origin - first.origin, ...first.strides] };
  return !areAlike(first, second) || mayOverlap(both);
}
