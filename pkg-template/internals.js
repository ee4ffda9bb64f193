// For this project's tests, benchmarks and `selfTest`. It has no subpath, and may change at any time.

import { contextOf, ownDevice } from "./contexts.js";
import { loadCore } from "./core.js";

export { findGpu, hasPackedDot } from "./platform.js";

/**
 * Overrides one of the choices that pick a kernel variant (see src/gpu/choice.rs).
 * @param {GPUDevice} device
 * @param {string} choice
 * @param {number} [value] Without one, the kernel chooses again.
 */
export const force = (device, choice, value) => contextOf(device).force(choice, value);

/**
 * The device behind any Proxy. Throws if it is no device, or a lost one.
 * @param {GPUDevice} device
 */
export function openDevice(device) {
  const own = ownDevice(device);
  contextOf(own);
  return own;
}

export const wasmMemoryBytes = () => loadCore().buffer.byteLength;
