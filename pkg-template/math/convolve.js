// Convolves in one or two axes, by a direct sum or by transforms.
//
// Within this file x is batch × rows × columns × channels, and h is 1 × rows × columns × 1. A single axis is the columns.

import { axesOf, countOf, shown } from "../arrays/shapes.js";
import { invalid } from "../errors.js";
import { along, composed, operand, transposedBack, wordOf } from "./composing.js";
import { compute } from "./compute.js";
import { conjugate, anyExpr as expr, exprAs, inType } from "./expr.js";
import { isInteger, typeOf, widened } from "./promotion.js";
import { F32_INTEGERS } from "./reductions.js";
import { slid } from "./sliding.js";
import { filledSize, fitted, halfOf, quickLengthFrom, transformed } from "./transforming.js";

/**
 * @import { AnyArray } from "./composing.js"
 * @import * as T from "./signal-types.js"
 * @typedef {{ axis: number, start: number, size: number }} Part That of the full convolution which is wanted, along one axis.
 */

/** Transforms take about as long as a direct sum with this many terms for each element, and this many to get started. */
const TERMS_IN_TRANSFORMS = 256;
const TERMS_TO_START = 2 ** 24;
/** A last axis that is no longer may well be a picture's colours, or a sound's channels. */
const MOST_CHANNELS = 4;

/** @type {(x: AnyArray, h: AnyArray, given: unknown) => number[]} The axes of x that those of h lie along. */
function axesFor(x, h, given) {
  const shapes = `x has shape ${shown(x.shape)} and h ${shown(h.shape)}`;
  if (h.ndim > x.ndim) throw invalid(`h must not have more axes than x, but ${shapes}`);
  const all = [...x.shape.keys()];
  if (given === undefined && h.ndim < x.ndim && x.shape[x.ndim - 1] <= MOST_CHANNELS) {
    const [apart, last] = [all.slice(-h.ndim - 1, -1), all.slice(-h.ndim)].map(shown);
    throw invalid(`${shapes}. If x's last axis has channels, say { axes: ${apart} }; and if not, { axes: ${last} }`);
  }
  const axes = axesOf(given ?? all.slice(-h.ndim), x.shape);
  if (axes.length !== h.ndim) throw invalid(`axes must name an axis of x for each of h's, but ${shapes}`);
  if (h.shape.filter((size) => size !== 1).length > 2)
    throw invalid(`it convolves in one or two axes, so any others of h must have a size of 1, but ${shapes}`);
  return axes;
}

/** @type {(x: AnyArray, h: AnyArray, parts: Part[]) => AnyArray} */
function bySums(x, h, parts) {
  // The sum is quickest with the smaller one as the filter.
  const [picture, filter] = x.shape[0] * x.shape[3] === 1 && h.size > x.size ? [h, x] : [x, h];
  const slides = parts.map(({ axis, start }) => ({ step: 1, dilation: 1, before: filter.shape[axis] - 1 - start }));
  const filters = filter.flip([1, 2]).broadcastTo(filter.shape.with(3, x.shape[3]));
  const sizes = parts.map(({ size }) => size);
  return slid(picture.slice`..., None`, filters.slice`..., None`, slides, sizes).slice`..., 0`;
}

/** @type {(x: AnyArray, h: AnyArray, part: Part) => number} What wraps round in this length misses the part that is wanted. */
const lengthFor = (x, h, { axis, start, size }) =>
  quickLengthFrom(Math.max(start + size, x.shape[axis] + h.shape[axis] - 1 - start));

/**
 * 1 for each sum that has an element of x which is not finite. Two running counts of those differ there.
 * @type {(x: AnyArray, other: AnyArray, parts: Part[]) => AnyArray}
 */
function findFaults(x, other, parts) {
  const isLong = parts.some(({ axis }) => x.shape[axis] > F32_INTEGERS);
  let counts = exprAs(isLong ? Float64Array : Float32Array)`!isFinite(${x})`;
  for (const { axis, start, size } of parts) {
    const reach = other.shape[axis];
    const totals = compute("scan", [fitted(counts, axis, reach + start + size, reach), axis]);
    counts = expr`${along(totals, axis, `${-size}:`)} > ${along(totals, axis, `${start}:${start + size}`)}`;
  }
  return inType(Float32Array, counts);
}

/** @type {(x: AnyArray, h: AnyArray, parts: Part[], isWhole: boolean) => AnyArray} */
function byTransforms(x, h, all, isWhole) {
  const parts = all.filter(({ axis }) => axis === 2 || x.shape[axis] * h.shape[axis] > 1);
  const { Complex, Flat, Host } = widened(typeOf(x), typeOf(h));
  const steps = parts.map((part) => ({ ...part, length: lengthFor(x, h, part), isHalf: !Complex && part.axis === 2 }));
  // A transform would carry one NaN to every result. So those are left out, and put back where they belong.
  const [ofX, ofH] = [x, h].map((array) =>
    steps.reduceRight(
      (so, { axis, length, isHalf }) => transformed(so, { axis, length, kept: isHalf ? halfOf(length) : length }),
      exprAs(typeOf(array).Complex ? Host : Flat)`isFinite(${array}) ? ${array} : 0`,
    ),
  );
  const sums = steps.reduce((so, { axis, length, isHalf, start, size }) => {
    const step = { axis, length, isInverse: true, scale: 1 / length, kept: start + size, isReal: isHalf };
    return along(transformed(so, step), axis, `${start}:`);
  }, expr`${ofX} * ${ofH}`);
  if (isWhole) return expr`round(${sums}) + 0`;
  return expr`${findFaults(x, h, parts)} || ${findFaults(h, x, parts)} ? NaN : ${sums}`;
}

