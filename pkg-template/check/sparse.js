// Known answers for sparse products. The numbers are small integers, so the sums are exact.

import { math } from "../index.js";
import { fromCoo } from "../sparse/building.js";
import { each, grid, inner, turned } from "./numbers.js";

/** @import { Check } from "./stage.js" */

/** These rows are empty, short, of whole blocks, and longer than a share. */
const LENGTHS = [0, 3, 70, 1100, 1];
const COLS = Math.max(...LENGTHS);

/** @type {(row: number, col: number) => number} */
const element = (row, col) => (col < LENGTHS[row] ? 1 + ((row + col) % 5) : 0);

/** @type {(type: "f32" | "f64", width: number, isTransposed: boolean) => Check} */
const product = (type, width, isTransposed) => ({
  name: `sparse product, ${isTransposed ? "transposed, " : ""}with ${width === 1 ? "a vector" : `${width} columns`} (${type})`,
  prepare(stage) {
    const rows = LENGTHS.flatMap((length, row) => Array(length).fill(row));
    const cols = LENGTHS.flatMap((length) => [...Array(length).keys()]);
    const dense = grid(COLS, width, (i, j) => ((i + 3 * j) % 7) - 2);
    const [lines, columns] = [grid(LENGTHS.length, COLS, element), turned(dense)];
    const sums = grid(LENGTHS.length, width, (row, j) => inner(lines[row], columns[j]));
    const [x, out] = [dense, each(sums, () => 9)].map((own) => stage.matrix(type, own));
    const values = rows.map((row, at) => element(row, cols[at]));
    const options = { dtype: x.dtype, device: x.device };
    const [first, second] = isTransposed ? [cols, rows] : [rows, cols];
    const A = stage.own(fromCoo(first, second, values, undefined, options));
    stage.call(() => math.matmul(isTransposed ? A.T : A, x, { out }));
    stage.expect(out, sums);
  },
});

/** @type {Check[]} */
export const SPARSE_CHECKS = /** @type {const} */ (["f32", "f64"]).flatMap((type) => [
  product(type, 1, false),
  product(type, 12, true),
]);
