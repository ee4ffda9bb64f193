// Products that are composed of an expression or a sum.

import { diagonalOf } from "./arranging.js";
import { checkMatrices, composed, integerOf, operand } from "./composing.js";
import { anyExpr as expr } from "./expr.js";
import { reduce } from "./reductions.js";

/** @import * as T from "./types.js" */

/**
 * The matrix of each element of one vector times each of another.
 * @param a A vector of m. Any other array counts as all its elements, row after row.
 * @param b A vector of n, or the same.
 * @returns An m × n matrix, in the wider of their types.
 * @python np.outer
 * @job outer product
 * @example
 * console.log(await outer(array([1, 2]), array([1, 10])).toArray()); // → [[1, 10], [2, 20]]
 * @type {<A extends T.Operand, B extends T.Operand>(a: A, b: B, options?: T.Into<T.Outer<A, B>>) => T.Outer<A, B>}
 */
export const outer = /* @__PURE__ */ composed("outer", 2, ["out"], (_, a, b) => {
  const [column, row] = [operand(a, "a"), operand(b, "b")].map((x) => x.reshape(x.size));
  return expr`${column.slice`:, None`} * ${row}`;
});

/**
 * The sum of each matrix's diagonal.
 * @param x Of shape [..., m, n].
 * @option offset How far above the main diagonal it is, by default 0. It may be negative.
 * @returns A number for each matrix, in the type of x, or f64 for integers.
 * @python np.trace, np.linalg.trace
 * @example
 * console.log(await trace(array([[1, 2], [3, 4]])).item()); // → 5
 * @type {<A extends T.Operand>(x: A, options?: { offset?: number } & T.Into<T.Trace<A>>) => T.Trace<A>}
 */
export const trace = /* @__PURE__ */ composed("trace", 1, ["offset", "out"], ({ offset = 0, out }, given) => {
  const x = operand(given);
  checkMatrices(x, "x");
  return reduce("sum", diagonalOf(x, integerOf("offset", offset)), { axis: -1, out });
});
