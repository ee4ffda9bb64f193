// The state in wasm of each device that has been used, whoever made it.

import { loadCore } from "./core.js";
import { failure, invalid, summary } from "./errors.js";
import { Context } from "./generated/core.js";
import { hasPackedDot } from "./platform.js";

/**
 * A device that is gone has the reason in place of its context.
 * @type {WeakMap<GPUDevice, Context | string>}
 */
const contexts = new WeakMap();

/**
 * In Node, `GPUDevice` need not be a global.
 * @param {unknown} value
 * @returns {value is GPUDevice}
 */
export const isDevice = (value) => Object.prototype.toString.call(value) === "[object GPUDevice]";

/**
 * @param {GPUDevice} device
 * @param {{ timed: boolean, loud: boolean }} options
 */
export function openContext(device, options) {
  loadCore();
  const context = new Context(device, options.timed, options.loud, hasPackedDot());
  contexts.set(device, context);
  device.lost.then(({ message }) => closeContext(device, `the device was lost: ${message}`));
  return context;
}

/**
 * @param {GPUDevice} device
 * @param {string} reason
 */
export function closeContext(device, reason) {
  const context = liveContextOf(device);
  if (!context) return;
  contexts.set(device, reason);
  context.close(reason);
  context.free();
}

/** @param {GPUDevice} device */
export function liveContextOf(device) {
  const context = contexts.get(device);
  return typeof context === "object" ? context : undefined;
}

/** @param {GPUDevice} device */
export function contextOf(device) {
  const context = contexts.get(device);
  if (typeof context === "object") return context;
  if (context) throw failure("DEVICE_LOST", context);
  if (!isDevice(device)) throw invalid(`device must be a GPUDevice; received ${summary(device)}`);
  return openContext(device, { timed: false, loud: false });
}

/**
 * Submits the calls made so far, so that you can use their buffers, or the queue, yourself.
 * @param {GPUDevice} device
 */
export function flush(device) {
  contextOf(device).flush();
}
