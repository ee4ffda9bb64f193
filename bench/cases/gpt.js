// The training step of examples/gpt without dropout, and the same step in each peer, from the same weights.

import { cleanup, init } from "ferroblas";
import { createGpt } from "../../examples/gpt/gpt.js";
import { countOf } from "../../examples/gpt/parameters.js";
import { finish } from "../contenders/ferroblas.js";
import { measureJax } from "../contenders/jax.js";
import { jaxGpt } from "../contenders/jax-gpt.js";
import { countBuffers } from "../count-buffers.js";
import { hostArray } from "../inputs.js";
import { measure } from "../measure.js";
import { check, f32, MIB } from "./case.js";

const CONFIG = { vocabulary: 65, context: 256, width: 384, heads: 6, layers: 6, sequences: 64, dropout: 0 };
const MATRICES = { ...f32(countOf(CONFIG)), scale: 0.035 };
const text = () => Uint32Array.from({ length: 100_003 }, (_, at) => (at * at + (at >> 3)) % CONFIG.vocabulary);
const STEPS = 3;
/** What the same step took on an H100 with its gradients written out as calls of `nn`. */
const BY_HAND = { ms: 40, MiB: 2891 };

/** The first losses that ferroblas gives. Each peer must agree, which checks the gradients too. */
let ours = /** @type {number[]} */ ([]);

/** @param {() => Promise<number>} step */
async function firstLosses(step) {
  const losses = [];
  while (losses.length < STEPS) losses.push(await step());
  return losses;
}

/** @type {(run: { seconds: number[], losses: number[] }) => number[]} */
function checked({ seconds, losses }) {
  check(
    losses[STEPS - 1] !== losses[0] && ours.every((loss, at) => Math.abs(loss - losses[at]) < 2e-3),
    `the losses are ${losses}, and ours ${ours}`,
  );
  return seconds.map((time) => time * 1e3);
}

/** @type {import("./case.js").Trial[]} */
export const GPT = [
  {
    name: "One training step of a GPT, 6 layers × 384, batch 64 × 256",
    unit: "ms",
    targets: [{ least: 0.5, of: "torch" }, { least: 3, of: "jax" }, { most: Number((BY_HAND.ms / 0.9).toFixed(1)) }],
    figures: {
      async ferroblas(device, settle) {
        const gpt = await createGpt(device, CONFIG, text(), hostArray(MATRICES, 0));
        ours = await firstLosses(() => gpt.step.run().then(gpt.loss));
        const seconds = await measure(
          () => gpt.step.run(),
          () => finish(device),
          settle,
        );
        gpt.destroy();
        return checked({ seconds, losses: ours });
      },
      async torch(ask, settle) {
        return checked(
          await ask("train_gpt", {
            config: CONFIG,
            text: [...text()],
            matrices: { ...MATRICES, start: 0 },
            steps: STEPS,
            settle,
          }),
        );
      },
      async jax(jax, settle) {
        const step = jaxGpt(jax, CONFIG, text(), hostArray(MATRICES, 0));
        const losses = await firstLosses(async () => (await step().data())[0]);
        return checked({ seconds: await measureJax(jax, step, 2, settle), losses });
      },
    },
  },
  {
    name: "One training step of a GPT: peak memory",
    unit: "MiB",
    targets: [{ most: Math.round(1.3 * BY_HAND.MiB) }],
    figures: {
      async ferroblas() {
        // A device of its own, whose pools start empty.
        const device = await init({ powerPreference: "low-power" });
        const [buffers, gpt] = [countBuffers(device), await createGpt(device, CONFIG, text(), hostArray(MATRICES, 0))];
        const [first, , last] = await firstLosses(() => gpt.step.run().then(gpt.loss));
        cleanup(device);
        check(Number.isFinite(last) && last !== first, `the loss went from ${first} to ${last}`);
        return buffers.most / MIB;
      },
    },
  },
];
