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
 * A handle to numbers in GPU memory, with one to eight axes.
 *
 * With one, two or three it is a `GpuVector`, a `GpuMatrix` or a `GpuBatch`, which have a few more members. Make one
 * with `array`, `zeros` or any other function of `ferroblas/math`.
 * @python np.ndarray
 * @job tensor, transpose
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

  /** Its element type: the class of the typed arrays that it takes and gives, such as `Float32Array`. */
  get dtype() {
    return /** @type {ClassOf<T>} */ (ownRegion(this).dtype.Host);
  }

  /**
   * The device whose memory it is in.
   * @returns {GPUDevice}
   */
  get device() {
    return ownRegion(this).device;
  }

  /**
   * Its memory, for a renderer or another library. Await those of our calls that return promises, or call `flush`,
   * before using it. It has the usages `STORAGE` and `VERTEX`. The processor has none.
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

  /**
   * wgblas's name for `buffer`.
   * @deprecated
   */
  get _buf() {
    return this.buffer;
  }

  /**
   * Always `null`. wgblas kept half of each double in a second buffer.
   * @deprecated
   */
  get _loBuf() {
    return null;
  }

  /**
   * A view with the last two axes exchanged. That of a vector has the same elements; for a column, use
   * `` x.slice`:, None` ``.
   * @returns {this}
   */
  get T() {
    return viewOf(this, swapped);
  }

  /**
   * A view with the axes in another order.
   *
   * To exchange only the last two, use `T`.
   * @param {[axes?: readonly number[]] | number[]} axes The old axes in their new order, as a list or as arguments.
   *   By default they are reversed.
   * @returns {this} A view of the same memory.
   * @throws `INVALID_ARGUMENT` unless each axis is named once.
   * @python np.transpose, np.permute_dims, np.moveaxis, np.swapaxes
   * @example
   * console.log(zeros([2, 3, 4]).transpose([2, 0, 1]).shape); // → [4, 2, 3]
   */
  transpose(...axes) {
    return during("transpose", () => viewOf(this, (own) => permuted(own, asOne(axes))));
  }

  /**
   * A view that runs backwards.
   * @param {number | readonly number[]} [axis] One axis or a list, by default all.
   * @returns {this} A view of the same memory, in the same shape.
   * @python np.flip
   * @job reverse
   * @example
   * console.log(await array([[1, 2], [3, 4]]).flip(1).toArray()); // → [[2, 1], [4, 3]]
   */
  flip(axis) {
    return during("flip", () => viewOf(this, (own) => flipped(own, axis)));
  }

  /**
   * The same elements, row after row, in another shape.
   * @param shape A length or a list of sizes. One may be −1, for whatever is left.
   * @returns {Ranked<RankOfShape<S>, T>} A view where one can do it, and else a copy, as in NumPy.
   * @throws `INVALID_ARGUMENT` if the shape holds another number of elements.
   * @python np.reshape, np.ravel, np.ndarray.flatten, np.squeeze
   * @example
   * console.log(await arange(6).reshape([2, -1]).toArray()); // → [[0, 1, 2], [3, 4, 5]]
   * @template {Shape} const S
   * @param {[shape: S]} args
   */
  reshape(...args) {
    return during("reshape", () => {
      const shape = shapeFilling(ownRegion(this).shape, asOne(args));
      const geometry = reshaped(ownRegion(this), shape);
      return geometry ? viewOf(this, () => geometry) : inNewShape(copyOf(this), shape);
    });
  }

  /**
   * A view that repeats an array to fill a shape.
   * @param {S} shape The sizes, which line up with the array's from the right.
   * @returns {Ranked<RankOfShape<S>, T>} A view of that shape. It cannot be written if it repeats anything.
   * @throws `INVALID_ARGUMENT` if a size of the array is neither 1 nor the same.
   * @python np.broadcast_to
   * @example
   * console.log(await array([1, 2]).broadcastTo([2, 2]).toArray()); // → [[1, 2], [1, 2]]
   * @template {Shape} const S
   */
  broadcastTo(shape) {
    return during("broadcastTo", () => viewOf(this, (own) => broadcast(own, shape)));
  }

  /**
   * A view of each stretch of some length along an axis.
   * @param {number} length The elements in a stretch.
   * @option step The distance between their starts, by default 1.
   * @option axis By default the last.
   * @returns {Ranked<Higher<RankOf<this>>, T>} A view with the stretches along that axis, and their elements along a
   *   new last one. It cannot be written if they overlap.
   * @throws `INVALID_ARGUMENT` if the axis is shorter than a stretch.
   * @python np.lib.stride_tricks.sliding_window_view
   * @job sliding window, rolling mean
   * @example
   * console.log(await arange(5).windows(3, { step: 2 }).toArray()); // → [[0, 1, 2], [2, 3, 4]]
   * @param {{ step?: number, axis?: number }} [options]
   */
  windows(length, options) {
    return during("windows", () => viewOf(this, (own) => windowed(own, length, options)));
  }

  /**
   * A view of part of an array, by NumPy's basic indexing.
   *
   * It is a template tag. For a list of indices use `take`, and for a mask `filter`.
   * @usage x.slice`1:-1, ::2, ..., None`
   * @param {readonly string[]} text What would stand between the brackets in Python: indices, ranges, `...` and `None`.
   * @param {number[]} numbers What each `${…}` holds: an integer.
   * @returns {GpuArray<T>} A view of the same memory. A single element is a vector of one.
   * @throws `INVALID_ARGUMENT` if an index is out of range, or there are more than the array has axes.
   * @python np.ndarray.__getitem__, np.expand_dims, np.newaxis
   * @job slicing, indexing, submatrix
   * @example
   * const A = arange(12).reshape([3, 4]);
   * console.log(await A.slice`${1}:, ::2`.toArray()); // → [[4, 6], [8, 10]]
   */
  slice(text, ...numbers) {
    return during("slice", () => viewOf(this, (own) => indexed(own, parseIndices(text, numbers))));
  }

  /**
   * A view of what is at some indices of the first axes.
   * @usage x.at(...indices)
   * @param {number[]} indices Integers. Negative ones count from the end.
   * @returns {GpuArray<T>} A view without those axes. A single element is a vector of one.
   * @throws `INVALID_ARGUMENT` if an index is out of range.
   * @python np.ndarray.__getitem__
   * @job get an element
   * @example
   * const A = array([[1, 2], [3, 4]]);
   * console.log(await A.at(-1).toArray(), await A.at(0, 1).item()); // → [3, 4] 2
   */
  at(...indices) {
    const wrong = indices.findIndex((index) => !Number.isInteger(index));
    if (wrong >= 0 || indices.length === 0)
      throw invalid(`at: an index must be an integer; received ${summary(indices[wrong])}`);
    return during("at", () => viewOf(this, (own) => indexed(own, indices)));
  }

  /**
   * Replaces an array's elements, after every call made so far.
   * @param {T | Interleaved<T>} data A typed array of its type and size, in the order that `GpuArray.read` gives. For
   *   complex numbers it may be their parts in turn, which is far quicker than objects. It is copied at the call.
   * @returns Nothing.
   * @throws `INVALID_ARGUMENT` if the data has another type or length, or the array is a view that shows an element
   *   more than once.
   * @python none
   * @job upload new data
   * @example
   * const A = zeros([2, 2]);
   * A.column(1).write(Float32Array.of(5, 6));
   * console.log(await A.toArray()); // → [[0, 5], [0, 6]]
   */
  write(data) {
    ownRegion(this).write(data);
  }

  /**
   * @overload
   * @returns {Promise<Fresh<T>>}
   */
  /**
   * @template {T | Interleaved<T>} [Into=T]
   * @overload
   * @param {Into} [into]
   * @returns {Promise<Into>}
   */
  /**
   * Reads an array back as a flat typed array, once every call made so far is done.
   *
   * The elements go row after row, without gaps. A matrix that was made `"column-major"`, and any view of it, is read
   * in the order of its memory.
   * @param {any} [into] A typed array of its type and size, to fill. For complex numbers it may be floats, for their
   *   parts in turn, which is far quicker than objects. By default a new one is made.
   * @returns A promise of that typed array. If the array is spoiled, it rejects with the first failure that it depends
   *   on.
   * @throws `DESTROYED` after `GpuArray.destroy`.
   * @python torch.Tensor.numpy
   * @job download, get the data, typed array
   * @example
   * console.log(await array([[1, 2], [3, 4]]).T.read()); // → [1, 3, 2, 4]
   */
  read(into) {
    return ownRegion(this).read(into);
  }

  /**
   * Reads an array back as plain lists.
   * @returns {Promise<any[]>} A promise of lists that are nested as `shape` says, in either layout. If the array is
   *   spoiled, it rejects with the first failure that it depends on.
   * @throws `TOO_LARGE` past 2²⁵ elements. Use `GpuArray.read`.
   * @python np.ndarray.tolist
   * @job print an array
   * @example
   * console.log(await eye(2).toArray()); // → [[1, 0], [0, 1]]
   */
  toArray() {
    return readNested(ownRegion(this));
  }

  /**
   * Reads back the only element of an array.
   * @returns A promise of a number, or of a `Complex32` or `Complex64`. If the array is spoiled, it rejects with the
   *   first failure that it depends on.
   * @throws `INVALID_ARGUMENT` unless it has exactly one element.
   * @python np.ndarray.item
   * @job scalar
   * @example
   * console.log(await sum(arange(5)).item()); // → 10
   */
  item() {
    return /** @type {Promise<Item<T>>} */ (readItem(ownRegion(this)));
  }

  /**
   * Frees an array's memory, as `using` does too.
   *
   * Neither it nor its views can be used afterwards. A view or a wrapped buffer only ends itself. The memory serves the
   * next array of that size, so temporaries are cheap.
   * @returns Nothing.
   * @python none
   * @job free, dispose
   * @see scope
   * @example
   * const x = ones(3);
   * x.destroy();
   * console.log(await x.read().catch((error) => error.code)); // → DESTROYED
   */
  destroy() {
    ownRegion(this).destroy();
  }

  [Symbol.dispose]() {
    this.destroy();
  }
}

refuseMisuse(GpuArray.prototype);
