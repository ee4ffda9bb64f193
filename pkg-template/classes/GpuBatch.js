// Matrices of one shape that lie end to end on the GPU, and views of them.

import { GpuArray, ownRegion } from "../arrays/GpuArray.js";
import { readNested } from "../arrays/nested.js";
import { checkCount, invalid } from "../errors.js";
import { GpuMatrix } from "./GpuMatrix.js";
import { GpuVector } from "./GpuVector.js";

/**
 * @import { HostArray, Item } from "../arrays/dtypes.js"
 * @import { Layout } from "../errors.js"
 */

/**
 * Matrices of one shape in GPU memory. `vector.asBatch` and `ferroblas/math` make them.
 * @template {HostArray} [T=Float32Array]
 * @extends {GpuArray<T>}
 */
export class GpuBatch extends GpuArray {
  static name = "GpuBatch";

  /** The number of matrices. */
  get count() {
    return ownRegion(this).matrices;
  }

  get rows() {
    return ownRegion(this).rows;
  }

  get cols() {
    return ownRegion(this).cols;
  }

  get shape() {
    return /** @type {[count: number, rows: number, cols: number]} */ (ownRegion(this).shape);
  }

  /**
   * That of each matrix.
   * @returns {Layout}
   */
  get layout() {
    return ownRegion(this).columnMajor ? "column-major" : "row-major";
  }

  /**
   * A view of matrix `i`. A negative index counts from the end.
   * @param {number} i
   * @returns {GpuMatrix<T>}
   */
  at(i) {
    const region = ownRegion(this);
    const { origin, matrices, rows, cols } = region;
    if (matrices === 0) throw invalid("at: the batch has no matrices");
    const index = Number.isInteger(i) && i < 0 && i >= -matrices ? i + matrices : i;
    checkCount("at: the index", index, matrices - 1);
    return new GpuMatrix(region.matrix(origin + index * rows * cols, rows, cols));
  }

  /**
   * A view with each matrix transposed: the same memory in the other layout.
   * @returns {GpuBatch<T>}
   */
  transposed() {
    return new GpuBatch(ownRegion(this).transposed());
  }

  /** The view that `transposed` gives. */
  get T() {
    return this.transposed();
  }

  /**
   * A view of all the elements, matrix after matrix, in the order of `read`.
   * @returns {GpuVector<T>}
   */
  asVector() {
    return new GpuVector(ownRegion(this).flattened());
  }

  /** The matrices as lists of rows, in either layout. */
  toArray() {
    return /** @type {Promise<Item<T>[][][]>} */ (readNested(ownRegion(this)));
  }
}
