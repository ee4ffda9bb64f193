// Products that are composed of an expression or a sum.

import { diagonalOf } from "./arranging.js";
import { checkMatrices, composed, integerOf, operand } from "./composing.js";
import { anyExpr as expr } from "./expr.js";
import { reduce } from "./reductions.js";

/** @import * as T from "./types.js" */

/**
 * The matrix of each element of a times each of b.
 * @function
 * @type {<A extends T.Operand, B extends T.Operand>(a: A, b: B, options?: T.Into<T.Outer<A, B>>) => T.Outer<A, B>}
 */
export const outer = /* @__PURE__ */ composed("outer", 2, ["out"], (_, a, b) => {
  const [column, row] = [operand(a, "a"), operand(b, "b")].map((x) => x.reshape(x.size));
  return expr`${column.slice`:, None`} * ${row}`;
});

/**
 * The sum of each matrix's diagonal, or of that which is `offset` above it.
 * @function
 * @type {<A extends T.Operand>(x: A, options?: { offset?: number } & T.Into<T.Trace<A>>) => T.Trace<A>}
 */
export const trace = /* @__PURE__ */ composed("trace", 1, ["offset", "out"], ({ offset = 0, out }, given) => {
  const x = operand(given);
  checkMatrices(x, "x");
  return reduce("sum", diagonalOf(x, integerOf("offset", offset)), { axis: -1, out });
});
