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
 * A vector in GPU memory.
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
   * Copies a host array to the GPU, at once.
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
   * A vector of zeros, with no host copy.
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
   * Borrows a `STORAGE` buffer, which is neither copied nor ever destroyed.
   * @template {ClassOf<HostArray>} [Class=Float32ArrayConstructor]
   * @param {GPUDevice} device
   * @param {GPUBuffer} buffer
   * @param {number} length
   * @param {{ dtype?: Class, byteOffset?: number }} [options] The offset is a multiple of the element's size.
   * @returns {GpuVector<ArrayOf<Class>>}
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

  /**
   * A view of one element, as a vector. A negative index counts from the end.
   * @param {number[]} indices
   */
  at(...indices) {
    return /** @type {GpuVector<T>} */ (super.at(...indices));
  }

  /**
   * The elements as a plain list.
   * @returns {Promise<Item<T>[]>}
   */
  toArray() {
    return super.toArray();
  }

  /** The distance between elements, in elements. An increment multiplies it. */
  get stride() {
    return ownRegion(this).strides[0];
  }

  /**
   * A view of the elements from `begin` up to `end`. Negative indices count from the end.
   * @param {number} [begin]
   * @param {number} [end]
   * @returns {GpuVector<T>}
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
   * A view of all the elements, which must be contiguous, as a matrix.
   * @param {number} rows
   * @param {number} cols
   * @param {Layout} [layout]
   * @returns {GpuMatrix<T>}
   */
  asMatrix(rows, cols, layout = "row-major") {
    return asMatrices("asMatrix", this, { rows, cols }, layout);
  }

  /**
   * A view of all the elements, which must be contiguous, as `count` matrices end to end.
   * @param {number} count
   * @param {number} rows
   * @param {number} cols
   * @param {Layout} [layout] That of each matrix.
   * @returns {GpuBatch<T>}
   */
  asBatch(count, rows, cols, layout = "row-major") {
    return asMatrices("asBatch", this, { count, rows, cols }, layout);
  }
}
