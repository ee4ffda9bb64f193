// Lets a caller submit waiting calls without awaiting them.

import { contextOf, ownDevice } from "./contexts.js";
import { during } from "./errors.js";
import { refuseIfRecording } from "./recording.js";

/**
 * Submits the calls made so far, so that you can use their buffers, or the queue, yourself. A shader that is not ready
 * is then compiled in the foreground, which `prepare` avoids.
 * @param {GPUDevice} device
 */
export function flush(device) {
  refuseIfRecording("flush");
  during("flush", () => contextOf(ownDevice(device)).flush());
}
