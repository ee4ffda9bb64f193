// What the constructors of the two complex arrays share.

import { checkCount, invalid } from "../errors.js";

/** More objects than this would exhaust a JavaScript heap, which ends the page without an error. */
export const MAX_OBJECTS = 2 ** 25;

/**
 * Fills a new complex array from what its constructor was given.
 * @template Element
 * @param {Element[]} array
 * @param {new (re: number, im: number) => Element} Complex
 * @param {number | Iterable<number> | Iterable<Element>} source
 */
export function fillComplexArray(array, Complex, source) {
  const { name } = Complex;
  if (typeof source !== "object" || source === null || !(Symbol.iterator in source)) {
    checkCount(`${name}Array: length`, source, MAX_OBJECTS);
    for (let i = 0; i < source; i++) array.push(new Complex(0, 0));
    return;
  }
  /** @type {unknown[]} */
  const items = [...source];
  if (items[0] instanceof Complex) {
    for (const item of items) {
      if (!(item instanceof Complex)) throw invalid(`${name}Array expects every element to be a ${name}`);
      array.push(item);
    }
    return;
  }
  if (items.length % 2 !== 0) throw invalid(`${name}Array expects an even number of values: re, im, re, im, …`);
  for (let i = 0; i < items.length; i += 2) {
    const [re, im] = [items[i], items[i + 1]];
    if (typeof re !== "number" || typeof im !== "number") {
      throw invalid(`${name}Array expects interleaved values to be numbers`);
    }
    array.push(new Complex(re, im));
  }
}
