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
 * A `GpuArray` with two axes.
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
   * Copies a typed array to the GPU as a matrix, with any gaps between its rows.
   * @param [device] By default the first that `init` gave.
   * @param data A `HostArray`.
   * @param rows The number of rows, from 1.
   * @param cols That of columns, from 1.
   * @param [lda] The elements from the start of one row, or if column-major one column, to that of the next. By default
   *   there are no gaps.
   * @param [layout] `"row-major"`, the default, or `"column-major"`.
   * @returns A `GpuMatrix` of rows × cols, in the type of the data.
   * @throws `INVALID_ARGUMENT` if the data is too short.
   * @python none
   * @see array
   * @example
   * const A = GpuMatrix.from(Float32Array.of(1, 2, 3, 4), 2, 2, 2, "column-major");
   * console.log(await A.toArray()); // → [[1, 3], [2, 4]]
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
   * Makes a matrix of zeros, in either layout.
   * @param [device] By default the first that `init` gave.
   * @param rows The number of rows.
   * @param cols That of columns.
   * @param [dtype] The element type, by default `Float32Array`.
   * @param [layout] `"row-major"`, the default, or `"column-major"`.
   * @returns A `GpuMatrix` of rows × cols.
   * @throws `TOO_LARGE` if the device cannot hold it in one buffer.
   * @python none
   * @see zeros
   * @example
   * console.log(GpuMatrix.zeros(2, 3, Float64Array).description); // → 2 × 3 of Float64Array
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

  /** The number of rows. */
  get rows() {
    return ownRegion(this).shape[0];
  }

  /** The number of columns. */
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

  /**
   * Whether it is stored row after row, or column after column.
   * @returns {Layout}
   */
  get layout() {
    return ownRegion(this).columnMajor ? "column-major" : "row-major";
  }

  /**
   * A view of a rectangle within a matrix.
   * @param {number} row Its first row.
   * @param {number} col Its first column.
   * @param {number} rows How many rows it has.
   * @param {number} cols How many columns.
   * @returns {GpuMatrix<T>} A `GpuMatrix` of the same memory, `lda` and `layout`.
   * @throws `INVALID_ARGUMENT` if it reaches outside.
   * @python none
   * @see GpuArray.slice
   * @example
   * console.log(await arange(9).reshape([3, 3]).block(1, 0, 2, 2).toArray()); // → [[3, 4], [6, 7]]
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

  /** @param {number[]} indices */
  at(...indices) {
    return /** @type {GpuVector<T>} */ (super.at(...indices));
  }

  /**
   * A view of one row of a matrix.
   * @param {number} i Its index, from 0.
   * @returns {GpuVector<T>} A `GpuVector` of the same memory.
   * @throws `INVALID_ARGUMENT` if there is no such row.
   * @python none
   * @example
   * console.log(await array([[1, 2], [3, 4]]).row(1).toArray()); // → [3, 4]
   */
  row(i) {
    checkIndex("row", i, this.rows);
    return this.at(i);
  }

  /**
   * A view of one column of a matrix.
   * @param {number} j Its index, from 0.
   * @returns {GpuVector<T>} A `GpuVector` of the same memory. For BLAS its increment is 1, since it knows its own
   *   `stride`.
   * @throws `INVALID_ARGUMENT` if there is no such column.
   * @python none
   * @example
   * console.log(await array([[1, 2], [3, 4]]).column(1).toArray()); // → [2, 4]
   */
  column(j) {
    checkIndex("column", j, this.cols);
    return this.T.at(j);
  }

  /**
   * A view of a matrix's main diagonal.
   * @returns {GpuVector<T>} A `GpuVector` of min(rows, cols), in the same memory.
   * @python np.ndarray.diagonal
   * @see diag
   * @example
   * console.log(await array([[1, 2], [3, 4]]).diagonal().toArray()); // → [1, 4]
   */
  diagonal() {
    return viewOf(this, ({ origin, shape, strides }) => ({
      origin,
      shape: [Math.min(...shape)],
      strides: [strides[0] + strides[1]],
    }));
  }

  /**
   * A view of a matrix's transpose, the same as `T`.
   * @returns A `GpuMatrix` of cols × rows, in the other layout.
   * @python np.ndarray.T
   * @example
   * console.log(await array([[1, 2], [3, 4]]).transposed().toArray()); // → [[1, 3], [2, 4]]
   */
  transposed() {
    return this.T;
  }

  /** @returns {Promise<Item<T>[][]>} */
  toArray() {
    return super.toArray();
  }

  /**
   * A view of all a matrix's elements.
   *
   * Unlike `GpuArray.reshape`, it never copies.
   * @returns {GpuVector<T>} A `GpuVector`, in the order of `GpuArray.read`.
   * @throws `INVALID_ARGUMENT` unless they lie side by side in that order.
   * @python none
   * @example
   * console.log(await eye(2).asVector().toArray()); // → [1, 0, 0, 1]
   */
  asVector() {
    return arrayOver(ownRegion(this).flattened());
  }
}
