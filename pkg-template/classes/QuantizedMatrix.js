// Quantised weights on the GPU.

import { ownRegion, withDevice } from "../arrays/handles.js";
import { Handle } from "../arrays/region.js";
import { checkCount, invalid } from "../errors.js";
import { BLOCK_FORMATS } from "../generated/tables.js";
import { countBlocks } from "../quantised/formats.js";
import { allocateRows, writeRows } from "../quantised/regroup.js";

/** @import { QuantizedFormat } from "../quantised/formats.js" */

/**
 * Read-only weights of 4 to 8 bits each, in GPU memory.
 *
 * `nn.linear`, `nn.gather` and `linear` use them as they are. The functions of `ferroblas/math` first unpack them into
 * a full copy in f32. It has no views.
 */
export class QuantizedMatrix extends Handle {
  static name = "QuantizedMatrix";

  /**
   * Copies quantised weights to the GPU.
   * @param [device] By default the first that `init` gave.
   * @param bytes Row after row of GGUF's blocks, as `quantize` makes them.
   * @param rows The number of rows.
   * @param cols The length of each: a multiple of 32, or of 256 for the formats that end in K.
   * @param format A `QuantizedFormat`.
   * @returns A `QuantizedMatrix` of rows × cols.
   * @throws `INVALID_ARGUMENT` if the bytes hold another number of weights.
   * @python none
   * @example
   * const weights = QuantizedMatrix.from(quantize(new Float32Array(2 * 32).fill(0.5), "Q4_0"), 2, 32, "Q4_0");
   * console.log(await linear(ones(32), weights).toArray()); // → [16, 16]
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

  /** The number of rows. */
  get rows() {
    return ownRegion(this).shape[0];
  }

  /** The number of columns. */
  get cols() {
    return ownRegion(this).shape[1];
  }

  /** The numbers of rows and of columns. */
  get shape() {
    return /** @type {[rows: number, cols: number]} */ ([...ownRegion(this).shape]);
  }

  /** The `QuantizedFormat` of its blocks. */
  get format() {
    return /** @type {QuantizedFormat} */ (ownRegion(this).dtype.name);
  }

  /**
   * The device whose memory it is in.
   * @returns {GPUDevice}
   */
  get device() {
    return ownRegion(this).device;
  }

  /**
   * Frees quantised weights, as `using` does too.
   * @returns Nothing.
   * @python none
   * @example
   * const weights = QuantizedMatrix.from(quantize(new Float32Array(32), "Q8_0"), 1, 32, "Q8_0");
   * weights.destroy();
   * console.log(await nn.linear(device, ones(32), weights, zeros(1)).catch((error) => error.code)); // → DESTROYED
   */
  destroy() {
    ownRegion(this).destroy();
  }

  [Symbol.dispose]() {
    this.destroy();
  }
}
