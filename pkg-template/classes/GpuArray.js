// An array on the GPU, of any rank, and its views.

import { CLASS_OF_RANK, inNewShape, ownRegion, viewOf } from "../arrays/handles.js";
import { refuseMisuse } from "../arrays/misuse.js";
import { readItem, readNested } from "../arrays/nested.js";
import { Handle } from "../arrays/region.js";
import { indexed, parseIndices } from "../arrays/slices.js";
import { broadcast, flipped, permuted, reshaped, shapeFilling, swapped, windowed } from "../arrays/views.js";
import { during, invalid, summary } from "../errors.js";
import { copyOf } from "../primitives.js";
import { watcher } from "../watching.js";

/**
 * @import { ClassOf, Fresh, HostArray, Interleaved, Item } from "../arrays/dtypes.js"
 * @import { Higher, Ranked, RankOf, RankOfShape, Shape } from "../math/types.js"
 */

/** As in NumPy, a list may be spread over the arguments. */
const asOne = (/** @type {unknown[]} */ args) => (args.length > 1 ? args : args[0]);

/**
 * An array in GPU memory, with one to eight axes. At one, two and three it is a `GpuVector`, a `GpuMatrix` and a `GpuBatch`.
 * @template {HostArray} [T=Float32Array]
 */
export class GpuArray extends Handle {
  static name = "GpuArray";

  static {
    CLASS_OF_RANK[0] = GpuArray;
  }

  /** The size of each axis. */
  get shape() {
    return [...ownRegion(this).shape];
  }

  /** The distance between neighbours along each axis, in elements. */
  get strides() {
    return [...ownRegion(this).strides];
  }

  /** The number of axes. */
  get ndim() {
    return ownRegion(this).shape.length;
  }

  /** The number of elements; a complex number is one. */
  get size() {
    return ownRegion(this).count;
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
    watcher?.read("buffer", ownRegion(this));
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
   * A view with the last two axes exchanged. That of a vector has the same elements; for a column, use slice`:, None`.
   * @returns {this}
   */
  get T() {
    return viewOf(this, swapped);
  }

  /**
   * A view with its axes in this order, by default the reverse.
   * @param {[axes?: readonly number[]] | number[]} axes
   * @returns {this}
   */
  transpose(...axes) {
    return during("transpose", () => viewOf(this, (own) => permuted(own, asOne(axes))));
  }

  /**
   * A view that runs backwards along one axis or several, by default all.
   * @param {number | readonly number[]} [axis]
   * @returns {this}
   */
  flip(axis) {
    return during("flip", () => viewOf(this, (own) => flipped(own, axis)));
  }

  /**
   * The same elements, row after row, in another shape. One size may be -1, for whatever is left. It is a view where it
   * can be, and else a copy.
   * @template {Shape} const S
   * @param {[shape: S]} args
   * @returns {Ranked<RankOfShape<S>, T>}
   */
  reshape(...args) {
    return during("reshape", () => {
      const shape = shapeFilling(ownRegion(this).shape, asOne(args));
      const geometry = reshaped(ownRegion(this), shape);
      return geometry ? viewOf(this, () => geometry) : inNewShape(copyOf(this), shape);
    });
  }

  /**
   * A view that repeats the array to fill a shape. It cannot be written if it repeats anything.
   * @template {Shape} const S
   * @param {S} shape
   * @returns {Ranked<RankOfShape<S>, T>}
   */
  broadcastTo(shape) {
    return during("broadcastTo", () => viewOf(this, (own) => broadcast(own, shape)));
  }

  /**
   * A view of each stretch of this length along `axis`, by default the last, one every `step`. Their elements run along a
   * new last axis. It cannot be written if they overlap.
   * @param {number} length
   * @param {{ step?: number, axis?: number }} [options]
   * @returns {Ranked<Higher<RankOf<this>>, T>}
   */
  windows(length, options) {
    return during("windows", () => viewOf(this, (own) => windowed(own, length, options)));
  }

  /**
   * A view by NumPy's basic indexing, as a template tag: x.slice`1:-1, ::2, ..., None`. Numbers may be in `${…}`.
   * @param {readonly string[]} text
   * @param {number[]} numbers
   * @returns {GpuArray<T>}
   */
  slice(text, ...numbers) {
    return during("slice", () => viewOf(this, (own) => indexed(own, parseIndices(text, numbers))));
  }

  /**
   * A view of what is at these indices of the first axes. Negative ones count from the end.
   * @param {number[]} indices
   * @returns {GpuArray<T>}
   */
  at(...indices) {
    const wrong = indices.findIndex((index) => !Number.isInteger(index));
    if (wrong >= 0 || indices.length === 0)
      throw invalid(`at: an index must be an integer; received ${summary(indices[wrong])}`);
    return during("at", () => viewOf(this, (own) => indexed(own, indices)));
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

  /**
   * The elements as plain lists, nested as `shape` says.
   * @returns {Promise<any[]>}
   */
  toArray() {
    return readNested(ownRegion(this));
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
