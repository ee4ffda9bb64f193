// A Llama-family decoder. A prompt goes through as a matrix; after it, one recorded program makes
// token after token, with the token and its position on the GPU.

import { GpuMatrix, GpuVector, nn, record } from "ferroblas";
import { createSampler } from "./sampling.js";

/** @typedef {{ destroy(): void }} Owned */

/** Tokens are read this many at a time, since each read ends a submit, and the GPU pauses between those. */
const BURST = 2;
/** How many tokens the GPU may run ahead of the one that is being read. */
const AHEAD = 3 * BURST;
/** What `sample` gives when the logits hold NaN. */
const NO_TOKEN = 2 ** 32 - 1;

/**
 * @param {GPUDevice} device
 * @param {import("./config.js").Config} config
 * @param {Map<string, any>} tensors Those of `shapesOf`. They now belong to the model.
 * @param {import("./sampling.js").Sampling} [sampling]
 */
export async function createLlama(device, config, tensors, sampling) {
  const { width, hidden, heads, cacheHeads, headSize, vocabulary, context, epsilon, interleaved } = config;
  const [queryWidth, keyWidth] = [heads * headSize, cacheHeads * headSize];
  const owned = /** @type {Owned[]} */ ([...tensors.values()]);
  /** @type {<T extends Owned>(resource: T) => T} */
  const own = (resource) => {
    owned.push(resource);
    return resource;
  };
  const weight = (/** @type {string} */ name) => tensors.get(`${name}.weight`);
  /** @param {string[]} names Of projections that share their input. */
  const linear = (...names) => ({
    weights: names.map(weight),
    bias: tensors.has(`${names[0]}.bias`) ? names.map((name) => tensors.get(`${name}.bias`)) : undefined,
  });

  const [embeddings, lastNorm] = ["model.embed_tokens", "model.norm"].map(weight);
  const head = weight("lm_head") ?? embeddings;
  const layers = Array.from({ length: config.layers }, (_, at) => {
    const layer = `model.layers.${at}`;
    // As halves of one array, the two caches take one of the few buffers that a shader may have.
    const cache = own(GpuMatrix.zeros(device, 2 * context, keyWidth));
    return {
      attentionNorm: weight(`${layer}.input_layernorm`),
      qkv: linear(...[..."qkv"].map((name) => `${layer}.self_attn.${name}_proj`)),
      output: linear(`${layer}.self_attn.o_proj`),
      mlpNorm: weight(`${layer}.post_attention_layernorm`),
      gateAndUp: linear(`${layer}.mlp.gate_proj`, `${layer}.mlp.up_proj`),
      down: linear(`${layer}.mlp.down_proj`),
      keys: cache.block(0, 0, context, keyWidth),
      values: cache.block(context, 0, context, keyWidth),
    };
  });
  const frequencies = own(GpuVector.from(device, Float32Array.from(config.frequencies)));
  const [token, position, one] = [0, 0, 1].map((value) => own(GpuVector.from(device, Uint32Array.of(value))));
  const drawn = own(GpuVector.zeros(device, BURST, Uint32Array));
  const logits = own(GpuVector.zeros(device, vocabulary));
  const sampler = own(createSampler(device, vocabulary, sampling));

  /** @param {number} count Tokens. */
  const workspace = (count) =>
    [width, queryWidth, queryWidth, hidden].map((cols) => GpuMatrix.zeros(device, count, cols));

  /**
   * The calls that leave `logits` for what follows the last token, and a draw from them in `token`.
   * @param {GpuVector<Uint32Array>} tokens
   * @param {GpuVector<Uint32Array>} positions
   * @param {GpuMatrix[]} memory
   */
  function forward(tokens, positions, [x, q, attended, gated]) {
    const placed = { positions, rotary: frequencies, rotated: 2, interleaved };
    /** @type {(from: GpuMatrix, by: ReturnType<typeof linear>, out: GpuMatrix, options: Parameters<typeof nn.linear>[4]) => Promise<unknown>} */
    const project = (from, { weights, bias }, out, options) =>
      nn.linear(device, from, weights, out, { bias, ...options });
    return [
      nn.gather(device, embeddings, tokens, x),
      ...layers.flatMap(({ keys, values, ...layer }) => [
        project(x, layer.qkv, q, { rmsNorm: layer.attentionNorm, epsilon, ...placed, cache: [keys, values] }),
        nn.attention(device, q, keys, values, positions, headSize, attended),
        project(attended, layer.output, x, { accumulate: true }),
        project(x, layer.gateAndUp, gated, { rmsNorm: layer.mlpNorm, epsilon, swiglu: true }),
        project(gated, layer.down, x, { accumulate: true }),
      ]),
      nn.linear(device, x.row(x.rows - 1), head, logits, { rmsNorm: lastNorm, epsilon }),
      ...sampler.draw(logits, token),
      nn.add(device, positions.subarray(-1), one, position),
    ];
  }
  const step = own(await record(device, () => forward(token, position, workspace(1).map(own))));

  /**
   * Takes in tokens from position `start` on; the cache holds those before it.
   * @param {number[]} tokens
   * @param {number} start
   */
  async function prompt(tokens, start = 0) {
    if (tokens.length === 0) throw new Error("The prompt is empty.");
    if (start + tokens.length > context) {
      throw new Error(`The prompt has ${start + tokens.length} tokens, and the context holds ${context}.`);
    }
    const [ids, positions] = [tokens, tokens.map((_, at) => start + at)].map((values) =>
      GpuVector.from(device, Uint32Array.from(values)),
    );
    const memory = workspace(tokens.length);
    try {
      await Promise.all(forward(ids, positions, memory));
    } finally {
      for (const array of [ids, positions, ...memory]) array.destroy();
    }
  }

  /** Makes up to a burst of tokens. Gives a promise of each. */
  function decode(/** @type {number} */ count) {
    const slots = Array.from({ length: count }, (_, at) => drawn.subarray(at, at + 1));
    const calls = slots.flatMap((slot) => [step.run(), nn.copy(device, token, slot)]);
    const all = Promise.all([drawn.read(), ...calls]);
    return slots.map(async (_, at) => (await all)[0][at]);
  }

  /** The tokens whose keys and values are in the cache. */
  let cached = /** @type {number[]} */ ([]);

  /**
   * The tokens that follow a prompt, until `limit` or the end of the context.
   * @param {number[]} tokens
   * @param {{ temperature?: number, seed?: number, limit?: number }} [options]
   */
  async function* generate(tokens, options = {}) {
    sampler.start(tokens, options);
    const start = tokens.findIndex((value, at) => value !== cached[at] || at === tokens.length - 1);
    cached = cached.slice(0, start);
    await prompt(tokens.slice(start), start);
    cached = [...tokens];
    const count = Math.min(options.limit ?? context, context + 1 - tokens.length);
    const reads = [token.item()];
    try {
      for (let at = 0; at < count; at++) {
        while (reads.length < Math.min(count, at + AHEAD)) reads.push(...decode(Math.min(BURST, count - reads.length)));
        const next = await reads[at];
        if (next === NO_TOKEN) throw new Error("The model's output is not a number, so its weights may be damaged.");
        yield next;
        if (at + 1 < count) cached.push(next);
      }
    } finally {
      await Promise.allSettled(reads);
    }
  }

  return {
    generate,
    logits,
    destroy() {
      for (const resource of owned) resource.destroy();
    },
  };
}
