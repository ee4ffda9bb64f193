// Lets a caller submit waiting calls without awaiting them.

import { contextOf, ownDevice } from "./contexts.js";
import { during } from "./errors.js";
import { refuseIfRecording } from "./recording.js";

/**
 * Submits the calls made so far, so that you can use their buffers, or the queue, yourself.
 * @param {GPUDevice} device
 */
export function flush(device) {
  refuseIfRecording("flush");
  during("flush", () => contextOf(ownDevice(device)).flush());
}
