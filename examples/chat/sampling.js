// Narrows the choice of the next token as a model's generation_config.json asks, and as transformers does.

import { GpuVector, nn } from "ferroblas";
import { cumsum, expr, min, scope, sum } from "ferroblas/math";

/** @typedef {Awaited<ReturnType<typeof readSampling>>} Sampling */

/** What else would change the choice, each with the value that leaves it alone. */
const ASSUMED = { min_p: 0, typical_p: 1, epsilon_cutoff: 0, eta_cutoff: 0, no_repeat_ngram_size: 0, num_beams: 1 };
/** What stands for a temperature of 0 in a division. */
const COLDEST = 1e-30;

/** @param {import("ferroblas/weights").Weights} weights */
export async function readSampling(weights) {
  const name = "generation_config.json";
  const json = (await weights.has(name)) ? await weights.json(name) : {};
  for (const [key, assumed] of Object.entries(ASSUMED)) {
    if ((json?.[key] ?? assumed) === assumed) continue;
    throw new Error(`Unsupported model: ${key} in ${name} is ${json[key]}, and this example needs ${assumed}.`);
  }
  /** @type {(key: string, otherwise: number, wanted: string, isGood: (value: number) => boolean) => number} */
  const number = (key, otherwise, wanted, isGood) => {
    const value = json?.[key] ?? otherwise;
    if (typeof value === "number" && isGood(value)) return value;
    throw new Error(
      `${key} in ${name} must be ${wanted}; it is ${typeof value === "number" ? value : JSON.stringify(value)}.`,
    );
  };
  return {
    // From 0 down, there is no limit.
    topK: number("top_k", 0, "a whole number", Number.isInteger),
    topP: number("top_p", 1, "from 0 to 1", (value) => value >= 0 && value <= 1),
    penalty: number("repetition_penalty", 1, "a positive number", (value) => value > 0),
  };
}

/**
 * @param {GPUDevice} device
 * @param {number} vocabulary
 * @param {Sampling} [sampling]
 */
export function createSampler(device, vocabulary, { topK, topP, penalty } = { topK: 0, topP: 1, penalty: 1 }) {
  const kept = topK > 0 ? Math.min(topK, vocabulary) : vocabulary;
  const [isPenalised, isNarrowed] = [penalty !== 1, kept < vocabulary || topP < 1];
  const [temperature, one] = [0, 1].map((value) => GpuVector.from(device, Float32Array.of(value)));
  const [seen, best] = [vocabulary, kept].map((length) => GpuVector.zeros(device, length));
  const [seed, places] = [1, kept].map((length) => GpuVector.zeros(device, length, Uint32Array));

  /** The lowest of `best` for which the better ones are together less likely than `topP`. The very best always counts. */
  function lowestKept() {
    const chances = expr`exp((${best} - ${best.subarray(0, 1)}) / max(${temperature}, ${COLDEST}))`;
    return min(expr`col == 0 || ${cumsum(chances)} - ${chances} < ${topP} * ${sum(chances)} ? ${best} : Infinity`);
  }

  return {
    /** @type {(prompt: number[], options: { temperature?: number, seed?: number }) => void} */
    start(prompt, options) {
      temperature.write(Float32Array.of(options.temperature ?? 0));
      seed.write(Uint32Array.of(options.seed ?? 0));
      if (!isPenalised) return;
      const flags = new Float32Array(vocabulary);
      for (const token of prompt) flags[token] = 1;
      seen.write(flags);
    },

    /**
     * The calls that draw `token` from `logits`.
     * @type {(logits: GpuVector, token: GpuVector<Uint32Array>) => Promise<unknown>[]}
     */
    draw(logits, token) {
      const calls = /** @type {Promise<unknown>[]} */ ([]);
      scope(() => {
        let scores = logits;
        if (isPenalised)
          scores = expr`${seen} ? (${logits} < 0 ? ${logits} * ${penalty} : ${logits} / ${penalty}) : ${logits}`;
        if (isNarrowed) {
          calls.push(nn.topK(device, scores, best, places));
          scores = expr`${scores} < ${topP < 1 ? lowestKept() : best.subarray(-1)} ? -Infinity : ${scores}`;
        }
        calls.push(nn.sample(device, scores, seed, token, { temperature }));
        if (isPenalised) calls.push(nn.scatter(device, one, token, seen));
      });
      return calls;
    },

    destroy() {
      for (const array of [temperature, one, seen, best, seed, places]) array.destroy();
    },
  };
}
