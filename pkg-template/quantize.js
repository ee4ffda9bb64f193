// GGUF's Q8_0 and Q4_0 blocks on the host: an f16 scale, then 32 integers of 8 or 4 bits.

import { BFloat16Array } from "./classes/BFloat16Array.js";
import { invalid, summary } from "./errors.js";
import { BLOCK_FORMATS } from "./generated/tables.js";
import { isTypedArray } from "./realms.js";

/** @typedef {keyof typeof BLOCK_FORMATS} QuantizedFormat */

const LARGEST_HALF = 65504;

/** @param {QuantizedFormat} format */
function blockBytes(format) {
  const names = Object.keys(BLOCK_FORMATS);
  if (!names.includes(format)) throw invalid(`format must be '${names.join("' or '")}'; received ${summary(format)}`);
  return BLOCK_FORMATS[format].bytes;
}

/**
 * The bits of the nearest f16, ties to even.
 * @param {number} value
 */
function toHalf(value) {
  const exponent = Math.max(Math.floor(Math.log2(Math.abs(value))), -14);
  const scaled = Math.abs(value) * 2 ** (10 - exponent);
  const whole = scaled % 1 === 0.5 ? 2 * Math.round(scaled / 2) : Math.round(scaled);
  return (value < 0 || Object.is(value, -0) ? 0x8000 : 0) | (((exponent + 14) << 10) + whole);
}

/** @param {number} bits */
function fromHalf(bits) {
  const field = (bits >> 10) & 31;
  return (bits >> 15 ? -1 : 1) * ((bits & 1023) + Math.min(field, 1) * 1024) * 2 ** (Math.max(field, 1) - 25);
}

/**
 * Checks that `bytes` are whole blocks with finite scales, and returns how many.
 * @type {(call: string, bytes: Uint8Array, format: QuantizedFormat) => number}
 */
export function countBlocks(call, bytes, format) {
  const size = blockBytes(format);
  if (!isTypedArray(bytes, Uint8Array)) throw invalid(`${call} expects a Uint8Array; received ${summary(bytes)}`);
  if (bytes.length % size !== 0)
    throw invalid(`${call}: ${format} has blocks of ${size} bytes; received ${bytes.length} bytes`);
  for (let at = 0; at < bytes.length; at += size) {
    if ((bytes[at + 1] & 0x7c) === 0x7c)
      throw invalid(`${call}: the scale of block ${at / size} is not finite; is this ${format}?`);
  }
  return bytes.length / size;
}

/**
 * Quantises weights in blocks of 32, to the bytes that a GGUF file would hold.
 * @param {Float32Array | BFloat16Array} weights Finite, and a multiple of 32 long.
 * @param {QuantizedFormat} format
 */
export function quantize(weights, format) {
  const size = blockBytes(format);
  const values = weights instanceof BFloat16Array ? weights.toFloat32Array() : weights;
  if (!isTypedArray(values, Float32Array))
    throw invalid(`quantize expects a Float32Array or BFloat16Array; received ${summary(weights)}`);
  if (values.length % 32 !== 0)
    throw invalid(`quantize: the length must be a multiple of 32; received ${values.length}`);
  const bytes = new Uint8Array((values.length / 32) * size);
  for (let from = 0, to = 0; from < values.length; from += 32, to += size) {
    let peak = 0;
    for (let i = from; i < from + 32; i++) {
      if (Math.abs(values[i]) > Math.abs(peak) || Number.isNaN(values[i])) peak = values[i];
    }
    const scale = Math.fround(size === 34 ? Math.abs(peak) / 127 : peak / -8);
    if (!(Math.abs(scale) <= LARGEST_HALF))
      throw invalid(`quantize: ${format} cannot hold ${peak}, in the block from element ${from}`);
    const half = toHalf(scale);
    [bytes[to], bytes[to + 1]] = [half, half >> 8];
    const inverse = Math.abs(scale) > 1e-38 ? Math.fround(1 / scale) : 0;
    for (let i = 0; i < 32; i++) {
      const scaled = Math.fround(values[from + i] * inverse);
      if (size === 34) bytes[to + 2 + i] = scaled + (scaled < 0 ? -0.5 : 0.5);
      else bytes[to + 2 + (i & 15)] |= Math.min(15, Math.fround(scaled + 8.5)) << ((i >> 4) * 4);
    }
  }
  return bytes;
}

/**
 * The weights that blocks stand for, exactly.
 * @param {Uint8Array} bytes
 * @param {QuantizedFormat} format
 */
export function dequantize(bytes, format) {
  const values = new Float32Array(32 * countBlocks("dequantize", bytes, format));
  for (let from = 0, to = 0, size = blockBytes(format); to < values.length; from += size, to += 32) {
    const scale = fromHalf(bytes[from] | (bytes[from + 1] << 8));
    for (let i = 0; i < 32; i++) {
      const whole =
        size === 34 ? (bytes[from + 2 + i] << 24) >> 24 : ((bytes[from + 2 + (i & 15)] >> ((i >> 4) * 4)) & 15) - 8;
      values[to + i] = scale * whole;
    }
  }
  return values;
}
