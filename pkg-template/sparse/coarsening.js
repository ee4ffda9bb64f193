// Finds the levels of a multigrid, by smoothed aggregation (Vaněk, Mandel and Brezina, 1996). Unknowns that are strongly coupled
// form an *aggregate*, which is one unknown of the next level. P interpolates from there, and that level's matrix is Pᵀ·A·P.

import { failure } from "../errors.js";
import { randomFloat32Array } from "../random.js";
import { RowBuilder, transposed, tripleProduct } from "./host-rows.js";

/**
 * @import { Pacer, Rows } from "./host-rows.js"
 *
 * @typedef {object} Level
 * @property {Rows} A
 * @property {Float64Array} inverses Of A's diagonal; or 0 for an unknown that is left alone.
 * @property {number} radius No eigenvalue of those times A is larger.
 * @property {boolean} isSkewed Whether A is far from symmetric.
 * @property {Rows} [P] The last level has none.
 * @property {Rows} [R] Its transpose.
 */

/** An entry is strong if it is at least this share of its row's largest, once the diagonal has been scaled to 1. */
const STRONG = 0.25;
/** The usual weight of a step of Jacobi's method, over the radius. P is smoothed by one. */
export const JACOBI_WEIGHT = 4 / 3;
/**
 * Smoothing widens P. Where most unknowns are only a few links apart, as in a social network, that would fill the next level.
 * So it is left out if that level would cost more than this, for each entry of this one.
 */
const MOST = { entries: 2, terms: 64 };
/**
 * Nor is P smoothed where a flow outweighs diffusion, since the next level would then be unstable. That is where the skew part
 * of A is more than this share of the symmetric part, off the diagonal.
 */
const SKEWED = 0.35;
/** A diagonal element is taken for 0 if it is within so many rounding errors of that. A singular matrix leaves such. */
const NOISE = 16;
const NONE = -1;

/** @type {(A: Rows, pacer: Pacer) => Promise<Float64Array>} */
async function diagonalOf({ starts, cols, values, width }, pacer) {
  const diagonal = new Float64Array(width);
  await pacer.each(width, (row) => {
    for (let at = starts[row]; at < starts[row + 1]; at++) if (cols[at] === row) diagonal[row] = values[at];
  });
  return diagonal;
}

/**
 * Marks the strong entries. The radius is Gershgorin's bound, with the diagonal divided out of the rows or out of both sides.
 * @type {(A: Rows, inverses: Float64Array, pacer: Pacer) => Promise<{ isStrong: Uint8Array, radius: number }>}
 */
async function survey({ starts, cols, values, width }, inverses, pacer) {
  const [scales, isStrong] = [new Float64Array(width), new Uint8Array(cols.length)];
  await pacer.each(width, (row) => {
    scales[row] = Math.sqrt(Math.abs(inverses[row]));
  });
  const bounds = Float64Array.of(1, 1);
  await pacer.each(width, (row) => {
    if (inverses[row] === 0) return;
    let largest = 0;
    let plain = 0;
    let scaled = 0;
    for (let at = starts[row]; at < starts[row + 1]; at++) {
      const size = Math.abs(values[at]) * scales[cols[at]];
      if (cols[at] !== row && size > largest) largest = size;
      plain += Math.abs(values[at]);
      scaled += size;
    }
    bounds[0] = Math.max(bounds[0], plain * Math.abs(inverses[row]));
    bounds[1] = Math.max(bounds[1], scaled * scales[row]);
    for (let at = starts[row]; largest > 0 && at < starts[row + 1]; at++) {
      if (cols[at] !== row && Math.abs(values[at]) * scales[cols[at]] >= STRONG * largest) isStrong[at] = 1;
    }
  });
  return { isStrong, radius: Math.min(...bounds) };
}

/** @type {(A: Rows, inverses: Float64Array, pacer: Pacer) => Promise<boolean>} It compares A·u with Aᵀ·u, for random signs u. */
async function findSkew({ starts, cols, values, width }, inverses, pacer) {
  const [u, forth, back] = [0, 1, 2].map(() => new Float64Array(width));
  const chances = randomFloat32Array(width, -1, 1, 1);
  await pacer.each(width, (row) => {
    u[row] = Math.sign(chances[row]) * Math.sqrt(Math.abs(inverses[row]));
  });
  await pacer.each(width, (row) => {
    for (let at = starts[row]; at < starts[row + 1]; at++) {
      if (cols[at] === row) continue;
      forth[row] += values[at] * u[cols[at]];
      back[cols[at]] += values[at] * u[row];
    }
  });
  const sums = new Float64Array(2);
  await pacer.each(width, (row) => {
    sums[0] += Math.abs(u[row] * (forth[row] - back[row]));
    sums[1] += Math.abs(u[row] * (forth[row] + back[row]));
  });
  return sums[0] > SKEWED * sums[1];
}

