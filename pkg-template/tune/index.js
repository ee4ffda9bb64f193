// Measures what is fast on this GPU, one step after another, for as long as it is allowed.

import { contextOf, refuseOnProcessor } from "../contexts.js";
import { during, invalid, raisedBy, summary } from "../errors.js";
import { openDevice } from "../internals.js";
import { storedProfile } from "../profiles.js";
import { checkProgressOptions } from "../progress-options.js";
import { refuseIfRecording } from "../recording.js";
import { STEPS } from "./steps.js";
import { Stopwatch } from "./stopwatch.js";

/**
 * @typedef {object} TuneOptions
 * @property {number} [seconds] The most time to take, up to 600. By default 10.
 * @property {(progress: { done: number, total: number, name: string }) => void} [onProgress] Called after each step.
 * @property {AbortSignal} [signal] Stops the tuning, which then changes nothing and rejects with the signal's reason.
 */

const MOST_SECONDS = 600;

/** @param {TuneOptions} options */
function checkOptions(options) {
  checkProgressOptions(options, ["seconds"]);
  const { seconds = 10 } = options;
  if (typeof seconds !== "number" || !(seconds > 0 && seconds <= MOST_SECONDS))
    throw invalid(`seconds must be a number above 0, up to ${MOST_SECONDS}; received ${summary(seconds)}`);
  return { ...options, seconds };
}

/**
 * Times the kernels' variants on this GPU, and has the device use the fastest from then on. The profile that it resolves
 * to does the same for a later visit, through `init({ profile })`. What there was no time to measure stays as it was.
 * @param {GPUDevice} device
 * @param {TuneOptions} [options]
 * @returns {Promise<import("../profiles.js").Profile>}
 */
export async function tune(device, options) {
  refuseIfRecording("tune");
  const gpu = during("tune", () => openDevice(device));
  refuseOnProcessor(gpu, "tune");
  const { seconds, onProgress, signal } = during("tune", () => checkOptions(options ?? {}));
  signal?.throwIfAborted();
  const end = performance.now() + 1000 * seconds;
  const fields = /** @type {import("../profiles.js").Fields} */ (contextOf(gpu).profile());

  for (const [at, { name, measure }] of STEPS.entries()) {
    if (performance.now() >= end) break;
    const stopwatch = new Stopwatch(gpu, fields, { end, steps: STEPS.length - at, signal });
    try {
      await measure(stopwatch);
    } catch (error) {
      signal?.throwIfAborted();
      if (stopwatch.isTimeUp(error)) break;
      throw raisedBy("tune", error);
    } finally {
      stopwatch.destroy();
    }
    onProgress?.({ done: at + 1, total: STEPS.length, name });
    signal?.throwIfAborted();
  }
  during("tune", () => contextOf(gpu).useProfile(fields));
  return storedProfile(gpu, fields);
}
