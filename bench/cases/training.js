// The training step of examples/digits, and the same step in TensorFlow.js, on made-up images.

import assert from "node:assert";
import { randomFloat32Array } from "ferroblas";
import { createNetwork } from "../../examples/digits/network.js";
import { finish } from "../contenders/ferroblas.js";
import { measure } from "../measure.js";

const [COUNT, BATCH, PIXELS] = [1024, 128, 784];

/** Noise over one pattern for each class. */
function samples() {
  const [patterns, labels] = [
    randomFloat32Array(10 * PIXELS, 0, 0.5, 1),
    Uint32Array.from({ length: COUNT }, (_, at) => at % 10),
  ];
  const images = randomFloat32Array(COUNT * PIXELS, 0, 0.5, 2).map(
    (noise, at) => noise + patterns[at % patterns.length],
  );
  return { images, labels };
}

const checkLoss = (/** @type {number} */ loss) => assert.ok(loss < 2, `the loss is still ${loss}`);

/** @type {import("./case.js").Trial[]} */
export const TRAINING = [
  {
    name: "One training step, 784–256–10, batch 128",
    unit: "µs",
    targets: [{ least: 5, of: "tfjs" }],
    figures: {
      async ferroblas(device, settle) {
        const network = await createNetwork(device, samples());
        const seconds = await measure(
          () => network.step.run(),
          () => finish(device),
          settle,
        );
        checkLoss(await network.loss());
        network.destroy();
        return seconds * 1e6;
      },
      async tfjs(tf, settle) {
        const { images, labels } = samples();
        const [table, targets] = [
          tf.tensor(images, [COUNT, PIXELS]),
          tf.oneHot(tf.tensor(Int32Array.from(labels)), 10),
        ];
        const picks = Array.from({ length: COUNT / BATCH }, (_, at) =>
          tf.range(at * BATCH, (at + 1) * BATCH, 1, "int32"),
        );
        const variables = [[PIXELS, 256], [256], [256, 10], [10]].map((shape) =>
          tf.variable(tf.randomUniform(shape, -0.06, 0.06, "float32", 1)),
        );
        const [[w1, b1, w2, b2], optimizer] = [variables, tf.train.adam(0.003)];
        let steps = 0;
        // The gradients are written out, as ours are, which spares it the tape.
        const step = () =>
          tf.tidy(() => {
            const pick = picks[steps++ % picks.length];
            const [x, expected] = [tf.gather(table, pick), tf.gather(targets, pick)];
            const hidden = tf.fused.matMul({ a: x, b: w1, bias: b1, activation: "relu" });
            const predicted = tf.softmax(tf.fused.matMul({ a: hidden, b: w2, bias: b2 }));
            const logitsGrad = tf.sub(predicted, expected);
            const hiddenGrad = tf.mul(tf.matMul(logitsGrad, w2, false, true), tf.step(hidden));
            const grads = [
              tf.matMul(x, hiddenGrad, true),
              tf.sum(hiddenGrad, 0),
              tf.matMul(hidden, logitsGrad, true),
              tf.sum(logitsGrad, 0),
            ];
            optimizer.applyGradients(grads.map((tensor, at) => ({ name: variables[at].name, tensor })));
            return tf.sum(tf.mul(predicted, expected), 1);
          });
        const seconds = await measure(() => step().dispose(), tf.finish, settle);
        const chances = /** @type {Float32Array} */ (await step().data());
        checkLoss(chances.reduce((loss, chance) => loss - Math.log(chance) / BATCH, 0));
        return seconds * 1e6;
      },
    },
  },
];
