// The decoder of examples/chat with random bf16 weights of real models' shapes, beside the same in PyTorch.

import { cleanup, init } from "ferroblas";
import { shapesOf } from "../../examples/chat/config.js";
import { createLlama } from "../../examples/chat/llama.js";
import { create } from "../contenders/ferroblas.js";
import { countBuffers } from "../count-buffers.js";
import { countOf, startOf } from "../inputs.js";
import { check, MIB } from "./case.js";

/**
 * @import { Operand, Target, Trial } from "./case.js"
 * @import { Config } from "../../examples/chat/config.js"
 * @typedef {Awaited<ReturnType<typeof createLlama>>} Model
 */

/** The tokens that are decoded in one timing, and before it, while the queue of work fills. */
const [STEPS, UNTIMED] = [64, 8];
const FREQUENCIES = Array.from({ length: 32 }, (_, p) => 100_000 ** (-p / 32));
const SHARED = {
  headSize: 64,
  context: 4096 + 2 * STEPS,
  epsilon: 1e-5,
  frequencies: FREQUENCIES,
  interleaved: false,
  tied: true,
  biased: [],
};
export const MODELS = {
  "SmolLM2-135M": { ...SHARED, width: 576, hidden: 1536, layers: 30, heads: 9, cacheHeads: 3, vocabulary: 49_152 },
  "Llama-3.2-1B": { ...SHARED, width: 2048, hidden: 8192, layers: 16, heads: 32, cacheHeads: 8, vocabulary: 128_256 },
};

/** @type {(length: number, first?: number) => number[]} */
export const promptOf = (length, first = 0) => Array.from({ length }, (_, at) => (first + 7919 * at) % 49_000);

/**
 * A model's weights: on the GPU, as descriptions for PyTorch, and their size.
 * @param {GPUDevice} device
 * @param {Config} config
 */
export function randomWeights(device, config) {
  /** @type {Record<string, Operand & { start: number }>} */
  const weights = {};
  const arrays = new Map();
  for (const [place, [name, shape]] of shapesOf(config).entries()) {
    const spread = shape.length === 1 ? { scale: 0.1, shift: 1 } : { scale: 0.02 };
    weights[name] = { shape, dtype: "bf16", start: startOf(place), ...spread };
    arrays.set(name, create(device, weights[name], place));
  }
  const bytes = Object.values(weights).reduce((bytes, operand) => bytes + 2 * countOf(operand), 0);
  return { tensors: arrays, weights, bytes };
}

/** @type {(device: GPUDevice, config: Config) => Promise<{ model: Model, weights: object, bytes: number }>} */
async function open(device, config) {
  const { tensors, ...rest } = randomWeights(device, config);
  return { model: await createLlama(device, config, tensors), ...rest };
}

/** @type {(model: Model, prompt: number[], limit: number) => Promise<{ tokens: number[], times: number[], logits: Float32Array }>} */
async function generate(model, prompt, limit) {
  const [start, tokens, times] = [performance.now(), /** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
  for await (const token of model.generate(prompt, { limit })) {
    tokens.push(token);
    times.push((performance.now() - start) / 1000);
  }
  return { tokens, times, logits: await model.logits.read() };
}

/** @type {(found: ArrayLike<number>, wanted: Float32Array, tolerance: number) => void} */
function checkLogits(found, wanted, tolerance) {
  const error =
    Math.hypot(...wanted.subarray(0, 256).map((value, at) => value - found[at])) /
    Math.hypot(...wanted.subarray(0, 256));
  check(error < tolerance, `the logits are off by ${error} of their size`);
}

/**
 * Decoding and prompts use different kernels, so each checks the other.
 * @type {(model: Model, prompt: number[]) => Promise<void>}
 */
export async function checkDecoder(model, prompt) {
  const decoded = await generate(model, prompt, 4);
  await generate(model, [1], 1);
  checkLogits(decoded.logits, (await generate(model, [...prompt, ...decoded.tokens.slice(0, -1)], 1)).logits, 1e-3);
}

/**
 * @param {string} name
 * @param {Config} config
 * @param {{ length: number, whole?: boolean, unit?: string }} task Decoding after a prompt of this length, or else the `whole` prompt.
 * @param {Target[]} targets
 * @returns {Trial}
 */
function timed(name, config, { length, whole = false, unit = "tokens/s" }, targets) {
  /** @type {{ weights: object, logits: Float32Array, work: number }} */
  let ours;
  /** @type {(graphed: boolean) => Trial["figures"][string]} */
  const torch = (graphed) => async (ask, settle) => {
    const job = { config, weights: ours.weights, tokens: promptOf(length), whole, graphed, settle };
    const { seconds, found } = await ask("decode", job);
    checkLogits(found, ours.logits, 0.1);
    return seconds.map((/** @type {number} */ time) => ours.work / time);
  };
  return {
    name,
    unit,
    targets,
    figures: {
      async ferroblas(device, settle) {
        const [{ model, weights, bytes }, prompt] = [await open(device, config), promptOf(length)];
        const { logits } = await generate(model, prompt, 1);
        ours = { weights, logits, work: unit === "GB/s" ? bytes / 1e9 : whole ? length : 1 };
        const seconds = /** @type {number[]} */ ([]);
        for (const end = performance.now() + 1000 * settle; seconds.length < 6 || performance.now() < end; ) {
          // A new first token keeps the cache from being of use.
          const { times } = await (whole
            ? generate(model, promptOf(length, seconds.length + 1), 1)
            : generate(model, prompt, UNTIMED + STEPS + 1));
          seconds.push(whole ? times[0] : (times[UNTIMED + STEPS] - times[UNTIMED]) / STEPS);
        }
        await checkDecoder(model, prompt);
        model.destroy();
        return seconds.slice(seconds.length >> 1).map((time) => ours.work / time);
      },
      torch: torch(true),
      ...(targets.some((target) => "of" in target && target.of === "eager PyTorch") && {
        "eager PyTorch": torch(false),
      }),
    },
  };
}

/** @type {(config: Config) => Promise<number>} */
async function peakMemory(config) {
  // A device of its own, whose pools start empty.
  const device = await init({ powerPreference: "low-power" });
  const buffers = countBuffers(device);
  const { model, bytes } = await open(device, config);
  await generate(model, promptOf(4096), STEPS);
  cleanup(device);
  return (
    (buffers.most - 1.1 * (bytes + config.layers * config.context * 2 * config.cacheHeads * config.headSize * 4)) / MIB
  );
}

export const DECODER = Object.entries(MODELS).flatMap(([model, config]) => {
  const [isSmall, decoding] = [config.width < 1000, `${model}, decoding at 256 tokens`];
  return [
    timed(decoding, config, { length: 256 }, isSmall ? [{ least: 1000 }, { least: 4, of: "eager PyTorch" }] : []),
    ...(isSmall
      ? []
      : [timed(`${model}, weights streamed`, config, { length: 256, unit: "GB/s" }, [{ least: 0.65, of: "copy" }])]),
    timed(`${model}, decoding at 4,096 tokens`, config, { length: 4096 }, [{ least: 0.7, of: decoding }]),
    timed(
      `${model}, a prompt of 512 tokens`,
      config,
      { length: 512, whole: true },
      isSmall ? [] : [{ least: 20, of: decoding }],
    ),
    {
      name: `${model}, peak memory less 1.1 × (weights + cache)`,
      unit: "MiB",
      targets: [{ most: 64 }],
      figures: { ferroblas: () => peakMemory(config) },
    },
  ];
});
