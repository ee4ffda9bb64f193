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
 * The matrix that has `values[k]` in row `rows[k]` and column `cols[k]`. The entries may be in any order, and those at the
 * same place are added. A single value stands for all. Without `shape`, it is just large enough.
 * @function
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
 * The same from compressed rows: row i has the entries from `starts[i]` up to `starts[i + 1]`. The first three arguments are
 * SciPy's `indptr`, `indices` and `data`.
 * @function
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
 * The elements of a matrix, on the GPU or in lists, that are not 0. It is a promise, since their number depends on the data.
 * @function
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
