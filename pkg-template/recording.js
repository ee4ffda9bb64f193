// Calls made inside `record` are not awaited, so their failures go to `record` instead.

import { invalid } from "./errors.js";

/**
 * @typedef {object} Recording
 * @property {GPUDevice} device
 * @property {unknown[]} failures
 * @property {Promise<any>} result What each recorded call returns.
 */

/** @type {Recording | undefined} */
let recording;

/**
 * @template T
 * @param {Recording} started
 * @param {() => T} calls
 */
export function whileRecording(started, calls) {
  recording = started;
  try {
    return calls();
  } finally {
    recording = undefined;
  }
}

/**
 * Makes a call. `action` returns its result, a promise of that, or nothing for an empty result.
 * @param {GPUDevice} device
 * @param {() => unknown} action
 * @returns {Promise<any>}
 */
export function perform(device, action) {
  if (!recording) return (async () => (await action()) ?? {})();
  try {
    if (device !== recording.device) throw invalid("a call inside record must be on the device that is recording");
    action();
  } catch (error) {
    recording.failures.push(error);
  }
  return recording.result;
}

/**
 * Throws inside `record`, which then rejects even if its callback catches the error.
 * @param {string} call
 */
export function refuseIfRecording(call) {
  if (!recording) return;
  const error = invalid(`${call} needs the host, so it cannot be recorded`);
  recording.failures.push(error);
  throw error;
}
