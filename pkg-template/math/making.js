// The functions that make an array from nothing.

import { DTYPES, dtypeOfClass } from "../arrays/dtypes.js";
import { Region } from "../arrays/region.js";
import { Storage } from "../arrays/storage.js";
import { checkCount, during, invalid, summary } from "../errors.js";
import { checkRecordingDevice, recordingDevice } from "../recording.js";
import { asResult, compute, deviceOf, optionsOf } from "./compute.js";
import { stepsOf } from "./expr.js";
import { flatten } from "./lists.js";
import { arrayAround } from "./results.js";

/**
 * @import { Dtype, HostArray } from "../arrays/dtypes.js"
 * @import * as T from "./types.js"
 */

/** @typedef {{ shape: number[], dtype: Dtype, device: GPUDevice, out: unknown }} Target The array that is to be made. */

const MAX_SIZE = 2 ** 31 - 1;

/** @param {unknown} given */
function shapeOf(given) {
  const shape = typeof given === "number" ? [given] : given;
  if (!Array.isArray(shape) || shape.length < 1 || shape.length > 3)
    throw invalid(`shape must be a length or a list of one to three sizes, such as [2, 3]; received ${summary(given)}`);
  return Array.from(shape, (size) => {
    checkCount("each size of shape", size, MAX_SIZE);
    return size;
  });
}

const countOf = (/** @type {number[]} */ shape) => shape.reduce((count, size) => count * size, 1);

/** @type {(options: Record<string, any>) => Dtype | undefined} */
const wantedType = ({ dtype, out }) => (dtype === undefined ? Region.of(out)?.dtype : dtypeOfClass(dtype));

/** @type {(shape: unknown, options: Record<string, any>, ...operands: unknown[]) => Target} */
const targetOf = (shape, options, ...operands) => ({
  shape: shapeOf(shape),
  dtype: wantedType(options) ?? dtypeOfClass(Float32Array),
  device: deviceOf([options.out, ...operands], options.device),
  out: options.out,
});

/** @type {(shape: unknown, options: unknown, ...operands: unknown[]) => Target} */
const plainTarget = (shape, options, ...operands) =>
  targetOf(shape, optionsOf(options, "dtype", "device"), ...operands);

/**
 * A template tag that fills the target with an expression, computed in f64.
 * @type {(target: Target) => (text: TemplateStringsArray, ...holes: unknown[]) => any}
 */
const filling =
  ({ shape, dtype, device, out }) =>
  (text, ...holes) =>
    compute("expr", [out, shape, dtype.code, holes.length, ...holes], { device, steps: stepsOf(text, holes.length) });

/**
 * Zeros, with no kernel.
 * @param {Omit<Target, "out">} target
 */
function allocate({ shape, dtype, device }) {
  checkRecordingDevice(device);
  return asResult(arrayAround(Storage.allocate(device, countOf(shape), dtype.bytes), dtype, shape));
}

/**
 * A new array that holds `flat` at once, even while a program is being recorded.
 * @type {(target: Omit<Target, "out">, flat: HostArray) => any}
 */
export function upload(target, flat) {
  const array = allocate(target);
  Region.of(array)?.initialise(flat);
  return array;
}

/**
 * Refuses a number that the target cannot hold.
 * @type {(name: string, value: unknown, target: Target) => void}
 */
function checkElement(name, value, { dtype }) {
  if (typeof value === "number" || typeof value === "string") flatten(value, dtype, name);
}

/**
 * The type of a GPU array or of a complex number. Anything else makes f32, as quantised weights do.
 * @param {unknown} value
 */
function typeOfValue(value) {
  const own = Region.of(value)?.dtype;
  const isOwn = (/** @type {Dtype} */ dtype) => dtype === own || (dtype.Complex && value instanceof dtype.Complex);
  return DTYPES.find(isOwn) ?? dtypeOfClass(Float32Array);
}

/** @param {Record<string, unknown>} numbers */
function checkFinite(numbers) {
  for (const [name, value] of Object.entries(numbers)) {
    if (!Number.isFinite(value)) throw invalid(`${name} must be a finite number; received ${summary(value)}`);
  }
}

