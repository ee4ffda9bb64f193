// Frees the temporary arrays of a piece of code.

import { noteNewArray, notingNewArrays } from "../arrays/ownership.js";
import { Region } from "../arrays/region.js";
import { invalid, summary } from "../errors.js";
import { isAsyncOrGenerator, isPromise } from "../realms.js";
import { giveToProgram, isOfRecording } from "../recording.js";

const notSynchronous = () =>
  invalid("scope: the function must not be async or return a promise. Return the arrays, and read them afterwards");

/**
 * The arrays that own the memory of those in a value, however deep in lists and objects they are.
 * @param {unknown} returned
 */
function rootsIn(returned) {
  const [roots, seen] = [new Set(), new Set([returned])];
  // A Set's loop also visits what is added on the way.
  for (const value of seen) {
    const region = Region.of(value);
    if (region) roots.add(region.root);
    else if (typeof value === "object" && value !== null && !ArrayBuffer.isView(value)) {
      const items = value instanceof Map || value instanceof Set ? value.values() : Object.values(value);
      for (const item of items) if (typeof item === "object") seen.add(item);
    }
  }
  return roots;
}

/**
 * Calls a function, and frees every array that it made but those that it returns.
 *
 * They may be returned alone, or in lists and objects. Returning a view keeps its array.
 * @param {() => T & (T extends PromiseLike<unknown> ? never : unknown)} fn It takes no arguments.
 * @returns {T} What it returns.
 * @throws `INVALID_ARGUMENT` if it is async, or returns a promise.
 * @python none
 * @job free memory, temporaries, tidy, dispose, leak
 * @see keep
 * @example
 * const total = scope(() => sum(expr`${arange(4)} ** 2`));
 * console.log(await total.item()); // → 14
 * total.destroy();
 * @template T
 */
export function scope(fn) {
  if (typeof fn !== "function") throw invalid(`scope: expected a function; received ${summary(fn)}`);
  if (isAsyncOrGenerator(fn)) throw notSynchronous();
  /** @type {Region[]} */
  const made = [];
  let kept;
  try {
    const returned = notingNewArrays(made, fn);
    if (isPromise(returned)) {
      returned.catch(() => {});
      throw notSynchronous();
    }
    if (typeof returned === "object") kept = rootsIn(returned);
    return returned;
  } finally {
    leaveScope(made, kept);
  }
}

/**
 * Frees the arrays that a scope has made. Those that it returns now belong to the scope around it.
 * @type {(made: Region[], returned?: Set<Region>) => void}
 */
export function leaveScope(made, returned) {
  for (const region of made) {
    if (region.destroyed) continue;
    // A scope may be around `record`, whose arrays are then not the scope's to free.
    if (region.isKept || (region.belongsToProgram && !isOfRecording(region))) region.storage.watch();
    else if (returned?.has(region)) noteNewArray(region);
    else {
      giveToProgram(region);
      region.destroy();
    }
  }
}

/**
 * Lets an array outlive every `scope` that it was made in.
 *
 * It then lasts until its `destroy()`, or the garbage collector.
 * @param {T} arrays An array, or a list or an object of them.
 * @returns The same.
 * @python none
 * @example
 * let table;
 * scope(() => {
 *   table = keep(arange(3));
 * });
 * console.log(await table.toArray()); // → [0, 1, 2]
 * @template {object} T
 */
export function keep(arrays) {
  if (typeof arrays !== "object" || arrays === null)
    throw invalid(`keep: expected a GPU array; received ${summary(arrays)}`);
  for (const region of rootsIn(arrays)) region.isKept = true;
  return arrays;
}
