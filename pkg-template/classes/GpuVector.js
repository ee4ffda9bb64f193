// Makes vectors on the GPU, and views of their parts.

import { DTYPE_NAMES, dtypeOfArray, dtypeOfClass } from "../arrays/dtypes.js";
import { arrayOwning, CLASS_OF_RANK, ownRegion, viewOf, withDevice } from "../arrays/handles.js";
import { Region } from "../arrays/region.js";
import { countOf, MAX_SIZE } from "../arrays/shapes.js";
import { checkElementCount, Storage } from "../arrays/storage.js";
import { dense, laidOut } from "../arrays/views.js";
import { ownDevice } from "../contexts.js";
import { checkCount, checkLayout, checkOptions, during, invalid, summary } from "../errors.js";
import { GpuArray } from "./GpuArray.js";

/**
 * @import { ArrayOf, ClassOf, HostArray, Item } from "../arrays/dtypes.js"
 * @import { Layout } from "../errors.js"
 * @import { GpuBatch } from "./GpuBatch.js"
 * @import { GpuMatrix } from "./GpuMatrix.js"
 */

/**
 * A view of a vector as matrices, if its elements can have that shape.
 * @type {(call: string, vector: GpuVector<any>, sizes: Record<string, number>, layout: Layout) => any}
 */
function asMatrices(call, vector, sizes, layout) {
  const [{ length, stride }, shape] = [vector, Object.values(sizes)];
  checkLayout(layout);
  for (const [name, size] of Object.entries(sizes)) checkCount(`${call}: ${name}`, size, MAX_SIZE);
  if (countOf(shape) !== length) throw invalid(`${call}: ${shape.join(" × ")} is not the vector's length, ${length}`);
  if (stride !== 1 && length > 1)
    throw invalid(`${call}: the elements must be contiguous; the stride is ${stride}. For any vector, use reshape`);
  return viewOf(vector, ({ origin }) => laidOut(shape, origin, layout === "column-major"));
}

/**
 * A `GpuArray` with one axis.
 *
 * A single number, such as a sum, is a vector of one element.
 * @template {HostArray} [T=Float32Array]
 * @extends {GpuArray<T>}
 */
export class GpuVector extends GpuArray {
  static name = "GpuVector";

  static {
    CLASS_OF_RANK[1] = GpuVector;
  }

  /**
   * @template {HostArray} Data
   * @overload
   * @param {Data} data
   * @returns {GpuVector<ArrayOf<ClassOf<Data>>>}
   */
  /**
   * @template {HostArray} Data
   * @overload
   * @param {GPUDevice} device
   * @param {Data} data
   * @returns {GpuVector<ArrayOf<ClassOf<Data>>>}
   */
  /**
   * Copies a typed array to the GPU, as a vector.
   * @param [device] By default the first that `init` gave.
   * @param data A `HostArray`. It may lie on a shared or a resizable buffer.
   * @returns A `GpuVector` of its length and type.
   * @throws `INVALID_ARGUMENT` for a plain list. Use `array`.
   * @python none
   * @example
   * console.log(GpuVector.from(Float32Array.of(1, 2)).description); // → 2 of Float32Array
   * @param {any[]} args
   */
  static from(...args) {
    const [device, data] = withDevice(args);
    const dtype = dtypeOfArray(data);
    if (!dtype) throw invalid(`GpuVector.from expects a ${DTYPE_NAMES}; received ${summary(data)}`);
    const vector = GpuVector.zeros(device, data.length, dtype.Host);
    ownRegion(vector).upload(data);
    return /** @type {any} */ (vector);
  }

  /**
   * @template {ClassOf<HostArray>} [Class=Float32ArrayConstructor]
   * @overload
   * @param {number} length
   * @param {Class} [dtype]
   * @returns {GpuVector<ArrayOf<Class>>}
   */
  /**
   * @template {ClassOf<HostArray>} [Class=Float32ArrayConstructor]
   * @overload
   * @param {GPUDevice} device
   * @param {number} length
   * @param {Class} [dtype]
   * @returns {GpuVector<ArrayOf<Class>>}
   */
  /**
   * Makes a vector of zeros.
   * @param [device] By default the first that `init` gave.
   * @param length The number of elements.
   * @param [dtype] Their type, by default `Float32Array`.
   * @returns A `GpuVector`.
   * @throws `TOO_LARGE` if the device cannot hold it in one buffer.
   * @python none
   * @see zeros
   * @example
   * console.log(await GpuVector.zeros(2, Uint32Array).toArray()); // → [0, 0]
   * @param {any[]} args
   */
  static zeros(...args) {
    const [device, length, Host = Float32Array] = withDevice(args);
    checkCount("length", length);
    const dtype = dtypeOfClass(Host);
    const storage = Storage.allocate(device, length, dtype.bytes);
    return arrayOwning(storage, dtype, dense([length]));
  }

