// The element types, and the way between their host arrays and bytes.

import { BFloat16Array } from "../classes/BFloat16Array.js";
import { Complex32, Complex32Array } from "../classes/Complex32.js";
import { Complex64, Complex64Array } from "../classes/Complex64.js";
import { HalfArray } from "../classes/HalfArray.js";
import { invalid, summary } from "../errors.js";
import { ELEMENT_TYPES } from "../generated/tables.js";
import { isTypedArray } from "../realms.js";

/**
 * @typedef {Uint32Array | Int32Array | Int16Array | Uint8Array | Uint8ClampedArray} IntegerArray
 * @typedef {Float32Array | Float64Array | BFloat16Array | HalfArray | IntegerArray} FlatArray
 */

/**
 * An array in JavaScript's own memory, of a type that a GPU array can have: a `Float32Array`, `Float64Array`, `Uint32Array`,
 * `Int32Array`, `Int16Array`, `Uint8Array` or `Uint8ClampedArray`; or our `BFloat16Array`, `HalfArray`, `Complex32Array` or
 * `Complex64Array`.
 * @typedef {FlatArray | Complex32Array | Complex64Array} HostArray
 */

/**
 * The class of an array: what `dtype` holds.
 * @template {HostArray} T
 * @typedef {T extends Float32Array ? Float32ArrayConstructor
 *   : T extends Float64Array ? Float64ArrayConstructor
 *   : T extends Uint32Array ? Uint32ArrayConstructor
 *   : T extends Int32Array ? Int32ArrayConstructor
 *   : T extends Int16Array ? Int16ArrayConstructor
 *   : T extends Uint8Array ? Uint8ArrayConstructor
 *   : T extends Uint8ClampedArray ? Uint8ClampedArrayConstructor
 *   : T extends BFloat16Array ? typeof BFloat16Array
 *   : T extends HalfArray ? typeof HalfArray
 *   : T extends Complex32Array ? typeof Complex32Array
 *   : typeof Complex64Array} ClassOf
 */

/**
 * The arrays of a class, over any kind of buffer.
 * @template {ClassOf<HostArray>} C
 * @typedef {C extends Float32ArrayConstructor ? Float32Array
 *   : C extends Float64ArrayConstructor ? Float64Array
 *   : C extends Uint32ArrayConstructor ? Uint32Array
 *   : C extends Int32ArrayConstructor ? Int32Array
 *   : C extends Int16ArrayConstructor ? Int16Array
 *   : C extends Uint8ArrayConstructor ? Uint8Array
 *   : C extends Uint8ClampedArrayConstructor ? Uint8ClampedArray
 *   : C extends typeof BFloat16Array ? BFloat16Array
 *   : C extends typeof HalfArray ? HalfArray
 *   : C extends typeof Complex32Array ? Complex32Array
 *   : Complex64Array} ArrayOf
 */

/**
 * An array that the library made. Its buffer is never a shared one, as `Blob` and `fetch` demand.
 * @template {HostArray} T
 * @typedef {T extends Float32Array ? Float32Array<ArrayBuffer>
 *   : T extends Float64Array ? Float64Array<ArrayBuffer>
 *   : T extends Uint32Array ? Uint32Array<ArrayBuffer>
 *   : T extends Int32Array ? Int32Array<ArrayBuffer>
 *   : T extends Int16Array ? Int16Array<ArrayBuffer>
 *   : T extends Uint8Array ? Uint8Array<ArrayBuffer>
 *   : T extends Uint8ClampedArray ? Uint8ClampedArray<ArrayBuffer>
 *   : T} Fresh
 */

/**
 * One element, as JavaScript has it.
 * @template {HostArray} T
 * @typedef {T extends Complex32Array ? Complex32 : T extends Complex64Array ? Complex64 : number} Item
 */

/**
 * Interleaved parts, which `write` and `read` take in place of a complex array.
 * @template {HostArray} T
 * @typedef {T extends Complex32Array ? Float32Array : T extends Complex64Array ? Float64Array : never} Interleaved
 */

/**
 * @typedef {object} Dtype
 * @property {number} code Its place in the table of src/array/dtype.rs.
 * @property {string} name
 * @property {number} bytes
 * @property {ClassOf<HostArray>} Host
 * @property {{ new (length: number): FlatArray, BYTES_PER_ELEMENT: number }} Flat Holds the same bytes.
 * @property {typeof Complex32 | typeof Complex64} [Complex]
 */

/**
 * The classes that the table of element types names.
 * @type {Record<string, any>}
 */
const CLASSES = {
  Float32Array,
  Float64Array,
  Uint32Array,
  Int32Array,
  Int16Array,
  Uint8Array,
  Uint8ClampedArray,
  BFloat16Array,
  HalfArray,
  Complex32Array,
  Complex64Array,
  Complex32,
  Complex64,
};

