// Draws sparse products: of rows that are even or follow a power law, whose entries lie side by side or anywhere.

import { matmul } from "ferroblas/math";
import { fromCoo } from "ferroblas/sparse";
import { Operand } from "./draw.js";

/** @import { Drawer } from "./draw.js" */

/** @type {Record<string, (A: any, x: any) => unknown>} */
export const SPARSE_PRODUCTS = { "A @ x": matmul, "A.T @ x": (A, x) => matmul(A.T, x) };

/** Its multiples, without their whole parts, are spread evenly. */
const GOLDEN = 0.6180339887498949;

/** @type {Drawer} */
function product(d) {
  d.type = d.pick("f32", "f64");
  const [n, entries, width] = [d.size(), d.size(d.most / 4), d.pick(1, 1, d.size(256))];
  const [power, isBanded] = [d.pick(1, 5), d.pick(true, false)];
  const isDouble = d.type === "f64";
  const label = `${d.type}[${n}², ${entries} entries${power > 1 ? ", uneven" : ""}${isBanded ? ", banded" : ""}]`;
  const A = new Operand(label, (device) => {
    const rows = new Uint32Array(entries).map((_, at) => n * (at / entries) ** power);
    let first = 0;
    const cols = rows.map((row, at) => {
      if (row !== rows[first]) first = at;
      return isBanded ? (row + at - first) % n : n * ((at * GOLDEN) % 1);
    });
    return fromCoo(rows, cols, 1, [n, n], { dtype: isDouble ? Float64Array : Float32Array, device });
  });
  const stored = Math.min(entries, n * n);
  d.result(stored * (isDouble ? 1.5 : 2) + n * width);
  d.flops = 2 * stored * width;
  return [A, d.array(width > 1 ? [n, width] : [n])];
}

export const SPARSE = { ".*": product };
