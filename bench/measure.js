/**
 * The best steady time of one call, in seconds. A GPU runs slowly for about a second after a pause
 * or a large transfer, so batches repeat for `settle` seconds and until they stop getting faster.
 * @param {() => unknown} call
 * @param {() => Promise<unknown>} finish Resolves when the GPU has done all that was called.
 * @param {number} settle
 */
export async function measure(call, finish, settle) {
  /** @param {number} count */
  const time = async (count) => {
    const start = performance.now();
    for (let i = 0; i < count; i++) call();
    await finish();
    return (performance.now() - start) / 1000;
  };
  await time(1);
  const end = performance.now() + 1000 * settle;
  let [count, best, steady] = [1, Number.POSITIVE_INFINITY, 0];
  while (steady < 2 || performance.now() < end) {
    const seconds = await time(count);
    steady = seconds / count < 0.99 * best ? 0 : steady + 1;
    best = Math.min(best, seconds / count);
    if (seconds < 0.025) [count, steady] = [2 * count, 0];
  }
  return best;
}
