// The functions that make a sparse matrix from its entries, its rows or a dense matrix.

import { Region } from "../arrays/region.js";
import { MAX_SIZE, shown } from "../arrays/shapes.js";
import { during, invalid, raisedBy } from "../errors.js";
import { operand, uploaded } from "../math/composing.js";
import { compute, deviceOf, optionsOf } from "../math/compute.js";
import { exprAs } from "../math/expr.js";
import { typeOf } from "../math/promotion.js";
import { keep, scope } from "../math/scope.js";
import { nonzero } from "../math/selecting.js";
import { refuseIfRecording } from "../recording.js";
import { assemble, matrixOwning, typeFor } from "./assembly.js";
import { countIn, sidesOf, spread, vectorOf } from "./given.js";
import { checkSameLength, indicesOf, linesOf } from "./indices.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import * as S from "./types.js"
 */

/** @type {(indices: Uint32Array) => number} The least size that has room for them. */
const sizeFor = (indices) => indices.reduce((size, index) => Math.max(size, index + 1), 0);

/** @type {(rows: Uint32Array, cols: Uint32Array, values: unknown, shape: number[], options: unknown) => any} */
function fromEntries(rows, cols, given, shape, options) {
  const { dtype, device } = optionsOf(options, "dtype", "device");
  return scope(() => {
    const own = vectorOf(given, "values");
    const values = Array.isArray(given) || ArrayBuffer.isView(given) ? own : spread(own, rows.length);
    checkSameLength({ rows, cols, values: { length: countIn(values) } });
    return assemble({ rows, cols, values, shape }, deviceOf([given], device), dtype);
  });
}

/**
 * Makes a sparse matrix from its entries.
 *
 * They may be in any order, and those at the same place are added. They are sorted on the calling thread, which for
 * millions takes long enough to belong in a worker.
 * @param rows A list or a typed array with the row of each entry, from 0.
 * @param cols The same with its column.
 * @param values A list, a typed array or a GPU vector with its value; or one number for all.
 * @param [shape] The [rows, columns]. By default it is just large enough.
 * @returns A `SparseMatrix`.
 * @throws `OUT_OF_RANGE` if an index is.
 * @throws `TOO_LARGE` if the rows, the columns or the entries are more than one vector holds: on every device, 16
 *   million in f64.
 * @python scipy.sparse.coo_array, scipy.sparse.coo_matrix
 * @job triplets, adjacency matrix
 * @example
 * const A = fromCoo([0, 1, 1], [2, 0, 0], [7, 1, 2]);
 * console.log(await A.toDense().toArray()); // → [[0, 0, 7], [3, 0, 0]]
 * @type {S.Builder<[rows: S.Indices, cols: S.Indices]>}
 */
export const fromCoo = (givenRows, givenCols, values, givenShape, options) =>
  during("fromCoo", () => {
    const shape = givenShape === undefined ? undefined : sidesOf(givenShape);
    const rows = indicesOf(givenRows, "rows", shape?.[0] ?? MAX_SIZE);
    const cols = indicesOf(givenCols, "cols", shape?.[1] ?? MAX_SIZE);
    return fromEntries(rows, cols, values, shape ?? [rows, cols].map(sizeFor), options);
  });

/**
 * Makes a sparse matrix from compressed rows.
 * @param starts SciPy's `indptr`: row i has the entries from `starts[i]` up to `starts[i + 1]`.
 * @param cols SciPy's `indices`: the column of each entry, from 0.
 * @param values SciPy's `data`: a list, a typed array or a GPU vector; or one number for all.
 * @param [shape] The [rows, columns]. By default it is just large enough.
 * @returns A `SparseMatrix`.
 * @throws `OUT_OF_RANGE` if a column is.
 * @python scipy.sparse.csr_array, scipy.sparse.csr_matrix
 * @example
 * const A = fromCsr([0, 1, 2], [2, 0], [7, 3]);
 * console.log(await A.toDense().toArray()); // → [[0, 0, 7], [3, 0, 0]]
 * @type {S.Builder<[starts: S.Indices, cols: S.Indices]>}
 */
export const fromCsr = (starts, givenCols, values, givenShape, options) =>
  during("fromCsr", () => {
    const shape = givenShape === undefined ? undefined : sidesOf(givenShape);
    const cols = indicesOf(givenCols, "cols", shape?.[1] ?? MAX_SIZE);
    const rows = linesOf(starts, "starts", shape?.[0], cols.length);
    return fromEntries(rows, cols, values, shape ?? [starts.length - 1, sizeFor(cols)], options);
  });

/** @type {(given: unknown, options: unknown) => AnyArray} */
function ownCopy(given, options) {
  const { dtype: Class, device } = optionsOf(options, "dtype", "device");
  const x = Region.of(given) ? operand(given) : uploaded(given, "x", deviceOf([], device));
  if (x.ndim !== 2) throw invalid(`x must be a matrix; received shape ${shown(x.shape)}`);
  return exprAs(typeFor(Class, typeOf(x)).Host)`${x}`;
}

/**
 * Makes a sparse matrix from the elements of a dense one that are not 0.
 * @param x A matrix, on the GPU or in lists.
 * @returns A promise of a `SparseMatrix`, since their number depends on the data.
 * @throws `INVALID_ARGUMENT` if x has not two axes.
 * @python scipy.sparse.csr_array
 * @example
 * console.log((await fromDense([[0, 7], [3, 0]])).nnz); // → 2
 * @type {S.FromDense}
 */
export const fromDense = async (given, options) => {
  refuseIfRecording("fromDense");
  const x = keep(during("fromDense", () => scope(() => ownCopy(given, options))));
  const made = [x];
  try {
    const [places] = await nonzero(x.reshape(x.size));
    made.push(places);
    const [all, { shape }] = [await places.read(), x];
    const entries = { rows: all.map((place) => place / shape[1]), cols: all.map((place) => place % shape[1]) };
    return matrixOwning(entries, shape, compute("gather", [x, places, undefined, false, undefined]));
  } catch (error) {
    throw raisedBy("fromDense", error);
  } finally {
    for (const array of made) array.destroy();
  }
};
