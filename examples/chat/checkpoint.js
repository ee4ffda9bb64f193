// Loads a decoder from safetensors or GGUF, having checked that the tensors are those that its configuration describes.

import { readConfig, shapesOf } from "./config.js";
import { DIVISORS, ggufConfig, ggufName } from "./gguf.js";
import { createLlama } from "./llama.js";
import { readSampling } from "./sampling.js";

/**
 * Refuses what cannot run, before the long download. Returns what loads the model.
 * @param {import("ferroblas/weights").Weights} weights
 * @param {number} context
 */
export async function checkLlama(weights, context) {
  const isGguf = weights.format === "gguf";
  const stated = isGguf ? await ggufConfig(weights, context) : readConfig(await weights.json("config.json"), context);
  const nameOf = isGguf ? ggufName : String;
  // A head of its own is used wherever there is one.
  const config = { ...stated, tied: stated.tied && !weights.tensors.has(nameOf("lm_head.weight")) };
  const shapes = shapesOf(config);
  for (const [name, shape] of shapes) {
    const found = weights.tensors.get(nameOf(name))?.shape;
    if (String(found) === String(shape)) continue;
    throw new Error(
      `${weights.name} does not match ${isGguf ? "its header" : "config.json"}: ${nameOf(name)} should be [${shape}], and is ${found ? `[${found}]` : "missing"}.`,
    );
  }
  const names = new Set(shapes.map(([name]) => nameOf(name)));
  // In GGUF, a tensor's presence is all that says that the model uses it.
  const extra = isGguf && [...weights.tensors.keys()].find((name) => !names.has(name) && name !== DIVISORS);
  if (extra)
    throw new Error(`Unsupported architecture: ${weights.name} has ${extra}, which this example does not use.`);
  const sampling = await readSampling(weights);

  /** @type {(device: GPUDevice, format?: "Q8_0" | "Q4_0") => ReturnType<typeof createLlama>} */
  return async (device, format) => {
    const arrays = await weights.load(names, { quantize: format });
    return createLlama(device, config, new Map(shapes.map(([name]) => [name, arrays.get(nameOf(name))])), sampling);
  };
}