/**
 * Copies nested lists, a list of typed rows or a typed array to the GPU. Plain numbers become f32 unless `dtype`
 * says otherwise. `shape` arranges the same elements, row after row, in another way.
 * @function
 * @type {<const D extends T.Data, const S extends T.Shape = never, Class extends T.Dtype = never, Out = never>(
 *   data: D, options?: { shape?: S } & T.Making<T.RankOfArray<D, S>, Class, Out>
 * ) => T.Made<T.RankOfArray<T.Settled<D>, T.Settled<S>>, T.Settled<Class>, T.Settled<Out>,
 *   T.ElementOfData<T.Settled<D>>>}
 */
export const array = (data, options) =>
  during("array", () => {
    const given = optionsOf(options, "dtype", "shape", "device");
    const { flat, shape, dtype } = flatten(data, wantedType(given), "data");
    const target = { ...targetOf(given.shape ?? shape, given), dtype };
    if (countOf(target.shape) !== countOf(shape))
      throw invalid(`shape [${target.shape.join(", ")}] does not hold the ${countOf(shape)} elements of data`);
    const uploaded = upload(target, flat);
    if (target.out === undefined && !recordingDevice()) return uploaded;
    // Each run of a program starts from a fresh copy.
    try {
      return compute("astype", [target.out, uploaded, dtype.code]);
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
    const target = plainTarget(shape, options);
    return target.out === undefined && !recordingDevice() ? allocate(target) : filling(target)`${0}`;
  });

/**
 * An array of ones.
 * @function
 * @type {T.Filler}
 */
export const ones = (shape, options) => during("ones", () => filling(plainTarget(shape, options))`${1}`);

/**
 * An array with this value in every element. A GPU array is broadcast to the shape, and gives its type.
 * @function
 * @type {T.Full}
 */
export const full = (shape, value, options) =>
  during("full", () => {
    const given = optionsOf(options, "dtype", "device");
    const target = { ...targetOf(shape, given, value), dtype: wantedType(given) ?? typeOfValue(value) };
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
    return filling(plainTarget([n, n], options))`row == col`;
  });

/**
 * From `start` up to but not including `stop`, in steps of 1 by default. A single number is `stop`, from 0.
 * @function
 * @type {T.Maker<1, [stop: number]> & T.Maker<1, [start: number, stop: number]>
 *   & T.Maker<1, [start: number, stop: number, step: number | undefined]>}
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
    const target = plainTarget(count, options);
    for (const at of count > 0 ? [0, Math.min(1, count - 1), count - 1] : [])
      checkElement(`element ${at}`, start + at * step, target);
    return filling(target)`${start} + col * ${step}`;
  });

/**
 * `count` evenly spaced numbers, from `start` to exactly `stop`.
 * @function
 * @type {T.Maker<1, [start: number, stop: number, count: number]>}
 */
export const linspace = (start, stop, count, options) =>
  during("linspace", () => {
    checkFinite({ start, stop });
    checkCount("count", count, MAX_SIZE);
    const [target, steps] = [plainTarget(count, options), Math.max(count - 1, 1)];
    checkFinite({ "stop − start": stop - start });
    checkElement("start", start, target);
    checkElement("stop", stop, target);
    return filling(target)`col == ${steps} ? ${stop} : ${start} + col * ${(stop - start) / steps}`;
  });

/** @type {(name: "uniform" | "normal") => T.Drawing} */
const drawing = (name) => (shape, options) =>
  during(`random.${name}`, () => {
    const given = optionsOf(options, "seed", "dtype", "device");
    const { out, dtype, device, shape: sizes } = targetOf(shape, given, given.seed);
    let { seed = Math.floor(Math.random() * 2 ** 53) } = given;
    // A number would be frozen into a program, which would then draw the same on every run.
    if (given.seed === undefined && recordingDevice())
      seed = upload({ shape: [1], dtype: dtypeOfClass(Uint32Array), device }, Uint32Array.of(seed));
    return compute(name, [out, sizes, dtype.code, seed], { device });
  });

/** Random numbers, made on the GPU. `seed` is an integer, or a one-element vector that each call moves on. */
export const random = {
  /** From 0 up to, but not including, 1. */
  uniform: /* @__PURE__ */ drawing("uniform"),
  /** With a mean of 0 and a standard deviation of 1. */
  normal: /* @__PURE__ */ drawing("normal"),
};
