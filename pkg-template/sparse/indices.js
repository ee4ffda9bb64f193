// Checks the indices of a sparse matrix, whether a program or a file gives them.

import { checkAttached, widened as readable } from "../arrays/dtypes.js";
import { Region } from "../arrays/region.js";
import { failure, invalid, summary } from "../errors.js";
import { isTypedArray } from "../realms.js";
import { keysOf } from "./ordering.js";

/** @type {(list: ArrayLike<any>, count: number) => number} The place of the first that is no integer below `count`, or −1. */
function firstMisfit(list, count) {
  for (let at = 0; at < list.length; at++) {
    const index = list[at];
    if (typeof index !== "number" || !(index >= 0 && index < count && Number.isInteger(index))) return at;
  }
  return -1;
}

/** @type {(given: any, name: string, count: number) => Uint32Array} Each is less than `count`. It may share their memory. */
export function indicesOf(given, name, count) {
  if (Region.of(given)) throw invalid(`${name} must be on the host. Use await ${name}.read()`);
  if (!Array.isArray(given) && !(ArrayBuffer.isView(given) && "length" in given))
    throw invalid(`${name} must be a list or a typed array; received ${summary(given)}`);
  checkAttached(/** @type {any} */ (given));
  /** @type {any} */
  const list = typeof Object(given)[0] === "bigint" ? Array.from(Object(given), Number) : readable(given);
  const at = firstMisfit(list, count);
  if (at >= 0) {
    const range = count > 0 ? `it must be an integer from 0 to ${count - 1}` : "the matrix has no elements";
    const advice = list[at] === count ? ". Indices count from 0" : "";
    throw failure("OUT_OF_RANGE", `${name}[${at}] is ${summary(list[at])}, and ${range}${advice}`);
  }
  const isWords = isTypedArray(list, Uint32Array) || isTypedArray(list, Int32Array);
  return isWords ? new Uint32Array(list.buffer, list.byteOffset, list.length) : new Uint32Array(list);
}

/**
 * The line of each entry, from where each line starts.
 * @type {(given: unknown, name: string, lines: number | undefined, entries: number) => Uint32Array}
 */
export function linesOf(given, name, lines, entries) {
  const starts = indicesOf(given, name, entries + 1);
  if (lines !== undefined && starts.length !== lines + 1)
    throw invalid(`${name} must have ${lines + 1} numbers, for ${lines} lines and the end; it has ${starts.length}`);
  if (starts[0] !== 0 || starts.at(-1) !== entries)
    throw invalid(
      `${name} must run from 0 to the number of entries, ${entries}; it runs from ${starts[0]} to ${starts.at(-1)}`,
    );
  const falling = starts.findIndex((start, at) => at > 0 && start < starts[at - 1]);
  if (falling >= 0) throw invalid(`${name}[${falling}] is ${starts[falling]}, which is less than the one before it`);
  return keysOf(starts);
}

/** @type {(lists: Record<string, { length: number }>) => void} */
export function checkSameLength(lists) {
  const lengths = Object.values(lists).map(({ length }) => length);
  if (lengths.some((length) => length !== lengths[0]))
    throw invalid(`${Object.keys(lists).join(", ")} must be equally long; they have ${lengths.join(", ")} elements`);
}
