// `fft`: discrete Fourier transforms of any length, with NumPy's names and meanings.

import { axesOf, axisOf, shown } from "../arrays/shapes.js";
import { during, invalid, summary } from "../errors.js";
import { roll } from "./arranging.js";
import { composed, operand, wordOf } from "./composing.js";
import { optionsOf } from "./compute.js";
import { filling, targetOf } from "./making.js";
import { typeOf } from "./promotion.js";
import { filledSize, halfOf, lengthOf, quickLengthFrom, transformed } from "./transforming.js";

export { dct, idct } from "./cosines.js";

/**
 * @import { AnyArray } from "./composing.js"
 * @import * as T from "./signal-types.js"
 * @import { Kind } from "./transforming.js"
 */

/** @type {(norm: unknown, isInverse: boolean, length: number) => number} */
function scaleOf(norm, isInverse, length) {
  const word = wordOf("norm", norm, ["backward", "ortho", "forward"]);
  if (word === "ortho") return 1 / Math.sqrt(length);
  return (word === "backward") === isInverse ? 1 / length : 1;
}

/**
 * The last of the axes is the one that is halved.
 * @type {(given: AnyArray, axes: number[], lengths: (number | undefined)[], kind: Kind, options: Record<string, any>) => AnyArray}
 */
function overAxes(given, axes, lengths, { isInverse = false, real }, { norm, out }) {
  if (real === "input" && typeOf(given).Complex)
    throw invalid(`x must be real; received a ${typeOf(given).name}. Complex numbers have no half spectrum: use fft`);
  const steps = axes.map((axis, at) => {
    const [size, side] = [filledSize(given, axis), at === axes.length - 1 && real];
    const length = lengths[at] ?? (side === "result" ? 2 * (size - 1) : size);
    if (length === 0) throw invalid("a spectrum of one term would give a length of 0: say which length it has");
    const kept = side === "input" ? halfOf(length) : length;
    return { axis, length, kept, isInverse, isReal: side === "result", scale: scaleOf(norm, isInverse, length) };
  });
  if (real !== "result") steps.reverse();
  let x = given;
  for (const step of steps) {
    const next = transformed(x, { ...step, out: step === steps.at(-1) ? out : undefined });
    if (x !== given) x.destroy();
    x = next;
  }
  return x;
}

/** @type {(name: string, kind: Kind) => any} */
const alongOneAxis = (name, kind) =>
  composed(name, 1, ["n", "axis", "norm", "out"], (options, given) => {
    const [x, { n, axis = -1 }] = [operand(given), options];
    return overAxes(x, [axisOf(axis, x.shape)], [n === undefined ? n : lengthOf("n", n)], kind, options);
  });

/** @type {(name: string, kind: Kind, count?: number) => any} By default it takes the last `count` axes, or all. */
const alongAxes = (name, kind, count) =>
  composed(name, 1, ["shape", "axes", "norm", "out"], (options, given) => {
    const x = operand(given);
    const lengths = [options.shape ?? []].flat().map((size) => lengthOf("each size of shape", size));
    const last = count ?? (lengths.length || x.ndim);
    if (options.axes === undefined && last > x.ndim)
      throw invalid(`it transforms ${last} axes, and x has shape ${shown(x.shape)}`);
    const axes = axesOf(options.axes ?? [...x.shape.keys()].slice(-last), x.shape);
    if (axes.length === 0) throw invalid("axes must name at least one axis");
    if (options.shape !== undefined && lengths.length !== axes.length)
      throw invalid(`shape must have a size for each of the axes ${shown(axes)}; received ${shown(lengths)}`);
    return overAxes(x, axes, lengths, kind, options);
  });

/**
 * The discrete Fourier transform along one axis, at any length.
 * @param x An array of real or complex numbers.
 * @returns Its shape with n along the axis: complex numbers in its precision. A NaN or an infinity reaches all of its
 *   line, and no other.
 * @throws `INVALID_ARGUMENT` if the axis has no elements.
 * @python np.fft.fft, scipy.fft.fft
 * @job fast Fourier transform, spectrum, DFT
 * @see fft.rfft, fft.fftfreq
 * @example
 * const spectrum = fft.fft(array([1, 2, 3, 4]));
 * console.log(await expr`re(${spectrum})`.toArray(), await expr`im(${spectrum})`.toArray()); // ≈ [10, -2, -2, -2] [0, 2, 0, -2]
 * @type {T.Fourier<"complex", "one">}
 */
