// Waiting by the clock, for the runtime.

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function sleepFor(milliseconds) {
  // What follows is only housekeeping, so it should not keep Node running.
  return new Promise((resolve) => Object(setTimeout(resolve, milliseconds)).unref?.());
}

/** Firefox looks for finished work this often, in milliseconds, and also at every submit. */
const BROWSERS_OWN_INTERVAL = 100;

/**
 * Makes empty submits until a read has arrived. They get rarer as the wait grows, and so add at most an eighth to it.
 * @param {GPUQueue} queue
 * @param {Promise<unknown>} read
 */
export function nudgeUntil(queue, read) {
  const start = performance.now();
  let timer = setTimeout(function nudge() {
    queue.submit([]);
    const interval = (performance.now() - start) / 8;
    if (interval < BROWSERS_OWN_INTERVAL) timer = setTimeout(nudge, interval);
  });
  const stop = () => clearTimeout(timer);
  read.then(stop, stop);
}
