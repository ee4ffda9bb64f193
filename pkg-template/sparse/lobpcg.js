// Finds eigenvectors at the ends of a symmetric spectrum, by LOBPCG (Knyazev, 2001). Each step takes the best vectors in the
// span of the last ones, their residuals, and the step before. Unlike Lanczos's method, such a block finds every copy of a
// repeated eigenvalue, and can use a preconditioner.

import { along, joined, multiplied } from "../math/composing.js";
import { conjugate, anyExpr as expr } from "../math/expr.js";
import { iterateInPlace } from "../math/iterate.js";
import { eigh, qr } from "../math/linalg.js";
import { scope } from "../math/scope.js";
import { lengthOf } from "./operators.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import { Holdings } from "./job.js"
 * @import { Operator } from "./operators.js"
 *
 * @typedef {object} Pairs
 * @property {AnyArray} values Ascending.
 * @property {AnyArray} vectors
 * @property {AnyArray} lengths Of their residuals, A·v − λ·v.
 * @property {AnyArray} scale The largest size of any value so far, which stands for A's norm.
 */

/** A random start has very little of a lone eigenvector, so a loose tolerance could be met before that has shown. */
const FEWEST_STEPS = 8;

/** @type {(x: AnyArray, low: number, high: number) => AnyArray} The first and the last few along the last axis. */
function ends(x, low, high) {
  const axis = x.ndim - 1;
  return joined([along(x, axis, `:${low}`), along(x, axis, `${x.shape[axis] - high}:`)], axis);
}

/**
 * The lowest and the highest few approximate eigenpairs within the span of some columns. Reflections make the basis, so it is
 * orthonormal even when the columns all but coincide, as they do near the end.
 * @type {(A: Operator, columns: AnyArray, counts: [low: number, high: number]) => Pairs & Record<"residuals" | "basis" | "weights", AnyArray>}
 */
export function bestWithin(A, columns, counts) {
  const basis = qr(/** @type {any} */ (columns)).Q;
  const products = A(basis);
  const all = eigh(/** @type {any} */ (multiplied(conjugate(basis).T, products)), { lower: true });
  const [values, weights] = [ends(all.values, ...counts), ends(all.vectors, ...counts)];
  const vectors = multiplied(basis, weights);
  const residuals = expr`${multiplied(products, weights)} - ${vectors} * ${values}`;
  const scale = expr.max`abs(${all.values})`;
  return { values, vectors, residuals, lengths: lengthOf(residuals, 0), scale, basis, weights };
}

/**
 * @typedef {object} Search
 * @property {Operator} A
 * @property {Operator} [M] The preconditioner.
 * @property {() => AnyArray} start Gives a column for each vector.
 * @property {[low: number, high: number]} counts How many it follows at each end.
 * @property {(pairs: Pairs) => AnyArray} isDone
 * @property {number} max
 * @property {AbortSignal} [signal]
 * @property {(steps: number, pairs: Pairs) => unknown} onLook
 */

/** @type {(search: Search, holdings: Holdings) => Promise<{ pairs: Pairs, steps: number }>} */
export async function lobpcg({ A, M, start, counts, isDone, max, signal, onLook }, holdings) {
  const width = counts[0] + counts[1];
  const { change, ...pairs } = holdings.make(() => {
    // The start has the shapes of a step, so it needs no shaders of its own.
    const { basis, weights, ...first } = bestWithin(A, start(), counts);
    return { ...first, change: expr`${along(basis, 1, `:${width}`)}` };
  });
  function step() {
    const { vectors, residuals } = pairs;
    const next = bestWithin(A, joined([vectors, M?.(residuals) ?? residuals, change], 1), counts);
    multiplied(along(next.basis, 1, `${width}:`), along(next.weights, 0, `${width}:`), change);
    for (const name of /** @type {const} */ (["values", "vectors", "residuals", "lengths"]))
      expr.into(pairs[name])`${next[name]}`;
    expr.into(pairs.scale)`max(${pairs.scale}, ${next.scale})`;
  }
  const steps = await iterateInPlace(change.device, {
    turns: [() => scope(step)],
    ask: (count) => expr`${count} >= ${FEWEST_STEPS} && ${isDone(pairs)}`,
    max,
    signal,
    onLook: (count) => onLook(count, pairs),
  });
  return { pairs, steps };
}
