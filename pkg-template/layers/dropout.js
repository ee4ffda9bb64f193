// Drops elements by chance.

import { Region } from "../arrays/region.js";
import { invalid, summary } from "../errors.js";
import * as nn from "../generated/layers/operations.js";
import { flagOf, operand, operandOrData } from "../math/composing.js";
import { anyExpr as expr, exprAs, inType } from "../math/expr.js";
import { copyOf } from "../primitives.js";
import { watcher } from "../watching.js";
import { areFusable, resultOf, rowsOf, withRule } from "./kernels.js";
import { layer, sizeOf } from "./layer.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import * as T from "./types.js"
 */

const SEEDS = 2 ** 32;

/** @type {(seed: any, x: AnyArray) => AnyArray} The word that the kernel draws from, and moves on. */
function counterOf(seed, x) {
  // An upload is made once, so each run of a program goes on from where the last left it.
  if (seed === undefined) return operandOrData(Math.floor(Math.random() * SEEDS), "seed", x, Uint32Array);
  if (Number.isSafeInteger(seed)) return exprAs(Uint32Array, [1], x.device)`${(seed ^ (seed / SEEDS)) >>> 0}`;
  const region = Region.of(seed);
  if (seed?.dtype !== Uint32Array || region?.count !== 1)
    throw invalid(
      `seed must be a safe integer, or a GpuVector of one Uint32Array element; received ${region?.label ?? summary(seed)}`,
    );
  watcher?.call("dropout", [], [region.bufferId]);
  return seed.reshape(1);
}

/** @type {(x: AnyArray, p: number, counter: AnyArray) => AnyArray} For a matrix. */
const dropped = (x, p, counter) => resultOf(nn.dropout, x.shape, [x, p, counter]);

/**
 * Makes each element 0 by chance, and enlarges the others to keep the mean.
 * @param x Any array.
 * @param [p] That chance, by default 0.5. The others are divided by 1 − p.
 * @option training By default true. With false it changes nothing.
 * @returns The shape of x, in floats of its precision.
 * @python torch.nn.functional.dropout
 * @example
 * const y = dropout(ones(1000), 0.5, { seed: 1 });
 * console.log(await (await unique(y)).toArray()); // → [0, 2]
 * @type {T.Dropout}
 */
export const dropout = /* @__PURE__ */ layer(
  "dropout",
  2,
  ["training", "seed"],
  ({ training, seed }, given, chance) => {
    const [x, p] = [operand(given), sizeOf("p", chance ?? 0.5, 1)];
    if (flagOf("training", training) === false || p === 0 || x.size === 0) return expr`${x}`;
    if (Math.fround(p) === 1) return expr`${x} * 0`;
    const [rows, counter] = [rowsOf(x), counterOf(seed, x)];
    if (!areFusable(x)) {
      const mask = dropped(exprAs(Float32Array, [1], x.device)`1`.broadcastTo(rows.shape), p, counter);
      return expr`${x} * (${mask.reshape(x.shape)} ? ${1 / (1 - p)} : 0)`;
    }
    // The same seed drops the same elements of the gradient, so no mask need be kept.
    const [own, first] = [inType(Float32Array, rows), copyOf(counter)];
    return withRule("dropout", [own], dropped(own, p, counter), () => ({
      kept: { first },
      backward: (kept, [grad], { add }) => add(own, () => dropped(grad, p, copyOf(kept.first))),
    })).reshape(x.shape);
  },
);
