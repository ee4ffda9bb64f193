// Has the core queue one of the primitives of src/primitives. All of `ferroblas/math` comes down to this.

import { Arguments, Steps } from "./arguments.js";
import { dtypeOfCode } from "./arrays/dtypes.js";
import { arrayOwning, ownRegion } from "./arrays/handles.js";
import { countOf } from "./arrays/shapes.js";
import { Storage } from "./arrays/storage.js";
import { dense } from "./arrays/views.js";
import { contextOf } from "./contexts.js";
import { PRIMITIVES, STEPS } from "./generated/tables.js";
import { checkRecordingDevice, giveToProgram, noteRefilled } from "./recording.js";
import { watcher } from "./watching.js";

/** @import { Dtype } from "./arrays/dtypes.js" */

/** The expression that is nothing but its one hole. */
export const ITSELF = new Steps([STEPS.findIndex(([name]) => name === "hole"), 0]);

/**
 * A row-major array that owns this memory. Inside `record`, it belongs to the program.
 * @type {(storage: Storage, dtype: Dtype, shape: number[]) => any}
 */
export function newArray(storage, dtype, shape) {
  const array = arrayOwning(storage, dtype, dense(shape));
  giveToProgram(ownRegion(array));
  return array;
}

/** @type {typeof newArray} The same, for one that the next call fills. */
export function newResult(storage, dtype, shape) {
  noteRefilled(storage, countOf(shape) * dtype.bytes);
  return newArray(storage, dtype, shape);
}

/**
 * @param {keyof typeof PRIMITIVES} name
 * @param {GPUDevice} device
 * @param {unknown[]} values In the order of its declaration. Those at the end may be left out.
 * @returns {any[]} The results that were not among those, in the same order.
 */
export const runPrimitive = (name, device, values) => (watcher?.primitive ?? queuePrimitive)(name, device, values);

/** @type {typeof runPrimitive} The same, unseen by any gradient. */
export function queuePrimitive(name, device, values) {
  const context = contextOf(device);
  checkRecordingDevice(device);
  const [id, count] = PRIMITIVES[name];
  // The items of lists are sent after these.
  while (values.length < count) values.push(undefined);
  const args = new Arguments(device, values);
  const results = () =>
    args.results.map((made) => newResult(new Storage(device, made.id), dtypeOfCode(made.code), made.shape));
  try {
    context.call(id, args, args.numbers);
  } catch (error) {
    // A program may have used the memory before, so the array is made, and freed as any other is.
    for (const unused of results()) unused.destroy();
    throw error;
  }
  return results();
}

/**
 * A row-major copy, in the same type.
 * @param {object} array
 */
export function copyOf(array) {
  const { device, dtype } = ownRegion(array);
  return runPrimitive("evaluate", device, [[ITSELF, array], undefined, dtype.code])[0];
}
