// A GPT's parameters. They are views of two long vectors, so that clearing, clipping and Adam each take only two calls.

import { GpuVector, randomFloat32Array } from "ferroblas";

/**
 * @typedef {{ vocabulary: number, context: number, width: number, heads: number, layers: number }} Config
 * @typedef {import("ferroblas").GpuMatrix} Matrix
 * @typedef {{ weight: Matrix, bias: GpuVector }} Linear
 * @typedef {{ weight: GpuVector, bias: GpuVector }} Norm
 */

/** @param {Config} config */
export const countsOf = ({ vocabulary, context, width, layers }) => [
  (2 * vocabulary + context + 12 * layers * width) * width,
  (13 * layers + 2) * width,
];

/**
 * All zero. The matrices lie end to end in one vector, and the biases and the norms' weights in the other.
 * @param {GPUDevice} device
 * @param {Config} config
 */
export function allocate(device, config) {
  const { vocabulary, context, width } = config;
  const [whole, used] = [countsOf(config).map((count) => GpuVector.zeros(device, count)), [0, 0]];
  /** @type {(which: number, count: number) => GpuVector} */
  const take = (which, count) => {
    used[which] += count;
    return whole[which].subarray(used[which] - count, used[which]);
  };
  /** @type {(rows: number, cols: number) => Matrix} */
  const matrix = (rows, cols) => take(0, rows * cols).asMatrix(rows, cols);
  /** @type {(outputs: number, inputs: number) => Linear} */
  const linear = (outputs, inputs) => ({ weight: matrix(outputs, inputs), bias: take(1, outputs) });
  const norm = () => ({ weight: take(1, width), bias: take(1, width) });
  return {
    whole,
    tokens: matrix(vocabulary, width),
    positions: matrix(context, width),
    layers: Array.from({ length: config.layers }, () => ({
      attentionNorm: norm(),
      qkv: linear(3 * width, width),
      output: linear(width, width),
      mlpNorm: norm(),
      up: linear(4 * width, width),
      down: linear(width, 4 * width),
    })),
    lastNorm: norm(),
    head: matrix(vocabulary, width),
  };
}

/** Uniform, with GPT-2's standard deviation of 0.02. */
export const firstMatrices = (/** @type {Config} */ config) =>
  randomFloat32Array(countsOf(config)[0], -0.035, 0.035, 1);

/** @type {(parameters: ReturnType<typeof allocate>, matrices: Float32Array) => void} */
export function initialise({ whole, layers, lastNorm }, matrices) {
  whole[0].write(matrices);
  for (const { weight } of [lastNorm, ...layers.flatMap(({ attentionNorm, mlpNorm }) => [attentionNorm, mlpNorm])])
    weight.write(new Float32Array(weight.length).fill(1));
}
