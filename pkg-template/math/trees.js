// Goes through the GPU arrays in a nest of lists and plain objects.

import { isPlainList } from "../arrays/dtypes.js";
import { Region } from "../arrays/region.js";
import { invalid, summary } from "../errors.js";
import { isPlainObject } from "../realms.js";

/** A nest that is deeper than this is taken to contain itself. */
const MAX_DEPTH = 64;

/**
 * The same nest, with what `change` makes of each array. That also gets the array's place, such as "state.u[0]".
 * @type {(tree: any, change: (array: any, place: string) => unknown, place?: string, depth?: number) => any}
 */
export function mapArrays(tree, change, place = "", depth = 0) {
  if (Region.of(tree)) return change(tree, place);
  if (depth > MAX_DEPTH) throw invalid(`${place.slice(0, 40)}… contains itself`);
  if (isPlainList(tree)) return Array.from(tree, (item, at) => mapArrays(item, change, `${place}[${at}]`, depth + 1));
  if (!isPlainObject(tree))
    throw invalid(`${place} must be a GPU array, or a list or an object of them; received ${summary(tree)}`);
  return Object.fromEntries(
    Object.entries(tree).map(([key, item]) => [key, mapArrays(item, change, `${place}.${key}`, depth + 1)]),
  );
}

/**
 * Its arrays, by their places.
 * @type {(tree: unknown, name: string) => Map<string, any>}
 */
export function arraysIn(tree, name) {
  const found = new Map();
  mapArrays(tree, (array, place) => found.set(place, array), name);
  return found;
}
