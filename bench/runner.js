// Measures cases where the GPU's calls are made: in Node, or in a page.

import { init } from "ferroblas";
import { force } from "../dist/internals.js";
import { CASES } from "./cases/index.js";
import { findCliffs } from "./cliffs/index.js";
import { open as ferroblas } from "./contenders/ferroblas.js";
import { open as jax } from "./contenders/jax.js";
import { open as ml } from "./contenders/ml-matrix.js";
import { open as npts } from "./contenders/numpy-ts.js";
import { open as ort } from "./contenders/onnxruntime.js";
import { open as tfjs } from "./contenders/tfjs.js";
import { open as torch } from "./contenders/torch.js";
import { copyLimit } from "./copy-limit.js";
import { checkerOf, countOf } from "./inputs.js";

/**
 * @import { Case, Samples, Trial } from "./cases/case.js"
 * @import { Contender } from "./contenders/contender.js"
 */

/** Baselines that are another way to use one of the contenders. */
const USES = new Map([
  ["plain WebGPU", "ferroblas"],
  ["loop", "ferroblas"],
  ["processor", "ferroblas"],
  ["eager PyTorch", "torch"],
]);

/**
 * @param {Case} task
 * @param {Contender} contender
 * @param {number} settle
 */
export async function figuresOf(task, contender, settle) {
  const { places, check } = checkerOf(task);
  // Only large transfers leave a GPU slow for long.
  const isLarge = Object.values(task.operands).some((operand) => countOf(operand) >= 2 ** 23);
  const { seconds, found, slack } = await contender.run(task, places, isLarge ? settle : settle / 4);
  check(found, slack);
  const rates = seconds.map((time) => task.work / time);
  return rates.map((rate) => ({ "GB/s": rate / 1e9, "TFLOP/s": rate / 1e12, µs: 1e6 / rate })[task.unit]);
}

/**
 * @param {{ peers: string[], settle: number }} options
 * @param {import("./contenders/torch.js").Ask} askPython
 */
export async function openRunner({ peers, settle }, askPython) {
  const device = await init();
  /** @type {Map<string, Contender>} */
  const contenders = new Map();
  for (const [name, open] of Object.entries({ ferroblas, tfjs, jax, ort, ml, npts, torch: () => torch(askPython) })) {
    if (name === "ferroblas" || peers.includes(name)) contenders.set(name, await open());
  }
  if (peers.includes("torch")) contenders.set("numpy", torch(askPython, true));

  /** @type {(task: Case | Trial) => [string, () => Promise<Samples>][]} */
  function measurements(task) {
    if (!("figures" in task)) {
      const entered = [...contenders].filter(([name]) => name in task);
      return entered.map(([name, contender]) => [
        name,
        () => figuresOf({ ...task, ...task.forms?.[name] }, contender, settle),
      ]);
    }
    return Object.entries(task.figures).flatMap(([name, figure]) => {
      const library = contenders.get(USES.get(name) ?? name)?.library;
      return library ? [[name, () => figure(library, settle)]] : [];
    });
  }

  return {
    async describeGpu() {
      const { vendor, architecture, device: model, isFallbackAdapter } = device.adapterInfo;
      return { name: model || `${vendor} ${architecture}`.trim(), isSoftware: isFallbackAdapter };
    },
    copyLimit: () => copyLimit(device, settle),
    findCliffs: (/** @type {Parameters<typeof findCliffs>[1]} */ options) => findCliffs(device, options),
    /**
     * Each contender's figures for a case, or why it has none.
     * @param {string} name
     * @param {Record<string, number>} forced
     */
    async measure(name, forced) {
      const task = /** @type {Case | Trial} */ (CASES.find((task) => task.name === name));
      // Without this, an interim kernel might be timed in place of a kernel that is still compiling.
      const choices = Object.entries({ "gemm.interim": 0, ...forced, ...("choices" in task && task.choices) });
      for (const [choice, value] of choices) force(device, choice, value);
      /** @type {Record<string, Samples | string>} */
      const found = {};
      for (const [contender, figure] of measurements(task)) {
        found[contender] = await figure().catch((error) => String(error.message));
      }
      for (const [choice] of choices) force(device, choice);
      return found;
    },
  };
}

/** @typedef {Awaited<ReturnType<typeof openRunner>>} Runner */
