// Reads a GPU array into plain nested lists.

import { MAX_OBJECTS } from "../classes/complex-array.js";
import { failure, invalid } from "../errors.js";
import { dense, laidOut } from "./views.js";

/** @import { Region } from "./region.js" */

/**
 * Reads the elements as numbers or complex objects, and gives what `arrange` makes of them.
 * @template T
 * @param {string} call
 * @param {Region} region
 * @param {() => void} check
 * @param {(flat: ArrayLike<unknown>) => T} arrange
 * @returns {Promise<T>}
 */
const readAs = (call, region, check, arrange) =>
  region.read(undefined, call, { check, arrange: (flat) => arrange(flat.toFloat32Array?.() ?? flat) });

/** @param {Region} region */
export function readItem(region) {
  const check = () => {
    if (region.count !== 1) throw invalid(`the array must have one element; it is ${region.label}. Use toArray()`);
  };
  return readAs("item", region, check, (flat) => flat[0]);
}

/** @type {(region: Region) => Promise<any>} */
export function readNested(region) {
  const { shape, goesByColumns } = region;
  const check = () => {
    if (shape.reduce((count, size) => count * Math.max(size, 1), 1) > MAX_OBJECTS)
      throw failure("TOO_LARGE", `plain lists hold at most ${MAX_OBJECTS} elements: use read()`);
  };
  const { strides } = goesByColumns ? laidOut(shape, 0, true) : dense(shape);
  /** @type {(flat: ArrayLike<unknown>, axis: number, start: number) => unknown} */
  const nest = (flat, axis, start) =>
    axis === shape.length
      ? flat[start]
      : Array.from({ length: shape[axis] }, (_, at) => nest(flat, axis + 1, start + at * strides[axis]));
  return readAs("toArray", region, check, (flat) => nest(flat, 0, 0));
}
