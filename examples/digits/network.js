// A multilayer perceptron, 784–256–10, whose training step is one recorded program.

import { record } from "ferroblas";
import { adam, valueAndGrad } from "ferroblas/grad";
import { crossEntropy, linear, relu, softmax } from "ferroblas/layers";
import { arange, argsort, array, expr, random, scope, take, zeros } from "ferroblas/math";

export const PIXELS = 28 * 28;
const [HIDDEN, CLASSES, BATCH] = [256, 10, 128];

/** @param {GPUDevice} device */
function firstParams(device) {
  /** @type {(outputs: number, inputs: number, seed: number) => import("ferroblas").GpuMatrix} */
  const weights = (outputs, inputs, seed) => expr`0.12 * ${random.uniform([outputs, inputs], { seed, device })} - 0.06`;
  return {
    w1: weights(HIDDEN, PIXELS, 1),
    b1: zeros(HIDDEN, { device }),
    w2: weights(CLASSES, HIDDEN, 2),
    b2: zeros(CLASSES, { device }),
  };
}

/** @typedef {ReturnType<typeof firstParams>} Params */

/** @type {(params: Params, images: import("ferroblas").GpuArray) => import("ferroblas").GpuArray} */
const logitsOf = ({ w1, b1, w2, b2 }, images) => linear(relu(linear(images, w1, b1)), w2, b2);

/**
 * @param {GPUDevice} device
 * @param {import("./data.js").Digits} training At least one batch.
 */
export async function createNetwork(device, training) {
  const [count, optimiser] = [training.labels.length, adam({ lr: 0.003, weightDecay: 0.2 })];
  const { params, state, data } = scope(() => {
    const [params, order] = [firstParams(device), argsort(random.uniform(count, { seed: 3, device }))];
    const data = {
      images: take(array(training.images, { shape: [count, PIXELS], device }), order, { axis: 0 }),
      labels: take(array(training.labels, { device }), order),
      picks: arange(BATCH, { dtype: Uint32Array, device }),
    };
    return { params, state: optimiser.init(params), data };
  });

  /** @type {import("ferroblas").GpuVector} */
  let loss;
  const step = await record(device, () => {
    const [images, labels] = [take(data.images, data.picks, { axis: 0 }), take(data.labels, data.picks)];
    expr.into(data.picks)`const next = ${data.picks} + ${BATCH}; next < ${count} ? next : next - ${count}`;
    const { value, grad } = valueAndGrad((/** @type {Params} */ own) => crossEntropy(logitsOf(own, images), labels))(
      params,
    );
    optimiser.update(params, grad, state, { out: { params, state } });
    loss = value;
  });

  /**
   * The probability of each digit, ten for each image.
   * @param {Float32Array} pixels
   */
  function classify(pixels) {
    const chances = scope(() => softmax(logitsOf(params, array(pixels, { device }).reshape([-1, PIXELS]))));
    return chances.read().finally(() => chances.destroy());
  }

  return {
    step,
    classify,
    /** The mean loss of the last batch. */
    loss: () => loss.item(),
    /** @param {import("./data.js").Digits} digits */
    async accuracy({ images, labels }) {
      const probabilities = await classify(images);
      const line = (/** @type {number} */ at) => probabilities.subarray(CLASSES * at, CLASSES * (at + 1));
      return labels.filter((label, at) => line(at)[label] === Math.max(...line(at))).length / labels.length;
    },
    destroy() {
      for (const resource of [step, ...[params, state, data].flatMap(Object.values)]) resource.destroy();
    },
  };
}
