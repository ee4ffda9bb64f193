// What the layers share. Each has a definition in `ferroblas/math`, which serves f64 and second derivatives. In f32 it takes the
// kernels of `nn` instead, which do the same in fewer passes, and gives the tape a rule made of those.

import { Arguments } from "../arguments.js";
import { ownRegion } from "../arrays/handles.js";
import { isSameShape, shown } from "../arrays/shapes.js";
import { withOptionsInLine } from "../call.js";
import { contextOf } from "../contexts.js";
import { during, invalid, summary } from "../errors.js";
import { listeners, note } from "../grad/tape.js";
import { operand, withOwnResults } from "../math/composing.js";
import { optionsOf } from "../math/compute.js";
import { isComputedInDouble, typeOf } from "../math/promotion.js";
import { isPlainObject } from "../realms.js";
import { emptyArray } from "./empty.js";

/**
 * @import { Declaration } from "../call.js"
 * @import { Rule, Varies } from "../grad/tape.js"
 * @import { AnyArray } from "../math/composing.js"
 */

/**
 * A function of up to `count` arguments and then some options, which `fn` gets first.
 * @type {(name: string, count: number, names: string[], fn: (options: Record<string, any>, ...args: any[]) => AnyArray) => any}
 */
export const layer =
  (name, count, names, fn) =>
  (/** @type {unknown[]} */ ...args) =>
    during(name, () => {
      while (args.length > 0 && args.at(-1) === undefined) args.pop();
      const hasOptions = args.length > count || (args.length > 1 && isPlainObject(args.at(-1)));
      const options = optionsOf(hasOptions ? args.pop() : undefined, ...names, "out");
      if (args.length > count)
        throw invalid(`it takes up to ${count} arguments and then options; received ${args.length + 1}`);
      return withOwnResults(() => fn(options, ...args.map((given) => given ?? undefined)), options.out);
    });

/** @type {(value: unknown, name?: string) => AnyArray} */
export function realOperand(value, name = "x") {
  const x = operand(value, name);
  if (typeOf(x).Complex) throw invalid(`${name} must be real; received a ${typeOf(x).name}`);
  return x;
}

/** @type {(value: unknown, name: string, shape: number[], source: string) => AnyArray | undefined} One that may be left out. */
export function parameter(value, name, shape, source) {
  const array = value === undefined ? undefined : realOperand(value, name);
  if (!array || isSameShape(array.shape, shape)) return array;
  throw invalid(`${name} must have shape ${shown(shape)}, to match ${source}; received ${shown(array.shape)}`);
}

/** @type {(name: string, value: unknown, most?: number) => number} */
export function sizeOf(name, value, most = Number.MAX_VALUE) {
  if (typeof value === "number" && value >= 0 && value <= most) return value;
  const range = most < Number.MAX_VALUE ? `from 0 to ${most}` : "that is finite and not negative";
  throw invalid(`${name} must be a number ${range}; received ${summary(value)}`);
}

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
  const { device } = ownRegion(Object(values[0]));
  const args = new Arguments(device, withOptionsInLine(values, count, options));
  contextOf(device).call(id, args, args.numbers, result ? ownRegion(result).bufferId : 0);
}

/** @type {(operation: Declaration, shape: number[], valuesFor: (out: AnyArray) => unknown[], device: GPUDevice) => AnyArray} */
export function resultOf(operation, shape, valuesFor, device) {
  const out = emptyArray(device, Float32Array, shape);
  run(operation, valuesFor(out), out);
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
