// The functions that make an array from nothing.

import { DTYPES, dtypeOfClass } from "../arrays/dtypes.js";
import { Region } from "../arrays/region.js";
import { countOf, MAX_SIZE, shapeOf, shown } from "../arrays/shapes.js";
import { checkCount, during, invalid, summary } from "../errors.js";
import { ITSELF } from "../primitives.js";
import { recordingDevice } from "../recording.js";
import { compute, deviceOf, optionsOf } from "./compute.js";
import { expressionOf } from "./expr.js";
import { flatten } from "./lists.js";
import { allocate, upload } from "./upload.js";

/**
 * @import { Dtype } from "../arrays/dtypes.js"
 * @import * as T from "./types.js"
 */

/** @typedef {import("./upload.js").Form & { out: unknown }} Target The array that is to be made. */

/** A seed is sent as two words. */
const WORD = 2 ** 32;

/** @type {(options: Record<string, any>) => Dtype | undefined} */
const wantedType = ({ dtype, out }) => (dtype === undefined ? Region.of(out)?.dtype : dtypeOfClass(dtype));

/**
 * `Class` is its element type, unless the options have one.
 * @type {(shape: unknown, options: Record<string, any>, Class: Function, operand?: unknown) => Target}
 */
export const targetOf = (shape, options, Class, operand) => ({
  shape: shapeOf(shape),
  dtype: wantedType(options) ?? dtypeOfClass(Class),
  device: deviceOf([options.out, operand], options.device),
  out: options.out,
});

/** @type {(shape: unknown, options: unknown, Class: Function, operand?: unknown) => Target} */
const plainTarget = (shape, options, Class, operand) =>
  targetOf(shape, optionsOf(options, "dtype", "device", "out"), Class, operand);

/**
 * A template tag that fills the target with an expression, computed in f64.
 * @type {(target: Target) => (text: TemplateStringsArray, ...holes: unknown[]) => any}
 */
export const filling =
  ({ shape, dtype, device, out }) =>
  (text, ...holes) =>
    compute("evaluate", [expressionOf(text, holes), shape, dtype.code, true, out], device);

/**
 * Refuses a number that the target cannot hold.
 * @type {(name: string, value: unknown, target: Target) => void}
 */
function checkElement(name, value, { dtype }) {
  if (typeof value === "number" || typeof value === "string") flatten(value, dtype, name);
}

/**
 * The class for a GPU array or a complex number. Quantised weights make f32, and anything else f64.
 * @param {unknown} value
 */
function classOfValue(value) {
  const own = Region.of(value)?.dtype;
  const isOwn = (/** @type {Dtype} */ dtype) => dtype === own || (dtype.Complex && value instanceof dtype.Complex);
  return DTYPES.find(isOwn)?.Host ?? (own ? Float32Array : Float64Array);
}

/** @param {Record<string, unknown>} numbers */
function checkFinite(numbers) {
  for (const [name, value] of Object.entries(numbers)) {
    if (!Number.isFinite(value)) throw invalid(`${name} must be a finite number; received ${summary(value)}`);
  }
}

/**
 * Copies nested lists, a list of typed rows or a typed array to the GPU. Plain numbers become f64 unless `dtype`
 * says otherwise. `shape` arranges the same elements, row after row, in another way.
 * @function
 * @type {<const D extends T.Data, const S extends T.Shape = never, Class extends T.Dtype = never, Out = never>(
 *   data: D, options?: { shape?: S } & T.Making<T.RankOfArray<D, S>, Class, Out>
 * ) => T.Made<T.RankOfArray<T.Settled<D>, T.Settled<S>>, T.Settled<Class>, T.Settled<Out>,
 *   T.ElementOfData<T.Settled<D>>>}
 */
export const array = (data, options) =>
  during("array", () => {
    const given = optionsOf(options, "dtype", "shape", "device", "out");
    const { flat, shape, dtype } = flatten(data, wantedType(given), "data");
    const target = targetOf(given.shape ?? shape, given, dtype.Host);
    if (countOf(target.shape) !== countOf(shape))
      throw invalid(`shape ${shown(target.shape)} does not hold the ${countOf(shape)} elements of data`);
    const uploaded = upload(target, flat);
    if (target.out === undefined && !recordingDevice()) return uploaded;
    // Each run of a program starts from a fresh copy.
    try {
      return compute("evaluate", [[ITSELF, uploaded], target.shape, dtype.code, false, target.out], target.device);
    } finally {
      uploaded.destroy();
    }
  });

