// What the layers that slide a window over pictures share: their shapes and their options.

import { countOf, MAX_SIZE, shown } from "../arrays/shapes.js";
import { invalid, summary } from "../errors.js";

/** @import { AnyArray } from "../math/composing.js" */

const LAYOUTS = [undefined, "length × channels", "height × width × channels"];

/**
 * An option that is one number for all axes, or a list with one for each.
 * @type {(name: string, given: unknown, rank: number, least: number) => number[]}
 */
export function eachAxis(name, given, rank, least) {
  const list = Array.isArray(given) ? [...given] : Array(rank).fill(given);
  if (list.length === rank && list.every((size) => Number.isInteger(size) && size >= least && size <= MAX_SIZE))
    return list;
  const received = Array.isArray(given) ? shown(given.slice(0, 2 * rank + 1)) : summary(given);
  throw invalid(`${name} must be an integer of at least ${least}, or a list of ${rank}; received ${received}`);
}

/**
 * x as pictures × rows × columns × channels, where a single axis is the columns; and a function that gives a result of that form
 * the axes of x again.
 * @type {(x: AnyArray, rank: number) => { pictures: AnyArray, restored: (result: AnyArray) => AnyArray }}
 */
export function asPictures(x, rank) {
  if (x.ndim <= rank)
    throw invalid(`x must be ${LAYOUTS[rank]}, or a batch of those; received shape ${shown(x.shape)}`);
  const [leading, own] = [x.shape.slice(0, -rank - 1), x.shape.slice(-rank - 1)];
  return {
    pictures: x.reshape([countOf(leading), ...(rank === 1 ? [1] : []), ...own]),
    restored: (result) =>
      result.reshape([...leading, ...result.shape.slice(3 - rank, 3), countOf(result.shape.slice(3))]),
  };
}

/**
 * How many steps a window can take, as a fraction, once it covers `reach` of a padded `size`.
 * @type {(x: AnyArray, size: number, reach: number, step: number) => number}
 */
export function stepsWithin(x, size, reach, step) {
  if (size >= reach) return (size - reach) / step;
  throw invalid(
    `the window covers ${reach}, but x has only ${size} with its padding; its shape is ${shown(x.shape)}, and channels come last`,
  );
}
