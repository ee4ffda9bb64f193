// Makes a sparse matrix from its diagonals.

import { Region } from "../arrays/region.js";
import { shown } from "../arrays/shapes.js";
import { during, invalid } from "../errors.js";
import { integerOf, joined } from "../math/composing.js";
import { deviceOf, optionsOf } from "../math/compute.js";
import { typeOf, widened } from "../math/promotion.js";
import { scope } from "../math/scope.js";
import { upload } from "../math/upload.js";
import { assemble, checkSize, typeFor } from "./assembly.js";
import { countIn, sidesOf, spread, vectorOf } from "./given.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import { HostValues } from "./assembly.js"
 * @import * as S from "./types.js"
 */

/** @type {(values: HostValues | AnyArray, device: GPUDevice) => AnyArray} */
function onGpu(values, device) {
  if (!("flat" in values)) return values;
  const dtype = widened(values.dtype);
  const flat = /** @type {any} */ (dtype.Flat).from(values.flat);
  return upload({ shape: [countIn(values)], dtype, device }, flat);
}

/** @type {(diagonals: any, offsets: unknown, options: unknown) => any} */
function fromDiagonals(diagonals, givenOffsets, options) {
  const { shape: givenShape, dtype: Class, device: givenDevice } = optionsOf(options, "shape", "dtype", "device");
  const isSingle = !Array.isArray(givenOffsets) && !ArrayBuffer.isView(givenOffsets);
  const offsets = Array.from(isSingle ? [givenOffsets] : Object(givenOffsets), (one) => integerOf("each offset", one));
  const given = isSingle ? [diagonals] : diagonals;
  if (given?.length !== offsets.length || Region.of(given) || offsets.length === 0)
    throw invalid(`diagonals must be a list with one for each of the ${offsets.length} offsets`);
  const lines = Array.from(given, (line, at) => vectorOf(line, isSingle ? "diagonals" : `diagonals[${at}]`));
  const shape = sidesOf(givenShape ?? Array(2).fill(countIn(lines[0]) + Math.abs(offsets[0])));
  const lengths = offsets.map((offset) => Math.min(shape[0] + Math.min(offset, 0), shape[1] - Math.max(offset, 0)));
  const [count, device] = [lengths.reduce((a, b) => a + b), deviceOf(lines, givenDevice)];
  for (const [at, length] of lengths.entries()) {
    if (length < 0) throw invalid(`shape ${shown(shape)} has no diagonal at offset ${offsets[at]}`);
    if (![length, ...(givenShape ? [1] : [])].includes(countIn(lines[at])))
      throw invalid(
        `the diagonal at offset ${offsets[at]} of shape ${shown(shape)} has ${length} elements; received ${countIn(lines[at])}. To repeat single numbers, give the option shape`,
      );
  }
  const dtype = widened(...lines.map((line) => typeFor(undefined, "flat" in line ? line.dtype : typeOf(line))));
  checkSize("the matrix", shape, count, typeFor(Class, dtype), device);

  const isOnHost = lines.every((line) => "flat" in line && !line.dtype.Complex);
  const parts = lines.map((line, at) => spread(line, lengths[at]));
  const [rows, cols, flat] = [new Uint32Array(count), new Uint32Array(count), new Float64Array(isOnHost ? count : 0)];
  let next = 0;
  for (const [line, offset] of offsets.entries()) {
    const known = isOnHost ? /** @type {HostValues} */ (parts[line]).flat : undefined;
    for (let at = 0; at < lengths[line]; at++) {
      if (known?.[at] === 0) continue;
      if (known) flat[next] = known[at];
      rows[next] = at - Math.min(offset, 0);
      cols[next++] = at + Math.max(offset, 0);
    }
  }
  const values = isOnHost
    ? { flat, dtype }
    : joined(
        parts.map((part) => onGpu(part, device)),
        0,
      );
  return assemble({ rows: rows.subarray(0, next), cols: cols.subarray(0, next), values, shape }, device, Class);
}

/**
 * Makes a sparse matrix from its diagonals.
 * @param diagonals A list with the values of each: lists, typed arrays or GPU vectors. For a single offset, it is that
 *   one diagonal.
 * @param [offsets] How far above the main diagonal each is. By default 0.
 * @option shape The [rows, columns]; a single number then stands for a whole diagonal. By default the matrix is square,
 *   and just fits the first.
 * @returns A `SparseMatrix`.
 * @throws `INVALID_ARGUMENT` if a diagonal has the wrong length.
 * @python scipy.sparse.diags_array, scipy.sparse.diags
 * @job tridiagonal matrix, band matrix, Laplacian, finite differences
 * @example
 * const A = diags([-1, 2, -1], [-1, 0, 1], { shape: [3, 3] });
 * console.log(await A.toDense().toArray()); // → [[2, -1, 0], [-1, 2, -1], [0, -1, 2]]
 * @type {S.Diags}
 */
export const diags = (diagonals, offsets, options = undefined) =>
  during("diags", () => scope(() => fromDiagonals(diagonals, offsets ?? 0, options)));
