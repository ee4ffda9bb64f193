// Decodes GGUF's quantised blocks on the host.

import { BLOCK_FORMATS } from "../generated/tables.js";
import { fromHalf } from "../half.js";
import { countBlocks, dataOf, PARTS } from "./formats.js";

/**
 * The weights that quantised blocks stand for, on the host.
 *
 * They are those of Python's `gguf`, bit for bit. The kernels get the same numbers, though a zero may lose its sign.
 * @param {Uint8Array} bytes Whole blocks, in a `Uint8Array`.
 * @param {import("./formats.js").QuantizedFormat} format A `QuantizedFormat`.
 * @returns A `Float32Array` with each weight.
 * @throws `INVALID_ARGUMENT` if the bytes are not whole blocks, or a scale is not finite.
 * @python none
 * @example
 * const bytes = quantize(new Float32Array(32).fill(0.5), "Q4_0");
 * console.log(dequantize(bytes, "Q4_0")[0]); // → 0.5
 */
export function dequantize(bytes, format) {
  const count = countBlocks("dequantize", bytes, format);
  const [{ length, bytes: size }, { run, middle, units, digits, multiples }] = [BLOCK_FORMATS[format], PARTS[format]];
  const values = new Float32Array(count * length);
  if (count === 0) return values;
  const data = dataOf(bytes);
  for (let block = 0, to = 0; to < values.length; block += size) {
    for (let first = 0; first < length; first += run) {
      const times = multiples?.(data, block, first / run) ?? [1, 1];
      // Adding −0 changes nothing, not even the sign of a zero.
      const [step, offset = -0] = units.map((at, which) => fromHalf(data.getUint16(block + at, true)) * times[which]);
      for (let i = first; i < first + run; i++)
        values[to++] = step * (((digits(data, block, i >> 2) >> (8 * (i & 3))) & 255) - middle) + offset;
    }
  }
  return values;
}