export const fft = /* @__PURE__ */ alongOneAxis("fft", {});

/**
 * The inverse of `fft.fft`.
 * @param x A spectrum, of real or complex numbers.
 * @returns Its shape with n along the axis: complex numbers in its precision.
 * @throws `INVALID_ARGUMENT` if the axis has no elements.
 * @python np.fft.ifft
 * @job inverse Fourier transform
 * @example
 * console.log(await expr`re(${fft.ifft(fft.fft(array([1, 2, 3])))})`.toArray()); // ≈ [1, 2, 3]
 * @type {T.Fourier<"complex", "one">}
 */
export const ifft = /* @__PURE__ */ alongOneAxis("ifft", { isInverse: true });

/**
 * The Fourier transform of a real signal, for the frequencies that are not negative.
 *
 * The other terms are their conjugates.
 * @param x An array of real numbers.
 * @returns Its shape with ⌊n / 2⌋ + 1 along the axis: complex numbers in its precision.
 * @throws `INVALID_ARGUMENT` if x is complex, or the axis has no elements.
 * @python np.fft.rfft
 * @job frequencies of a sound, spectrum
 * @see fft.rfftfreq
 * @example
 * console.log(await expr`abs(${fft.rfft(array([0, 1, 0, -1]))})`.toArray()); // ≈ [0, 2, 0]
 * @type {T.Fourier<"from real", "one">}
 */
export const rfft = /* @__PURE__ */ alongOneAxis("rfft", { real: "input" });

/**
 * The inverse of `fft.rfft`.
 * @param x The first half of a real signal's spectrum.
 * @option n The signal's length. By default it is 2 · (terms − 1), so it must be given if it is odd.
 * @returns The shape of x with n along the axis: real numbers in its precision.
 * @throws `INVALID_ARGUMENT` if x has one term, and n is left out.
 * @python np.fft.irfft
 * @example
 * console.log(await fft.irfft(fft.rfft(array([1, 2, 3])), { n: 3 }).toArray()); // ≈ [1, 2, 3]
 * @type {T.Fourier<"to real", "one">}
 */
export const irfft = /* @__PURE__ */ alongOneAxis("irfft", { real: "result", isInverse: true });

/**
 * The real spectrum of a signal whose second half mirrors its first, conjugated.
 * @param x That first half.
 * @option n The whole signal's length. By default it is 2 · (terms − 1), so it must be given if it is odd.
 * @returns The shape of x with n along the axis: real numbers in its precision.
 * @throws `INVALID_ARGUMENT` if x has one term, and n is left out.
 * @python np.fft.hfft
 * @example
 * console.log(await fft.hfft(array([1, 2, 3])).toArray()); // ≈ [8, -2, 0, -2]
 * @type {typeof irfft}
 */
export const hfft = /* @__PURE__ */ alongOneAxis("hfft", { real: "result" });

/**
 * The inverse of `fft.hfft`.
 * @param x A real spectrum.
 * @returns Its shape with ⌊n / 2⌋ + 1 along the axis: complex numbers in its precision.
 * @throws `INVALID_ARGUMENT` if x is complex, or the axis has no elements.
 * @python np.fft.ihfft
 * @example
 * console.log(await expr`re(${fft.ihfft(array([8, -2, 0, -2]))})`.toArray()); // ≈ [1, 2, 3]
 * @type {typeof rfft}
 */
export const ihfft = /* @__PURE__ */ alongOneAxis("ihfft", { real: "input", isInverse: true });

/**
 * The Fourier transform along several axes.
 * @param x An array of real or complex numbers.
 * @returns Its shape, or `shape` along those axes: complex numbers in its precision.
 * @throws `INVALID_ARGUMENT` if one of them has no elements.
 * @python np.fft.fftn
 * @example
 * console.log(await expr`re(${fft.fftn(array([[1, 2], [3, 4]]))})`.toArray()); // ≈ [[10, -2], [-4, 0]]
 * @type {T.Fourier<"complex", "several">}
 */
