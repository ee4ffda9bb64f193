// Windows, which fade a stretch of a signal in and out before its spectrum is taken. They are computed on the host, in f64.

import { dtypeOfClass } from "../arrays/dtypes.js";
import { during, failure, invalid, summary } from "../errors.js";
import { flagOf } from "./composing.js";
import { optionsOf } from "./compute.js";
import { array } from "./making.js";
import { isInteger } from "./promotion.js";
import { lengthOf } from "./transforming.js";

/**
 * @import * as T from "./signal-types.js"
 * @typedef {(place: number, half: number) => number} Curve Its height at a place from -1 to 1. That is `half` samples each way.
 */

const MAX_LENGTH = 2 ** 26;

/** @type {(...weights: number[]) => Curve} */
const sumOfCosines =
  (...weights) =>
  (place) =>
    weights.reduce((sum, weight, k) => sum + weight * Math.cos(Math.PI * k * place), 0);

/**
 * Those that take no parameter.
 * @type {Record<string, Curve>}
 */
export const CURVES = {
  hann: /* @__PURE__ */ sumOfCosines(0.5, 0.5),
  hamming: /* @__PURE__ */ sumOfCosines(0.54, 0.46),
  blackman: /* @__PURE__ */ sumOfCosines(0.42, 0.5, 0.08),
  blackmanHarris: /* @__PURE__ */ sumOfCosines(0.35875, 0.48829, 0.14128, 0.01168),
  bartlett: (place) => 1 - Math.abs(place),
  boxcar: () => 1,
};

/**
 * One that is not symmetric is the start of one that is a sample longer, so that copies of it add up evenly.
 * @type {(curve: Curve, length: number, isSymmetric: boolean) => Float64Array}
 */
export function sampled(curve, length, isSymmetric) {
  if (length > MAX_LENGTH) throw failure("TOO_LARGE", `a window has at most ${MAX_LENGTH} samples; received ${length}`);
  const half = (isSymmetric ? length - 1 : length) / 2;
  return new Float64Array(length).map((_, at) => (length === 1 ? 1 : curve((at - half) / half, half)));
}

/** @type {(n: unknown, given: Record<string, any>, curve: Curve) => any} */
function made(n, { sym, dtype, ...rest }, curve) {
  const Class = dtype ?? rest.out?.dtype ?? Float32Array;
  if (isInteger(dtypeOfClass(Class))) throw invalid("dtype must be a type of floats");
  return array(sampled(curve, lengthOf("n", n), flagOf("sym", sym) ?? true), { ...rest, dtype: Class });
}

const OPTIONS = ["sym", "dtype", "device", "out"];

/** @type {(name: string) => T.Window} */
const plain = (name) => (n, options) => during(name, () => made(n, optionsOf(options, ...OPTIONS), CURVES[name]));

/** @type {(name: string, parameter: string, most: number, curveFor: (value: number) => Curve) => any} */
const shaped =
  (name, parameter, most, curveFor) =>
  (/** @type {unknown} */ n, /** @type {any} */ value, /** @type {unknown} */ options) =>
    during(name, () => {
      if (typeof value !== "number" || !(value >= 0 && value <= most))
        throw invalid(`${parameter} must be a number from 0 to ${most}; received ${summary(value)}`);
      return made(n, optionsOf(options, ...OPTIONS), curveFor(value));
    });

/** @type {(x: number) => number} The modified Bessel function I₀, by its series. */
function bessel(x) {
  let sum = 1;
  for (let [k, term] = [1, 1]; term > sum * Number.EPSILON; k++) {
    term *= (x / (2 * k)) ** 2;
    sum += term;
  }
  return sum;
}

/** Beyond this, `bessel` overflows. */
const LARGEST_BETA = 700;

/**
 * The usual window. Like all of them it is in f32, and symmetric unless `sym` is false, which suits spectra.
 * @function
 * @type {T.Window}
 */
export const hann = /* @__PURE__ */ plain("hann");

/**
 * Like `hann`, but its ends are 0.08.
 * @function
 * @type {T.Window}
 */
export const hamming = /* @__PURE__ */ plain("hamming");

/**
 * It leaks less than `hann` into far frequencies, and blurs near ones more.
 * @function
 * @type {T.Window}
 */
export const blackman = /* @__PURE__ */ plain("blackman");

/**
 * It leaks still less than `blackman`.
 * @function
 * @type {T.Window}
 */
export const blackmanHarris = /* @__PURE__ */ plain("blackmanHarris");

/**
 * A triangle.
 * @function
 * @type {T.Window}
 */
export const bartlett = /* @__PURE__ */ plain("bartlett");

/**
 * Ones.
 * @function
 * @type {T.Window}
 */
export const boxcar = /* @__PURE__ */ plain("boxcar");

/**
 * A bell whose standard deviation is `std` samples. Its peak is 1, so divide by its sum to blur with it.
 * @function
 * @type {T.Window<[std: number]>}
 */
export const gaussian = /* @__PURE__ */ shaped(
  "gaussian",
  "std",
  MAX_LENGTH,
  (std) => (place, half) => (place === 0 ? 1 : Math.exp(-(((place * half) / std) ** 2) / 2)),
);

/**
 * A larger `beta` leaks less, and blurs more.
 * @function
 * @type {T.Window<[beta: number]>}
 */
export const kaiser = /* @__PURE__ */ shaped("kaiser", "beta", LARGEST_BETA, (beta) => {
  const peak = bessel(beta);
  return (place) => bessel(beta * Math.sqrt(1 - place ** 2)) / peak;
});

/**
 * Flat in the middle, while the fraction `alpha` of it fades as `hann` does.
 * @function
 * @type {T.Window<[alpha: number]>}
 */
export const tukey = /* @__PURE__ */ shaped("tukey", "alpha", 1, (alpha) => (place, half) => {
  const beyond = Math.abs(place) - (1 - alpha);
  return beyond > 0 ? CURVES.hann(beyond / alpha, half) : 1;
});
