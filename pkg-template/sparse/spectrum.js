// Decides where in a symmetric spectrum to search for the eigenvalues that are wanted, and when to stop.

import { joined } from "../math/composing.js";
import { anyExpr as expr, exprAs } from "../math/expr.js";
import { eigh } from "../math/linalg.js";
import { bestWithin, lobpcg } from "./lobpcg.js";
import { numberIn, randomLike } from "./operators.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import { Holdings } from "./job.js"
 * @import { Pairs } from "./lobpcg.js"
 * @import { Like, Operator } from "./operators.js"
 *
 * @typedef {"LM" | "SM" | "LA" | "SA"} Which
 * @typedef {object} Problem
 * @property {Operator} A
 * @property {Operator} [M]
 * @property {number} size
 * @property {number} k
 * @property {Like} like
 * @property {number} tolerance
 * @property {number} noise Rounding leaves residuals up to this, times A's norm.
 * @property {number} mostNoise The longest residual that rounding excuses. A's norm may come from a few huge rows.
 * @property {{ steps: number, max: number }} budget
 * @property {Record<string, any>} options
 */

/** A search aims this far under the tolerance, so that the residuals still pass when they are computed anew. */
const MARGIN = 0.5;
/** A step has this many columns for each vector: itself, its residual and its last change. */
const SPAN = 3;
/** Up to this size a dense decomposition is quicker, and cannot fail to converge. */
const MOST_DENSE = 128;
/** A search with A² aims lower still, since parting its vectors again lengthens their residuals. */
const MARGIN_OF_SQUARE = 1 / 16;

/** @type {Record<Which, (value: number, length: number) => number>} Those with the most are wanted. */
const MERITS = {
  LM: (value) => Math.abs(value),
  // A mixture of eigenvectors from both sides can have a small value too, but has a long residual.
  SM: (value, length) => -Math.hypot(value, length),
  LA: (value) => value,
  SA: (value) => -value,
};

/** @type {(k: number) => number} It follows a few more than are wanted, lest the last of those converge slowly. */
const followed = (k) => k + Math.max(2, Math.ceil(k / 4));

/** @type {(pairs: Pairs, which: Which, k: number) => Promise<number[]>} The places of those that are wanted, in order. */
export async function wantedAmong(pairs, which, k) {
  const [values, lengths] = await Promise.all([pairs.values.read(), pairs.lengths.read()]);
  const merit = (/** @type {number} */ at) => MERITS[which](values[at], lengths[at]);
  const best = [...values.keys()].sort((a, b) => merit(b) - merit(a));
  return best.slice(0, k).sort((a, b) => a - b);
}

/**
 * Whether each pair has converged, or is surely not wanted: there is an eigenvalue within its residual's length of its value.
 * @type {(problem: Problem, which: Exclude<Which, "SM">, pairs: Pairs) => AnyArray}
 */
function areSettled({ k, tolerance, noise }, which, { values, lengths, scale }) {
  const merits = which === "LM" ? expr`abs(${values})` : expr`${which === "LA" ? 1 : -1} * ${values}`;
  const ranks = expr.sum({ axis: 1 })`${merits} > ${merits.slice`:, None`}`;
  const least = expr.min`${ranks} < ${k} ? ${merits} : Infinity`;
  const bounds = expr`max(${MARGIN * tolerance} * abs(${values}), ${MARGIN * noise} * ${scale})`;
  return expr.min`${lengths} <= ${bounds} || ${merits} + ${lengths} < ${least}`;
}

/**
 * With `isPastZero`, it gives up as soon as that holds.
 * @param {Problem} problem
 * @param {Exclude<Which, "SM">} which
 * @param {Holdings} holdings
 * @param {(pairs: Pairs) => AnyArray} [isPastZero]
 */
async function search(problem, which, holdings, isPastZero) {
  const { A, M, size, k, like, budget, options } = problem;
  /** @type {[number, number]} */
  const counts = [which === "LA" ? 0 : followed(k), which === "SA" ? 0 : followed(k)];
  /** @type {(more: number, pairs: Pairs) => Promise<void>} */
  async function onLook(more, pairs) {
    if (!options.onProgress) return;
    const [wanted, lengths] = await Promise.all([wantedAmong(pairs, which, k), pairs.lengths.read()]);
    options.onProgress({ steps: budget.steps + more, residual: Math.max(...wanted.map((at) => lengths[at])) });
  }
  /** @param {Pairs} pairs */
  function isDone(pairs) {
    const settled = areSettled(problem, which, pairs);
    return isPastZero ? expr`${settled} || ${isPastZero(pairs)}` : settled;
  }
  const start = () => randomLike([size, SPAN * (counts[0] + counts[1])], like, 0);
  const limits = { max: budget.max - budget.steps, signal: options.signal };
  const { pairs, steps } = await lobpcg({ A, M, start, counts, isDone, onLook, ...limits }, holdings);
  budget.steps += steps;
  const ends = holdings.make(() => ({
    settled: areSettled(problem, which, pairs),
    past: isPastZero?.(pairs) ?? expr`0 * ${pairs.scale}`,
  }));
  const [isSettled, isPast] = await Promise.all([numberIn(ends.settled), numberIn(ends.past)]);
  return { pairs, isSettled: Boolean(isSettled), isPast: Boolean(isPast) };
}

/**
 * Those nearest 0 are at an end if all eigenvalues have one sign. Otherwise they are at the low end of A², whose gaps are far
 * smaller. An eigenvector of that may mix those of λ and −λ, which a last step with A parts again.
 * @type {(problem: Problem, holdings: Holdings) => Promise<{ pairs: Pairs, isSettled: boolean }>}
 */
async function searchNearZero(problem, holdings) {
  const { A, M, noise, tolerance } = problem;
  for (const [which, sign] of /** @type {const} */ ([
    ["SA", -1],
    ["LA", 1],
  ])) {
    const isPastZero = (/** @type {Pairs} */ { values, scale }) => expr.max`${sign} * ${values} > ${noise} * ${scale}`;
    const found = await search(problem, which, holdings, isPastZero);
    if (!found.isPast) return found;
  }
  /** @type {(operator: Operator) => Operator} */
  const twice = (operator) => (x) => operator(operator(x));
  const squared = { ...problem, A: twice(A), M: M && twice(M), tolerance: tolerance * MARGIN_OF_SQUARE };
  const { pairs: rough, isSettled } = await search(squared, "SA", holdings);
  const pairs = holdings.make(() => {
    const columns = joined([rough.vectors, A(rough.vectors)], 1);
    const { basis, weights, ...parted } = bestWithin(A, columns, [columns.shape[1], 0]);
    return { ...parted, scale: expr`sqrt(${rough.scale})` };
  });
  return { pairs, isSettled };
}

/** @type {(problem: Problem) => Pairs} */
function allPairs({ A, size, like }) {
  const whole = A(exprAs(like.dtype, [size, size], like.device)`row == col`);
  const { values, vectors } = eigh(/** @type {any} */ (whole), { lower: true });
  return { values, vectors, lengths: expr`0 * ${values}`, scale: expr.max`abs(${values})` };
}

/** @type {(problem: Problem, which: Which, holdings: Holdings) => Promise<{ pairs: Pairs, isSettled: boolean }>} They include those that are wanted. */
export async function pairsFor(problem, which, holdings) {
  const hasRoom = problem.size > Math.max(MOST_DENSE, 2 * SPAN * followed(problem.k));
  if (!hasRoom) return { pairs: holdings.make(() => allPairs(problem)), isSettled: true };
  return which === "SM" ? searchNearZero(problem, holdings) : search(problem, which, holdings);
}