/** @type {Dtype[]} */
export const DTYPES = ELEMENT_TYPES.map(({ code, name, bytes, parts }) => ({
  code,
  name,
  bytes,
  Host: CLASSES[name],
  Flat: CLASSES[parts ?? name],
  Complex: parts && CLASSES[name.replace("Array", "")],
}));

/** @param {number} code */
export const dtypeOfCode = (code) => /** @type {Dtype} */ (DTYPES.find((dtype) => dtype.code === code));

export const DTYPE_NAMES = DTYPES.map(({ name }) => name).join(", ");

/**
 * @param {unknown} value
 * @param {any} Class One of ours, or a built-in one, whose arrays may come from any realm.
 */
export function isArrayOf(value, Class) {
  if (Array.isArray(value)) return value instanceof Class;
  if (!Class.fromFloats) return isTypedArray(value, Class);
  // A Float16Array, where the host has them, holds the same bytes as a HalfArray.
  const isNative = Class === HalfArray && isTypedArray(value, { name: "Float16Array" });
  return isNative || (ArrayBuffer.isView(value) && value instanceof Class);
}

/**
 * The numbers that raw f16 or bf16 bits stand for. Anything else is returned as it is.
 * @type {<T>(array: T) => Exclude<T, BFloat16Array | HalfArray> | Float32Array}
 */
export const widened = (array) =>
  array instanceof BFloat16Array || array instanceof HalfArray ? array.toFloat32Array() : /** @type {any} */ (array);

/** @param {unknown} value */
export const dtypeOfArray = (value) => DTYPES.find(({ Host }) => isArrayOf(value, Host));

/**
 * Arrays of complex numbers are lists too, but not plain ones.
 * @param {unknown} value
 * @returns {value is any[]}
 */
export const isPlainList = (value) =>
  Array.isArray(value) && !(value instanceof Complex32Array || value instanceof Complex64Array);

/** @param {any} Host */
export function dtypeOfClass(Host) {
  const isForeignTwin = (/** @type {Dtype} */ { name, bytes }) =>
    Host?.name?.replace?.(/^Float16/, "Half") === name && Host.BYTES_PER_ELEMENT === bytes;
  const dtype = DTYPES.find((known) => known.Host === Host) ?? DTYPES.find(isForeignTwin);
  if (!dtype) throw invalid(`dtype must be one of the classes ${DTYPE_NAMES}; received ${summary(Host)}`);
  return dtype;
}

/** @param {FlatArray} flat */
const bytesOf = (flat) => new Uint8Array(flat.buffer, flat.byteOffset, flat.byteLength);

/**
 * Refuses an array whose buffer was transferred or shrunk. Its length reads as 0, so it would otherwise be
 * taken for an empty array. Only calling a method on it throws.
 * @param {HostArray} array
 */
export function checkAttached(array) {
  try {
    array.at(0);
  } catch {
    throw invalid(`the buffer of ${summary(array)} has been detached, or resized to end before it`);
  }
}

/**
 * The first `count` elements as bytes, without a copy where that is possible.
 * @param {Dtype} dtype
 * @param {HostArray} array Complex numbers may be interleaved floats.
 * @param {number} count
 */
export function toBytes(dtype, array, count) {
  checkAttached(array);
  if (!Array.isArray(array)) {
    const { buffer } = array;
    const bytes = bytesOf(array).subarray(0, count * dtype.bytes);
    // WebGPU refuses a resizable buffer, and not everywhere takes a shared one.
    return buffer instanceof ArrayBuffer && !Reflect.get(buffer, "resizable") ? bytes : bytes.slice();
  }
  const flat = new dtype.Flat(2 * count);
  for (let i = 0; i < count; i++) {
    const element = array[i];
    if (typeof element?.re !== "number" || typeof element.im !== "number") {
      throw invalid(`element ${i} of the ${dtype.name} is not a complex number; it is ${summary(element)}`);
    }
    flat[2 * i] = element.re;
    flat[2 * i + 1] = element.im;
  }
  return bytesOf(flat);
}

/**
 * Copies bytes over the first elements of an array.
 * @template {HostArray} T
 * @param {Dtype} dtype
 * @param {Uint8Array} bytes
 * @param {T} array
 * @returns {T}
 */
export function fromBytes(dtype, bytes, array) {
  if (!Array.isArray(array)) {
    if (array.byteLength < bytes.length) throw invalid("the array to read into was detached or shrunk meanwhile");
    if (bytes.length > 0) bytesOf(array).set(bytes);
    return array;
  }
  const flat = fromBytes(dtype, bytes, new dtype.Flat(bytes.length / dtype.Flat.BYTES_PER_ELEMENT));
  const Complex = dtype.Complex ?? Complex64;
  for (let i = 0; 2 * i < flat.length; i++) array[i] = new Complex(flat[2 * i], flat[2 * i + 1]);
  return array;
}

/**
 * An array for `fromBytes` to fill.
 * @param {Dtype} dtype
 * @param {number} count
 * @returns {HostArray}
 */
export const blank = (dtype, count) => (dtype.Complex ? new dtype.Host(0) : new dtype.Flat(count));
