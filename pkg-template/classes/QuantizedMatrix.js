// Puts quantised weights on the GPU, in the layout that the kernels read.

import { dtypeOfClass } from "../arrays/dtypes.js";
import { ownRegion, withDevice } from "../arrays/GpuArray.js";
import { matrixAt, Region, vectorAt } from "../arrays/region.js";
import { checkElementCount, Storage } from "../arrays/storage.js";
import { checkCount, invalid } from "../errors.js";
import { BLOCK_FORMATS } from "../generated/tables.js";
import { countBlocks } from "../quantize.js";

/** @import { QuantizedFormat } from "../quantize.js" */

/**
 * Regroups GGUF's blocks, which straddle words, into the rows that shaders/formats/blocks.wgsl describes.
 * @param {Uint8Array} bytes
 * @param {number} rows
 * @param {number} blocks In a row.
 * @param {number} digitBytes In a block.
 */
function regroup(bytes, rows, blocks, digitBytes) {
  // Both count words. The scales are padded so that the digits start on 16 bytes, the size of one load.
  const origin = 4 * Math.ceil(blocks / 8);
  const step = origin + (blocks * digitBytes) / 4;
  const out = new Uint8Array(4 * rows * step);
  for (let row = 0, from = 0; row < rows; row++) {
    const start = 4 * (row * step + origin);
    for (let block = 0; block < blocks; block++, from += 2 + digitBytes) {
      const [scale, to] = [start - 4 - 4 * (block >> 1) + 2 * (block & 1), start + block * digitBytes];
      out[scale] = bytes[from];
      out[scale + 1] = bytes[from + 1];
      for (let i = 0; i < digitBytes; i++) {
        const pair = from + 2 + ((2 * i) & 15);
        const shift = (i >> 3) * 4;
        out[to + i] =
          digitBytes === 32
            ? bytes[from + 2 + i] ^ 128
            : ((bytes[pair] >> shift) & 15) | ((bytes[pair + 1] >> shift) << 4);
      }
    }
  }
  return { words: new Uint32Array(out.buffer), origin, step };
}

/** Read-only weights of 8 or 4 bits each in GPU memory, for `nn.linear` and `nn.gather`. */
export class QuantizedMatrix {
  static name = "QuantizedMatrix";

  /** @param {unknown} region Internal: make one with `from`. */
  constructor(region) {
    Region.attach(this, region);
    /**
     * The shape and the format, for `console.log`.
     * @readonly
     */
    this.description = ownRegion(this).description;
  }

  /**
   * Copies row after row of GGUF blocks to the GPU, at once: `from([device,] bytes, rows, cols, format)`.
   * `quantize` makes such bytes. `cols` is a multiple of 32.
   * @param {[bytes: Uint8Array, rows: number, cols: number, format: QuantizedFormat]
   *   | [device: GPUDevice, bytes: Uint8Array, rows: number, cols: number, format: QuantizedFormat]} args
   */
  static from(...args) {
    const [device, bytes, rows, cols, format] = withDevice(args);
    const blocks = countBlocks("QuantizedMatrix.from", bytes, format);
    const { code, bits, length } = BLOCK_FORMATS[/** @type {QuantizedFormat} */ (format)];
    const count = blocks * length;
    checkCount("rows", rows, 2 ** 31 - 1);
    checkCount("cols", cols, 2 ** 31 - 1);
    if (cols % length !== 0 || cols === 0)
      throw invalid(`cols must be a positive multiple of ${length}; received ${cols}`);
    if (count !== rows * cols) throw invalid(`the bytes hold ${count} weights in ${format}, not ${rows} × ${cols}`);
    checkElementCount(count);
    const { words, origin, step } = regroup(bytes, rows, cols / length, (length * bits) / 8);
    const [storage, dtype] = [Storage.allocate(device, words.length, 4), dtypeOfClass(Uint32Array)];
    new Region(storage, dtype, vectorAt(0, words.length, 1), {}).upload(words);
    const quantised = { ...dtype, code, name: format };
    return new QuantizedMatrix(
      new Region(storage, quantised, matrixAt(origin, rows, cols, false, step), { owns: true }),
    );
  }

  get rows() {
    return ownRegion(this).rows;
  }

  get cols() {
    return ownRegion(this).cols;
  }

  get shape() {
    return /** @type {[rows: number, cols: number]} */ (ownRegion(this).shape);
  }

  get format() {
    return /** @type {QuantizedFormat} */ (ownRegion(this).dtype.name);
  }

  /** @returns {GPUDevice} */
  get device() {
    return ownRegion(this).device;
  }

  /** Frees the memory. */
  destroy() {
    ownRegion(this).destroy();
  }

  [Symbol.dispose]() {
    this.destroy();
  }
}
