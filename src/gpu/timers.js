// Waiting by the clock, for the runtime.

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function sleepFor(milliseconds) {
  // What follows is only housekeeping, so it should not keep Node running.
  return new Promise((resolve) => Object(setTimeout(resolve, milliseconds)).unref?.());
}

/** A page's timers cannot be relied on for a shorter pause than this, in milliseconds. */
const SHORTEST_TIMER = 2;

/** Nudges get rarer as a wait grows, and so add at most this share to it. */
const SHARE_OF_WAIT = 1 / 8;

/**
 * The latest read of each device. Reads arrive in order, so its nudges serve the earlier ones too.
 * @type {WeakMap<GPUDevice, Promise<unknown>>}
 */
const latestReads = new WeakMap();

/**
 * A pause of a fraction of a millisecond that leaves the page idle: the time that the GPU's process takes to answer.
 * @param {GPUDevice} device
 */
function roundTrip(device) {
  device.pushErrorScope("validation");
  return device.popErrorScope().catch(() => {});
}

/**
 * Some browsers look for finished work only every `ownInterval` milliseconds, and at each submit. So this makes empty
 * submits until a read has arrived.
 * @param {GPUDevice} device
 * @param {Promise<unknown>} read
 * @param {number} ownInterval
 */
export async function nudgeUntil(device, read, ownInterval) {
  const start = performance.now();
  const stop = () => latestReads.get(device) === read && latestReads.delete(device);
  latestReads.set(device, read);
  read.then(stop, stop);
  for (let pause = 0; pause < ownInterval; pause = (performance.now() - start) * SHARE_OF_WAIT) {
    device.queue.submit([]);
    await (pause < SHORTEST_TIMER ? roundTrip(device) : sleepFor(pause));
    if (latestReads.get(device) !== read) return;
  }
}
