// What a header says of a tensor, and the checks that both formats need.

import { BLOCK_FORMATS } from "../generated/tables.js";
import { badFile, checkLength } from "./files.js";

/**
 * @typedef {object} Tensor
 * @property {string} name
 * @property {string} type As the file's format names it: F32, BF16, Q4_K…
 * @property {number[]} shape With the last axis running along memory, as in NumPy.
 * @property {import("./files.js").ModelFile} file
 * @property {number} start
 * @property {number} [end] Where a header of safetensors says that it ends.
 * @property {number} [bytes] Unknown for a type that cannot be loaded.
 * @typedef {{ tensors: Tensor[], metadata: Record<string, any> }} Header
 */

export const MAX_TENSORS = 100_000;

/** @type {Record<string, number>} */
const ELEMENT_BYTES = { F64: 8, F32: 4, F16: 2, BF16: 2, U32: 4, I32: 4, I64: 8 };

export const TYPES = [...Object.keys(ELEMENT_BYTES), ...Object.keys(BLOCK_FORMATS)];

/** @type {(tensor: Pick<Tensor, "name" | "file">, fault: string, cause?: unknown) => Error} */
export const badTensor = ({ name, file }, fault, cause) =>
  badFile(file, `is damaged: the tensor ${JSON.stringify(name.slice(0, 200))} ${fault}`, cause);

/**
 * The elements that are stored together, and their bytes.
 * @param {string} type One of `TYPES`.
 * @returns {{ length: number, bytes: number }}
 */
export const blockOf = (type) => Reflect.get(BLOCK_FORMATS, type) ?? { length: 1, bytes: ELEMENT_BYTES[type] };

/** @type {(tensor: Omit<Tensor, "bytes">) => Tensor} */
export function measured(tensor) {
  const { type, shape } = tensor;
  const isShape =
    Array.isArray(shape) && shape.length <= 8 && shape.every((size) => Number.isSafeInteger(size) && size >= 0);
  if (!isShape) throw badTensor(tensor, "has no valid shape");
  if (!TYPES.includes(type)) return tensor;
  const block = blockOf(type);
  if ((shape.at(-1) ?? 1) % block.length !== 0)
    throw badTensor(tensor, `has rows that are not whole blocks of ${type}`);
  return { ...tensor, bytes: (shape.reduce((a, b) => a * b, 1) / block.length) * block.bytes };
}

/**
 * The tensors of one file must all lie in it, and none over another.
 * @param {Tensor[]} tensors
 */
export function checkPlaces(tensors) {
  let end = 0;
  for (const tensor of tensors.filter(({ shape }) => !shape.includes(0)).sort((a, b) => a.start - b.start)) {
    if (tensor.start < end) throw badTensor(tensor, "overlaps another");
    end = tensor.start + (tensor.bytes ?? 1);
  }
  if (tensors.length > 0) checkLength(tensors[0].file, end);
}
