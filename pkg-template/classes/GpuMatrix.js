// Makes matrices on the GPU, and views of their parts.

import { DTYPE_NAMES, dtypeOfArray, dtypeOfClass } from "../arrays/dtypes.js";
import { arrayOver, arrayOwning, CLASS_OF_RANK, ownRegion, viewOf, withDevice } from "../arrays/handles.js";
import { MAX_SIZE } from "../arrays/shapes.js";
import { Storage } from "../arrays/storage.js";
import { dense, laidOut } from "../arrays/views.js";
import { checkCount, checkLayout, invalid, summary } from "../errors.js";
import { GpuArray } from "./GpuArray.js";

/**
 * @import { ArrayOf, ClassOf, HostArray, Item } from "../arrays/dtypes.js"
 * @import { Layout } from "../errors.js"
 * @import { GpuVector } from "./GpuVector.js"
 */

/**
 * @param {string} name
 * @param {unknown} index
 * @param {number} count
 */
function checkIndex(name, index, count) {
  if (count === 0) throw invalid(`${name}: the matrix has none`);
  checkCount(`${name}: the index`, index, count - 1);
}

/**
 * A matrix in GPU memory.
 * @template {HostArray} [T=Float32Array]
 * @extends {GpuArray<T>}
 */
export class GpuMatrix extends GpuArray {
  static name = "GpuMatrix";

  static {
    CLASS_OF_RANK[2] = GpuMatrix;
  }

  /**
   * @template {HostArray} Data
   * @overload
   * @param {Data} data
   * @param {number} rows
   * @param {number} cols
   * @param {number} [lda]
   * @param {Layout} [layout]
   * @returns {GpuMatrix<ArrayOf<ClassOf<Data>>>}
   */
  /**
   * @template {HostArray} Data
   * @overload
   * @param {GPUDevice} device
   * @param {Data} data
   * @param {number} rows
   * @param {number} cols
   * @param {number} [lda]
   * @param {Layout} [layout]
   * @returns {GpuMatrix<ArrayOf<ClassOf<Data>>>}
   */
  /**
   * Copies a host matrix to the GPU, at once and with its padding. It is row-major by default.
   * @param {any[]} args
   */
  static from(...args) {
    const [device, data, rows, cols, givenLda, layout = "row-major"] = withDevice(args);
    checkLayout(layout);
    const dtype = dtypeOfArray(data);
    if (!dtype) throw invalid(`GpuMatrix.from expects a ${DTYPE_NAMES}; received ${summary(data)}`);
    for (const [name, size] of Object.entries({ rows, cols })) {
      if (!Number.isInteger(size) || size < 1)
        throw invalid(`${name} must be a positive integer; received ${summary(size)}`);
    }
    const columnMajor = layout === "column-major";
    const [outer, inner] = columnMajor ? [cols, rows] : [rows, cols];
    const lda = givenLda ?? inner;
    if (!Number.isInteger(lda) || lda < inner) {
      throw invalid(`lda must be an integer >= ${columnMajor ? "rows" : "cols"}; received ${summary(lda)}`);
    }
    const count = outer * lda;
    if (data.length < count)
      throw invalid(`data does not have enough elements: it has ${data.length}, and needs ${count}`);
    const matrix = arrayOwning(
      Storage.allocate(device, count, dtype.bytes),
      dtype,
      laidOut([rows, cols], 0, columnMajor, lda),
    );
    ownRegion(matrix)
      .view(dense([count]))
      .upload(data);
    return matrix;
  }

  /**
   * @template {ClassOf<HostArray>} [Class=Float32ArrayConstructor]
   * @overload
   * @param {number} rows
   * @param {number} cols
   * @param {Class} [dtype]
   * @param {Layout} [layout]
   * @returns {GpuMatrix<ArrayOf<Class>>}
   */
  /**
   * @template {ClassOf<HostArray>} [Class=Float32ArrayConstructor]
   * @overload
   * @param {GPUDevice} device
   * @param {number} rows
   * @param {number} cols
   * @param {Class} [dtype]
   * @param {Layout} [layout]
   * @returns {GpuMatrix<ArrayOf<Class>>}
   */
  /**
   * A matrix of zeros, with no host copy. It is row-major by default.
   * @param {any[]} args
   */
  static zeros(...args) {
    const [device, rows, cols, Host = Float32Array, layout = "row-major"] = withDevice(args);
    checkLayout(layout);
    checkCount("rows", rows, MAX_SIZE);
    checkCount("cols", cols, MAX_SIZE);
    const dtype = dtypeOfClass(Host);
    const storage = Storage.allocate(device, rows * cols, dtype.bytes);
    return arrayOwning(storage, dtype, laidOut([rows, cols], 0, layout === "column-major"));
  }

  get rows() {
    return ownRegion(this).shape[0];
  }

  get cols() {
    return ownRegion(this).shape[1];
  }

  get shape() {
    return /** @type {[rows: number, cols: number]} */ (super.shape);
  }

  /** The distance between rows (row-major) or columns (column-major), in elements. */
  get lda() {
    return ownRegion(this).lda;
  }

  /** @returns {Layout} */
  get layout() {
    return ownRegion(this).columnMajor ? "column-major" : "row-major";
  }

  /**
   * A view of `rows` × `cols` elements from (`row`, `col`), with the same `lda` and `layout`.
   * @param {number} row
   * @param {number} col
   * @param {number} rows
   * @param {number} cols
   * @returns {GpuMatrix<T>}
   */
  block(row, col, rows, cols) {
    checkCount("block: row", row, this.rows);
    checkCount("block: col", col, this.cols);
    checkCount("block: rows", rows, this.rows - row);
    checkCount("block: cols", cols, this.cols - col);
    return viewOf(this, ({ origin, strides, columnMajor }) => ({
      origin: origin + row * strides[0] + col * strides[1],
      shape: [rows, cols],
      strides,
      columnMajor,
    }));
  }

  /**
   * A view of a row; or with two indices, of an element. Negative ones count from the end.
   * @param {number[]} indices
   */
  at(...indices) {
    return /** @type {GpuVector<T>} */ (super.at(...indices));
  }

  /**
   * A view of row `i`.
   * @param {number} i
   * @returns {GpuVector<T>}
   */
  row(i) {
    checkIndex("row", i, this.rows);
    return this.at(i);
  }

  /**
   * A view of column `j`.
   * @param {number} j
   * @returns {GpuVector<T>}
   */
  column(j) {
    checkIndex("column", j, this.cols);
    return this.T.at(j);
  }

  /**
   * A view of the main diagonal.
   * @returns {GpuVector<T>}
   */
  diagonal() {
    return viewOf(this, ({ origin, shape, strides }) => ({
      origin,
      shape: [Math.min(...shape)],
      strides: [strides[0] + strides[1]],
    }));
  }

  /** The same as `T`: a view of the same memory in the other layout. */
  transposed() {
    return this.T;
  }

  /**
   * A list of the rows, in either layout.
   * @returns {Promise<Item<T>[][]>}
   */
  toArray() {
    return super.toArray();
  }

  /**
   * A view of all the elements, which must lie side by side in the order of `read`.
   * @returns {GpuVector<T>}
   */
  asVector() {
    return arrayOver(ownRegion(this).flattened());
  }
}
