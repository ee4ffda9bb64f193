// The decoder of examples/chat with random bf16 weights of real models' shapes, beside the same in eager PyTorch.

import assert from "node:assert";
import { cleanup, init } from "ferroblas";
import { createLlama } from "../../examples/chat/llama.js";
import { create } from "../contenders/ferroblas.js";
import { countBuffers } from "../count-buffers.js";
import { countOf, startOf } from "../inputs.js";
import { MIB } from "./case.js";

/**
 * @import { Operand, Target, Trial } from "./case.js"
 * @import { Config } from "../../examples/chat/config.js"
 */

/** The tokens that are decoded in one timing. */
const STEPS = 64;
const SHARED = { headSize: 64, context: 4096 + 2 * STEPS, epsilon: 1e-5, theta: 100_000, tied: true };
const MODELS = {
  "SmolLM2-135M": { ...SHARED, width: 576, hidden: 1536, layers: 30, heads: 9, cacheHeads: 3, vocabulary: 49_152 },
  "Llama-3.2-1B": { ...SHARED, width: 2048, hidden: 8192, layers: 16, heads: 32, cacheHeads: 8, vocabulary: 128_256 },
};

/** @type {(length: number, first?: number) => number[]} */
const promptOf = (length, first = 0) => Array.from({ length }, (_, at) => (first + 7919 * at) % 49_000);

/** @type {(device: GPUDevice, config: Config) => Promise<{ model: Awaited<ReturnType<typeof createLlama>>, weights: Record<string, Operand>, bytes: number }>} */
async function open(device, config) {
  /** @type {Record<string, Operand>} */
  const weights = {};
  /** @type {(name: string, ...shape: number[]) => any} */
  const tensor = (name, ...shape) => {
    const place = Object.keys(weights).length;
    weights[name] = Object.assign(
      { shape, dtype: /** @type {const} */ ("bf16"), start: startOf(place) },
      shape.length === 1 ? { scale: 0.1, shift: 1 } : { scale: 0.02 },
    );
    return create(device, weights[name], place);
  };
  const model = await createLlama(device, config, { matrix: tensor, vector: tensor });
  return { model, weights, bytes: Object.values(weights).reduce((bytes, operand) => bytes + 2 * countOf(operand), 0) };
}

/** @type {(model: Awaited<ReturnType<typeof createLlama>>, prompt: number[], limit: number) => Promise<{ tokens: number[], times: number[], logits: Float32Array }>} */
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
  assert.ok(error < tolerance, `wrong result: the logits are off by ${error} of their size`);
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
  return {
    name,
    unit,
    targets,
    figures: {
      async ferroblas(device, settle) {
        const [{ model, weights, bytes }, prompt] = [await open(device, config), promptOf(length)];
        const { logits } = await generate(model, prompt, 1);
        ours = { weights, logits, work: unit === "GB/s" ? bytes / 1e9 : whole ? length : 1 };
        let best = Number.POSITIVE_INFINITY;
        for (let round = 1, end = performance.now() + 1000 * settle; round < 4 || performance.now() < end; round++) {
          // A new first token keeps the cache from being of use.
          const { times } = await (whole
            ? generate(model, promptOf(length, round), 1)
            : generate(model, prompt, STEPS + 1));
          best = Math.min(best, whole ? times[0] : (times[STEPS] - times[0]) / STEPS);
        }
        // Decoding and prompts use different kernels, so each checks the other.
        const decoded = await generate(model, prompt, 4);
        await generate(model, [1], 1);
        checkLogits(
          decoded.logits,
          (await generate(model, [...prompt, ...decoded.tokens.slice(0, -1)], 1)).logits,
          1e-3,
        );
        model.destroy();
        return ours.work / best;
      },
      async torch(ask, settle) {
        const { seconds, found } = await ask("decode", {
          config,
          weights: ours.weights,
          tokens: promptOf(length),
          whole,
          settle,
        });
        checkLogits(found, ours.logits, 0.1);
        return ours.work / seconds;
      },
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
    timed(decoding, config, { length: 256 }, isSmall ? [{ least: 400 }, { least: 4, of: "torch" }] : []),
    ...(isSmall
      ? []
      : [timed(`${model}, weights streamed`, config, { length: 256, unit: "GB/s" }, [{ least: 0.45, of: "copy" }])]),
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
