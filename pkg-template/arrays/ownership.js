// Notes who frees each new array, if that is not left to the caller: a `scope`, or a program that is being recorded.

/** @import { Region } from "./region.js" */

/**
 * The arrays made so far in the innermost open scope.
 * @type {Region[] | undefined}
 */
let made;

/** @param {Region} region */
export const noteNewArray = (region) => void (made ? made.push(region) : region.storage.watch());

/**
 * Calls a function, and adds to `regions` each array that it makes.
 * @template T
 * @param {Region[]} regions
 * @param {() => T} action
 */
export function notingNewArrays(regions, action) {
  const outer = made;
  made = regions;
  try {
    return action();
  } finally {
    made = outer;
  }
}
