// Reads a GPU array into plain nested lists.

import { MAX_OBJECTS } from "../classes/complex-array.js";
import { failure, invalid, raisedBy } from "../errors.js";

/** @import { Region } from "./region.js" */

/**
 * The elements as numbers or complex objects, in the order of the layout. The read is queued before this returns.
 * @param {string} call
 * @param {Region} region
 * @returns {Promise<ArrayLike<unknown>>}
 */
async function elementsOf(call, region) {
  try {
    const flat = await region.read(undefined, call);
    return flat.toFloat32Array?.() ?? flat;
  } catch (error) {
    throw raisedBy(call, error);
  }
}

/** @param {Region} region */
export async function readItem(region) {
  if (region.count !== 1) throw invalid(`item: the array must have one element; it is ${region.label}. Use toArray()`);
  return (await elementsOf("item", region))[0];
}

/** @param {Region} region */
export async function readNested(region) {
  const { shape, rows, cols, columnMajor } = region;
  if (shape.reduce((count, size) => count * Math.max(size, 1), 1) > MAX_OBJECTS) {
    throw failure("TOO_LARGE", `toArray: plain lists hold at most ${MAX_OBJECTS} elements: use read()`);
  }
  const flat = await elementsOf("toArray", region);
  const strides =
    shape.length === 1 ? [1] : [rows * cols, ...(columnMajor ? [1, rows] : [cols, 1])].slice(-shape.length);
  /** @type {(axis: number, start: number) => unknown} */
  const nest = (axis, start) =>
    axis === shape.length
      ? flat[start]
      : Array.from({ length: shape[axis] }, (_, at) => nest(axis + 1, start + at * strides[axis]));
  return nest(0, 0);
}
