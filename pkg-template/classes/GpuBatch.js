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
 * An array of three axes: matrices of one shape.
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

  get rows() {
    return ownRegion(this).shape[1];
  }

  get cols() {
    return ownRegion(this).shape[2];
  }

  get shape() {
    return /** @type {[count: number, rows: number, cols: number]} */ (super.shape);
  }

  /**
   * That of each matrix.
   * @returns {Layout}
   */
  get layout() {
    return ownRegion(this).columnMajor ? "column-major" : "row-major";
  }

  /**
   * A view of a matrix; with two indices, of a row; and with three, of an element. Negative ones count from the end.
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

  /** The same as `T`: a view with each matrix transposed. */
  transposed() {
    return this.T;
  }

  /**
   * A view of all the elements, matrix after matrix, in the order of `read`.
   * @returns {GpuVector<T>}
   */
  asVector() {
    return arrayOver(ownRegion(this).flattened());
  }

  /**
   * The matrices as lists of rows, in either layout.
   * @returns {Promise<Item<T>[][][]>}
   */
  toArray() {
    return super.toArray();
  }
}
