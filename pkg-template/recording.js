// Calls made inside `record` or `prepare` are not awaited, so their failures go to that function instead.

import { contextOf } from "./contexts.js";
import { invalid, raisedBy } from "./errors.js";
import { refusal } from "./refusal.js";

/**
 * @import { Region } from "./arrays/region.js"
 * @import { Storage } from "./arrays/storage.js"
 */

/**
 * @typedef {object} Recording
 * @property {"record" | "prepare"} name
 * @property {GPUDevice} device
 * @property {unknown[]} failures
 * @property {Set<Region>} operands
 * @property {Set<Region>} arrays The new ones that belong to the program.
 * @property {Map<Storage, number>} refilled The memory that each run fills before it reads any, with its size in bytes.
 * @property {Map<number, Region[]>} spares That whose arrays have been freed, by its size.
 * @property {boolean} [isGated] See `unlessSet`.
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
export function noteOperand(region) {
  if (recording?.name !== "record") return;
  recording.operands.add(region);
  region.isRecorded = true;
  region.root.isRecorded = true;
}

export const recordingDevice = () => recording?.device;

/** @param {GPUDevice} device */
export function checkRecordingDevice(device) {
  if (!recording || device === recording.device) return;
  const activity = isRehearsing() ? "preparing" : "recording";
  throw invalid(`a call inside ${recording.name} must be on the device that is ${activity}`);
}

/**
 * Makes a new array belong to the program that is being recorded, if there is one.
 * @param {Region} region
 */
export function giveToProgram(region) {
  if (!recording) return;
  recording.arrays.add(region);
  region.belongsToProgram = true;
  noteOperand(region);
}

/** @param {Region} region */
export const isOfRecording = (region) => recording?.arrays.has(region);

/** @type {(storage: Storage, bytes: number) => void} */
export const noteRefilled = (storage, bytes) => void recording?.refilled.set(storage, bytes);

/**
 * Ends one of the program's arrays while that is being recorded. Every run still needs its memory. So the program keeps that,
 * through `heir`, and if it is refilled a later result may take it.
 * @type {(region: Region, heir?: Region) => void}
 */
export function retire(region, heir) {
  const { arrays, refilled, spares } = /** @type {Recording} */ (recording);
  arrays.delete(region);
  region.isRetired = true;
  if (!heir) return;
  giveToProgram(heir);
  const bytes = refilled.get(heir.storage);
  if (!bytes || heir.storage.isShared || heir.storage.companions.length > 0) return;
  if (!spares.get(bytes)?.push(heir)) spares.set(bytes, [heir]);
}

/**
 * The id of a buffer of this size that the program has finished with, or 0.
 * @param {number} bytes
 */
export function takeSpare(bytes) {
  const spare = recording?.spares.get(bytes)?.pop();
  if (!spare) return 0;
  retire(spare);
  spare.destroyed = true;
  return spare.storage.handOver();
}

export const isRehearsing = () => recording?.name === "prepare";

export const isGated = () => recording?.isGated;

/**
 * Records calls that do nothing on a run where the one element of `gate` is not 0. They must not write to it.
 * @type {(gate: Region, calls: () => void) => void}
 */
export function unlessSet(gate, calls) {
  const [context, own] = [contextOf(gate.device), /** @type {Recording} */ (recording)];
  context.setGate(gate.bufferId);
  own.isGated = true;
  try {
    calls();
  } finally {
    context.setGate();
    own.isGated = false;
  }
}

/** @param {Set<Region>} regions */
export function noteOperands(regions) {
  if (recording) regions.forEach(noteOperand);
}

/** @type {(name: string, device: GPUDevice, outcome: unknown) => Promise<any>} */
async function finish(name, device, outcome) {
  try {
    const result = await outcome;
    // A small call waits for nothing, but it is in flight until here, so it must notice a `cleanup` in its tick.
    if (outcome === undefined) contextOf(device);
    return result ?? {};
  } catch (error) {
    throw raisedBy(name, error);
  }
}

/**
 * Makes a call. `action` returns its result, a promise of that, or nothing for an empty result.
 * @param {string} name
 * @param {GPUDevice} device
 * @param {() => unknown} action
 * @param {() => Iterable<number>} [outputs] Gives the ids of the buffers that it writes. It is asked only if it is refused.
 * @returns {Promise<any>}
 */
export function perform(name, device, action, outputs) {
  try {
    checkRecordingDevice(device);
    const outcome = action();
    return recording?.result ?? finish(name, device, outcome);
  } catch (error) {
    if (!recording) return refusal(raisedBy(name, error), device, outputs?.() ?? []);
    recording.failures.push(raisedBy(name, error));
    return recording.result;
  }
}

/**
 * Throws inside `record` or `prepare`, which then rejects even if its callback catches the error.
 * @param {string} call
 */
export function refuseIfRecording(call) {
  if (!recording) return;
  const error = invalid(
    isRehearsing()
      ? `${call} cannot be used inside prepare, which runs nothing`
      : `${call} needs the host, so it cannot be recorded`,
  );
  recording.failures.push(error);
  throw error;
}
