// Calls made inside `record` are not awaited, so their failures go to `record` instead.

import { invalid, raisedBy } from "./errors.js";

/** @import { Region } from "./arrays/region.js" */

/**
 * @typedef {object} Recording
 * @property {GPUDevice} device
 * @property {unknown[]} failures
 * @property {Set<Region>} operands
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
 * Remembers that the program being recorded, if there is one, uses an array.
 * @param {Region} region
 */
export const noteOperand = (region) => recording?.operands.add(region);

/** @param {Set<Region>} regions */
export function noteOperands(regions) {
  if (recording) regions.forEach(noteOperand);
}

/** @type {(name: string, action: () => unknown) => Promise<any>} */
async function performNow(name, action) {
  try {
    return (await action()) ?? {};
  } catch (error) {
    throw raisedBy(name, error);
  }
}

/**
 * Makes a call. `action` returns its result, a promise of that, or nothing for an empty result.
 * @param {string} name
 * @param {GPUDevice} device
 * @param {() => unknown} action
 * @returns {Promise<any>}
 */
export function perform(name, device, action) {
  if (!recording) return performNow(name, action);
  try {
    if (device !== recording.device) throw invalid("a call inside record must be on the device that is recording");
    action();
  } catch (error) {
    recording.failures.push(raisedBy(name, error));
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
