// A BERT encoder. The sentences of a batch are padded to one length, and lie one below another.

import { nn } from "ferroblas";

/**
 * @import { GpuMatrix, GpuVector } from "ferroblas"
 * @typedef {{ width: number, hidden: number, heads: number, layers: number, epsilon: number }} Config
 * @typedef {Record<"x" | "q" | "keys" | "values" | "attended" | "wide", GpuMatrix>} Workspace With a row for each token.
 */

/**
 * The tensors of a layer, by their names within it.
 * @param {Config} config
 * @returns {[name: string, shape: number[]][]}
 */
export const layerShapes = ({ width, hidden }) =>
  Object.entries({
    "attention.self.query": [width, width],
    "attention.self.key": [width, width],
    "attention.self.value": [width, width],
    "attention.output.dense": [width, width],
    "attention.output.LayerNorm": [width],
    "intermediate.dense": [hidden, width],
    "output.dense": [width, hidden],
    "output.LayerNorm": [width],
  }).flatMap(([name, shape]) => [
    [`${name}.weight`, shape],
    [`${name}.bias`, [shape[0]]],
  ]);

/**
 * The calls of one layer, which changes x.
 * @param {GPUDevice} device
 * @param {Config} config
 * @param {(name: string) => any} tensor Gives each of `layerShapes`.
 * @param {GpuVector<Uint32Array>} lengths Of the sentences.
 * @param {Workspace} workspace
 */
export function layer(device, { width, heads, epsilon }, tensor, lengths, { x, q, keys, values, attended, wide }) {
  /** @type {(from: GpuMatrix, names: string[], outs: GpuMatrix[], accumulate?: boolean) => Promise<unknown>} */
  const dense = (from, names, outs, accumulate) => {
    const [weights, bias] = ["weight", "bias"].map((kind) => names.map((name) => tensor(`${name}.${kind}`)));
    return nn.linear(device, from, weights, outs, { bias, accumulate });
  };
  const norm = (/** @type {string} */ name) =>
    nn.layerNorm(device, x, tensor(`${name}.LayerNorm.weight`), tensor(`${name}.LayerNorm.bias`), { epsilon });
  return [
    dense(x, ["attention.self.query", "attention.self.key", "attention.self.value"], [q, keys, values]),
    nn.attention(device, q, keys, values, lengths, width / heads, attended, { causal: false }),
    dense(attended, ["attention.output.dense"], [x], true),
    norm("attention.output"),
    dense(x, ["intermediate.dense"], [wide]),
    nn.gelu(device, wide, { exact: true }),
    dense(wide, ["output.dense"], [x], true),
    norm("output"),
  ];
}
