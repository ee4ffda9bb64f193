// The members that an array has at three axes, where it is a batch of matrices.

import { arrayOver, CLASS_OF_RANK, ownRegion } from "../arrays/handles.js";
import { GpuArray } from "./GpuArray.js";

/**
 * @import { HostArray, Item } from "../arrays/dtypes.js"
 * @import { Layout } from "../errors.js"
 * @import { GpuMatrix } from "./GpuMatrix.js"
 * @import { GpuVector } from "./GpuVector.js"
 */

/**
 * A `GpuArray` with three axes: matrices of one shape.
 *
 * BLAS takes it as the vector of its elements, and `nn` as the matrix of all its rows.
 * @template {HostArray} [T=Float32Array]
 * @extends {GpuArray<T>}
 */
export class GpuBatch extends GpuArray {
  static name = "GpuBatch";

  static {
    CLASS_OF_RANK[3] = GpuBatch;
  }

  /** The number of matrices. */
  get count() {
    return ownRegion(this).shape[0];
  }

  /** The number of rows of each matrix. */
  get rows() {
    return ownRegion(this).shape[1];
  }

  /** The number of columns of each matrix. */
  get cols() {
    return ownRegion(this).shape[2];
  }

  get shape() {
    return /** @type {[count: number, rows: number, cols: number]} */ (super.shape);
  }

  /**
   * Whether each matrix is stored row after row, or column after column.
   * @returns {Layout}
   */
  get layout() {
    return ownRegion(this).columnMajor ? "column-major" : "row-major";
  }

  /**
   * @template {number[]} Indices
   * @param {Indices} indices
   * @returns {Indices extends [number] ? GpuMatrix<T> : GpuVector<T>}
   */
  at(...indices) {
    const view = super.at(...indices);
    // The strides of a single row or column do not tell its layout.
    if (indices.length === 1) ownRegion(view).columnMajor = ownRegion(this).columnMajor;
    return /** @type {any} */ (view);
  }

  /**
   * A view with each matrix transposed, the same as `T`.
   * @returns A `GpuBatch` of count × cols × rows, in the other layout.
   * @python np.matrix_transpose
   * @example
   * console.log(zeros([5, 2, 3]).transposed().shape); // → [5, 3, 2]
   */
  transposed() {
    return this.T;
  }

  /**
   * A view of all a batch's elements, matrix after matrix.
   *
   * Unlike `GpuArray.reshape`, it never copies.
   * @returns {GpuVector<T>} A `GpuVector`, in the order of `GpuArray.read`.
   * @throws `INVALID_ARGUMENT` unless they lie side by side in that order.
   * @python none
   * @example
   * console.log(zeros([5, 2, 3]).asVector().length); // → 30
   */
  asVector() {
    return arrayOver(ownRegion(this).flattened());
  }

  /** @returns {Promise<Item<T>[][][]>} */
  toArray() {
    return super.toArray();
  }
}
