// Makes matrices on the GPU, and views of their parts.

import { DTYPE_NAMES, dtypeOfArray, dtypeOfClass } from "../arrays/dtypes.js";
import { GpuArray, ownRegion, withDevice } from "../arrays/GpuArray.js";
import { readNested } from "../arrays/nested.js";
import { matrixAt, Region, vectorAt } from "../arrays/region.js";
import { Storage } from "../arrays/storage.js";
import { checkCount, checkLayout, invalid, summary } from "../errors.js";
import { GpuVector } from "./GpuVector.js";

/**
 * @import { ArrayOf, ClassOf, HostArray, Item } from "../arrays/dtypes.js"
 * @import { Layout } from "../errors.js"
 */

/**
 * @param {Region} region
 * @returns {[down: number, across: number]}
 */
const strides = ({ step, columnMajor }) => (columnMajor ? [1, step] : [step, 1]);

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
    const region = new Region(
      Storage.allocate(device, count, dtype.bytes),
      dtype,
      matrixAt(0, rows, cols, columnMajor, lda),
      { owns: true },
    );
    region.view(vectorAt(0, count, 1)).upload(data);
    return new GpuMatrix(region);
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
    checkCount("rows", rows, 2 ** 31 - 1);
    checkCount("cols", cols, 2 ** 31 - 1);
    const dtype = dtypeOfClass(Host);
    const storage = Storage.allocate(device, rows * cols, dtype.bytes);
    return new GpuMatrix(
      new Region(storage, dtype, matrixAt(0, rows, cols, layout === "column-major"), { owns: true }),
    );
  }

  get rows() {
    return ownRegion(this).rows;
  }

  get cols() {
    return ownRegion(this).cols;
  }

  get shape() {
    return /** @type {[rows: number, cols: number]} */ (ownRegion(this).shape);
  }

  /** The distance between rows (row-major) or columns (column-major), in elements. */
  get lda() {
    return ownRegion(this).step;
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
    const region = ownRegion(this);
    checkCount("block: row", row, region.rows);
    checkCount("block: col", col, region.cols);
    checkCount("block: rows", rows, region.rows - row);
    checkCount("block: cols", cols, region.cols - col);
    const [down, across] = strides(region);
    const origin = region.origin + row * down + col * across;
    return new GpuMatrix(region.matrix(origin, rows, cols));
  }

  /**
   * A view of row `i`.
   * @param {number} i
   * @returns {GpuVector<T>}
   */
  row(i) {
    const region = ownRegion(this);
    checkIndex("row", i, region.rows);
    const [down, across] = strides(region);
    return new GpuVector(region.view(vectorAt(region.origin + i * down, region.cols, across)));
  }

  /**
   * A view of column `j`.
   * @param {number} j
   * @returns {GpuVector<T>}
   */
  column(j) {
    checkIndex("column", j, this.cols);
    return this.transposed().row(j);
  }

  /**
   * A view of the main diagonal.
   * @returns {GpuVector<T>}
   */
  diagonal() {
    const region = ownRegion(this);
    return new GpuVector(region.view(vectorAt(region.origin, Math.min(region.rows, region.cols), region.step + 1)));
  }

  /**
   * A view of the transpose: the same memory in the other layout.
   * @returns {GpuMatrix<T>}
   */
  transposed() {
    return new GpuMatrix(ownRegion(this).transposed());
  }

  /** The view that `transposed` gives. */
  get T() {
    return this.transposed();
  }

  /** A list of the rows, in either layout. */
  toArray() {
    return /** @type {Promise<Item<T>[][]>} */ (readNested(ownRegion(this)));
  }

  /**
   * A view of all the elements, which must lie side by side in the order of `read`.
   * @returns {GpuVector<T>}
   */
  asVector() {
    return new GpuVector(ownRegion(this).flattened());
  }
}
