// The state in wasm of each device that has been used, whoever made it.

import { loadCore } from "./core.js";
import { failure, gpuNeeded, invalid, summary } from "./errors.js";
import { Context } from "./generated/core.js";
import { traitsOf } from "./platform.js";
import { OPEN_PROCESSOR } from "./processor-key.js";
import { markOriginal, original } from "./proxies.js";

/**
 * Once a device is lost or destroyed, its entry is the reason, for later calls to report.
 * @type {WeakMap<GPUDevice, Context | string>}
 */
const contexts = new WeakMap();

/**
 * In Node `GPUDevice` need not be a global, and in Deno a device's tag is "EventTarget".
 * @param {any} value
 * @returns {value is GPUDevice}
 */
export const isDevice = (value) => typeof value?.createComputePipeline === "function";

/** Whether it is a device of `ferroblas/cpu`. */
export const isProcessor = (/** @type {GPUDevice} */ device) => OPEN_PROCESSOR in device;

/** @type {(device: GPUDevice, what: string) => void} */
export function refuseOnProcessor(device, what) {
  if (isProcessor(device)) throw gpuNeeded(what);
}

/**
 * The device itself, if this is a Proxy of one that has been used.
 * @param {GPUDevice} device
 */
export const ownDevice = (device) => (contexts.has(device) ? device : original(device));

/**
 * WebGPU's methods throw when they are called on a Proxy, which inside wasm would be a trap.
 * @param {GPUDevice} device
 */
function checkUsable(device) {
  try {
    device.queue.submit([]);
    device.createCommandEncoder();
  } catch (cause) {
    const advice = "pass the device itself in the first call that uses it";
    throw failure(
      "INVALID_ARGUMENT",
      `device must be a GPUDevice, and this acts like a Proxy of one: ${advice}`,
      cause,
    );
  }
}

/** @type {(device: GPUDevice, options: { timed: boolean, loud: boolean }) => Context} */
function newContext(device, { timed, loud }) {
  if (isProcessor(device)) return Object(device)[OPEN_PROCESSOR]();
  loadCore();
  return new Context(device, timed, loud, traitsOf(device));
}

/** @type {typeof newContext} */
export function openContext(device, options) {
  const context = newContext(device, options);
  markOriginal(device);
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
  if (!isProcessor(device)) checkUsable(device);
  return openContext(device, { timed: false, loud: false });
}
