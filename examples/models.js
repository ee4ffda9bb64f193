// Opens the model that an example's command line names, and shows its progress there.

import { existsSync } from "node:fs";
import { openWeights } from "ferroblas/weights";

/**
 * `owner/name` is a model on the hub, unless there is such a folder here. Anything else is a path or a URL.
 * @param {string} name
 */
export const sourceOf = (name) =>
  /^\w[\w.-]*\/[\w.-]+/.test(name) && !existsSync(name.split("/")[0]) ? `hf://${name}` : name;

/** @type {(device: GPUDevice, source: string) => ReturnType<typeof openWeights>} */
export function openModel(device, source) {
  return openWeights(device, source, {
    accessToken: process.env.HF_TOKEN || undefined,
    onProgress({ loaded, total }) {
      const line = `Loading the model: ${Math.round(loaded / 1e6)} of ${Math.round(total / 1e6)} MB`;
      if (process.stderr.isTTY) process.stderr.write(`\r${loaded < total ? line : "\x1b[K"}`);
    },
  });
}
