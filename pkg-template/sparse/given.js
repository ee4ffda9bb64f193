// Reads the shape and the values that a program gives for a sparse matrix.

import { widened as readable } from "../arrays/dtypes.js";
import { Region } from "../arrays/region.js";
import { shapeOf, shown } from "../arrays/shapes.js";
import { invalid } from "../errors.js";
import { operand } from "../math/composing.js";
import { flatten } from "../math/lists.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import { HostValues } from "./assembly.js"
 */

/** @param {unknown} given */
export function sidesOf(given) {
  if (!Array.isArray(given) || given.length !== 2)
    throw invalid(`shape must be [rows, columns]; received ${shown([given].flat())}`);
  return shapeOf(given);
}

/** @type {(values: HostValues | AnyArray) => number} */
export const countIn = (values) =>
  "flat" in values ? values.flat.length / (values.dtype.Complex ? 2 : 1) : values.size;

/** @type {(given: unknown, name: string) => HostValues | AnyArray} */
export function vectorOf(given, name) {
  const vector = Region.of(given) ? operand(given, name) : flatten(given, undefined, name);
  if (vector.shape.length > 1) throw invalid(`${name} must be a vector; received shape ${shown(vector.shape)}`);
  return "flat" in vector ? { flat: /** @type {any} */ (readable(vector.flat)), dtype: vector.dtype } : vector;
}

/** @type {(values: HostValues | AnyArray, count: number) => HostValues | AnyArray} A single value stands for all. */
export function spread(values, count) {
  if (countIn(values) !== 1) return values;
  if (!("flat" in values)) return values.broadcastTo([count]);
  const { flat, dtype } = values;
  return { flat: new Float64Array(count * flat.length).map((_, at) => flat[at % flat.length]), dtype };
}
