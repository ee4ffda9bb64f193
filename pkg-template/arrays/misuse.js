// JavaScript would make NaN, or nothing, of a GPU array that is used as a number or a list. This makes it an error.

import { invalid } from "../errors.js";

/** @type {(use: string, advice: string) => (this: { description: string }) => never} */
const refusing = (use, advice) =>
  function () {
    throw invalid(`a GPU array (${this.description}) cannot be ${use}, since its elements are on the GPU: ${advice}`);
  };

const asNumber = refusing("used as a number", "await its item(), or compute with expr`…`");
const asList = refusing("used as a list", "await its read() or toArray()");

/**
 * They are added to the prototype, where logging and frameworks do not look, and the type checker does not see them.
 * @param {object} prototype
 */
export function refuseMisuse(prototype) {
  /** @this {{ description: string }} */
  function toText() {
    return `[GPU array: ${this.description}]`;
  }
  Object.defineProperties(prototype, {
    toString: { value: toText },
    valueOf: { value: asNumber },
    toJSON: { value: refusing("turned into JSON", "await its toArray() or read()") },
    0: { get: asList, set: refusing("assigned to by index", "use write(), or expr.into") },
    [Symbol.iterator]: { value: asList },
  });
}