export const fftn = /* @__PURE__ */ alongAxes("fftn", {});

/**
 * The inverse of `fft.fftn`.
 * @param x A spectrum, of real or complex numbers.
 * @returns Its shape, or `shape` along those axes: complex numbers in its precision.
 * @throws `INVALID_ARGUMENT` if one of them has no elements.
 * @python np.fft.ifftn
 * @example
 * console.log(await expr`re(${fft.ifftn(array([[10, -2], [-4, 0]]))})`.toArray()); // ≈ [[1, 2], [3, 4]]
 * @type {T.Fourier<"complex", "several">}
 */
export const ifftn = /* @__PURE__ */ alongAxes("ifftn", { isInverse: true });

/**
 * The Fourier transform of a real array along several axes.
 * @param x An array of real numbers.
 * @returns Complex numbers in its precision. The last of the axes has ⌊n / 2⌋ + 1 of them, as from `fft.rfft`.
 * @throws `INVALID_ARGUMENT` if x is complex, or an axis has no elements.
 * @python np.fft.rfftn
 * @example
 * console.log(fft.rfftn(ones([2, 3, 8])).shape); // → [2, 3, 5]
 * @type {T.Fourier<"from real", "several">}
 */
export const rfftn = /* @__PURE__ */ alongAxes("rfftn", { real: "input" });

/**
 * The inverse of `fft.rfftn`.
 * @param x Half a spectrum, as that gives it.
 * @option shape The result's sizes along the axes. By default the last is 2 · (terms − 1), so this must be given if
 *   that is odd.
 * @returns Real numbers of that shape, in the precision of x.
 * @throws `INVALID_ARGUMENT` if an axis has no elements.
 * @python np.fft.irfftn
 * @example
 * const spectrum = fft.rfftn(array([[1, 2, 3], [4, 5, 6]]));
 * console.log(await fft.irfftn(spectrum, { shape: [2, 3] }).toArray()); // ≈ [[1, 2, 3], [4, 5, 6]]
 * @type {T.Fourier<"to real", "several">}
 */
export const irfftn = /* @__PURE__ */ alongAxes("irfftn", { real: "result", isInverse: true });

/**
 * The Fourier transform of a picture, or of each matrix.
 * @param x Real or complex numbers, of shape [..., m, n].
 * @option axes By default the last two.
 * @returns Its shape, or `shape` along those axes: complex numbers in its precision.
 * @throws `INVALID_ARGUMENT` if x is a vector.
 * @python np.fft.fft2
 * @job 2D FFT
 * @example
 * console.log(await expr`re(${fft.fft2(array([[1, 2], [3, 4]]))})`.toArray()); // ≈ [[10, -2], [-4, 0]]
 * @type {typeof fftn}
 */
export const fft2 = /* @__PURE__ */ alongAxes("fft2", {}, 2);

/**
 * The inverse of `fft.fft2`.
 * @param x A spectrum of shape [..., m, n].
 * @option axes By default the last two.
 * @returns Its shape, or `shape` along those axes: complex numbers in its precision.
 * @throws `INVALID_ARGUMENT` if x is a vector.
 * @python np.fft.ifft2
 * @example
 * console.log(await expr`re(${fft.ifft2(array([[10, -2], [-4, 0]]))})`.toArray()); // ≈ [[1, 2], [3, 4]]
 * @type {typeof ifftn}
 */
export const ifft2 = /* @__PURE__ */ alongAxes("ifft2", { isInverse: true }, 2);

/**
 * The Fourier transform of a real picture, or of each real matrix.
 * @param x Real numbers, of shape [..., m, n].
 * @option axes By default the last two.
 * @returns Shape [..., m, ⌊n / 2⌋ + 1]: complex numbers in the precision of x.
 * @throws `INVALID_ARGUMENT` if x is complex, or a vector.
 * @python np.fft.rfft2
 * @example
 * console.log(await expr`re(${fft.rfft2(ones([2, 4]))})`.toArray()); // ≈ [[8, 0, 0], [0, 0, 0]]
 * @type {typeof rfftn}
 */
