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
 * Gives the processor as a device, for where there is no WebGPU.
 *
 * Pass this function to `init` as `fallback`, or what it resolves to as `device`. The first call downloads the engine.
 * @returns {Promise<GPUDevice>} A promise of the device. Until that is destroyed, each call gives the same one.
 * @throws `DOWNLOAD_FAILED` if the engine does not arrive.
 * @python none
 * @job fallback, without a GPU, WebAssembly, unit tests
 * @example
 * const processor = await cpu();
 * console.log(await sum(array([1, 2, 3], { device: processor })).item(), deviceInfo(processor).kind); // → 6 cpu
 */
export function cpu() {
  current ??= open().catch((error) => {
    current = undefined;
    throw error;
  });
  return current;
}
