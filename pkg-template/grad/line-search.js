// Finds how far to go along a line: to a point that is lower, and where the slope has eased (Wolfe's conditions).

/** A step must give this share of the fall that the first slope promises. */
const LEAST_FALL = 1e-4;
/** It ends where the slope is down to this share of the first. */
const MOST_SLOPE = 0.9;
/** With nothing to interpolate from, a step grows or shrinks by this factor. */
const LEAP = 8;
/** An interpolated step keeps this share of the interval away from its ends. */
const MARGIN = 0.1;
const MAX_TRIALS = 40;

/** @typedef {{ length: number, value: number, slope: number }} Trial Its value is NaN where the function has none. */

/** @type {(near: Trial, far: Trial) => number} */
function between(near, far) {
  const width = far.length - near.length;
  if (Number.isNaN(far.value)) return near.length + width / (near.length > 0 ? 2 : LEAP);
  // The lowest point of a parabola. Close to a minimum, slopes have more right digits than differences of values.
  const bend = far.slope > 0 ? far.slope - near.slope : 2 * ((far.value - near.value) / width - near.slope);
  const share = -near.slope / bend;
  return near.length + width * (share > 0 ? Math.min(Math.max(share, MARGIN), 1 - MARGIN) : MARGIN);
}

/**
 * The step to take, or nothing if none goes down.
 * @template {Trial & { hasMoved: boolean }} Step
 * @param {{ value: number, slope: number }} start Its slope is negative.
 * @param {number} noise A rise of this much may be rounding error.
 * @param {(length: number) => Promise<Step | undefined>} attempt It gives nothing where the function has no value.
 */
export async function searchLine({ value, slope }, noise, attempt) {
  /** @type {[near: Trial, far: Trial | undefined, best: Step | undefined]} */
  let [near, far, best] = [{ length: 0, value, slope }, undefined, undefined];
  for (let [trials, length] = [0, 1]; trials < MAX_TRIALS; trials++) {
    const step = await attempt(length);
    if (far && step?.hasMoved === false) break;
    const isLower = step && step.value <= value + LEAST_FALL * length * slope + noise;
    if (isLower && Math.abs(step.slope) <= -MOST_SLOPE * slope) return step;
    if (isLower && step.value < (best?.value ?? value)) best = step;
    if (isLower && step.slope < 0) near = step;
    else far = step ?? { length, value: Number.NaN, slope: Number.NaN };
    length = far ? between(near, far) : length * LEAP;
  }
  return best;
}
