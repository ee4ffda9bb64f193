// The short-time Fourier transform, which is the spectrum of each stretch of a signal, and its inverse.

import { viewOf } from "../arrays/handles.js";
import { axisOf, shown } from "../arrays/shapes.js";
import { checkCount, failure, invalid, summary } from "../errors.js";
import { pad } from "./arranging.js";
import { along, composed, flagOf, operand, operandOrData, wordOf } from "./composing.js";
import { compute } from "./compute.js";
import { anyExpr as expr, exprAs, inType } from "./expr.js";
import { isComputedInDouble, typeOf } from "./promotion.js";
import { filledSize, fitted, halfOf, lengthOf, lyingAlong, transformed } from "./transforming.js";
import { CURVES, sampled } from "./windows.js";

/**
 * @import { AnyArray } from "./composing.js"
 * @import * as T from "./signal-types.js"
 */

const SHARED_OPTIONS = ["fs", "window", "nperseg", "noverlap", "nfft", "boundary", "scaling"];
const USUAL_LENGTH = 256;
/** Where the squares of the windows add up to less than this share of their peak, the signal is lost. */
const LEAST_COVER = 1e-10;

/**
 * Reads what both directions share. `gain` is what a spectrum is divided by.
 * @type {(x: AnyArray, options: Record<string, any>, usual: number) =>
 *   { window: AnyArray, gain: AnyArray, nperseg: number, hop: number, fs: number }}
 */
function segmentsOf(x, { fs = 1, window: given = "hann", nperseg: wanted, noverlap, scaling }, usual) {
  if (!(Number.isFinite(fs) && fs > 0)) throw invalid(`fs must be a positive number; received ${summary(fs)}`);
  const Real = isComputedInDouble(x) ? Float64Array : Float32Array;
  const curve = typeof given === "string" && CURVES[wordOf("window", given, Object.keys(CURVES))];
  const own = operandOrData(
    curve ? sampled(curve, lengthOf("nperseg", wanted ?? usual), false) : given,
    "window",
    x,
    Real,
  );
  if (own.ndim !== 1 || typeOf(own).Complex || own.size !== (wanted ?? own.size))
    throw invalid(
      `window must be a real vector${wanted ? ` of ${wanted}, as nperseg is` : ""}; received ${own.description}`,
    );
  const [window, nperseg] = [inType(Real, own), filledSize(own, 0, "window")];
  const overlap = noverlap ?? Math.floor(nperseg / 2);
  checkCount("noverlap", overlap, nperseg - 1);
  const isDensity = wordOf("scaling", scaling, ["spectrum", "psd"]) === "psd";
  const gain = isDensity ? expr`sqrt(${fs} * ${expr.sum`${window} ** 2`})` : expr.sum`${window}`;
  return { window, gain, nperseg, hop: nperseg - overlap, fs };
}

/** @type {(given: unknown, nperseg: number) => number} */
function paddedLengthOf(given, nperseg) {
  const nfft = lengthOf("nfft", given);
  if (nfft < nperseg) throw invalid(`nfft must be at least nperseg, which is ${nperseg}; received ${nfft}`);
  return nfft;
}

/** @type {(x: AnyArray, axis: number, count: number, boundary: string) => AnyArray} With `count` more at each end. */
function extended(x, axis, count, boundary) {
  const widths = x.shape.map((_, at) => (at === axis ? [count, count] : [0, 0]));
  const by = (/** @type {"edge" | "reflect"} */ mode) => pad(x, widths, { mode });
  if (boundary === "odd") return expr`2 * ${by("edge")} - ${by("reflect")}`;
  return by(boundary === "even" ? "reflect" : "edge");
}

