// Makes vectors on the GPU, and views of their parts.

import { DTYPE_NAMES, dtypeOfArray, dtypeOfClass } from "../arrays/dtypes.js";
import { GpuArray, ownRegion, withDevice } from "../arrays/GpuArray.js";
import { readNested } from "../arrays/nested.js";
import { batchAt, matrixAt, Region, vectorAt } from "../arrays/region.js";
import { checkElementCount, Storage } from "../arrays/storage.js";
import { ownDevice } from "../contexts.js";
import { checkCount, checkLayout, checkOptions, during, invalid, summary } from "../errors.js";
import { GpuBatch } from "./GpuBatch.js";
import { GpuMatrix } from "./GpuMatrix.js";

/**
 * @import { ArrayOf, ClassOf, HostArray, Item } from "../arrays/dtypes.js"
 * @import { Layout } from "../errors.js"
 */

/**
 * Refuses to view a vector in a shape that its elements cannot have.
 * @type {(call: string, region: Region, sizes: Record<string, number>, layout: Layout) => void}
 */
function checkReshaping(call, { rows: length, step }, sizes, layout) {
  checkLayout(layout);
  for (const [name, size] of Object.entries(sizes)) checkCount(`${call}: ${name}`, size, 2 ** 31 - 1);
  const shape = Object.values(sizes);
  if (shape.reduce((count, size) => count * size) !== length)
    throw invalid(`${call}: ${shape.join(" × ")} is not the vector's length, ${length}`);
  if (step !== 1 && length > 1)
    throw invalid(
      `${call}: the elements must be contiguous; the stride is ${step}. For a copy that is, use astype(x, x.dtype)`,
    );
}

/**
 * A vector in GPU memory.
 * @template {HostArray} [T=Float32Array]
 * @extends {GpuArray<T>}
 */
export class GpuVector extends GpuArray {
  static name = "GpuVector";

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
    return new GpuVector(new Region(storage, dtype, vectorAt(0, length, 1), { owns: true }));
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
    return new GpuVector(new Region(storage, dtype, vectorAt(byteOffset / dtype.bytes, length, 1), {}));
  }

  /** The number of elements; a complex number is one. */
  get length() {
    return ownRegion(this).rows;
  }

  get shape() {
    return /** @type {[length: number]} */ (ownRegion(this).shape);
  }

  /**
   * A view of the same elements, since a vector is its own transpose. For a column, use `asMatrix(length, 1)`.
   * @returns {GpuVector<T>}
   */
  get T() {
    return this.subarray();
  }

  /** The elements as a plain list. */
  toArray() {
    return /** @type {Promise<Item<T>[]>} */ (readNested(ownRegion(this)));
  }

  /** The distance between elements, in elements. An increment multiplies it. */
  get stride() {
    return ownRegion(this).step;
  }

  /**
   * A view of the elements from `begin` up to `end`. Negative indices count from the end.
   * @param {number} [begin]
   * @param {number} [end]
   * @returns {GpuVector<T>}
   */
  subarray(begin = 0, end = this.length) {
    const region = ownRegion(this);
    const [first, last] = [begin, end].map((at) =>
      Number.isInteger(at) && at < 0 && at >= -region.rows ? at + region.rows : at,
    );
    checkCount("subarray: end", last, region.rows);
    checkCount("subarray: begin", first, last);
    return new GpuVector(region.view(vectorAt(region.origin + first * region.step, last - first, region.step)));
  }

  /**
   * A view of all the elements, which must be contiguous, as a matrix.
   * @param {number} rows
   * @param {number} cols
   * @param {Layout} [layout]
   * @returns {GpuMatrix<T>}
   */
  asMatrix(rows, cols, layout = "row-major") {
    const region = ownRegion(this);
    checkReshaping("asMatrix", region, { rows, cols }, layout);
    return new GpuMatrix(region.view(matrixAt(region.origin, rows, cols, layout === "column-major")));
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
    const region = ownRegion(this);
    checkReshaping("asBatch", region, { count, rows, cols }, layout);
    return new GpuBatch(region.view(batchAt(region.origin, count, rows, cols, layout === "column-major")));
  }
}
