// Makes GGUF's Q8_0 and Q4_0 blocks on the host: an f16 scale, then 32 integers of 8 or 4 bits.

import { widened } from "../arrays/dtypes.js";
import { invalid, summary } from "../errors.js";
import { BLOCK_FORMATS } from "../generated/tables.js";
import { toHalf } from "../half.js";
import { isTypedArray } from "../realms.js";

const LARGEST_HALF = 65504;

/**
 * Packs weights into 8 or 4 bits each, on the host, as a GGUF file would hold them.
 *
 * For GGUF's other formats, use llama.cpp.
 * @param {Float32Array | import("../index.js").BFloat16Array | import("../index.js").HalfArray} weights A
 *   `Float32Array`, `BFloat16Array` or `HalfArray`, whose length is a multiple of 32.
 * @param {"Q8_0" | "Q4_0"} format `"Q8_0"` or `"Q4_0"`.
 * @returns A `Uint8Array` with 34 or 18 bytes for each block of 32, for `QuantizedMatrix.from`.
 * @throws `INVALID_ARGUMENT` if a weight is not finite, or too large for the block's f16 scale.
 * @python none
 * @job quantise, compress weights
 * @example
 * console.log(quantize(new Float32Array(64), "Q4_0").length); // → 36
 */
export function quantize(weights, format) {
  if (format !== "Q8_0" && format !== "Q4_0")
    throw invalid(`format must be 'Q8_0' or 'Q4_0'; received ${summary(format)}`);
  const [size, values] = [BLOCK_FORMATS[format].bytes, widened(weights)];
  if (!isTypedArray(values, Float32Array) && !isTypedArray(values, { name: "Float16Array" }))
    throw invalid(`quantize expects a Float32Array, BFloat16Array or HalfArray; received ${summary(weights)}`);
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