/**
 * The short-time Fourier transform: the spectrum of each overlapping segment of a signal.
 * @param x The signal, with any other axes.
 * @option nperseg The samples in a segment: by default 256, or the length of a window that is given as numbers.
 * @option padded Whether zeros fill the last segment. By default true; with false, it is left out.
 * @option returnOnesided Whether a real signal's spectra have only the frequencies that are not negative. By default
 *   true.
 * @option axis The signal's axis, by default the last.
 * @returns `{ f, t, Zxx }`. `f` and `t` are vectors of the frequencies and the times, in f64. `Zxx` is complex, in the
 *   precision of x: the frequencies take the place of the signal's axis, and the times are a new last one.
 * @throws `INVALID_ARGUMENT` if the signal is shorter than a segment, where SciPy only warns.
 * @python scipy.signal.stft, scipy.signal.spectrogram
 * @job spectrogram
 * @example
 * const { f, t, Zxx } = signal.stft(zeros(8000), { fs: 8000 });
 * console.log(Zxx.shape, await f.at(1).item(), await t.at(1).item()); // → [129, 64] 31.25 0.016
 * @type {T.Stft}
 */
export const stft = /* @__PURE__ */ composed(
  "stft",
  1,
  /* @__PURE__ */ SHARED_OPTIONS.concat("padded", "returnOnesided", "axis"),
  (options, given) => {
    const x = operand(given);
    const axis = axisOf(options.axis ?? -1, x.shape);
    const { window, gain, nperseg, hop, fs } = segmentsOf(x, options, USUAL_LENGTH);
    if (nperseg > filledSize(x, axis))
      throw invalid(`nperseg is ${nperseg}, which is more than the signal's length of ${x.shape[axis]}`);
    const length = paddedLengthOf(options.nfft ?? nperseg, nperseg);
    const boundary =
      options.boundary === null ? null : wordOf("boundary", options.boundary, ["zeros", "even", "odd", "constant"]);
    const edge = boundary ? Math.floor(nperseg / 2) : 0;
    const hops = (x.shape[axis] + 2 * edge - nperseg) / hop;
    const count = 1 + (flagOf("padded", options.padded) === false ? Math.floor(hops) : Math.ceil(hops));
    const total = (count - 1) * hop + nperseg;
    const whole =
      boundary && boundary !== "zeros"
        ? fitted(extended(x, axis, edge, boundary), axis, total)
        : fitted(x, axis, total, edge);

    const order = [...x.shape.keys()].with(axis, x.ndim).concat(axis);
    const segments = whole.windows(nperseg, { step: hop, axis }).transpose(order);
    const isHalf = flagOf("returnOnesided", options.returnOnesided) !== false && !typeOf(x).Complex;
    const kept = isHalf ? halfOf(length) : length;
    const weights = lyingAlong(expr`${window} / ${gain}`, axis, segments.ndim);
    /** @type {(size: number, step: number, start: number, negativeFrom?: number) => AnyArray} */
    const spaced = (size, step, start, negativeFrom = size) =>
      exprAs(Float64Array, [size], x.device)`(col < ${negativeFrom} ? col : col - ${size}) * ${step} + ${start}`;
    return {
      f: spaced(kept, fs / length, 0, isHalf ? kept : length / 2),
      t: spaced(count, hop / fs, boundary ? 0 : nperseg / 2 / fs),
      Zxx: transformed(expr`${segments} * ${weights}`, { axis, length, kept }),
    };
  },
);

/**
 * Adds up segments, which are the rows of each matrix, with each `hop` later than the one before. Cut into hops, those that fall
 * together lie on a diagonal, so this is a sum over a slanting view.
 * @type {(segments: AnyArray, hop: number) => AnyArray}
 */
function overlapped(segments, hop) {
  const [leading, [count, length]] = [segments.shape.slice(0, -2), segments.shape.slice(-2)];
  const layers = Math.ceil(length / hop);
  const width = layers * hop;
  const padded = exprAs(segments.dtype, [...leading, count + 2 * (layers - 1), width], segments.device)`0`;
  expr.into(padded.slice`..., ${layers - 1}:${layers - 1 + count}, :${length}`)`${segments}`;
  const slanting = viewOf(padded, ({ origin, strides }) => ({
    origin: origin + (layers - 1) * width,
    shape: [...leading, count + layers - 1, layers, hop],
    strides: [...strides.slice(0, -1), hop - width, 1],
  }));
  const sums = expr.sum({ axis: -2 })`${slanting}`.reshape([...leading, (count + layers - 1) * hop]);
  return sums.slice`..., :${(count - 1) * hop + length}`;
}

