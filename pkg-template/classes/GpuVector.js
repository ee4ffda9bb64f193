// Makes vectors on the GPU, and views of their parts.

import { DTYPE_NAMES, dtypeOfArray, dtypeOfClass } from "../arrays/dtypes.js";
import { GpuArray, ownRegion, withDevice } from "../arrays/GpuArray.js";
import { matrixAt, Region, vectorAt } from "../arrays/region.js";
import { checkElementCount, Storage } from "../arrays/storage.js";
import { ownDevice } from "../contexts.js";
import { checkCount, checkLayout, invalid, summary } from "../errors.js";
import { GpuMatrix } from "./GpuMatrix.js";

/**
 * @import { ArrayOf, ClassOf, HostArray } from "../arrays/dtypes.js"
 * @import { Layout } from "../errors.js"
 */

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
    checkLayout(layout);
    checkCount("asMatrix: rows", rows, 2 ** 31 - 1);
    checkCount("asMatrix: cols", cols, 2 ** 31 - 1);
    if (rows * cols !== region.rows)
      throw invalid(`asMatrix: ${rows} × ${cols} is not the vector's length, ${region.rows}`);
    if (region.step !== 1 && region.rows > 1)
      throw invalid(`asMatrix: the elements must be contiguous; the stride is ${region.step}`);
    return new GpuMatrix(region.view(matrixAt(region.origin, rows, cols, layout === "column-major")));
  }
}
