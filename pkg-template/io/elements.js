// Moves elements between the bytes of a file and the GPU, in whichever type each has.

import { DTYPES, dtypeOfClass } from "../arrays/dtypes.js";
import { Region } from "../arrays/region.js";
import { countOf, MAX_RANK, shown } from "../arrays/shapes.js";
import { MAX_ELEMENTS } from "../arrays/storage.js";
import { failure, invalid, summary } from "../errors.js";
import { BFloat16Array, Complex32Array, Complex64Array, HalfArray } from "../index.js";
import { upload } from "../math/upload.js";
import { copyOf } from "../primitives.js";
import { badFile, bytesOf, checkLength } from "../weights/files.js";

/**
 * @import { Bytes, ModelFile } from "../weights/files.js"
 *
 * @typedef {object} Type An element type of a file.
 * @property {string} [npy] Its code in NumPy, without the byte order.
 * @property {string} [safetensors]
 * @property {any} Class That of the GPU array.
 * @property {any} [Raw] That of the file's numbers, if they must be converted.
 *
 * @typedef {object} Stored An array in a file.
 * @property {string} name For messages.
 * @property {ModelFile} file
 * @property {number} start
 * @property {Type} type
 * @property {number[]} shape
 * @property {boolean} [isBigEndian]
 * @property {boolean} [isFortran] Whether its first axis runs along memory.
 *
 * @typedef {{ name: string, shape: number[], Class: Function, data: any }} Downloaded
 */

/** @type {Type[]} The first for each class is the one that it is saved as. */
export const TYPES = [
  { npy: "f4", safetensors: "F32", Class: Float32Array },
  { npy: "f8", safetensors: "F64", Class: Float64Array },
  { npy: "f2", safetensors: "F16", Class: HalfArray },
  { safetensors: "BF16", Class: BFloat16Array },
  { npy: "c8", safetensors: "C64", Class: Complex32Array },
  { npy: "c16", Class: Complex64Array },
  { npy: "u4", safetensors: "U32", Class: Uint32Array },
  { npy: "i4", safetensors: "I32", Class: Int32Array },
  { npy: "i2", safetensors: "I16", Class: Int16Array },
  { npy: "u1", safetensors: "U8", Class: Uint8Array },
  { npy: "u1", safetensors: "U8", Class: Uint8ClampedArray },
  { npy: "b1", safetensors: "BOOL", Class: Uint8Array },
  { npy: "i1", safetensors: "I8", Class: Float32Array, Raw: Int8Array },
  { npy: "u2", safetensors: "U16", Class: Float32Array, Raw: Uint16Array },
  { npy: "i8", safetensors: "I64", Class: Float64Array, Raw: BigInt64Array },
  { npy: "u8", safetensors: "U64", Class: Float64Array, Raw: BigUint64Array },
];

/** @type {(stored: Pick<Stored, "type" | "shape">) => number} */
export const bytesIn = ({ type: { Raw, Class }, shape }) =>
  countOf(shape) * (Raw?.BYTES_PER_ELEMENT ?? dtypeOfClass(Class).bytes);

/** @type {(device: GPUDevice, stored: Stored) => void} */
function checkSize(device, stored) {
  const { name, shape, file, start, type } = stored;
  if (shape.length > MAX_RANK) throw badFile(stored, `has ${shape.length} axes, and an array has at most ${MAX_RANK}`);
  checkLength(file, start + bytesIn(stored));
  const [bytes, limit] = [countOf(shape) * dtypeOfClass(type.Class).bytes, device.limits.maxBufferSize];
  if (bytes > limit || Math.max(countOf(shape), ...shape) > MAX_ELEMENTS)
    throw failure(
      "TOO_LARGE",
      `${name} is too large for this device: shape ${shown(shape)} takes ${bytes} bytes, and maxBufferSize is ${limit}`,
    );
}

/** @type {(stored: Stored, bytes: Bytes) => any} Complex numbers stay interleaved. */
function numbersOf(stored, bytes) {
  const { Class, Raw = dtypeOfClass(Class).Flat } = stored.type;
  const width = Raw.BYTES_PER_ELEMENT;
  for (let at = 0; stored.isBigEndian && at < bytes.length; at += width) {
    for (let low = at, high = at + width - 1; low < high; low++, high--)
      [bytes[low], bytes[high]] = [bytes[high], bytes[low]];
  }
  const raw = new Raw(bytes.buffer, 0, bytes.length / width);
  if (!stored.type.Raw) return raw;
  const numbers = new Class(raw.length);
  for (let at = 0; at < raw.length; at++) {
    numbers[at] = Number(raw[at]);
    if (!Number.isSafeInteger(numbers[at]) && BigInt(numbers[at]) !== raw[at])
      throw badFile(
        stored,
        `has the 64-bit integer ${raw[at]} at place ${at}, which f64 cannot hold exactly. Subtract an offset before saving, or convert it to floats`,
      );
  }
  return numbers;
}

/** @type {(stored: Stored) => Promise<any>} Its numbers, on the host. */
export async function toHost(stored) {
  checkLength(stored.file, stored.start + bytesIn(stored));
  return numbersOf(stored, await bytesOf(stored.file, stored.start, bytesIn(stored)));
}

/**
 * Either all are loaded, or their memory is freed. Every size is checked before any is read.
 * @type {(device: GPUDevice, all: Stored[], signal?: AbortSignal) => Promise<any[]>}
 */
export async function toGpu(device, all, signal) {
  for (const stored of all) checkSize(device, stored);
  const arrays = [];
  try {
    for (const stored of all) {
      const numbers = await toHost(stored);
      signal?.throwIfAborted();
      // A single number is a vector of one element.
      const shape = stored.shape.length > 0 ? stored.shape : [1];
      const asStored = upload(
        { shape: stored.isFortran ? shape.toReversed() : shape, dtype: dtypeOfClass(stored.type.Class), device },
        numbers,
      );
      arrays.push(asStored);
      if (!stored.isFortran) continue;
      arrays.splice(-1, 1, copyOf(asStored.transpose()));
      asStored.destroy();
    }
    return arrays;
  } catch (error) {
    for (const array of arrays) array.destroy();
    throw error;
  }
}

/**
 * Reads an array row after row, whatever its layout.
 * @type {(name: string, array: any, isNamed: boolean) => Promise<Downloaded>}
 */
export async function download(name, array, isNamed) {
  const dtype = Region.of(array)?.dtype;
  if (!dtype || !DTYPES.includes(dtype))
    throw invalid(
      `${isNamed ? `${summary(name)} must be a GPU array` : "expected a GPU array, or an object of them"}; received ${summary(array)}`,
    );
  const { shape, size } = array;
  const data = await array.reshape(shape).read(new dtype.Flat((size * dtype.bytes) / dtype.Flat.BYTES_PER_ELEMENT));
  return { name, shape, Class: dtype.Host, data };
}