/**
 * The signal that `signal.stft` made its spectra from, given the same options.
 * @param Zxx The spectra, with an axis of frequencies and a last one of times.
 * @option nperseg The samples in a segment. By default that follows from the frequencies, or is the length of a window
 *   that is given as numbers.
 * @option inputOnesided Whether they have only the frequencies that are not negative, so that the signal is real. By
 *   default true.
 * @option freqAxis Their axis, by default the last but one.
 * @option length Cuts the signal to this. By default it keeps the zeros that filled the last segment.
 * @returns The other axes of Zxx and then the samples, in its precision. Unlike SciPy's, it gives no times.
 * @throws `SINGULAR` if the windows are 0 at some samples, which are lost. SciPy only warns.
 * @python scipy.signal.istft
 * @example
 * const { Zxx } = signal.stft(array([1, 2, 3, 4, 5]), { nperseg: 4 });
 * console.log(await signal.istft(Zxx, { length: 5 }).toArray()); // ≈ [1, 2, 3, 4, 5]
 * @type {T.Istft}
 */
export const istft = /* @__PURE__ */ composed(
  "istft",
  1,
  /* @__PURE__ */ SHARED_OPTIONS.concat("inputOnesided", "freqAxis", "length", "out"),
  (options, given) => {
    const Z = operand(given, "Zxx");
    const axis = Z.ndim > 1 ? axisOf(options.freqAxis ?? -2, Z.shape) : 0;
    if (axis === Z.ndim - 1)
      throw invalid(
        `Zxx must have an axis of frequencies, and then a last one of times; received shape ${shown(Z.shape)}`,
      );
    const [terms, count] = [axis, Z.ndim - 1].map((at) => filledSize(Z, at, "Zxx"));
    const isReal = flagOf("inputOnesided", options.inputOnesided) !== false;
    const usual = isReal ? 2 * (terms - 1) : terms;
    const { window, gain, nperseg, hop } = segmentsOf(Z, options, usual);
    const length = paddedLengthOf(options.nfft ?? (isReal && nperseg === usual + 1 ? nperseg : usual), nperseg);
    if (terms !== (isReal ? halfOf(length) : length))
      throw invalid(`Zxx has ${terms} frequencies, which a transform of length ${length} does not give`);

    const others = [...Z.shape.keys()].toSpliced(axis, 1);
    const step = { axis: Z.ndim - 1, length, isInverse: true, scale: 1 / length, kept: nperseg, isReal };
    const segments = transformed(Z.transpose([...others, axis]), step);
    const edge = options.boundary === null || options.boundary === false ? 0 : Math.floor(nperseg / 2);
    const most = (count - 1) * hop + nperseg - 2 * edge;
    checkCount("length", options.length ?? most, most);
    const [sums, cover] = [
      expr`${segments} * (${window} * ${gain})`,
      expr`${window} ** 2`.broadcastTo([count, nperseg]),
    ].map((parts) => along(overlapped(parts, hop), parts.ndim - 2, `${edge}:${edge + (options.length ?? most)}`));
    if (cover.size === 0) return sums;
    const isLost = expr.max`${cover} <= ${LEAST_COVER} * ${expr.max`${window} ** 2`}`;
    const fault = failure(
      "SINGULAR",
      "istft: the windows are 0 at some samples, which are lost: use more overlap, and a boundary",
    );
    const divisors = compute("unlessFaulty", [cover.slice`None`, isLost.slice`None`, fault, undefined]);
    return expr`${sums} / ${divisors.at(0)}`;
  },
);
