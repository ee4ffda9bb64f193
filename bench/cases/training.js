// The training step of examples/digits, and the same step in each peer, on made-up images.

import { randomFloat32Array } from "ferroblas";
import { createNetwork } from "../../examples/digits/network.js";
import { finish } from "../contenders/ferroblas.js";
import { measureJax } from "../contenders/jax.js";
import { measure } from "../measure.js";
import { check } from "./case.js";

const [COUNT, BATCH, PIXELS] = [1024, 128, 784];
const SHAPES = [[PIXELS, 256], [256], [256, 10], [10]];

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

const checkLoss = (/** @type {number} */ loss) => check(loss < 2, `the loss is still ${loss}`);

/** @param {Iterable<number>} chances What a batch's labels were given. */
const lossOf = (chances) => [...chances].reduce((loss, chance) => loss - Math.log(chance) / BATCH, 0);

const inMicroseconds = (/** @type {number[]} */ seconds) => seconds.map((time) => time * 1e6);

/**
 * The step as a function for jax-js's `jit`. Each use of an array consumes it, unless that is of its `ref`.
 * @type {(jax: any) => (state: any, table: any, targets: any) => any}
 */
const jaxStep =
  ({ numpy: np, nn }) =>
  ({ weights, means, squares, steps, picks }, table, targets) => {
    const [w1, b1, w2, b2] = weights.map((/** @type {any} */ array) => array.ref);
    const [x, expected] = [np.take(table, picks.ref, 0), np.take(targets, picks.ref, 0)];
    const hidden = nn.relu(np.matmul(x.ref, w1).add(b1));
    const predicted = nn.softmax(np.matmul(hidden.ref, w2.ref).add(b2));
    const logitsGrad = predicted.ref.sub(expected.ref);
    const hiddenGrad = np.where(hidden.ref.greater(0), np.matmul(logitsGrad.ref, w2.transpose()), 0);
    const grads = [
      np.matmul(x.transpose(), hiddenGrad.ref),
      hiddenGrad.sum(0),
      np.matmul(hidden.transpose(), logitsGrad.ref),
      logitsGrad.sum(0),
    ];
    const next = {
      means: grads.map((grad, at) => means[at].mul(0.9).add(grad.ref.mul(0.1))),
      squares: grads.map((grad, at) => squares[at].mul(0.999).add(np.square(grad).mul(0.001))),
      steps: steps.add(1),
      picks: np.remainder(picks.add(BATCH), COUNT),
    };
    /** @type {(moment: any, decay: number) => any} */
    const unbiased = (moment, decay) => moment.ref.div(np.subtract(1, np.exp(next.steps.ref.mul(Math.log(decay)))));
    const moved = grads.map((_, at) => {
      const change = unbiased(next.means[at], 0.9).div(np.sqrt(unbiased(next.squares[at], 0.999)).add(1e-8));
      return weights[at].mul(1 - 0.003 * 0.2).sub(change.mul(0.003));
    });
    return [{ ...next, weights: moved }, predicted.mul(expected).sum(1)];
  };

/** @type {import("./case.js").Trial[]} */
export const TRAINING = [
  {
    name: "One training step, 784–256–10, batch 128",
    unit: "µs",
    targets: [
      { least: 5, of: "tfjs" },
      { least: 1, of: "jax" },
      // With its gradients written out as calls of `nn`, it took 95 on an H100.
      { most: 1.3 * 95 },
    ],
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
        return inMicroseconds(seconds);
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
        const variables = SHAPES.map((shape) => tf.variable(tf.randomUniform(shape, -0.06, 0.06, "float32", 1)));
        const [[w1, b1, w2, b2], optimizer] = [variables, tf.train.adam(0.003)];
        let steps = 0;
        // The gradients are written out, which spares it the tape.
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
        checkLoss(lossOf(await step().data()));
        return inMicroseconds(seconds);
      },
      async jax(jax, settle) {
        const [{ images, labels }, np] = [samples(), jax.numpy];
        const table = np.array(images, { shape: [COUNT, PIXELS] });
        const targets = jax.nn.oneHot(np.array(Int32Array.from(labels)), 10);
        /** @type {(range: number) => any[]} */
        const uniform = (range) =>
          SHAPES.map((shape) =>
            np.array(
              randomFloat32Array(shape[0] * (shape[1] ?? 1), -1, 1, 1).map((value) => value * range),
              { shape },
            ),
          );
        const [weights, means, squares] = [0.06, 0, 0].map(uniform);
        let state = { weights, means, squares, steps: np.array(0), picks: np.arange(BATCH) };
        const compiled = jax.jit(jaxStep(jax));
        const step = () => {
          const [next, chances] = compiled(state, table.ref, targets.ref);
          state = next;
          return chances;
        };
        const seconds = await measureJax(jax, step, 64, settle);
        checkLoss(lossOf(await step().data()));
        return inMicroseconds(seconds);
      },
      async torch(ask, settle) {
        const { images, labels } = samples();
        const { seconds, chances } = await ask("train", { images: [...images], labels: [...labels], settle });
        checkLoss(lossOf(chances));
        return inMicroseconds(seconds);
      },
    },
  },
];
