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
 * Copies numbers to the GPU, as a new array.
 * @param data A number, a typed array, nested lists, or a list of typed rows.
 * @option shape Arranges the same elements, row after row, in another way. By default the shape is that of the lists.
 * @returns An array of that shape. Plain numbers become f64. A typed array keeps its type, except that `Int8Array` and
 *   `Uint16Array` become f32.
 * @throws `INVALID_ARGUMENT` for a short row, a value that is no number, or one that the type cannot hold. The message
 *   says where it is.
 * @python np.array, np.asarray, np.frombuffer, torch.tensor
 * @job upload, create a matrix, create a vector, tensor from data
 * @example
 * console.log(array([[1, 2], [3, 4]]).description); // → 2 × 2 of Float64Array
 * console.log(await array(Float32Array.of(1, 2, 3, 4), { shape: [2, 2] }).toArray()); // → [[1, 2], [3, 4]]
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
 *
 * It costs nothing if it is overwritten before it is read.
 * @param shape A length, or a list of sizes.
 * @returns An array of that shape, in f32.
 * @throws `TOO_LARGE` if the device cannot hold it in one buffer.
 * @python np.zeros, np.zeros_like, np.empty
 * @job allocate
 * @example
 * console.log(await zeros([2, 3]).toArray()); // → [[0, 0, 0], [0, 0, 0]]
 * @type {T.Filler}
 */
export const zeros = (shape, options) =>
  during("zeros", () => {
    const target = plainTarget(shape, options, Float32Array);
    return target.out === undefined && !recordingDevice() ? allocate(target) : filling(target)`${0}`;
  });

/**
 * An array of ones.
 * @param shape A length, or a list of sizes.
 * @returns An array of that shape, in f32.
 * @throws `TOO_LARGE` if the device cannot hold it in one buffer.
 * @python np.ones, np.ones_like
 * @example
 * console.log(await ones(3).toArray()); // → [1, 1, 1]
 * @type {T.Filler}
 */
export const ones = (shape, options) => during("ones", () => filling(plainTarget(shape, options, Float32Array))`${1}`);

/**
 * An array with one value in every element.
 * @param shape A length, or a list of sizes.
 * @param value A number, or a GPU array that broadcasts to the shape.
 * @returns An array of that shape: f64 for a plain number, and else in the value's type.
 * @throws `INVALID_ARGUMENT` if the type cannot hold the value.
 * @python np.full, np.full_like
 * @job fill, constant
 * @example
 * console.log(await full([2, 2], 7).toArray()); // → [[7, 7], [7, 7]]
 * @type {T.Full}
 */
export const full = (shape, value, options) =>
  during("full", () => {
    const target = plainTarget(shape, options, classOfValue(value), value);
    checkElement("value", value, target);
    return filling(target)`${value}`;
  });

/**
 * The identity matrix.
 * @param n The number of its rows, and of its columns.
 * @returns An n × n matrix, in f32.
 * @python np.eye, np.identity
 * @example
 * console.log(await eye(2).toArray()); // → [[1, 0], [0, 1]]
 * @type {T.Maker<2, [n: number]>}
 */
export const eye = (n, options) =>
  during("eye", () => {
    checkCount("n", n, MAX_SIZE);
    return filling(plainTarget([n, n], options, Float32Array))`row == col`;
  });

/**
 * Counts from one number up to another, in even steps.
 * @param [start] The first number, by default 0.
 * @param stop Where it ends, which is not included. A single argument is this one.
 * @param [step] By default 1. It may be negative.
 * @returns A vector of ⌈(stop − start) / step⌉ numbers, in f64.
 * @throws `INVALID_ARGUMENT` if `step` is 0, or a number is not finite.
 * @python np.arange
 * @job range, sequence
 * @example
 * console.log(await arange(3).toArray()); // → [0, 1, 2]
 * console.log(await arange(10, 0, -4).toArray()); // → [10, 6, 2]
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
 * Evenly spaced numbers between two ends.
 * @param start The first.
 * @param stop The last, which is met exactly.
 * @param count How many there are.
 * @returns A vector of that many, in f64.
 * @throws `INVALID_ARGUMENT` if an end is not finite.
 * @python np.linspace
 * @example
 * console.log(await linspace(0, 1, 5).toArray()); // → [0, 0.25, 0.5, 0.75, 1]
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

/** Random numbers, made on the GPU by Threefry-2x32. They are not for cryptography. */
export const random = {
  /**
   * Random numbers from 0 up to, but not including, 1.
   *
   * The same seed gives the same numbers on every device, row after row whatever the shape. They are not for
   * cryptography.
   * @param shape A length, or a list of sizes.
   * @returns An array of that shape, in f32. `dtype` may ask for f64.
   * @python np.random.random, np.random.rand, np.random.uniform
   * @example
   * const x = random.uniform(100_000, { seed: 1 });
   * console.log((await mean(x).item()).toFixed(1)); // → 0.5
   */
  uniform: /* @__PURE__ */ drawing("uniform"),
  /**
   * Random numbers from the normal distribution, with a mean of 0 and a standard deviation of 1.
   *
   * For one seed, their last digits may differ between devices. They are not for cryptography.
   * @param shape A length, or a list of sizes.
   * @returns An array of that shape, in f32. `dtype` may ask for f64.
   * @python np.random.normal, np.random.randn, np.random.standard_normal
   * @job Gaussian noise
   * @example
   * const x = random.normal(100_000, { seed: 1 });
   * console.log((await std(x).item()).toFixed(1)); // → 1.0
   */
  normal: /* @__PURE__ */ drawing("normal"),
};