/** @type {(x: AnyArray, h: AnyArray, options: Record<string, any>, isWhole: boolean) => AnyArray} */
function convolved(x, h, options, isWhole) {
  const mode = wordOf("mode", options.mode, ["full", "same", "valid"]);
  const parts = [1, 2].map((axis) => {
    const [n, k] = [x.shape[axis], h.shape[axis]];
    const size = { full: n + k - 1, same: n, valid: Math.abs(n - k) + 1 }[mode];
    return { axis, start: Math.floor((n + k - 1 - size) / 2), size };
  });
  if (mode === "valid" && (x.shape[1] - h.shape[1]) * (x.shape[2] - h.shape[2]) < 0)
    throw invalid("the mode 'valid' needs one of x and h to be at least as large as the other along both axes");
  const lines = x.shape[0] * x.shape[3];
  const terms = countOf(parts.map(({ axis, size }) => size * Math.min(x.shape[axis], h.shape[axis])));
  const limit = TERMS_IN_TRANSFORMS * countOf(parts.map((part) => lengthFor(x, h, part))) + TERMS_TO_START / lines;
  const method = wordOf("method", options.method, ["auto", "direct", "fft"]);
  const usesTransforms = method === "auto" ? terms > limit : method === "fft";
  return usesTransforms ? byTransforms(x, h, parts, isWhole) : bySums(x, h, parts);
}

/** @type {(name: string, prepare: (h: AnyArray) => AnyArray) => any} */
const convolving = (name, prepare) =>
  composed(name, 2, ["mode", "axes", "method", "out"], (options, ...given) => {
    const [own, filter] = [operand(given[0]), operand(given[1], "h")];
    const named = axesFor(own, filter, options.axes);
    for (const [at, axis] of named.entries()) {
      filledSize(own, axis);
      filledSize(filter, at, "h");
    }
    // Sums of integers are exact, as those of `sum` are.
    const isWhole = isInteger(typeOf(own)) && isInteger(typeOf(filter));
    const [x, h] = [own, prepare(filter)].map((array) => (isWhole ? inType(Float64Array, array) : array));

    const long = named.filter((_, at) => h.shape[at] > 1).sort();
    const [first = named[0], second] = long;
    const axes = second === undefined ? [first] : [first, second];
    const others = [...x.shape.keys()].filter((axis) => !axes.includes(axis));
    const order = others.toSpliced(first, 0, ...axes);
    const [before, after] = [others.slice(0, first), others.slice(first)].map((some) => some.map((at) => x.shape[at]));
    const plane = (/** @type {number[]} */ sizes) => (sizes.length === 1 ? [1, ...sizes] : sizes);
    const ordered = h.transpose([...named.keys()].sort((a, b) => named[a] - named[b]));
    const result = convolved(
      x.transpose(order).reshape([countOf(before), ...plane(axes.map((axis) => x.shape[axis])), countOf(after)]),
      ordered.reshape([1, ...plane(axes.map((axis) => h.shape[named.indexOf(axis)])), 1]),
      options,
      isWhole,
    );
    const sizes = result.shape.slice(3 - axes.length, 3);
    return transposedBack(result.reshape([...before, ...sizes, ...after]), order);
  });

/**
 * Convolves a signal or a picture with a filter, along one or two axes.
 *
 * Beyond the ends of x are zeros; for anything else, `pad` it first. A NaN or an infinity reaches only the results
 * whose direct sum has it. By transforms, an infinity gives NaN there.
 * @param x The signal, with any other axes.
 * @param h The filter, with an axis for each of `axes`.
 * @returns The shape of x, with the sizes of `mode` along those axes, in the wider of the two types. If both are
 *   integers, it is whole numbers in f64.
 * @throws `INVALID_ARGUMENT` without `axes`, if h has fewer axes than x and the last of x is no longer than 4, since
 *   that may be channels.
 * @python np.convolve, scipy.signal.convolve, scipy.signal.fftconvolve, scipy.signal.convolve2d
 * @job convolution, smooth, blur, moving average, FIR filter
 * @example
 * const smooth = signal.convolve(array([4, 8, 0, 0]), array([0.25, 0.5, 0.25]), { mode: "same" });
 * console.log(await smooth.toArray()); // → [4, 5, 2, 0]
 * @type {T.Convolving}
 */
export const convolve = /* @__PURE__ */ convolving("convolve", (h) => h);

/**
 * Tells how well a signal matches another at each shift.
 *
 * It is `signal.convolve` with h flipped and conjugated.
 * @param x The signal, with any other axes.
 * @param h What is looked for, with an axis for each of `axes`.
 * @returns The shape of x, with the sizes of `mode` along those axes, in the wider of the two types. If both are
 *   integers, it is whole numbers in f64.
 * @throws `INVALID_ARGUMENT` without `axes`, if h has fewer axes than x and the last of x is no longer than 4, since
 *   that may be channels.
 * @python np.correlate, scipy.signal.correlate
 * @job cross-correlation, delay, template matching
 * @example
 * console.log(await signal.correlate(array([0, 1, 2, 0]), array([1, 2]), { mode: "valid" }).toArray()); // → [2, 5, 2]
 * @type {T.Convolving}
 */
export const correlate = /* @__PURE__ */ convolving("correlate", (h) => conjugate(h).flip([...h.shape.keys()]));
