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
 * The options of `tune`.
 * @typedef {object} TuneOptions
 * @property {number} [seconds] The time allowed: by default 10, and up to 600. What it does not reach stays as it was. A
 *   timing that has begun is finished.
 * @property {(progress: { done: number, total: number, name: string }) => void} [onProgress] Gets `{ done, total, name }`
 *   after each step. If time runs out, `done` never reaches `total`. By default there is none.
 * @property {AbortSignal} [signal] Stops it. It then rejects with the signal's reason, and changes nothing. By default
 *   there is none.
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
 * Times the variants of sums and matrix products on this GPU, and has the device use the fastest.
 *
 * Its problems grow with the GPU's speed, to some 600 MiB on the fastest. Your own calls may go on meanwhile, but they
 * disturb its timings.
 * @param {GPUDevice} device What `init` resolved to.
 * @returns {Promise<import("../profiles.js").Profile>} A promise of a `Profile`, to store and pass to `init` on a later
 *   visit.
 * @throws `UNSUPPORTED` on the processor.
 * @python none
 * @job autotune
 * @example
 * const stored = JSON.stringify(await tune(device, { seconds: 1 })); // in a page, keep this in localStorage
 * console.log(JSON.parse(stored).version); // → 2
 * @param {TuneOptions} [options]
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
