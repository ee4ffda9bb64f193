/** The seconds that a batch should last. Chromium notices the end of one up to 2 ms late, which counts against it. */
const BATCH = 0.1;
const FEWEST_BATCHES = 5;
/** A call that takes this many seconds has long settled, and is timed only once more. */
const SLOW = 1;

/**
 * Steady times of one call, in seconds, each from a batch of them. A GPU runs slowly for about a second after a pause
 * or a large transfer, so batches repeat for `settle` seconds and until they stop getting faster, and the later half count.
 * @param {(count: number) => unknown} batch Makes that many calls.
 * @param {() => Promise<unknown>} finish Resolves when the GPU has done all that was called.
 * @param {number} settle
 */
export async function measureBatches(batch, finish, settle) {
  /** @param {number} count */
  const time = async (count) => {
    const start = performance.now();
    await batch(count);
    await finish();
    return (performance.now() - start) / 1000;
  };
  if ((await time(1)) > SLOW) {
    const again = await time(1);
    if (again > SLOW) return [again];
  }
  const end = performance.now() + 1000 * settle;
  let [count, steady, times] = [1, 0, /** @type {number[]} */ ([])];
  while (steady < 2 || times.length < FEWEST_BATCHES || performance.now() < end) {
    const seconds = await time(count);
    steady = seconds / count < 0.99 * Math.min(...times) ? 0 : steady + 1;
    times.push(seconds / count);
    if (seconds < 0.7 * BATCH) [count, times] = [Math.ceil(count * Math.min(16, BATCH / seconds)), []];
  }
  return times.slice(times.length >> 1);
}

/**
 * The same for calls that are not awaited.
 * @type {(call: () => unknown, finish: () => Promise<unknown>, settle: number) => Promise<number[]>}
 */
export function measure(call, finish, settle) {
  const batch = (/** @type {number} */ count) => {
    for (let i = 0; i < count; i++) call();
  };
  return measureBatches(batch, finish, settle);
}

/** @param {number[]} samples */
export function median(samples) {
  const sorted = samples.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
