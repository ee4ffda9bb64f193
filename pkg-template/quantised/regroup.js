// Regroups GGUF's blocks, which straddle words, into the rows that shaders/formats/blocks.wgsl describes.

import { dtypeOfClass } from "../arrays/dtypes.js";
import { Region } from "../arrays/region.js";
import { checkElementCount, Storage } from "../arrays/storage.js";
import { dense, laidOut } from "../arrays/views.js";
import { BLOCK_FORMATS } from "../generated/tables.js";
import { fromHalf } from "../half.js";
import { toSingleBits } from "../single.js";
import { dataOf, PARTS } from "./formats.js";

/** @import { Parts, QuantizedFormat } from "./formats.js" */

/**
 * The extras come in groups: a word of units, then the runs' multiples of those, then the digits' higher bits.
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
  return new Region(storage, dtype, laidOut([rows, cols], origin, false, step), { owns: true });
}

/**
 * The 16 bits that `unit_value` reads in shaders/formats/large_blocks.wgsl. They can stand for neither zero nor a negative
 * number, so the unit's sign goes into its multiples.
 * @param {number} unit
 */
const shortBitsOf = (unit) => ((toSingleBits(unit) >> 13) - (96 << 10)) & 0xffff;

/**
 * Writes a block's units at `extras`, and any multiples of them in the four words before that.
 * @type {(out: Uint32Array, extras: number, place: number, parts: Parts, data: DataView, from: number) => void}
 */
function writeScales(out, extras, place, { units, multiples }, data, from) {
  const [first, second] = [
    data.getUint16(from + units[0], true),
    units.length > 1 ? data.getUint16(from + units[1], true) : 0,
  ];
  if (!multiples) out[extras] |= (first | (second << 16)) << (16 * place);
  else if (units.length === 1) {
    out[extras] = toSingleBits(fromHalf(first));
    for (let run = 0; run < 16; run++)
      out[extras - 1 - (run >> 2)] |= (128 + multiples(data, from, run)[0]) << (8 * (run & 3));
  } else {
    const [ofSteps, ofOffsets] = [fromHalf(first), fromHalf(second)];
    out[extras] = shortBitsOf(ofSteps) | (shortBitsOf(ofOffsets) << 16);
    for (let run = 0; run < 8; run++) {
      const [step, offset] = multiples(data, from, run);
      const both = (128 + Math.sign(ofSteps) * step) | ((128 + Math.sign(ofOffsets) * offset) << 16);
      out[extras - 1 - (run >> 1)] |= both << (8 * (run & 1));
    }
  }
}

/**
 * Uploads whole rows of blocks that `countBlocks` has checked.
 * @type {(region: Region, firstRow: number, bytes: Uint8Array) => void}
 */
export function writeRows({ storage, dtype, origin, shape: [, cols], strides: [step] }, firstRow, bytes) {
  const format = /** @type {QuantizedFormat} */ (dtype.name);
  const [{ length, bytes: size }, parts] = [BLOCK_FORMATS[format], PARTS[format]];
  const { bits, digits } = parts;
  const { blocks, highBits, firstHigh, words } = groupOf(format);
  const rows = bytes.length / size / (cols / length);
  const [out, data] = [new Uint32Array(rows * step), dataOf(rows > 0 ? bytes : new Uint8Array())];
  for (let row = 0, from = 0; row < rows; row++) {
    let to = row * step + origin;
    for (let block = 0; block < cols / length; block++, from += size) {
      const [extras, place] = [row * step + origin - 1 - Math.floor(block / blocks) * words, block % blocks];
      writeScales(out, extras, place, parts, data, from);
      for (let quad = 0; quad < length / 4; quad++) {
        const four = digits(data, from, quad);
        if (bits === 8) out[to + quad] = four;
        else out[to + (quad >> 1)] |= (four & 0x0f0f0f0f) << (4 * (quad & 1));
        if (highBits === 0) continue;
        const at = (4 * place + (quad >> 1)) * highBits;
        out[extras - firstHigh - (at >> 2)] |= ((four >> 4) & 0x0f0f0f0f) << ((at & 3) + 4 * (quad & 1));
      }
      to += length / (bits === 8 ? 4 : 8);
    }
  }
  new Region(storage, dtypeOfClass(Uint32Array), dense([out.length], firstRow * step), {}).upload(out);
}
