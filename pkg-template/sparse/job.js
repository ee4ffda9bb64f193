// What the functions that take many steps share: they free all but their result, and their errors carry what they have found.

import { inNewShape } from "../arrays/handles.js";
import { checkCount, during, failure, invalid, raisedBy, summary } from "../errors.js";
import { optionsOf } from "../math/compute.js";
import { MAX_STEPS } from "../math/iterate.js";
import { keep, scope } from "../math/scope.js";
import { checkProgressOptions } from "../progress-options.js";
import { refuseIfRecording } from "../recording.js";

/**
 * @import { ErrorCode } from "../errors.js"
 * @import { AnyArray } from "../math/composing.js"
 * @typedef {[code: ErrorCode, message: string]} Fault
 * @typedef {{ destroy(): void }} Freed
 */

/** Holds arrays across `await`, which a scope cannot. */
export class Holdings {
  /** @type {Set<Freed>} */
  #held = new Set();

  /**
   * @template {Freed} T
   * @param {T} thing
   */
  add(thing) {
    this.#held.add(thing);
    return thing;
  }

  /**
   * Calls `make` in a scope, and holds the new arrays that it returns.
   * @template {Record<string, Freed>} T
   * @param {() => T} make
   * @returns {T}
   */
  make(make) {
    const made = scope(() => /** @type {any} */ (keep(make())));
    for (const thing of Object.values(made)) this.add(thing);
    return made;
  }

  /** @type {(array: AnyArray, shape?: number[]) => AnyArray} Lets go of a row-major array, which becomes a user's. */
  release(array, shape = array.shape) {
    this.#held.delete(array);
    return inNewShape(array, shape);
  }

  destroy() {
    for (const thing of this.#held) thing.destroy();
    this.#held.clear();
  }
}

/** @type {<T>(use: (holdings: Holdings) => Promise<T>) => Promise<T>} */
export async function withHoldings(use) {
  const holdings = new Holdings();
  try {
    return await use(holdings);
  } finally {
    holdings.destroy();
  }
}

/**
 * Runs a public function. If it finds a fault, that is thrown with the result's properties.
 * @type {<T extends object>(name: string, run: (holdings: Holdings) => Promise<{ result: T, fault?: Fault }>) => Promise<T>}
 */
export async function runJob(name, run) {
  refuseIfRecording(name);
  const { result, fault } = await during(name, () => withHoldings(run)).catch((error) =>
    Promise.reject(raisedBy(name, error)),
  );
  if (fault) throw Object.assign(failure(fault[0], `${name}: ${fault[1]}`), result);
  return result;
}

/** The steps that are allowed for each unknown, as in SciPy, and the fewest that are. */
const [STEPS_EACH, FEWEST_STEPS] = [10, 100];

/** @type {(size: number) => number} */
export const defaultMax = (size) => Math.min(Math.max(STEPS_EACH * size, FEWEST_STEPS), MAX_STEPS);

/** @type {(given: unknown, names: string[]) => Record<string, any>} */
export function solverOptions(given, names) {
  const own = ["tolerance", "max", "preconditioner", ...names];
  const options = optionsOf(given, ...own, "onProgress", "signal");
  checkProgressOptions(options, own);
  const { tolerance, max, signal } = options;
  if (tolerance !== undefined && !(typeof tolerance === "number" && tolerance > 0 && tolerance < 1))
    throw invalid(`tolerance must be a number between 0 and 1; received ${summary(tolerance)}`);
  if (max !== undefined) checkCount("max", max, MAX_STEPS);
  signal?.throwIfAborted();
  return options;
}

/** @type {(number: number) => string} */
export const roughly = (number) => number.toPrecision(2);