  /**
   * Borrows another library's GPU buffer as a vector, with no copy.
   *
   * The buffer is never destroyed by us.
   * @param {GPUDevice} device The device that it belongs to.
   * @param {GPUBuffer} buffer A `GPUBuffer` with the usage `STORAGE`.
   * @param {number} length The number of elements.
   * @option dtype Their type, by default `Float32Array`.
   * @option byteOffset Where the first is, by default 0. It is a multiple of an element's size.
   * @returns {GpuVector<ArrayOf<Class>>} A `GpuVector` of that memory.
   * @throws `INVALID_ARGUMENT` if the buffer is too small.
   * @throws `UNSUPPORTED` on the processor.
   * @python np.from_dlpack
   * @job share a buffer, interop, three.js, zero copy
   * @example
   * const theirs = device.createBuffer({ size: 16, usage: GPUBufferUsage.STORAGE });
   * expr.into(GpuVector.wrap(device, theirs, 2, { byteOffset: 8 }))`7`;
   * console.log(await GpuVector.wrap(device, theirs, 4).toArray()); // → [0, 0, 7, 7]
   * @template {ClassOf<HostArray>} [Class=Float32ArrayConstructor]
   * @param {{ dtype?: Class, byteOffset?: number }} [options]
   */
  static wrap(device, buffer, length, options) {
    during("wrap", () => checkOptions(options, ["dtype", "byteOffset"]));
    const storage = Storage.borrow(ownDevice(device), buffer);
    const dtype = dtypeOfClass(options?.dtype ?? Float32Array);
    const byteOffset = options?.byteOffset ?? 0;
    checkCount("length", length);
    checkCount("byteOffset", byteOffset);
    if (byteOffset % dtype.bytes !== 0)
      throw invalid(`byteOffset must be a multiple of ${dtype.bytes}; received ${byteOffset}`);
    const end = Math.ceil((byteOffset + length * dtype.bytes) / 4) * 4;
    const { size } = storage.buffer;
    if (end > size) throw invalid(`buffer is too small: it has ${size} bytes, and needs ${end}`);
    checkElementCount(end / dtype.bytes);
    return new GpuVector(new Region(storage, dtype, dense([length], byteOffset / dtype.bytes), {}));
  }

  /** The number of elements; a complex number is one. */
  get length() {
    return ownRegion(this).shape[0];
  }

  get shape() {
    return /** @type {[length: number]} */ (super.shape);
  }

  /** @param {number[]} indices */
  at(...indices) {
    return /** @type {GpuVector<T>} */ (super.at(...indices));
  }

  /** @returns {Promise<Item<T>[]>} */
  toArray() {
    return super.toArray();
  }

  /** The distance between elements, in elements. An increment multiplies it. */
  get stride() {
    return ownRegion(this).strides[0];
  }

  /**
   * A view of a stretch of a vector.
   * @param {number} [begin] Its first index, by default 0. A negative one counts from the end.
   * @param {number} [end] The index after its last, by default the length. A negative one counts from the end.
   * @returns {GpuVector<T>} A `GpuVector` of the same memory.
   * @throws `INVALID_ARGUMENT` if an index is out of range.
   * @python none
   * @see GpuArray.slice
   * @example
   * console.log(await arange(5).subarray(1, -1).toArray()); // → [1, 2, 3]
   */
  subarray(begin = 0, end = this.length) {
    const { length, stride } = this;
    const [first, last] = [begin, end].map((at) =>
      Number.isInteger(at) && at < 0 && at >= -length ? at + length : at,
    );
    checkCount("subarray: end", last, length);
    checkCount("subarray: begin", first, last);
    return viewOf(this, ({ origin, strides }) => ({ origin: origin + first * stride, shape: [last - first], strides }));
  }

  /**
   * A view of a vector as a matrix, in either layout.
   * @param {number} rows The number of rows.
   * @param {number} cols That of columns.
   * @param {Layout} [layout] `"row-major"`, the default, or `"column-major"`.
   * @returns {GpuMatrix<T>} A `GpuMatrix` of the same memory.
   * @throws `INVALID_ARGUMENT` if the vector has gaps, or another length than rows × cols.
   * @python none
   * @see GpuArray.reshape
   * @example
   * console.log(await arange(4).asMatrix(2, 2, "column-major").toArray()); // → [[0, 2], [1, 3]]
   */
  asMatrix(rows, cols, layout = "row-major") {
    return asMatrices("asMatrix", this, { rows, cols }, layout);
  }

  /**
   * A view of a vector as matrices that lie end to end.
   * @param {number} count The number of matrices.
   * @param {number} rows The rows of each.
   * @param {number} cols Its columns.
   * @param {Layout} [layout] That of each: `"row-major"`, the default, or `"column-major"`.
   * @returns {GpuBatch<T>} A `GpuBatch` of the same memory.
   * @throws `INVALID_ARGUMENT` if the vector has gaps, or another length than count × rows × cols.
   * @python none
   * @see GpuArray.reshape
   * @example
   * console.log(await arange(4).asBatch(2, 1, 2).toArray()); // → [[[0, 1]], [[2, 3]]]
   */
  asBatch(count, rows, cols, layout = "row-major") {
    return asMatrices("asBatch", this, { count, rows, cols }, layout);
  }
}
