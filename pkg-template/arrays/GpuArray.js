// The base class of `GpuVector`, `GpuMatrix` and `GpuBatch`.

import { isDevice, ownDevice } from "../contexts.js";
import { defaultDevice } from "../devices.js";
import { refuseMisuse } from "./misuse.js";
import { readItem } from "./nested.js";
import { Region } from "./region.js";

/** @import { ClassOf, Fresh, HostArray, Interleaved, Item } from "./dtypes.js" */

/**
 * What arrays on the GPU have in common.
 * @template {HostArray} T
 */
export class GpuArray {
  /** @param {unknown} region Internal: make arrays with `from`, `zeros` or `wrap`. */
  constructor(region) {
    Region.attach(this, region);
    /**
     * The shape and the element type, for `console.log`, which shows only an object's own properties.
     * @readonly
     */
    this.description = ownRegion(this).description;
  }

  /** The class of the host arrays that it takes and gives. */
  get dtype() {
    return /** @type {ClassOf<T>} */ (ownRegion(this).dtype.Host);
  }

  /** @returns {GPUDevice} */
  get device() {
    return ownRegion(this).device;
  }

  /**
   * The memory, for a renderer or another library. Await those of our calls that return promises, or
   * `flush(device)`, before using it.
   * @returns {GPUBuffer}
   */
  get buffer() {
    return ownRegion(this).storage.share();
  }

  /** Where the first element is in `buffer`. */
  get byteOffset() {
    return ownRegion(this).origin * ownRegion(this).dtype.bytes;
  }

  /** @deprecated wgblas's name for `buffer`. */
  get _buf() {
    return this.buffer;
  }

  /** @deprecated wgblas kept half of each double in a second buffer. There is none here. */
  get _loBuf() {
    return null;
  }

  /**
   * Replaces the elements, after every call made so far. Gaps between them are left alone.
   * @param {T | Interleaved<T>} data What `read` would return.
   */
  write(data) {
    ownRegion(this).write(data);
  }

  /**
   * The elements as they are after every call made so far, without gaps. They go row after row, unless
   * the matrix was made with the layout "column-major".
   * @overload
   * @returns {Promise<Fresh<T>>}
   */
  /**
   * Fills an array of the right length, instead of a new one.
   * @template {T | Interleaved<T>} [Into=T]
   * @overload
   * @param {Into} [into]
   * @returns {Promise<Into>}
   */
  /** @param {any} [into] */
  read(into) {
    return ownRegion(this).read(into);
  }

  /** The only element. */
  item() {
    return /** @type {Promise<Item<T>>} */ (readItem(ownRegion(this)));
  }

  /** Frees the memory, which also ends its views. A view or a wrapped buffer only ends itself. */
  destroy() {
    ownRegion(this).destroy();
  }

  [Symbol.dispose]() {
    this.destroy();
  }
}

refuseMisuse(GpuArray.prototype);

/** @param {object} array */
export const ownRegion = (array) => /** @type {Region} */ (Region.of(array));

/**
 * Splits off a leading device, or supplies the default one.
 * @param {any[]} args
 * @returns {[GPUDevice, ...any[]]}
 */
export const withDevice = (args) =>
  isDevice(args[0]) ? [ownDevice(args[0]), ...args.slice(1)] : [defaultDevice(), ...args];
