// A sparse matrix: a pattern, and a vector with a value for each of its entries.

import { ownRegion } from "../arrays/handles.js";
import { shown } from "../arrays/shapes.js";
import { checkElementCount } from "../arrays/storage.js";
import { during, failure, invalid } from "../errors.js";
import { composed, operand, operandOrData, withOwnResults } from "../math/composing.js";
import { compute, regionOf } from "../math/compute.js";
import { anyExpr as expr, exprAs } from "../math/expr.js";
import { summed } from "../math/promotion.js";
import { MULTIPLY, sparseProduct } from "../math/sparse-product.js";
import { markOriginal, original } from "../proxies.js";
import { Pattern } from "./pattern.js";

/**
 * @import { ClassOf, HostArray } from "../arrays/dtypes.js"
 * @import { GpuMatrix } from "../classes/GpuMatrix.js"
 * @import { GpuVector } from "../classes/GpuVector.js"
 * @import { AnyArray } from "../math/composing.js"
 * @import { NdArray } from "../math/types.js"
 */

/** @type {(A: SparseMatrix<any>) => Pattern} It refuses a matrix that has been destroyed. */
export let patternOf;

/** @type {(value: unknown) => value is SparseMatrix<any>} */
export const isSparse = (value) => value instanceof SparseMatrix;

/** @type {(options: Record<string, any>, a: any, b: any) => AnyArray} */
function multiply({ out }, a, b) {
  if (isSparse(a) && isSparse(b))
    throw invalid("only one of a and b may be sparse. Multiply a vector by each in turn, or use toDense()");
  const [A, x] = isSparse(a) ? [a, operand(b, "b")] : [b.T, operand(a, "a").T];
  const pattern = patternOf(A);
  const [own, other] = [pattern.shape[1], x.shape[Math.max(x.ndim - 2, 0)]];
  if (own !== other) {
    const [rows, columns] = isSparse(a) ? [own, other] : [other, own];
    throw invalid(
      `shapes ${shown(a.shape)} and ${shown(b.shape)} do not match: a has rows of ${rows}, and b columns of ${columns}`,
    );
  }
  return isSparse(a) ? sparseProduct(pattern, A.values, x, out) : sparseProduct(pattern, A.values, x).T;
}

const matmul = /* @__PURE__ */ composed("matmul", 2, ["out"], multiply);

/** @type {(A: SparseMatrix<any>, name: string, make: (pattern: Pattern, values: AnyArray) => AnyArray) => any} */
const madeOf = (A, name, make) => during(name, () => withOwnResults(() => make(patternOf(A), A.values)));

/**
 * A matrix on the GPU that stores only some of its elements, its *entries*. All others are 0. It works in `matmul`.
 * @template {HostArray} [T=Float64Array]
 */
export class SparseMatrix {
  static name = "SparseMatrix";

  #pattern;

  static {
    patternOf = (A) => {
      const isGone = [A, A.base ?? A].some(({ values }) => ownRegion(values).bufferId === 0);
      if (isGone) throw failure("DESTROYED", "the sparse matrix has been destroyed");
      return original(A).#pattern;
    };
  }

  /**
   * Internal: make one with `fromCoo`, `fromCsr`, `fromDense`, `diags` or `load`.
   * @param {unknown} pattern
   * @param {GpuVector<T>} values
   * @param {SparseMatrix<any>} [base]
   */
  constructor(pattern, values, base) {
    if (!(pattern instanceof Pattern)) throw invalid("make a sparse matrix with fromCoo() or its kin, not with new");
    this.#pattern = pattern;
    /**
     * A value for each entry, in the order of `indices()`. Writing to it changes the matrix.
     * @readonly
     */
    this.values = values;
    /**
     * For what `T` and `withValues` give: the matrix that owns the entries. Destroying that ends this one too.
     * @readonly
     */
    this.base = base;
    /** @readonly */
    this.description = `${pattern.shape.join(" × ")} with ${values.size} entries of ${ownRegion(values).dtype.name}`;
    markOriginal(this);
  }

  /** @returns {[rows: number, cols: number]} */
  get shape() {
    const [rows, cols] = original(this).#pattern.shape;
    return [rows, cols];
  }

  /** The number of entries. */
  get nnz() {
    return this.values.size;
  }

  /** @returns {ClassOf<T>} */
  get dtype() {
    return this.values.dtype;
  }

  get device() {
    return this.values.device;
  }

  /**
   * The transpose, which shares `values`.
   * @returns {SparseMatrix<T>}
   */
  get T() {
    return new SparseMatrix(patternOf(this).T, this.values, this.base ?? this);
  }

  /**
   * The row and the column of each of `values`.
   * @returns {{ rows: Uint32Array, cols: Uint32Array }}
   */
  indices() {
    const { rows, cols } = during("indices", () => patternOf(this));
    return { rows: rows.slice(), cols: cols.slice() };
  }

  /**
   * The matrix that has these values at the same entries. It costs nothing, and gradients reach the values through it.
   * @template {HostArray} Other
   * @param {NdArray<Other>} values
   * @returns {SparseMatrix<Other>}
   */
  withValues(values) {
    return during("withValues", () => {
      const { shape } = regionOf(values, "values");
      if (shape.length !== 1 || shape[0] !== this.nnz)
        throw invalid(
          `values must have shape [${this.nnz}], as the matrix has so many entries; received ${shown(shape)}`,
        );
      return new SparseMatrix(patternOf(this), /** @type {any} */ (values), this.base ?? this);
    });
  }

  /**
   * A new vector with the elements of the diagonal.
   * @returns {GpuVector<T>}
   */
  diagonal() {
    return madeOf(this, "diagonal", ({ rows, cols, shape }, values) => {
      const [places, isStored] = [new Uint32Array(Math.min(...shape)), new Uint8Array(Math.min(...shape))];
      if (values.size === 0) return exprAs(summed(values), [places.length], values.device)`0`;
      for (let at = 0; at < rows.length; at++) {
        if (rows[at] !== cols[at]) continue;
        places[rows[at]] = at;
        isStored[rows[at]] = 1;
      }
      const found = compute("gather", [values, operandOrData(places, "places", values), 0, false, undefined]);
      return expr`${operandOrData(isStored, "mask", values)} ? ${found} : 0`;
    });
  }

  /**
   * A new array with every element.
   * @returns {GpuMatrix<T>}
   */
  toDense() {
    return madeOf(this, "toDense", ({ rows, cols, shape }, values) => {
      checkElementCount(shape[0] * shape[1]);
      const places = rows.map((row, at) => row * shape[1] + cols[at]);
      const ids = operandOrData(places, "places", values);
      return compute("scatter", [ids, shape[0] * shape[1], values, undefined]).reshape(shape);
    });
  }

  /** Frees the matrix, which also ends those that `T` and `withValues` have made of it. For one of those it does nothing. */
  destroy() {
    if (!this.base) this.values.destroy();
  }

  [Symbol.dispose]() {
    this.destroy();
  }

  get [MULTIPLY]() {
    return matmul;
  }
}
