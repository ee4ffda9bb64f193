// A GPT's parameters, as they are before training.

import { randomFloat32Array } from "ferroblas";
import { array, ones, zeros } from "ferroblas/math";

/**
 * @typedef {{ vocabulary: number, context: number, width: number, heads: number, layers: number }} Config
 * @typedef {ReturnType<typeof firstParams>} Params
 */

/** How many weights its matrices have. */
export const countOf = (/** @type {Config} */ { vocabulary, context, width, layers }) =>
  (2 * vocabulary + context + 12 * layers * width) * width;

/** Uniform, with GPT-2's standard deviation of 0.02. */
export const firstMatrices = (/** @type {Config} */ config) => randomFloat32Array(countOf(config), -0.035, 0.035, 1);

/**
 * @param {GPUDevice} device
 * @param {Config} config
 * @param {Float32Array} matrices Their weights, end to end.
 */
export function firstParams(device, { vocabulary, context, width, layers }, matrices) {
  let used = 0;
  const matrix = (/** @type {number} */ rows, cols = width) => {
    used += rows * cols;
    return array(matrices.subarray(used - rows * cols, used), { shape: [rows, cols], device });
  };
  const linear = (/** @type {number} */ outputs, inputs = width) => ({
    weight: matrix(outputs, inputs),
    bias: zeros(outputs, { device }),
  });
  const norm = () => ({ weight: ones(width, { device }), bias: zeros(width, { device }) });
  return {
    tokens: matrix(vocabulary),
    positions: matrix(context),
    layers: Array.from({ length: layers }, () => ({
      attentionNorm: norm(),
      qkv: linear(3 * width),
      output: linear(width),
      mlpNorm: norm(),
      up: linear(4 * width),
      down: linear(width, 4 * width),
    })),
    lastNorm: norm(),
    head: matrix(vocabulary),
  };
}
