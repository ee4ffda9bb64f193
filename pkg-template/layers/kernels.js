// Each layer has a definition in `ferroblas/math`, which serves f64 and second derivatives. In f32 it takes the kernels of `nn`
// instead, which do the same in fewer passes, and gives the tape a rule made of those. This is the way to them.

import { Arguments } from "../arguments.js";
import { dtypeOfClass } from "../arrays/dtypes.js";
import { ownRegion } from "../arrays/handles.js";
import { countOf } from "../arrays/shapes.js";
import { Storage } from "../arrays/storage.js";
import { withOptionsInLine } from "../call.js";
import { contextOf } from "../contexts.js";
import { listeners, note } from "../grad/tape.js";
import { isComputedInDouble } from "../math/promotion.js";
import { newResult } from "../primitives.js";
import { checkRecordingDevice, takeSpare } from "../recording.js";

/**
 * @import { Declaration } from "../call.js"
 * @import { Rule, Varies } from "../grad/tape.js"
 * @import { AnyArray } from "../math/composing.js"
 */

/** @type {(...arrays: any[]) => boolean} The kernels are in f32, and their gradients have no gradients. */
export const areFusable = (...arrays) =>
  listeners().length <= 1 &&
  arrays.every((x) => !x || !(isComputedInDouble(x) || ownRegion(x).dtype.Complex || x.shape.includes(0)));

/** @type {(x: AnyArray) => AnyArray} A matrix of all its rows. */
export const rowsOf = (x) => x.reshape([-1, Number(x.shape.at(-1))]);

/**
 * Queues an operation of `nn`, as a primitive is: it throws at once, and returns no promise.
 * @type {(operation: Declaration, values: unknown[], result?: AnyArray) => void}
 */
export function run({ id, count = 0, options }, values, result) {
  const { device } = ownRegion(Object(values.flat()[0]));
  checkRecordingDevice(device);
  const args = new Arguments(device, withOptionsInLine(values, count, options));
  contextOf(device).call(id, args, args.numbers, result ? ownRegion(result).bufferId : 0);
}

/**
 * The same for an operation whose last argument is an f32 `out` of this shape, which it makes.
 * @type {(operation: Declaration, shape: number[], values: any[], options?: object) => AnyArray}
 */
export function resultOf(operation, shape, values, options = {}) {
  const { device } = ownRegion(values[0]);
  const [dtype, count] = [dtypeOfClass(Float32Array), countOf(shape)];
  checkRecordingDevice(device);
  const spare = takeSpare(count * dtype.bytes);
  const out = newResult(
    spare ? new Storage(device, spare) : Storage.allocate(device, count, dtype.bytes),
    dtype,
    shape,
  );
  run(operation, [...values, out, options], out);
  return out;
}

/** @type {(name: string, inputs: (AnyArray | undefined)[], result: AnyArray, ruleFor: (varies: Varies) => Rule) => AnyArray} */
export function withRule(name, inputs, result, ruleFor) {
  note(
    {
      name: `the gradient of ${name}`,
      inputs: inputs.filter((x) => x !== undefined),
      results: [result],
      isFinal: true,
    },
    ruleFor,
  );
  return result;
}
