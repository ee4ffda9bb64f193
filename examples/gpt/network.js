// A GPT: for each token of some sequences, how likely each token is to follow it.

import { attention, gelu, layerNorm, linear } from "ferroblas/layers";
import { expr, scope, take } from "ferroblas/math";

/**
 * @import { GpuArray } from "ferroblas"
 * @import { Params } from "./parameters.js"
 * @typedef {(x: GpuArray, params: { weight: GpuArray, bias: GpuArray }) => GpuArray} Layer
 */

/** @type {Layer} */
const dense = (x, { weight, bias }) => linear(x, weight, bias);
/** @type {Layer} */
const normed = (x, { weight, bias }) => layerNorm(x, weight, bias);

/** @type {(x: GpuArray, layer: Params["layers"][0], heads: number) => GpuArray} */
function attend(x, { qkv, output }, heads) {
  const [sequences, tokens] = x.shape;
  const parts = dense(x, qkv).reshape([sequences, tokens, 3, heads, -1]).transpose([2, 0, 3, 1, 4]);
  const attended = attention(parts.at(0), parts.at(1), parts.at(2), { isCausal: true });
  return dense(attended.transpose([0, 2, 1, 3]).reshape(x.shape), output);
}

/**
 * @param {Params} params
 * @param {GpuArray<Uint32Array>} tokens A row for each sequence.
 * @param {number} heads
 * @param {(x: GpuArray) => GpuArray} drop Dropout, in training.
 * @returns {GpuArray}
 */
export function logitsOf(params, tokens, heads, drop = (x) => x) {
  /** @type {GpuArray} */
  let x = expr`${take(params.tokens, tokens, { axis: 0 })} + ${params.positions}`;
  for (const layer of params.layers) {
    // A scope frees what the gradient does not need, so that the next layer can use that memory.
    x = scope(() => {
      const mixed = expr`${x} + ${drop(attend(normed(x, layer.attentionNorm), layer, heads))}`;
      return expr`${mixed} + ${drop(dense(gelu(dense(normed(mixed, layer.mlpNorm), layer.up)), layer.down))}`;
    });
  }
  return linear(normed(x, params.lastNorm), params.head);
}
