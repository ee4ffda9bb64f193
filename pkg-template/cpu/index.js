// `ferroblas/cpu`: the same arrays on the processor. The engine is a module of its own, so it is fetched only when it is used.

import { failure } from "../errors.js";
import { loadEngine } from "./load.js";

/** @type {Promise<GPUDevice> | undefined} */
let current;

async function open() {
  const engine = await loadEngine().catch((cause) => {
    throw failure("DOWNLOAD_FAILED", `cpu: the engine for the processor could not be loaded: ${cause}`, cause);
  });
  return engine.newProcessor(() => {
    current = undefined;
  });
}

/**
 * The processor, as a device. Pass this function to `init` as `fallback`, or what it resolves to as `device`. Until that is
 * destroyed, each call gives the same one.
 * @returns {Promise<GPUDevice>}
 */
export function cpu() {
  current ??= open().catch((error) => {
    current = undefined;
    throw error;
  });
  return current;
}
