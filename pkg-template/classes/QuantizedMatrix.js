// Quantised weights on the GPU.

import { ownRegion, withDevice } from "../arrays/handles.js";
import { Handle } from "../arrays/region.js";
import { checkCount, invalid } from "../errors.js";
import { BLOCK_FORMATS } from "../generated/tables.js";
import { countBlocks } from "../quantised/formats.js";
import { allocateRows, writeRows } from "../quantised/regroup.js";

/** @import { QuantizedFormat } from "../quantised/formats.js" */

/** Read-only weights of 4 to 8 bits each in GPU memory, for `nn.linear` and `nn.gather`. */
export class QuantizedMatrix extends Handle {
  static name = "QuantizedMatrix";

  /**
   * Copies row after row of GGUF blocks to the GPU, at once: `from([device,] bytes, rows, cols, format)`.
   * `quantize` makes such bytes. `cols` is a multiple of 32, or of 256 for the K formats.
   * @param {[bytes: Uint8Array, rows: number, cols: number, format: QuantizedFormat]
   *   | [device: GPUDevice, bytes: Uint8Array, rows: number, cols: number, format: QuantizedFormat]} args
   */
  static from(...args) {
    const [device, bytes, rows, cols, format] = withDevice(args);
    const blocks = countBlocks("QuantizedMatrix.from", bytes, format);
    const { length } = BLOCK_FORMATS[/** @type {QuantizedFormat} */ (format)];
    const count = blocks * length;
    checkCount("rows", rows, 2 ** 31 - 1);
    checkCount("cols", cols, 2 ** 31 - 1);
    if (cols % length !== 0 || cols === 0)
      throw invalid(`cols must be a positive multiple of ${length}; received ${cols}`);
    if (count !== rows * cols) throw invalid(`the bytes hold ${count} weights in ${format}, not ${rows} × ${cols}`);
    const region = allocateRows(device, rows, cols, format);
    writeRows(region, 0, bytes);
    return new QuantizedMatrix(region);
  }

  get rows() {
    return ownRegion(this).shape[0];
  }

  get cols() {
    return ownRegion(this).shape[1];
  }

  get shape() {
    return /** @type {[rows: number, cols: number]} */ ([...ownRegion(this).shape]);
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
