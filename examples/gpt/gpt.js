// Trains a GPT on a text, with each step one recorded program, and lets it write.

import { GpuMatrix, GpuVector, nn, record } from "ferroblas";
import { createNetwork } from "./network.js";
import { allocate, firstMatrices, initialise } from "./parameters.js";

/** Small enough for a laptop. */
export const SMALL = { context: 64, width: 128, heads: 4, layers: 4, sequences: 32, dropout: 0.1 };
const [RATE, DECAY, MAX_NORM] = [1e-3, 0.1, 1];

/** A text's distinct characters, and the text as places among them. */
export function tokenize(/** @type {string} */ text) {
  const alphabet = [...new Set(text)].sort();
  const places = new Map(alphabet.map((letter, at) => [letter, at]));
  return { alphabet, text: Uint32Array.from(text, (letter) => places.get(letter) ?? 0) };
}

/**
 * @param {GPUDevice} device
 * @param {typeof SMALL & { vocabulary: number }} config
 * @param {Uint32Array} text Its end is taken to be followed by its start.
 * @param {Float32Array} [matrices] The weights to start from.
 */
export async function createGpt(device, config, text, matrices = firstMatrices(config)) {
  const { sequences, context, vocabulary } = config;
  const rows = sequences * context;
  const [parameters, grads] = [allocate(device, config), allocate(device, config)];
  initialise(parameters, matrices);
  const network = createNetwork(device, config, parameters, config);

  /** @type {(length: number, value: (at: number) => number) => GpuVector<Uint32Array>} */
  const integers = (length, value) =>
    GpuVector.from(
      device,
      Uint32Array.from({ length }, (_, at) => value(at)),
    );
  // The sequences start evenly spread over the text, and each step moves them on, so the host has nothing to send.
  const spread = Math.floor(text.length / sequences);
  const places = integers(rows, (row) => (Math.floor(row / context) * spread + (row % context)) % text.length);
  const onward = integers(text.length, (at) => (at + context + 1) % text.length);
  const [letters, followers] = [0, 1].map((shift) => integers(text.length, (at) => text[(at + shift) % text.length]));
  const [labels, nextPlaces, drawn, ...counts] = [rows, rows, 1, 1, 1].map((length) => integers(length, () => 0));
  const [losses, ofLogits] = [GpuVector.zeros(device, rows), GpuMatrix.zeros(device, rows, vocabulary)];
  const moments = parameters.whole.map(({ length }) => [0, 1].map(() => GpuVector.zeros(device, length)));

  const step = await record(device, () => {
    nn.gather(device, letters, places, network.tokens);
    nn.gather(device, followers, places, labels);
    nn.gather(device, onward, places, nextPlaces);
    nn.copy(device, nextPlaces, places);
    network.forward();
    for (const grad of [ofLogits, ...grads.whole]) nn.clear(device, grad);
    nn.softmaxCrossEntropy(device, network.logits, labels, losses, { logitsGrad: ofLogits });
    nn.scale(device, ofLogits, 1 / rows);
    network.backward(ofLogits, grads);
    nn.clipByGlobalNorm(device, grads.whole, MAX_NORM);
    // Only the matrices decay.
    for (const [at, [m, v]] of moments.entries())
      nn.adam(device, parameters.whole[at], grads.whole[at], m, v, counts[at], RATE, {
        beta2: 0.99,
        weightDecay: at === 0 ? DECAY : 0,
      });
  });

  /**
   * The letters that follow the text's first ones.
   * @type {(count: number, temperature: number) => Promise<number[]>}
   */
  async function write(count, temperature) {
    const writer = createNetwork(device, config, parameters, { sequences: 1, dropout: 0 });
    const seed = integers(1, () => 1);
    const next = await record(device, () => {
      writer.forward();
      nn.sample(device, writer.logits.row(context - 1), seed, drawn, { temperature });
    });
    const written = Array.from({ length: context }, (_, at) => text[at % text.length]);
    while (written.length < context + count) {
      writer.tokens.write(Uint32Array.from(written.slice(-context)));
      await next.run();
      written.push(await drawn.item());
    }
    for (const resource of [next, seed, writer]) resource.destroy();
    return written.slice(context);
  }

  return {
    step,
    write,
    /** The mean over the last step's batch. */
    loss: async () => (await losses.read()).reduce((sum, loss) => sum + loss) / rows,
    destroy() {
      const arrays = [places, onward, letters, followers, labels, nextPlaces, drawn, losses, ofLogits, ...counts];
      for (const resource of [step, network, ...arrays, ...parameters.whole, ...grads.whole, ...moments.flat()])
        resource.destroy();
    },
  };
}
