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
 * @typedef {{ isInverse?: boolean, real?: "input" | "result" }} Kind If one side is real, the other is only its first half.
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
 * The spectrum along `axis`, by default the last, which is first cut or padded with zeros to `n`.
 * @function
 * @type {T.Fourier<"complex", "one">}
 */
export const fft = /* @__PURE__ */ alongOneAxis("fft", {});

/**
 * The inverse of `fft`.
 * @function
 * @type {T.Fourier<"complex", "one">}
 */
export const ifft = /* @__PURE__ */ alongOneAxis("ifft", { isInverse: true });

/**
 * The first ⌊n / 2⌋ + 1 terms of a real signal's spectrum. The others are their conjugates.
 * @function
 * @type {T.Fourier<"from real", "one">}
 */
export const rfft = /* @__PURE__ */ alongOneAxis("rfft", { real: "input" });

/**
 * The inverse of `rfft`. `n` is the signal's length, and must be given if that is odd.
 * @function
 * @type {T.Fourier<"to real", "one">}
 */
export const irfft = /* @__PURE__ */ alongOneAxis("irfft", { real: "result", isInverse: true });

/**
 * The real spectrum of a signal whose second half mirrors its first, which is x. `n` is as for `irfft`.
 * @function
 * @type {typeof irfft}
 */
export const hfft = /* @__PURE__ */ alongOneAxis("hfft", { real: "result" });

/**
 * The inverse of `hfft`.
 * @function
 * @type {typeof rfft}
 */
export const ihfft = /* @__PURE__ */ alongOneAxis("ihfft", { real: "input", isInverse: true });

/**
 * The spectrum along `axes`, by default all. They are first cut or padded with zeros to `shape`.
 * @function
 * @type {T.Fourier<"complex", "several">}
 */
export const fftn = /* @__PURE__ */ alongAxes("fftn", {});

/**
 * The inverse of `fftn`.
 * @function
 * @type {T.Fourier<"complex", "several">}
 */
export const ifftn = /* @__PURE__ */ alongAxes("ifftn", { isInverse: true });

/**
 * `fftn` of a real array, with the last of the axes halved as by `rfft`.
 * @function
 * @type {T.Fourier<"from real", "several">}
 */
export const rfftn = /* @__PURE__ */ alongAxes("rfftn", { real: "input" });

/**
 * The inverse of `rfftn`. `shape` must be given if its last size is odd.
 * @function
 * @type {T.Fourier<"to real", "several">}
 */
export const irfftn = /* @__PURE__ */ alongAxes("irfftn", { real: "result", isInverse: true });

/**
 * `fftn`, by default along the last two axes.
 * @function
 * @type {typeof fftn}
 */
export const fft2 = /* @__PURE__ */ alongAxes("fft2", {}, 2);

/**
 * The inverse of `fft2`.
 * @function
 * @type {typeof ifftn}
 */
export const ifft2 = /* @__PURE__ */ alongAxes("ifft2", { isInverse: true }, 2);

/**
 * `rfftn`, by default along the last two axes.
 * @function
 * @type {typeof rfftn}
 */
export const rfft2 = /* @__PURE__ */ alongAxes("rfft2", { real: "input" }, 2);

/**
 * The inverse of `rfft2`.
 * @function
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
 * The frequency of each term of `fft`, for n samples that are `d` apart. They are in f64.
 * @function
 * @type {T.Frequencies}
 */
export const fftfreq = /* @__PURE__ */ frequencies("fftfreq", false);

/**
 * The same for `rfft`.
 * @function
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
 * Moves the frequency 0 to the middle of `axes`, by default all.
 * @function
 * @type {T.Shift}
 */
export const fftshift = /* @__PURE__ */ shifting("fftshift", 1);

/**
 * The inverse of `fftshift`.
 * @function
 * @type {T.Shift}
 */
export const ifftshift = /* @__PURE__ */ shifting("ifftshift", -1);

/**
 * The first length from n on that is among the quickest to transform, for a signal that may be padded.
 * @type {(n: number) => number}
 */
export const nextFastLen = (n) => during("nextFastLen", () => quickLengthFrom(lengthOf("n", n)));