/**
 * An array of zeros.
 * @function
 * @type {T.Filler}
 */
export const zeros = (shape, options) =>
  during("zeros", () => {
    const target = plainTarget(shape, options, Float32Array);
    return target.out === undefined && !recordingDevice() ? allocate(target) : filling(target)`${0}`;
  });

/**
 * An array of ones.
 * @function
 * @type {T.Filler}
 */
export const ones = (shape, options) => during("ones", () => filling(plainTarget(shape, options, Float32Array))`${1}`);

/**
 * An array with this value in every element. A number makes f64. A GPU array is broadcast to the shape, and gives its type.
 * @function
 * @type {T.Full}
 */
export const full = (shape, value, options) =>
  during("full", () => {
    const target = plainTarget(shape, options, classOfValue(value), value);
    checkElement("value", value, target);
    return filling(target)`${value}`;
  });

/**
 * The n × n identity matrix.
 * @function
 * @type {T.Maker<2, [n: number]>}
 */
export const eye = (n, options) =>
  during("eye", () => {
    checkCount("n", n, MAX_SIZE);
    return filling(plainTarget([n, n], options, Float32Array))`row == col`;
  });

/**
 * From `start` up to but not including `stop`, in f64 and in steps of 1 by default. A single number is `stop`, from 0.
 * @function
 * @type {T.Counter<[stop: number]> & T.Counter<[start: number, stop: number]>
 *   & T.Counter<[start: number, stop: number, step: number | undefined]>}
 */
export const arange = (/** @type {any[]} */ ...args) =>
  during("arange", () => {
    while (args.length > 1 && args.at(-1) === undefined) args.pop();
    const options = args.length > 1 && typeof args.at(-1) === "object" ? args.pop() : args[3];
    const [start, stop, step = 1] = args.length === 1 ? [0, ...args] : args;
    checkFinite({ start, stop, step });
    if (step === 0) throw invalid("step must not be 0");
    const count = Math.max(Math.ceil((stop - start) / step), 0);
    checkCount("the number of steps", count, MAX_SIZE);
    const target = plainTarget(count, options, Float64Array);
    for (const at of count > 0 ? [0, Math.min(1, count - 1), count - 1] : [])
      checkElement(`element ${at}`, start + at * step, target);
    return filling(target)`${start} + col * ${step}`;
  });

/**
 * `count` evenly spaced numbers in f64, from `start` to exactly `stop`.
 * @function
 * @type {T.Counter<[start: number, stop: number, count: number]>}
 */
export const linspace = (start, stop, count, options) =>
  during("linspace", () => {
    checkFinite({ start, stop });
    checkCount("count", count, MAX_SIZE);
    const [target, steps] = [plainTarget(count, options, Float64Array), Math.max(count - 1, 1)];
    checkFinite({ "stop − start": stop - start });
    checkElement("start", start, target);
    checkElement("stop", stop, target);
    return filling(target)`col == ${steps} ? ${stop} : ${start} + col * ${(stop - start) / steps}`;
  });

/** @type {(name: "uniform" | "normal") => T.Drawing} */
const drawing = (name) => (shape, options) =>
  during(`random.${name}`, () => {
    const given = optionsOf(options, "seed", "dtype", "device", "out");
    const { out, dtype, device, shape: sizes } = targetOf(shape, given, Float32Array, given.seed);
    let { seed = Math.floor(Math.random() * 2 ** 53) } = given;
    // A number would be frozen into a program, which would then draw the same on every run.
    if (given.seed === undefined && recordingDevice())
      seed = upload({ shape: [1], dtype: dtypeOfClass(Uint32Array), device }, Uint32Array.of(seed));
    if (!Region.of(seed) && !Number.isSafeInteger(seed))
      throw invalid(`seed must be a safe integer or a GpuVector; received ${summary(seed)}`);
    const words = Region.of(seed) ? [seed, 0] : [seed >>> 0, Math.floor(seed / WORD) >>> 0];
    return compute("draw", [sizes, dtype.code, name === "normal", ...words, out], device);
  });

/** Random numbers, made on the GPU. `seed` is an integer, or a one-element vector that each call moves on. */
export const random = {
  /** From 0 up to, but not including, 1. */
  uniform: /* @__PURE__ */ drawing("uniform"),
  /** With a mean of 0 and a standard deviation of 1. */
  normal: /* @__PURE__ */ drawing("normal"),
};
