// Rotary position embedding.

import { shown } from "../arrays/shapes.js";
import { invalid } from "../errors.js";
import * as nn from "../generated/layers/operations.js";
import { isFollowed } from "../grad/tape.js";
import { flagOf, joined, operandOrData } from "../math/composing.js";
import { anyExpr as expr, exprAs, inType } from "../math/expr.js";
import { moved } from "../math/promotion.js";
import { areFusable, resultOf, rowsOf, run, withRule } from "./kernels.js";
import { layer, parameter, realOperand, sizeOf } from "./layer.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import * as T from "./types.js"
 */

const BASE = 10_000;

/** @type {(given: AnyArray, frequencies: AnyArray, places: AnyArray, interleaved: boolean) => AnyArray} */
function fused(given, frequencies, places, interleaved) {
  const x = inType(Float32Array, rowsOf(given));
  const positions = places.broadcastTo(given.shape.slice(0, -1)).reshape(-1);
  const result = resultOf(nn.rotary, x.shape, [x, frequencies, positions], { interleaved });
  return withRule("rotary", [x], result, () => ({
    kept: { frequencies, positions },
    backward: (kept, [grad], { addInPlace }) =>
      addInPlace([x], ([ofX]) =>
        run(nn.rotaryBackward, [grad, kept.frequencies, kept.positions, ofX, { interleaved }]),
      ),
  })).reshape(given.shape);
}

/** @type {typeof fused} */
function composed(x, frequencies, positions, interleaved) {
  const angles = exprAs(Float64Array)`${positions.slice`..., None`} * ${frequencies}`;
  const [cos, sin] = [exprAs(moved(x))`cos(${angles})`, exprAs(moved(x))`sin(${angles})`];
  const half = frequencies.size;
  const [a, b] = interleaved
    ? [x.slice`..., ::2`, x.slice`..., 1::2`]
    : [x.slice`..., :${half}`, x.slice`..., ${half}:`];
  const turned = [expr`${a} * ${cos} - ${b} * ${sin}`, expr`${b} * ${cos} + ${a} * ${sin}`];
  return joined(interleaved ? turned.map((part) => part.slice`..., None`) : turned, -1).reshape(x.shape);
}

/**
 * Rotary position embedding: turns each pair of a token's features by its position times a frequency.
 * @param x Of shape [..., tokens, features], with an even number of features.
 * @param [positions] Numbers that broadcast to all but its last axis. By default they count from 0.
 * @option base The frequency of pair i of n is base^(−i / n). By default 10,000.
 * @option frequencies A vector with one for each pair, in radians. By default they follow from `base`.
 * @option interleaved Makes each two neighbours a pair. By default a pair is the same element of each half.
 * @returns The shape of x, in floats of its precision.
 * @python none
 * @job RoPE
 * @example
 * console.log(await rotary(array([[1, 0], [1, 0]])).toArray()); // ≈ [[1, 0], [0.54, 0.841]]
 * @type {T.Rotary}
 */
export const rotary = /* @__PURE__ */ layer(
  "rotary",
  2,
  ["base", "frequencies", "interleaved"],
  (options, given, places) => {
    const x = realOperand(given);
    const [tokens, features] = x.shape.slice(-2);
    if (x.ndim < 2 || features % 2 !== 0)
      throw invalid(`x must end in tokens × features, with an even number of those; received shape ${shown(x.shape)}`);
    if (options.base !== undefined && options.frequencies !== undefined)
      throw invalid("base cannot be used with frequencies");
    const [pairs, base] = [features / 2, sizeOf("base", options.base ?? BASE)];
    const usual = Array.from({ length: pairs }, (_, at) => base ** (-at / pairs));
    const frequencies =
      parameter(options.frequencies, "frequencies", [pairs], "the pairs of features") ??
      operandOrData(usual, "frequencies", x, moved(x));
    const positions =
      places === undefined
        ? exprAs(Uint32Array, [tokens], x.device)`col`
        : realOperand(operandOrData(places, "positions", x), "positions");
    positions.broadcastTo(x.shape.slice(0, -1));
    const interleaved = flagOf("interleaved", options.interleaved) ?? false;
    return areFusable(x, frequencies) && positions.dtype === Uint32Array && !isFollowed(frequencies)
      ? fused(x, inType(Float32Array, frequencies), positions, interleaved)
      : composed(x, frequencies, positions, interleaved);
  },
);
