// Regroups GGUF's blocks, which straddle words, into the rows that shaders/formats/blocks.wgsl describes.

import { dtypeOfClass } from "../arrays/dtypes.js";
import { matrixAt, Region, vectorAt } from "../arrays/region.js";
import { checkElementCount, Storage } from "../arrays/storage.js";
import { BLOCK_FORMATS } from "../generated/tables.js";
import { fromHalf } from "../half.js";
import { dataOf, PARTS } from "./formats.js";

/** @import { QuantizedFormat } from "./formats.js" */

/**
 * The extras come in groups: a word of f16 units, then the runs' multiples of those, then the digits' higher bits.
 * A small block with a single unit would leave half of that word empty, so two such share a group.
 * @param {QuantizedFormat} format
 */
function groupOf(format) {
  const [{ length }, { bits, units, multiples }] = [BLOCK_FORMATS[format], PARTS[format]];
  const blocks = length === 32 && units.length === 1 ? 2 : 1;
  const [highBits, firstHigh] = [bits % 4, multiples ? 5 : 1];
  return { blocks, highBits, firstHigh, words: firstHigh + (blocks * length * highBits) / 32 };
}

/**
 * Room for quantised weights, which `writeRows` fills.
 * @type {(device: GPUDevice, rows: number, cols: number, format: QuantizedFormat) => Region}
 */
export function allocateRows(device, rows, cols, format) {
  const [{ code, bits, length }, group] = [BLOCK_FORMATS[format], groupOf(format)];
  checkElementCount(rows * cols);
  // Both count words. The extras are padded so that the digits start on 16 bytes, the size of one load.
  const origin = 4 * Math.ceil((Math.ceil(cols / length / group.blocks) * group.words) / 4);
  const step = origin + (cols * bits) / 32;
  const dtype = { ...dtypeOfClass(Uint32Array), code, name: format };
  const storage = Storage.allocate(device, rows * step, 4);
  return new Region(storage, dtype, matrixAt(origin, rows, cols, false, step), { owns: true });
}

/**
 * Uploads whole rows of blocks that `countBlocks` has checked.
 * @type {(region: Region, firstRow: number, bytes: Uint8Array) => void}
 */
export function writeRows({ storage, dtype, cols, origin, step }, firstRow, bytes) {
  const format = /** @type {QuantizedFormat} */ (dtype.name);
  const [{ length, bytes: size }, { bits, run, units, digits, multiples }] = [BLOCK_FORMATS[format], PARTS[format]];
  const { blocks, highBits, firstHigh, words } = groupOf(format);
  const rows = bytes.length / size / (cols / length);
  const [out, data] = [new Uint32Array(rows * step), dataOf(rows > 0 ? bytes : new Uint8Array())];
  const floats = new Float32Array(out.buffer);
  for (let row = 0, from = 0; row < rows; row++) {
    let to = row * step + origin;
    for (let block = 0; block < cols / length; block++, from += size) {
      const [extras, place] = [row * step + origin - 1 - Math.floor(block / blocks) * words, block % blocks];
      for (let which = 0; which < units.length; which++)
        out[extras] |= data.getUint16(from + units[which], true) << (16 * (place + which));
      // A large block with one unit has room to keep it as an f32, which the GPU need not convert.
      if (blocks * units.length === 1) floats[extras] = fromHalf(out[extras]);
      for (let at = 0; multiples && at < 16; ) {
        const [ofStep, ofOffset] = multiples(data, from, (at * 16) / run);
        // An offset's multiple is never positive, and is kept without its sign.
        out[extras - 1 - (at >> 2)] |= ((ofStep & 255) | (-(ofOffset ?? 0) << 8)) << (8 * (at & 3));
        at += units.length;
      }
      for (let quad = 0; quad < length / 4; quad++) {
        const four = digits(data, from, quad);
        if (bits === 8) out[to + quad] = four;
        else out[to + (quad >> 1)] |= (four & 0x0f0f0f0f) << (4 * (quad & 1));
        if (highBits === 0) continue;
        const at = (8 * place + quad) * highBits;
        out[extras - firstHigh - (at >> 3)] |= ((four >> 4) & 0x0f0f0f0f) << (at & 7);
      }
      to += length / (bits === 8 ? 4 : 8);
    }
  }
  new Region(storage, dtypeOfClass(Uint32Array), vectorAt(firstRow * step, out.length, 1), {}).upload(out);
}
