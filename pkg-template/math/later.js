// For the functions whose result's size depends on the data. They do what they can at once, read one number, and then finish.

import { ownRegion } from "../arrays/handles.js";
import { during } from "../errors.js";
import { refuseIfRecording } from "../recording.js";
import { withOwnResults } from "./composing.js";
import { keep } from "./scope.js";

/**
 * @import { AnyArray } from "./composing.js"
 * @typedef {object} Halfway
 * @property {AnyArray[]} arrays The one with the number, and then all that `finish` needs. An input among them is copied, so
 *   the caller may change or free it at once.
 * @property {(number: number, arrays: AnyArray[]) => unknown} finish
 */

/** @type {(name: string, start: () => Halfway) => Promise<any>} */
export async function inTwoSteps(name, start) {
  refuseIfRecording(name);
  /** @type {Halfway["finish"]} */
  let finish = () => {};
  const begin = () => {
    const halfway = start();
    finish = halfway.finish;
    return halfway.arrays;
  };
  const arrays = keep(during(name, () => withOwnResults(begin)));
  try {
    const number = await ownRegion(arrays[0]).read(undefined, name, { check() {}, arrange: ([first]) => first });
    return during(name, () => withOwnResults(() => finish(number, arrays)));
  } finally {
    for (const array of arrays) array.destroy();
  }
}
