// Reads the arguments of a layer.

import { isSameShape, shown } from "../arrays/shapes.js";
import { during, invalid, summary } from "../errors.js";
import { operand, withOwnResults } from "../math/composing.js";
import { optionsOf } from "../math/compute.js";
import { typeOf } from "../math/promotion.js";
import { isPlainObject } from "../realms.js";

/** @import { AnyArray } from "../math/composing.js" */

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