/**
 * The aggregate of each unknown that has a strong entry. Each has two at least, so the levels shrink quickly.
 * @type {(A: Rows, isStrong: Uint8Array, pacer: Pacer) => Promise<{ aggregates: Int32Array, count: number }>}
 */
async function aggregate({ starts, cols, width }, isStrong, pacer) {
  const cores = new Int32Array(width).fill(NONE);
  let count = 0;
  // An unknown founds one with its neighbours, if all are still free.
  await pacer.each(width, (row) => {
    if (cores[row] !== NONE) return;
    let hasNeighbours = false;
    for (let at = starts[row]; at < starts[row + 1]; at++) {
      if (!isStrong[at]) continue;
      if (cores[cols[at]] !== NONE) return;
      hasNeighbours = true;
    }
    if (!hasNeighbours) return;
    for (let at = starts[row]; at < starts[row + 1]; at++) if (isStrong[at]) cores[cols[at]] = count;
    cores[row] = count++;
  });
  // The others join that of a neighbour.
  const aggregates = cores.slice();
  await pacer.each(width, (row) => {
    for (let at = starts[row]; aggregates[row] === NONE && at < starts[row + 1]; at++) {
      if (isStrong[at]) aggregates[row] = cores[cols[at]];
    }
  });
  return { aggregates, count };
}

/**
 * Each unknown takes the value of its aggregate, and then a step of Jacobi's method with this weight. Weak entries count as
 * if they were on the diagonal, so that P spreads only where the solution is smooth.
 * @param {Level} level
 * @param {{ isStrong: Uint8Array, aggregates: Int32Array, count: number }} groups
 * @param {number} weight
 * @param {Pacer} pacer
 */
async function interpolation({ A: { starts, cols, values, width }, inverses }, groups, weight, pacer) {
  const { isStrong, aggregates, count } = groups;
  const P = new RowBuilder(width, count, cols.length + width);
  await pacer.each(width, (row) => {
    const own = aggregates[row];
    if (own !== NONE) P.add(own, 1);
    for (let at = starts[row]; weight > 0 && own !== NONE && at < starts[row + 1]; at++) {
      P.add(isStrong[at] ? aggregates[cols[at]] : own, -weight * inverses[row] * values[at]);
    }
    P.endRow();
  });
  return P.finish();
}

/** @type {(R: Rows, sizes: Float64Array, pacer: Pacer) => Promise<Float64Array>} The diagonal of R·diag(sizes)·Rᵀ. */
async function coarseSizes({ starts, cols, values }, sizes, pacer) {
  const coarse = new Float64Array(starts.length - 1);
  await pacer.each(coarse.length, (row) => {
    for (let at = starts[row]; at < starts[row + 1]; at++) coarse[row] += values[at] * values[at] * sizes[cols[at]];
  });
  return coarse;
}

/**
 * The levels, from A's own to one whose unknowns are not coupled at all.
 * @type {(A: Rows, epsilon: number, pacer: Pacer) => AsyncGenerator<Level>}
 */
export async function* levelsOf(finest, epsilon, pacer) {
  let [A, diagonal] = [finest, await diagonalOf(finest, pacer)];
  const row = diagonal.indexOf(0);
  if (row >= 0) throw failure("SINGULAR", `a multigrid divides by A's diagonal, which is 0 in row ${row}`);
  // The size of what has been added up in each diagonal element, and so of its rounding errors.
  /** @type {Float64Array} */
  let sizes = diagonal.map(Math.abs);
  for (;;) {
    const inverses = new Float64Array(A.width);
    await pacer.each(A.width, (at) => {
      if (Math.abs(diagonal[at]) > NOISE * epsilon * sizes[at]) inverses[at] = 1 / diagonal[at];
    });
    const { isStrong, radius } = await survey(A, inverses, pacer);
    if (!Number.isFinite(radius) || !diagonal.every(Number.isFinite))
      throw failure("NOT_FINITE", "A has NaN or infinity");
    const level = { A, inverses, radius, isSkewed: await findSkew(A, inverses, pacer) };
    const groups = { isStrong, ...(await aggregate(A, isStrong, pacer)) };
    if (groups.count === 0) return yield level;

    const most = { entries: MOST.entries * A.cols.length, terms: MOST.terms * A.cols.length };
    for (const weight of level.isSkewed ? [0] : [JACOBI_WEIGHT / radius, 0]) {
      const P = await interpolation(level, groups, weight, pacer);
      const R = await transposed(P, pacer);
      const coarse = await tripleProduct([R, A, P], most, pacer);
      if (!coarse) continue;
      yield { ...level, P, R };
      [A, diagonal, sizes] = [coarse, await diagonalOf(coarse, pacer), await coarseSizes(R, sizes, pacer)];
      break;
    }
  }
}
