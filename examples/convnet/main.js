// node examples/convnet/main.js [STEPS]: trains a small convolutional network to read handwritten digits.

import { cleanup, init } from "ferroblas";
import { adam, grad } from "ferroblas/grad";
import { conv2d, crossEntropy, linear, maxPool2d, relu } from "ferroblas/layers";
import { argmax, array, expr, iterate, random, take, zeros } from "ferroblas/math";
import { loadDigits } from "../digits/data.js";

/** @import { GpuArray } from "ferroblas" */

const [SIDE, CLASSES, BATCH] = [28, 10, 64];
const steps = Number(process.argv[2] ?? 500);

await init();
const { training, testing } = await loadDigits();

/** @type {(shape: number[], seed: number) => { weight: GpuArray, bias: GpuArray }} With He's scale, which suits `relu`. */
function newLayer(shape, seed) {
  const inputs = shape.slice(1).reduce((a, b) => a * b);
  return { weight: expr`${random.normal(shape, { seed })} * ${Math.sqrt(2 / inputs)}`, bias: zeros(shape[0]) };
}

// Each convolution takes 4 off a side, and each pool halves it: 28, 12, 4.
const params = [
  [8, 1, 5, 5],
  [16, 8, 5, 5],
  [CLASSES, 4 * 4 * 16],
].map(newLayer);

/** @type {(layers: typeof params, pictures: GpuArray) => GpuArray} */
function logitsOf([first, second, last], pictures) {
  const features = [first, second].reduce(
    (x, { weight, bias }) => relu(maxPool2d(conv2d(x, weight, bias), 2)),
    pictures,
  );
  return linear(features.reshape([pictures.shape[0], -1]), last.weight, last.bias);
}

const [pictures, others] = [training, testing].map(({ images, labels }) =>
  array(images, { shape: [labels.length, SIDE, SIDE, 1] }),
);
const [labels, optimiser, seed] = [array(training.labels), adam({ lr: 0.005 }), array(Uint32Array.of(1))];

const { state: trained } = await iterate(
  { params, state: optimiser.init(params) },
  (out) => {
    const picks = expr`floor(${random.uniform(BATCH, { seed })} * ${labels.length})`;
    const [batch, wanted] = [take(pictures, picks, { axis: 0 }), take(labels, picks)];
    const slopes = grad((/** @type {typeof params} */ own) => crossEntropy(logitsOf(own, batch), wanted))(out.params);
    return optimiser.update(out.params, slopes, out.state, { out });
  },
  { max: steps },
);

const guesses = argmax(logitsOf(trained.params, others), { axis: 1 });
const share = await expr.mean`${guesses} == ${array(testing.labels)}`.item();
console.log(
  `After ${steps} steps: ${(100 * share).toFixed(1)} % right, of ${testing.labels.length} digits that it did not train on`,
);
cleanup();
