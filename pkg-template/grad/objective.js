// A function of a nest of GPU arrays, as `minimize` sees it: of one long list of numbers on the host.
//
// Most fits have few parameters. For those, the search's own sums on the GPU would cost a second round trip for each step, and
// seconds of compiling on a first visit.

import { widened } from "../arrays/dtypes.js";
import { failure } from "../errors.js";
import { isComputedInDouble, typeOf } from "../math/promotion.js";
import { scope } from "../math/scope.js";
import { arraysIn } from "../math/trees.js";
import { differentiated, floatsIn, refilled } from "./gradient.js";
import { zerosOf } from "./sums.js";
import { largestOf } from "./vectors.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @typedef {{ x: Float64Array, grad: Float64Array, value: number }} Point
 */

/** The search keeps about 30 copies of them. */
const MAX_PARAMETERS = 2 ** 22;

/** With these, a function says that it has no value or no gradient at some point. Any other error ends the search. */
const OUT_OF_BOUNDS = [
  "SINGULAR",
  "NOT_POSITIVE_DEFINITE",
  "NOT_SYMMETRIC",
  "NOT_FINITE",
  "NO_CONVERGENCE",
  "OUT_OF_RANGE",
  "NOT_DIFFERENTIABLE",
];

/** A complex element counts as two. */
const countOf = (/** @type {AnyArray} */ x) => x.size * (typeOf(x).Complex ? 2 : 1);

/** @type {(lists: any[]) => Float64Array} */
function endToEnd(lists) {
  const all = new Float64Array(lists.reduce((count, { length }) => count + length, 0));
  let start = 0;
  for (const list of lists) {
    all.set(widened(list), start);
    start += list.length;
  }
  return all;
}

/** @type {(arrays: AnyArray[]) => Promise<Float64Array>} They may be freed at once. */
const numbersOf = (arrays) =>
  Promise.all(arrays.map((x) => x.reshape(x.size).read(new (typeOf(x).Flat)(countOf(x))))).then(endToEnd);

export class Objective {
  /**
   * @param {unknown} fn
   * @param {unknown} start
   * @param {AbortSignal} [signal]
   */
  constructor(fn, start, signal) {
    this.valueAndGrad = differentiated("minimize", fn, (both) => both);
    this.leaves = floatsIn(start, "start");
    const count = this.leaves.reduce((sum, leaf) => sum + countOf(leaf), 0);
    if (count > MAX_PARAMETERS)
      throw failure("TOO_LARGE", `it takes up to ${MAX_PARAMETERS} parameters; received ${count}. Use adam`);
    // The caller may change or free `start` at once, but its arrays still tell their shapes and types.
    this.form = refilled(start, this.leaves);
    this.isDouble = this.leaves.every(isComputedInDouble);
    this.signal = signal;
    this.start = scope(() => [numbersOf(this.leaves)])[0];
  }

  /** @type {(x: Float64Array) => any[]} The numbers of each array, rounded to its type. */
  #split(x) {
    let end = 0;
    return this.leaves.map((leaf) => {
      const [Flat, count] = [/** @type {any} */ (typeOf(leaf).Flat), countOf(leaf)];
      end += count;
      return Flat.fromFloats?.(x.subarray(end - count, end)) ?? new Flat(x.subarray(end - count, end));
    });
  }

  /** @type {(x: Float64Array, parts?: any[]) => any} New arrays. */
  paramsAt(x, parts = this.#split(x)) {
    const arrays = this.leaves.map(({ shape, dtype, device }) => zerosOf(shape, dtype, device));
    for (const [at, array] of arrays.entries()) array.write(parts[at]);
    return refilled(this.form, arrays);
  }

  /**
   * The point nearest to x that the parameters' types can hold. There is none where the function is not finite, or fails.
   * @type {(x: Float64Array) => Promise<{ point?: Point, fault?: unknown }>}
   */
  async visit(x) {
    this.signal?.throwIfAborted();
    const parts = this.#split(x);
    const [reading] = scope(() => {
      const { value, grad } = this.valueAndGrad(this.paramsAt(x, parts));
      this.isDouble &&= isComputedInDouble(value);
      return [numbersOf([value, ...arraysIn(grad, "").values()])];
    });
    try {
      const [numbers, rounded] = [await reading, endToEnd(parts)];
      const isUsable = [numbers, rounded].map(largestOf).every(Number.isFinite);
      return isUsable ? { point: { x: rounded, grad: numbers.subarray(1), value: numbers[0] } } : {};
    } catch (fault) {
      if (!OUT_OF_BOUNDS.includes(Object(fault).code)) throw fault;
      return { fault };
    }
  }
}
