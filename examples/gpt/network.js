// A GPT's way forward and back, for a batch of sequences that lie one below another. Both only make calls, for `record`.

import { GpuMatrix, GpuVector, nn } from "ferroblas";

/**
 * @import { Config, Linear, Norm } from "./parameters.js"
 * @typedef {ReturnType<typeof import("./parameters.js").allocate>} Parameters
 */

/**
 * @param {GPUDevice} device
 * @param {Config} config
 * @param {Parameters} parameters
 * @param {{ sequences: number, dropout: number }} options
 */
export function createNetwork(device, config, parameters, { sequences, dropout }) {
  const { vocabulary, context, width } = config;
  const [rows, headSize] = [sequences * context, width / config.heads];
  const owned = /** @type {{ destroy(): void }[]} */ ([]);
  const matrix = (cols = width) =>
    /** @type {GpuMatrix} */ (owned[owned.push(GpuMatrix.zeros(device, rows, cols)) - 1]);
  const [tokens, seed] = [rows, 1].map((length) => GpuVector.zeros(device, length, Uint32Array));
  const positions = GpuVector.from(
    device,
    Uint32Array.from({ length: rows }, (_, row) => row % context),
  );
  owned.push(tokens, seed, positions);

  // The way back needs all that was computed on the way forward. Each half of a layer adds a branch to its input.
  const half = () => ({ input: matrix(), normed: matrix(), mask: dropout > 0 ? matrix() : undefined });
  const kept = parameters.layers.map(() => ({
    first: half(),
    qkv: matrix(3 * width),
    attended: matrix(),
    second: half(),
    wide: matrix(4 * width),
    active: matrix(4 * width),
  }));
  const [last, lastNormed, branch, logits] = [matrix(), matrix(), matrix(), matrix(vocabulary)];
  const thirds = (/** @type {GpuMatrix} */ all) =>
    /** @type {[GpuMatrix, GpuMatrix, GpuMatrix]} */ ([0, 1, 2].map((at) => all.block(0, at * width, rows, width)));

  /** Leaves `logits` for what follows each of `tokens`. */
  function forward() {
    /** @type {(x: GpuMatrix, by: Norm, out: GpuMatrix) => void} */
    const norm = (x, { weight, bias }, out) => nn.layerNorm(device, x, weight, bias, out);
    /** @type {(x: GpuMatrix, by: Linear, out: GpuMatrix) => void} */
    const linear = (x, { weight, bias }, out) => nn.linear(device, x, weight, out, { bias });
    /** @type {(x: GpuMatrix, by: Linear, to: ReturnType<typeof half>, out: GpuMatrix) => void} */
    const addBranch = (x, by, { input, mask }, out) => {
      linear(x, by, branch);
      if (mask) nn.dropout(device, branch, dropout, seed, { mask });
      nn.add(device, input, branch, out);
    };
    nn.gather(device, parameters.tokens, tokens, kept[0].first.input);
    nn.gather(device, parameters.positions, positions, branch);
    nn.accumulate(device, branch, kept[0].first.input);
    for (const [at, { first, qkv, attended, second, wide, active }] of kept.entries()) {
      const layer = parameters.layers[at];
      norm(first.input, layer.attentionNorm, first.normed);
      linear(first.normed, layer.qkv, qkv);
      nn.attention(device, ...thirds(qkv), positions, headSize, attended, { sequences });
      addBranch(attended, layer.output, first, second.input);
      norm(second.input, layer.mlpNorm, second.normed);
      linear(second.normed, layer.up, wide);
      nn.gelu(device, wide, active, { exact: true });
      addBranch(active, layer.down, second, kept[at + 1]?.first.input ?? last);
    }
    norm(last, parameters.lastNorm, lastNormed);
    nn.linear(device, lastNormed, parameters.head, logits);
  }

  /**
   * Adds to `grads`, given the gradient of the logits. In the names here, "of" means "the gradient of".
   * @type {(ofLogits: GpuMatrix, grads: Parameters) => void}
   */
  function backward(ofLogits, grads) {
    const [ofStream, ofNarrow, ofQkv, ofActive, ofWide] = [1, 1, 3, 4, 4].map((times) => matrix(times * width));
    /** @type {(x: GpuMatrix, by: Norm, of: Norm) => void} */
    const norm = (x, { weight }, of) =>
      nn.layerNormBackward(device, x, weight, ofNarrow, ofStream, { weightGrad: of.weight, biasGrad: of.bias });
    /** @type {(x: GpuMatrix, weight: GpuMatrix, of: { weight: GpuMatrix, bias?: GpuVector }, ofOut: GpuMatrix, ofX: GpuMatrix) => void} */
    const linear = (x, weight, of, ofOut, ofX) => {
      nn.matmul(device, ofOut, x, of.weight, { transA: true, accumulate: true });
      if (of.bias) nn.addRowBiasBackward(device, ofOut, of.bias);
      nn.matmul(device, ofOut, weight, ofX);
    };
    const ofBranch = (/** @type {ReturnType<typeof half>} */ { mask }) => {
      if (!mask) return ofStream;
      nn.clear(device, branch);
      nn.dropoutBackward(device, mask, ofStream, branch);
      return branch;
    };
    nn.clear(device, ofStream);
    linear(lastNormed, parameters.head, { weight: grads.head }, ofLogits, ofNarrow);
    norm(last, parameters.lastNorm, grads.lastNorm);
    for (const [at, { first, qkv, attended, second, wide, active }] of [...kept.entries()].reverse()) {
      const [layer, of] = [parameters.layers[at], grads.layers[at]];
      linear(active, layer.down.weight, of.down, ofBranch(second), ofActive);
      nn.clear(device, ofWide);
      nn.geluBackward(device, wide, ofActive, ofWide, { exact: true });
      linear(second.normed, layer.up.weight, of.up, ofWide, ofNarrow);
      norm(second.input, layer.mlpNorm, of.mlpNorm);
      linear(attended, layer.output.weight, of.output, ofBranch(first), ofNarrow);
      nn.clear(device, ofQkv);
      nn.attentionBackward(device, ...thirds(qkv), positions, headSize, ofNarrow, ...thirds(ofQkv), { sequences });
      linear(first.normed, layer.qkv.weight, of.qkv, ofQkv, ofNarrow);
      norm(first.input, layer.attentionNorm, of.attentionNorm);
    }
    nn.scatter(device, ofStream, tokens, grads.tokens, { accumulate: true });
    nn.scatter(device, ofStream, positions, grads.positions, { accumulate: true });
  }

  return {
    tokens,
    logits,
    forward,
    backward,
    destroy() {
      for (const array of owned) array.destroy();
    },
  };
}
