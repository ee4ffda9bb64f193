// A multilayer perceptron, 784–256–10, whose training step is one recorded program.

import { GpuMatrix, GpuVector, nn, randomFloat32Array, randomFloat64Array, record } from "ferroblas";

export const PIXELS = 28 * 28;
const [HIDDEN, CLASSES, BATCH] = [256, 10, 128];
const PARAMETERS = HIDDEN * (PIXELS + 1) + CLASSES * (HIDDEN + 1);

/**
 * Hands out consecutive views of a vector. What shares a vector is cleared, or updated, in one call.
 * @param {GpuVector} memory
 */
function carve(memory) {
  let used = 0;
  const vector = (/** @type {number} */ length) => {
    used += length;
    return memory.subarray(used - length, used);
  };
  /** @type {(rows: number, cols: number) => GpuMatrix} */
  const matrix = (rows, cols) => vector(rows * cols).asMatrix(rows, cols);
  return { vector, matrix };
}

/** @param {ReturnType<typeof carve>} memory */
const layers = ({ vector, matrix }) => ({
  w1: matrix(HIDDEN, PIXELS),
  w2: matrix(CLASSES, HIDDEN),
  b1: vector(HIDDEN),
  b2: vector(CLASSES),
});

/**
 * A shuffled order of the samples, as the first batch and each sample's successor one batch on.
 * @param {number} count
 */
function shuffled(count) {
  const keys = randomFloat64Array(count, 0, 1, 3);
  const order = Uint32Array.from(keys.keys()).sort((a, b) => keys[a] - keys[b]);
  const successors = new Uint32Array(count);
  for (const [at, sample] of order.entries()) successors[sample] = order[(at + BATCH) % count];
  return { first: order.slice(0, BATCH), successors };
}

/**
 * @param {GPUDevice} device
 * @param {import("./data.js").Digits} training At least one batch.
 */
export async function createNetwork(device, training) {
  const owned = /** @type {{ destroy(): void }[]} */ ([]);
  /** @type {<T extends { destroy(): void }>(resource: T) => T} */
  const own = (resource) => {
    owned.push(resource);
    return resource;
  };
  /** @type {(length: number) => GpuVector} */
  const zeros = (length) => own(GpuVector.zeros(device, length));
  const integers = (/** @type {Uint32Array} */ data) => own(GpuVector.from(device, data));

  const parameters = own(GpuVector.from(device, randomFloat32Array(PARAMETERS, -0.06, 0.06, 1)));
  const gradients = zeros(BATCH * (HIDDEN + CLASSES) + PARAMETERS);
  const [m, v, steps] = [zeros(PARAMETERS), zeros(PARAMETERS), integers(Uint32Array.of(0))];
  const free = carve(gradients);
  const [hiddenGrad, logitsGrad] = [free.matrix(BATCH, HIDDEN), free.matrix(BATCH, CLASSES)];
  const [{ w1, w2, b1, b2 }, grad] = [layers(carve(parameters)), layers(free)];

  const images = own(GpuMatrix.from(device, training.images, training.labels.length, PIXELS));
  const order = shuffled(training.labels.length);
  const [labels, successors, picks] = [training.labels, order.successors, order.first].map(integers);
  const [nextPicks, batchLabels] = [0, 1].map(() => integers(new Uint32Array(BATCH)));
  const [x, hidden, activeGrad, logits] = [PIXELS, HIDDEN, HIDDEN, CLASSES].map((cols) =>
    zeros(BATCH * cols).asMatrix(BATCH, cols),
  );
  const losses = zeros(BATCH);

  /** @type {(x: GpuMatrix, hidden: GpuMatrix, logits: GpuMatrix) => void} */
  const forward = (x, hidden, logits) => {
    nn.linear(device, x, w1, hidden, { bias: b1 });
    nn.relu(device, hidden);
    nn.linear(device, hidden, w2, logits, { bias: b2 });
  };

  const step = await record(device, () => {
    nn.gather(device, images, picks, x);
    nn.gather(device, labels, picks, batchLabels);
    nn.gather(device, successors, picks, nextPicks);
    nn.copy(device, nextPicks, picks);
    forward(x, hidden, logits);

    nn.clear(device, gradients);
    nn.softmaxCrossEntropy(device, logits, batchLabels, losses, { logitsGrad });
    nn.matmul(device, logitsGrad, hidden, grad.w2, { transA: true });
    nn.addRowBiasBackward(device, logitsGrad, grad.b2);
    nn.matmul(device, logitsGrad, w2, activeGrad);
    nn.reluBackward(device, hidden, activeGrad, hiddenGrad);
    nn.matmul(device, hiddenGrad, x, grad.w1, { transA: true });
    nn.addRowBiasBackward(device, hiddenGrad, grad.b1);
    nn.adam(device, parameters, gradients.subarray(-PARAMETERS), m, v, steps, 0.003, { weightDecay: 0.2 });
  });
  own(step);

  /**
   * The probability of each digit, ten for each image.
   * @param {Float32Array} pixels
   */
  async function classify(pixels) {
    const count = pixels.length / PIXELS;
    const [x, hidden, scores] = [PIXELS, HIDDEN, CLASSES].map((cols) => GpuMatrix.zeros(device, count, cols));
    x.write(pixels);
    forward(x, hidden, scores);
    await nn.softmax(device, scores);
    const probabilities = await scores.read();
    for (const matrix of [x, hidden, scores]) matrix.destroy();
    return probabilities;
  }

  return {
    step,
    classify,
    /** The mean loss of the last batch. */
    loss: async () => (await losses.read()).reduce((sum, loss) => sum + loss) / BATCH,
    /** @param {import("./data.js").Digits} digits */
    async accuracy({ images, labels }) {
      const probabilities = await classify(images);
      const line = (/** @type {number} */ at) => probabilities.subarray(CLASSES * at, CLASSES * (at + 1));
      return labels.filter((label, at) => line(at)[label] === Math.max(...line(at))).length / labels.length;
    },
    destroy() {
      for (const resource of owned) resource.destroy();
    },
  };
}
