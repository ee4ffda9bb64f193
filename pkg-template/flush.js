// Lets a caller submit waiting calls without awaiting them.

import { contextOf, ownDevice } from "./contexts.js";
import { during } from "./errors.js";
import { refuseIfRecording } from "./recording.js";

/**
 * Sends the calls made so far to the GPU now, so that you can use their buffers or the queue yourself.
 *
 * A shader that is not ready is then compiled on the spot, and the page's drawing stalls meanwhile. `prepare` avoids
 * that.
 * @param {GPUDevice} device What `init` resolved to.
 * @returns Nothing. It does not wait for the work.
 * @throws `INVALID_ARGUMENT` inside `record`.
 * @python none
 * @job submit
 * @example
 * const x = expr`${ones(2)} + 1`;
 * flush(device); // a renderer on the same device would now see the new x
 * console.log(await x.toArray()); // → [2, 2]
 */
export function flush(device) {
  refuseIfRecording("flush");
  during("flush", () => contextOf(ownDevice(device)).flush());
}
