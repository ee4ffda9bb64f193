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
 * A matrix that stores only some of its elements, its *entries*; all others are 0.
 *
 * It works on either side of `matmul`, and in `cg`, `gmres` and `eigsh`. Make one with `fromCoo`, `fromCsr`,
 * `fromDense`, `diags` or `load`.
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
   * @internal Make one with `fromCoo`, `fromCsr`, `fromDense`, `diags` or `load`.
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
    /**
     * Its shape, its number of entries and its type, as text.
     * @readonly
     */
    this.description = `${pattern.shape.join(" × ")} with ${values.size} entries of ${ownRegion(values).dtype.name}`;
    markOriginal(this);
  }

  /**
   * The numbers of rows and of columns.
   * @returns {[rows: number, cols: number]}
   */
  get shape() {
    const [rows, cols] = original(this).#pattern.shape;
    return [rows, cols];
  }

  /** The number of entries. */
  get nnz() {
    return this.values.size;
  }

  /**
   * Its element type, such as `Float64Array`.
   * @returns {ClassOf<T>}
   */
  get dtype() {
    return this.values.dtype;
  }

  /** The device whose memory it is in. */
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
   * The row and the column of each entry.
   * @returns {{ rows: Uint32Array, cols: Uint32Array }} `{ rows, cols }`: two `Uint32Array` in the order of `values`.
   *   That is row after row, but a transpose keeps the order of its `base`.
   * @python scipy.sparse.find
   * @example
   * const { rows, cols } = fromCoo([1, 0], [0, 2], [3, 7]).indices();
   * console.log(rows, cols); // → [0, 1] [2, 0]
   */
  indices() {
    const { rows, cols } = during("indices", () => patternOf(this));
    return { rows: rows.slice(), cols: cols.slice() };
  }

  /**
   * The matrix that has other values at the same entries.
   *
   * It copies nothing, and gradients reach the values through it.
   * @param {NdArray<Other>} values A GPU vector with one for each entry.
   * @returns {SparseMatrix<Other>} A `SparseMatrix` of their type, which ends with its `base`.
   * @throws `INVALID_ARGUMENT` if their number is not `nnz`.
   * @python none
   * @example
   * const A = diags([1, 2]);
   * console.log(await A.withValues(expr`10 * ${A.values}`).toDense().toArray()); // → [[10, 0], [0, 20]]
   * @template {HostArray} Other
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
   * Copies a sparse matrix's main diagonal.
   * @returns {GpuVector<T>} A new vector of min(rows, columns), in its type.
   * @python scipy.sparse.csr_array.diagonal
   * @example
   * console.log(await fromCoo([0, 1], [1, 1], [5, 7]).diagonal().toArray()); // → [0, 7]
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
   * Writes out every element of a sparse matrix.
   * @returns {GpuMatrix<T>} A new `GpuMatrix` of its shape and type.
   * @throws `TOO_LARGE` if the device cannot hold that.
   * @python scipy.sparse.csr_array.toarray
   * @example
   * console.log(await diags([1, 2]).toDense().toArray()); // → [[1, 0], [0, 2]]
   */
  toDense() {
    return madeOf(this, "toDense", ({ rows, cols, shape }, values) => {
      checkElementCount(shape[0] * shape[1]);
      const places = rows.map((row, at) => row * shape[1] + cols[at]);
      const ids = operandOrData(places, "places", values);
      return compute("scatter", [ids, shape[0] * shape[1], values, undefined]).reshape(shape);
    });
  }

  /**
   * Frees a sparse matrix, as a `scope` or `using` does too.
   *
   * That also ends those that `T` and `SparseMatrix.withValues` have made of it. For one of those it does nothing.
   * @returns Nothing.
   * @python none
   * @example
   * const A = diags([1, 2]);
   * A.destroy();
   * console.log(await A.values.read().catch((error) => error.code)); // → DESTROYED
   */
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
