// Where GGUF's quantised blocks keep their parts. In each format a weight is step · (digit − middle) + offset, and a
// *run* of neighbouring weights shares the step and the offset.

import { invalid, summary } from "../errors.js";
import { BLOCK_FORMATS } from "../generated/tables.js";
import { isTypedArray } from "../realms.js";

/**
 * One of GGUF's formats of quantised weights: `"Q8_0"`, `"Q4_0"`, `"Q4_1"`, `"Q5_0"`, `"Q5_1"`, `"Q4_K"`, `"Q5_K"` or `"Q6_K"`.
 * @typedef {keyof typeof BLOCK_FORMATS} QuantizedFormat
 */

/**
 * @typedef {object} Parts
 * @property {number} bits Of a digit.
 * @property {number} middle The digit that stands for zero, in a format without offsets.
 * @property {number} run
 * @property {number[]} units The places in a block of its f16 numbers: for the step, and then for any offset.
 * @property {(data: DataView, block: number, quad: number) => number} digits Four neighbours, a byte each.
 * @property {(data: DataView, block: number, run: number) => number[]} [multiples] Of the units, for one run.
 */

/** @type {(data: DataView, at: number, shift: number, mask: number) => number} */
const field = (data, at, shift, mask) => (data.getInt32(at, true) >> shift) & mask;

/** @type {(data: DataView, at: number, quad: number) => number} */
const smallDigits = (data, at, quad) => field(data, at + 4 * (quad & 3), quad & 4, 0x0f0f0f0f);

/**
 * Here a word of fifth bits comes first. The product spreads four of them over four bytes.
 * @type {(data: DataView, at: number, quad: number) => number}
 */
const smallFiveBits = (data, at, quad) =>
  smallDigits(data, at + 4, quad) | (((field(data, at, 4 * quad, 15) * 0x204081) & 0x01010101) << 4);

/** @type {(data: DataView, at: number, quad: number) => number} */
const largeDigits = (data, at, quad) =>
  field(data, at + 32 * (quad >> 4) + 4 * (quad & 7), (quad >> 1) & 4, 0x0f0f0f0f);

/**
 * Twelve bytes hold two numbers of 6 bits for each of eight runs. Those of the last four are in two pieces.
 * @type {NonNullable<Parts["multiples"]>}
 */
function sixBitMultiples(data, block, run) {
  const [step, offset] = [data.getUint8(block + 4 + (run & 3)), data.getUint8(block + 8 + (run & 3))];
  if (run < 4) return [step & 63, -(offset & 63)];
  const low = data.getUint8(block + 8 + run);
  return [(low & 15) | ((step >> 6) << 4), -((low >> 4) | ((offset >> 6) << 4))];
}

const CENTRED = { run: 32, units: [0] };
const OFFSET = { run: 32, units: [0, 2], middle: 0 };

/** @type {Record<QuantizedFormat, Parts>} */
export const PARTS = {
  Q8_0: {
    ...CENTRED,
    bits: 8,
    middle: 128,
    digits: (data, at, quad) => field(data, at + 2 + 4 * quad, 0, -1) ^ 0x80808080,
  },
  Q4_0: { ...CENTRED, bits: 4, middle: 8, digits: (data, at, quad) => smallDigits(data, at + 2, quad) },
  Q5_0: { ...CENTRED, bits: 5, middle: 16, digits: (data, at, quad) => smallFiveBits(data, at + 2, quad) },
  Q4_1: { ...OFFSET, bits: 4, digits: (data, at, quad) => smallDigits(data, at + 4, quad) },
  Q5_1: { ...OFFSET, bits: 5, digits: (data, at, quad) => smallFiveBits(data, at + 4, quad) },
  Q4_K: {
    ...OFFSET,
    bits: 4,
    multiples: sixBitMultiples,
    digits: (data, at, quad) => largeDigits(data, at + 16, quad),
  },
  Q5_K: {
    ...OFFSET,
    bits: 5,
    multiples: sixBitMultiples,
    digits: (data, at, quad) =>
      largeDigits(data, at + 48, quad) | (field(data, at + 16 + 4 * (quad & 7), quad >> 3, 0x01010101) << 4),
  },
  Q6_K: {
    run: 16,
    units: [208],
    bits: 6,
    middle: 32,
    multiples: (data, at, run) => [data.getInt8(at + 192 + run)],
    digits: (data, at, quad) =>
      field(data, at + 64 * (quad >> 5) + 4 * (quad & 15), (quad >> 2) & 4, 0x0f0f0f0f) |
      (field(data, at + 128 + 32 * (quad >> 5) + 4 * (quad & 7), (quad >> 2) & 6, 0x03030303) << 4),
  },
};

/** @param {Uint8Array} bytes */
export const dataOf = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/**
 * Checks that `bytes` are whole blocks with finite scales, and returns how many.
 * @type {(call: string, bytes: Uint8Array, format: QuantizedFormat) => number}
 */
export function countBlocks(call, bytes, format) {
  const names = Object.keys(BLOCK_FORMATS);
  if (!names.includes(format)) throw invalid(`format must be '${names.join("' or '")}'; received ${summary(format)}`);
  const size = BLOCK_FORMATS[format].bytes;
  if (!isTypedArray(bytes, Uint8Array)) throw invalid(`${call} expects a Uint8Array; received ${summary(bytes)}`);
  if (bytes.length % size !== 0)
    throw invalid(`${call}: ${format} has blocks of ${size} bytes; received ${bytes.length} bytes`);
  for (const unit of PARTS[format].units) {
    for (let at = 0; at < bytes.length; at += size) {
      if ((bytes[at + unit + 1] & 0x7c) === 0x7c)
        throw invalid(`${call}: the scale of block ${at / size} is not finite; is this ${format}?`);
    }
  }
  return bytes.length / size;
}
