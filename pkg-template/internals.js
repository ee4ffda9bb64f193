// For this project's tests, benchmarks, `selfTest` and `openWeights`. It has no subpath, and may change at any time.

import { contextOf, ownDevice } from "./contexts.js";
import { loadCore } from "./core.js";

export { findGpu, hasPackedDot } from "./platform.js";
export { countBlocks } from "./quantised/formats.js";
export { allocateRows, writeRows } from "./quantised/regroup.js";

/**
 * Overrides one of the choices that pick a kernel variant (see src/tuning/choice.rs).
 * @param {GPUDevice} device
 * @param {string} choice
 * @param {number} [value] Without one, the kernel chooses again.
 */
export const force = (device, choice, value) => contextOf(device).force(choice, value);

/**
 * The numbers that the device's calls are planned by (see src/tuning/profile.rs). It can be stored as JSON.
 * @param {GPUDevice} device
 */
export const profileOf = (device) => /** @type {Record<string, number>} */ (contextOf(device).profile());

/**
 * @param {GPUDevice} device
 * @param {Record<string, number>} profile
 */
export const useProfile = (device, profile) => contextOf(device).useProfile(profile);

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
