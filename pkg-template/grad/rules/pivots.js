// Undoes the exchanges of rows that `lu` has made.

import { joined } from "../../math/composing.js";
import { compute } from "../../math/compute.js";
import { exprAs } from "../../math/expr.js";
import { identity, sidesOf } from "./matrices.js";

/** @import { AnyArray } from "../../math/composing.js" */

/** @type {(x: AnyArray, pivots: AnyArray) => AnyArray} */
export function unpivoted(x, pivots) {
  const [[rows], leading, count, { device }] = [sidesOf(x), pivots.shape.slice(0, -1), Number(pivots.shape.at(-1)), x];
  // Only `luSolve` makes the exchanges, one after another. With factors that are the identity, that is all it does.
  const all = joined([pivots, exprAs(Uint32Array, [...leading, rows - count], device)`col + ${count}`], -1);
  const order = exprAs(Float32Array, [rows, 1], device)`row`;
  const factors = identity(order, rows).broadcastTo([...leading, rows, rows]);
  const sources = compute("luSolve", [factors, all, order, undefined, undefined]);
  const places = compute("sort", [sources, -2, true, undefined]);
  return compute("gather", [x, places.broadcastTo([...x.shape.slice(0, -1), 1]), -2, true, undefined]);
}
