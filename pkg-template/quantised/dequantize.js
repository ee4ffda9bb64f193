// Decodes GGUF's quantised blocks on the host.

import { BLOCK_FORMATS } from "../generated/tables.js";
import { fromHalf } from "../half.js";
import { countBlocks, dataOf, PARTS } from "./formats.js";

/**
 * The weights that blocks stand for, exactly.
 * @param {Uint8Array} bytes
 * @param {import("./formats.js").QuantizedFormat} format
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
