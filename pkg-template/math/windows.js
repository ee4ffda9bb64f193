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
 * Hann's window, the usual one for fading a stretch of a signal in and out.
 * @param n The number of samples, up to 2²⁶.
 * @returns A vector of n, in f32.
 * @python np.hanning, scipy.signal.windows.hann
 * @example
 * console.log(await signal.hann(5).toArray()); // ≈ [0, 0.5, 1, 0.5, 0]
 * @type {T.Window}
 */
export const hann = /* @__PURE__ */ plain("hann");

/**
 * Hamming's window, which is like Hann's but ends at 0.08.
 * @param n The number of samples, up to 2²⁶.
 * @returns A vector of n, in f32.
 * @python np.hamming, scipy.signal.windows.hamming
 * @example
 * console.log(await signal.hamming(5).toArray()); // ≈ [0.08, 0.54, 1, 0.54, 0.08]
 * @type {T.Window}
 */
export const hamming = /* @__PURE__ */ plain("hamming");

/**
 * Blackman's window, which leaks less than Hann's into far frequencies, and blurs near ones more.
 * @param n The number of samples, up to 2²⁶.
 * @returns A vector of n, in f32.
 * @python np.blackman, scipy.signal.windows.blackman
 * @example
 * console.log(await signal.blackman(5).toArray()); // ≈ [0, 0.34, 1, 0.34, 0]
 * @type {T.Window}
 */
export const blackman = /* @__PURE__ */ plain("blackman");

/**
 * The Blackman–Harris window, which leaks still less than Blackman's.
 * @param n The number of samples, up to 2²⁶.
 * @returns A vector of n, in f32.
 * @python scipy.signal.windows.blackmanharris
 * @example
 * console.log(await signal.blackmanHarris(5).toArray()); // ≈ [0, 0.217, 1, 0.217, 0]
 * @type {T.Window}
 */
export const blackmanHarris = /* @__PURE__ */ plain("blackmanHarris");

/**
 * A window in the shape of a triangle.
 * @param n The number of samples, up to 2²⁶.
 * @returns A vector of n, in f32.
 * @python np.bartlett, scipy.signal.windows.bartlett
 * @example
 * console.log(await signal.bartlett(5).toArray()); // → [0, 0.5, 1, 0.5, 0]
 * @type {T.Window}
 */
export const bartlett = /* @__PURE__ */ plain("bartlett");

/**
 * A window of ones.
 * @param n The number of samples, up to 2²⁶.
 * @returns A vector of n, in f32.
 * @python scipy.signal.windows.boxcar
 * @example
 * console.log(await signal.boxcar(3).toArray()); // → [1, 1, 1]
 * @type {T.Window}
 */
export const boxcar = /* @__PURE__ */ plain("boxcar");

/**
 * A window in the shape of a bell.
 *
 * Its peak is 1, so divide by its sum to blur with it.
 * @param n The number of samples, up to 2²⁶.
 * @param std Its standard deviation, in samples.
 * @returns A vector of n, in f32.
 * @python scipy.signal.windows.gaussian
 * @example
 * console.log(await signal.gaussian(3, 1).toArray()); // ≈ [0.607, 1, 0.607]
 * @type {T.Window<[std: number]>}
 */
export const gaussian = /* @__PURE__ */ shaped(
  "gaussian",
  "std",
  MAX_LENGTH,
  (std) => (place, half) => (place === 0 ? 1 : Math.exp(-(((place * half) / std) ** 2) / 2)),
);

/**
 * Kaiser's window, with a number that trades leaking for blurring.
 * @param n The number of samples, up to 2²⁶.
 * @param beta From 0 to 700. A larger one leaks less, and blurs more.
 * @returns A vector of n, in f32.
 * @python np.kaiser, scipy.signal.windows.kaiser
 * @example
 * console.log(await signal.kaiser(3, 2).toArray()); // ≈ [0.439, 1, 0.439]
 * @type {T.Window<[beta: number]>}
 */
export const kaiser = /* @__PURE__ */ shaped("kaiser", "beta", LARGEST_BETA, (beta) => {
  const peak = bessel(beta);
  return (place) => bessel(beta * Math.sqrt(1 - place ** 2)) / peak;
});

/**
 * Tukey's window, which is flat in the middle and fades at its ends as Hann's does.
 * @param n The number of samples, up to 2²⁶.
 * @param alpha The share of it that fades, from 0 to 1.
 * @returns A vector of n, in f32.
 * @python scipy.signal.windows.tukey
 * @example
 * console.log(await signal.tukey(5, 0.5).toArray()); // ≈ [0, 1, 1, 1, 0]
 * @type {T.Window<[alpha: number]>}
 */
export const tukey = /* @__PURE__ */ shaped("tukey", "alpha", 1, (alpha) => (place, half) => {
  const beyond = Math.abs(place) - (1 - alpha);
  return beyond > 0 ? CURVES.hann(beyond / alpha, half) : 1;
});
