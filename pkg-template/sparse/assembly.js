// Makes a matrix of entries in any order, and adds up those that are at the same place.

import { dtypeOfClass } from "../arrays/dtypes.js";
import { ownRegion } from "../arrays/handles.js";
import { shown } from "../arrays/shapes.js";
import { MAX_ELEMENTS } from "../arrays/storage.js";
import { failure, invalid, summary } from "../errors.js";
import { operandOrData, withOwnResults } from "../math/composing.js";
import { compute } from "../math/compute.js";
import { inType } from "../math/expr.js";
import { flatten } from "../math/lists.js";
import { summed, widened } from "../math/promotion.js";
import { upload } from "../math/upload.js";
import { SparseMatrix } from "./matrix.js";
import { distinct, merged, sorted } from "./ordering.js";
import { Pattern } from "./pattern.js";

/**
 * @import { Dtype } from "../arrays/dtypes.js"
 * @import { AnyArray } from "../math/composing.js"
 *
 * @typedef {{ flat: ArrayLike<number>, dtype: Dtype }} HostValues Complex numbers are interleaved.
 * @typedef {{ rows: Uint32Array, cols: Uint32Array, values: HostValues | AnyArray, shape: number[] }} Entries
 *   The indices are in range.
 */

/** @type {(Class: unknown, own: Dtype) => Dtype} The type that is asked for, or else the one that holds the values. */
export function typeFor(Class, own) {
  const dtype = dtypeOfClass(Class ?? summed({ dtype: own.Host }));
  if (widened(dtype) !== dtype)
    throw invalid(`dtype must be of f32 or f64, real or complex; received ${summary(Class)}`);
  if (own.Complex && !dtype.Complex) throw invalid(`the values are complex, so dtype cannot be ${dtype.name}`);
  return dtype;
}

/** @type {(device: GPUDevice) => number} The most bytes of an array that one call can use whole. */
export const mostBytes = ({ limits }) => Math.min(limits.maxBufferSize, limits.maxStorageBufferBindingSize);

/**
 * A product needs a vector for the values and one along each side.
 * @type {(subject: string, shape: number[], entries: number, dtype: Dtype, device: GPUDevice) => void}
 */
export function checkSize(subject, shape, entries, dtype, device) {
  // The starts of the rows are one more than the rows.
  const most = Math.min(Math.floor(mostBytes(device) / dtype.bytes), MAX_ELEMENTS) - 1;
  if (Math.max(entries, ...shape) <= most) return;
  throw failure(
    "TOO_LARGE",
    `${subject} is too large for this device: it has shape ${shown(shape)} and ${entries} entries, and each may be ${most} in ${dtype.name}`,
  );
}

/** @type {(sums: Float64Array, dtype: Dtype) => any} */
function rounded(sums, dtype) {
  if (dtype.Flat === Float64Array) return sums;
  const narrow = new Float32Array(sums);
  for (let at = 0; at < sums.length; at++) {
    if (!Number.isFinite(narrow[at])) flatten(sums[at], dtypeOfClass(Float32Array), "each value");
  }
  return narrow;
}

/** @type {(entries: Entries & { values: HostValues }, dtype: Dtype) => import("./ordering.js").Numbered} In f64. */
function summedOnHost({ rows, cols, values: { flat, dtype: own }, shape }, dtype) {
  if (!dtype.Complex)
    return merged(sorted({ rows, cols, numbers: flat instanceof Float64Array ? flat : new Float64Array(flat) }, shape));
  const [{ slots, ...entries }, parts] = [distinct(rows, cols, shape), own.Complex ? 2 : 1];
  const numbers = new Float64Array(2 * entries.rows.length);
  for (let at = 0; at < flat.length; at++) numbers[2 * slots[Math.floor(at / parts)] + (at % parts)] += flat[at];
  return { ...entries, numbers };
}

/** @type {(entries: { rows: Uint32Array, cols: Uint32Array }, shape: number[], values: any) => SparseMatrix<any>} */
export const matrixOwning = (entries, shape, values) =>
  new SparseMatrix(new Pattern(entries, shape, ownRegion(values).storage), values);

/** @type {(entries: Entries, device: GPUDevice, Class?: unknown) => SparseMatrix<any>} */
export function assemble({ rows, cols, values, shape }, device, Class) {
  const dtype = typeFor(Class, "flat" in values ? values.dtype : ownRegion(values).dtype);
  checkSize("the matrix", shape, rows.length, dtype, device);
  if ("flat" in values) {
    const { numbers, ...entries } = summedOnHost({ rows, cols, values, shape }, dtype);
    return matrixOwning(
      entries,
      shape,
      upload({ shape: [entries.rows.length], dtype, device }, rounded(numbers, dtype)),
    );
  }
  const { slots, ...entries } = distinct(rows, cols, shape);
  const add = () => compute("scatter", [operandOrData(slots, "slots", values), entries.rows.length, values, undefined]);
  return matrixOwning(
    entries,
    shape,
    withOwnResults(() => inType(dtype.Host, add())),
  );
}
