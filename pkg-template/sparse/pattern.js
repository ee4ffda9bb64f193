// Where a sparse matrix has its entries. That stays on the host, and each form of it goes to the GPU when it is first needed.

import { dtypeOfClass } from "../arrays/dtypes.js";
import { arrayOwning, ownRegion } from "../arrays/handles.js";
import { notingNewArrays } from "../arrays/ownership.js";
import { Storage } from "../arrays/storage.js";
import { dense } from "../arrays/views.js";
import { upload } from "../math/upload.js";
import { counting, sorted, startsOf } from "./ordering.js";
import { cutIntoShares, OF_LONG_ROW, OF_SHARE } from "./shares.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 *
 * @typedef {object} Compressed As src/kernels/gpu/sparse.rs describes it.
 * @property {AnyArray} shares
 * @property {AnyArray} longRows
 * @property {number} parts
 * @property {AnyArray} starts
 * @property {AnyArray} columns
 * @property {AnyArray} [places]
 */

export class Pattern {
  /** The memory of the matrix's values. All that this puts on the GPU is freed with that. */
  #owner;
  /** @type {Pattern | undefined} */
  #transpose;
  /** @type {Compressed | undefined} */
  #compressed;
  /** @type {AnyArray[] | undefined} */
  #coordinates;

  /**
   * @param {{ rows: Uint32Array, cols: Uint32Array }} entries In the order of the values. No two are the same.
   * @param {number[]} shape
   * @param {Storage} owner
   * @param {Pattern} [transpose] Unless it is made as that of another, its entries go row after row.
   */
  constructor({ rows, cols }, shape, owner, transpose) {
    this.rows = rows;
    this.cols = cols;
    this.shape = shape;
    this.isTranspose = Boolean(transpose);
    this.#owner = owner;
    this.#transpose = transpose;
  }

  /** @returns {Pattern} */
  get T() {
    this.#transpose ??= new Pattern({ rows: this.cols, cols: this.rows }, this.shape.toReversed(), this.#owner, this);
    return this.#transpose;
  }

  /** @type {(numbers: Uint32Array, width?: number) => AnyArray} */
  #onGpu(numbers, width) {
    const [{ device, companions }, dtype] = [this.#owner, dtypeOfClass(Uint32Array)];
    const shape = width ? [numbers.length / width, width] : [numbers.length];
    // A gradient may need it after the matrix has gone. Then it is a temporary like any other.
    if (this.#owner.isDestroyed) return upload({ shape, dtype, device }, numbers);
    // The scope or the program that is the first to need it must not free it.
    const array = notingNewArrays([], () =>
      arrayOwning(Storage.allocate(device, numbers.length, dtype.bytes), dtype, dense(shape)),
    );
    ownRegion(array).storage.watch();
    ownRegion(array).initialise(numbers);
    companions.push(array);
    return array;
  }

  /** The entries row after row, with the place of each among the values if that is another. */
  inRowOrder() {
    if (!this.isTranspose) return { starts: startsOf(this.rows, this.shape[0]), cols: this.cols };
    const entries = { rows: this.rows, cols: this.cols, numbers: counting(this.rows.length) };
    const { rows, cols, numbers } = sorted(entries, this.shape);
    return { starts: startsOf(rows, this.shape[0]), cols, places: new Uint32Array(numbers) };
  }

  /** @returns {Compressed} */
  compressed() {
    if (this.#compressed && !this.#owner.isDestroyed) return this.#compressed;
    const { starts, cols, places } = this.inRowOrder();
    const { shares, longRows, parts } = cutIntoShares(starts);
    this.#compressed = {
      shares: this.#onGpu(shares, OF_SHARE),
      longRows: this.#onGpu(longRows, OF_LONG_ROW),
      parts,
      starts: this.#onGpu(starts),
      columns: this.#onGpu(cols),
      places: places && this.#onGpu(places),
    };
    return this.#compressed;
  }

  /**
   * The row and the column of each value, on the GPU.
   * @returns {AnyArray[]}
   */
  coordinates() {
    if (this.isTranspose) return this.T.coordinates().toReversed();
    if (!this.#coordinates || this.#owner.isDestroyed)
      this.#coordinates = [this.#onGpu(this.rows), this.#onGpu(this.cols)];
    return this.#coordinates;
  }
}
