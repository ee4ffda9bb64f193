// Opens a model's files for a demo, with a progress bar.

import { openWeights } from "ferroblas/weights";
import { find } from "./dom.js";

/**
 * Gives what `load` makes of the files.
 * @template T
 * @param {import("./dom.js").Page} page
 * @param {import("ferroblas/weights").Source} source
 * @param {Parameters<import("./work.js").Action>} work
 * @param {(weights: import("ferroblas/weights").Weights) => Promise<T>} load
 */
export async function loadModel({ device, form }, source, [signal, say], load) {
  const progress = find(form, "progress");
  /** @param {{ loaded: number, total: number }} bytes */
  function onProgress({ loaded, total }) {
    Object.assign(progress, { hidden: false, value: loaded / total });
    say(`Loading the model: ${Math.round(loaded / 1e6)} of ${Math.round(total / 1e6)} MB`);
  }
  say("Loading the model…");
  try {
    return await load(await openWeights(device, source, { signal, onProgress }));
  } catch (/** @type {any} */ error) {
    if (error.code !== "DOWNLOAD_FAILED") throw error;
    throw new Error(
      `The model did not arrive. Check your connection and try again: what came is kept. (${error.message})`,
    );
  } finally {
    progress.hidden = true;
  }
}
