// Trains a GPT on a text, with each step one recorded program, and lets it write.

import { nn, record } from "ferroblas";
import { adam, valueAndGrad } from "ferroblas/grad";
import { crossEntropy, dropout } from "ferroblas/layers";
import { array, expr, take, zeros } from "ferroblas/math";
import { logitsOf } from "./network.js";
import { firstMatrices, firstParams } from "./parameters.js";

/** Small enough for a laptop. */
export const SMALL = { context: 64, width: 128, heads: 4, layers: 4, sequences: 32, dropout: 0.1 };

/** Only the matrices decay. */
const optimiser = adam({ lr: 1e-3, betas: [0.9, 0.99], maxNorm: 1, weightDecay: ({ ndim }) => (ndim > 1 ? 0.1 : 0) });

/** @type {(nest: any) => void} */
const destroyAll = (nest) => (nest.destroy ? nest.destroy() : Object.values(nest).forEach(destroyAll));

/** A text's distinct characters, and the text as places among them. */
export function tokenize(/** @type {string} */ text) {
  const alphabet = [...new Set(text)].sort();
  const places = new Map(alphabet.map((letter, at) => [letter, at]));
  return { alphabet, text: Uint32Array.from(text, (letter) => places.get(letter) ?? 0) };
}

/**
 * @param {GPUDevice} device
 * @param {typeof SMALL & { vocabulary: number }} config
 * @param {Uint32Array} text It is longer than the context. Its end is taken to be followed by its start.
 * @param {Float32Array} [matrices] The weights to start from.
 */
export async function createGpt(device, config, text, matrices = firstMatrices(config)) {
  const { sequences, context, heads } = config;
  const params = firstParams(device, config, matrices);
  const state = optimiser.init(params);
  const integers = /** @type {const} */ ({ dtype: Uint32Array, device });
  const [letters, followers] = [0, 1].map((shift) =>
    array(
      text.map((_, at) => text[(at + shift) % text.length]),
      integers,
    ),
  );
  // The sequences start evenly spread over the text, and each step moves them on, so the host has nothing to send.
  const [places, seed] = [zeros([sequences, context], integers), zeros(1, integers)];
  expr.into(places)`(row * ${Math.floor(text.length / sequences)} + col) % ${text.length}`;

  /** @param {import("./parameters.js").Params} own */
  function lossOf(own) {
    const drop =
      config.dropout > 0
        ? (/** @type {import("ferroblas").GpuArray} */ x) => dropout(x, config.dropout, { seed })
        : undefined;
    return crossEntropy(logitsOf(own, take(letters, places), heads, drop), take(followers, places));
  }

  /** @type {import("ferroblas").GpuVector} */
  let loss;
  const step = await record(device, () => {
    const { value, grad } = valueAndGrad(lossOf)(params);
    optimiser.update(params, grad, state, { out: { params, state } });
    expr.into(places)`(${places} + ${context + 1}) % ${text.length}`;
    loss = value;
  });

  /**
   * The letters that follow the text's first ones.
   * @type {(count: number, temperature: number) => Promise<number[]>}
   */
  async function write(count, temperature) {
    const [tokens, drawn, luck] = [zeros([1, context], integers), zeros(1, integers), array([1], integers)];
    const next = await record(device, () => {
      nn.sample(device, logitsOf(params, tokens, heads).at(0, -1), luck, drawn, { temperature });
    });
    const written = [...text.subarray(0, context)];
    while (written.length < context + count) {
      tokens.write(Uint32Array.from(written.slice(-context)));
      await next.run();
      written.push(await drawn.item());
    }
    destroyAll([next, tokens, drawn, luck]);
    return written.slice(context);
  }

  return {
    step,
    write,
    /** The mean over the last step's batch. */
    loss: () => loss.item(),
    destroy: () => destroyAll([step, params, state, letters, followers, places, seed]),
  };
}