export const rfft2 = /* @__PURE__ */ alongAxes("rfft2", { real: "input" }, 2);

/**
 * The inverse of `fft.rfft2`.
 * @param x Half a spectrum, as that gives it.
 * @option shape The result's sizes along the axes. By default the last is 2 · (terms − 1), so this must be given if
 *   that is odd.
 * @option axes By default the last two.
 * @returns Real numbers of that shape, in the precision of x.
 * @throws `INVALID_ARGUMENT` if x is a vector.
 * @python np.fft.irfft2
 * @example
 * console.log(await fft.irfft2(fft.rfft2(array([[1, 2], [3, 4]]))).toArray()); // ≈ [[1, 2], [3, 4]]
 * @type {typeof irfftn}
 */
export const irfft2 = /* @__PURE__ */ alongAxes("irfft2", { real: "result", isInverse: true }, 2);

/** @type {(name: string, isHalf: boolean) => T.Frequencies} */
const frequencies = (name, isHalf) => (n, options) =>
  during(name, () => {
    const given = optionsOf(options, "d", "dtype", "device", "out");
    const [length, { d = 1 }] = [lengthOf("n", n), given];
    if (!Number.isFinite(d) || d === 0)
      throw invalid(`d must be a finite number that is not 0; received ${summary(d)}`);
    const fill = filling(targetOf(isHalf ? halfOf(length) : length, given, Float64Array));
    return fill`(col < ${isHalf ? length : length / 2} ? col : col - ${length}) * ${1 / (length * d)}`;
  });

/**
 * The frequency of each term of `fft.fft`.
 * @param n The number of samples.
 * @returns A vector of n, in f64: from 0 up, and then the negative ones.
 * @python np.fft.fftfreq
 * @example
 * console.log(await fft.fftfreq(4, { d: 0.25 }).toArray()); // → [0, 1, -2, -1]
 * @type {T.Frequencies}
 */
export const fftfreq = /* @__PURE__ */ frequencies("fftfreq", false);

/**
 * The frequency of each term of `fft.rfft`.
 * @param n The number of samples.
 * @returns A vector of ⌊n / 2⌋ + 1, in f64.
 * @python np.fft.rfftfreq
 * @example
 * console.log(await fft.rfftfreq(4, { d: 1 / 8000 }).toArray()); // → [0, 2000, 4000]
 * @type {T.Frequencies}
 */
export const rfftfreq = /* @__PURE__ */ frequencies("rfftfreq", true);

/** @type {(name: string, direction: number) => any} */
const shifting = (name, direction) =>
  composed(name, 1, ["axes", "out"], (options, given) => {
    const x = operand(given);
    const axis = axesOf(options.axes, x.shape);
    const shifts = axis.map((at) => direction * Math.floor(x.shape[at] / 2));
    return roll(x, shifts, { axis });
  });

/**
 * Moves the frequency 0 to the middle of a spectrum.
 * @param x Any array.
 * @option axes One axis or a list, by default all.
 * @returns A new array of the same shape and type.
 * @python np.fft.fftshift
 * @example
 * console.log(await fft.fftshift(array([0, 1, 2, -2, -1])).toArray()); // → [-2, -1, 0, 1, 2]
 * @type {T.Shift}
 */
export const fftshift = /* @__PURE__ */ shifting("fftshift", 1);

/**
 * The inverse of `fft.fftshift`.
 * @param x Any array.
 * @option axes One axis or a list, by default all.
 * @returns A new array of the same shape and type.
 * @python np.fft.ifftshift
 * @example
 * console.log(await fft.ifftshift(array([-2, -1, 0, 1, 2])).toArray()); // → [0, 1, 2, -2, -1]
 * @type {T.Shift}
 */
export const ifftshift = /* @__PURE__ */ shifting("ifftshift", -1);

/**
 * A length that is among the quickest to transform, for a signal that may be padded.
 * @param n The least length that will do.
 * @returns A plain number, from n on.
 * @python scipy.fft.next_fast_len
 * @example
 * console.log(fft.nextFastLen(1009)); // → 1024
 * @type {(n: number) => number}
 */
export const nextFastLen = (n) => during("nextFastLen", () => quickLengthFrom(lengthOf("n", n)));
