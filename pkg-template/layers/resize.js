// Resizes pictures, one axis after the other. The host lists which pixels each new one is made of, and their weights.

import { shown } from "../arrays/shapes.js";
import { failure, invalid, summary } from "../errors.js";
import { flagOf, operandOrData, wordOf } from "../math/composing.js";
import { compute } from "../math/compute.js";
import { anyExpr as expr, inType } from "../math/expr.js";
import { typeOf, widened } from "../math/promotion.js";
import { layer, realOperand } from "./layer.js";
import { asPictures, eachAxis } from "./windows.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import * as T from "./types.js"
 * @typedef {{ from: number, to: number, scale: number, alignCorners: boolean, antialias: boolean }} Axis
 *   `scale` is the old pixels to a new one.
 * @typedef {(at: number, axis: Axis) => { first: number, weights: number[] }} Mode The old pixels that make one new one.
 */

/** The host's lists take time and memory in step with this. */
const MAX_SIDE = 2 ** 22;

/** @type {<T>(length: number, item: (at: number) => T) => T[]} `Array.from` would take most of a call's time. */
function listed(length, item) {
  const list = [];
  for (let at = 0; at < length; at++) list.push(item(at));
  return list;
}

/** @type {(distance: number, slope: number) => number} Keys's cubic, which has that slope at a distance of 1. */
function cubic(distance, slope) {
  if (distance < 1) return ((slope + 2) * distance - (slope + 3)) * distance ** 2 + 1;
  return distance < 2 ? (((distance - 5) * distance + 8) * distance - 4) * slope : 0;
}

/** @type {(radius: number, curve: (distance: number, antialias: boolean) => number) => Mode} */
const interpolating =
  (radius, curve) =>
  (at, { from, scale, alignCorners, antialias }) => {
    if (!antialias) {
      const place = alignCorners ? at * scale : (at + 0.5) * scale - 0.5;
      const first = Math.floor(place) - radius + 1;
      return { first, weights: listed(2 * radius, (tap) => curve(Math.abs(first + tap - place), false)) };
    }
    // To shrink without aliasing, the curve is widened to cover every old pixel.
    const [centre, width] = [(at + 0.5) * scale, Math.max(scale, 1)];
    const first = Math.max(Math.trunc(centre - radius * width + 0.5), 0);
    const count = Math.min(Math.trunc(centre + radius * width + 0.5), from) - first;
    const weights = listed(count, (tap) => curve(Math.abs(first + tap + 0.5 - centre) / width, true));
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    return { first, weights: weights.map((weight) => weight / total) };
  };

/** @type {(offset: number) => Mode} PyTorch picks the pixel in f32, which decides the ties. */
const nearest =
  (offset) =>
  (at, { scale }) => ({ first: Math.floor(Math.fround((at + offset) * Math.fround(scale))), weights: [1] });

/** @type {Record<string, Mode>} */
const MODES = {
  nearest: /* @__PURE__ */ nearest(0),
  "nearest-exact": /* @__PURE__ */ nearest(0.5),
  bilinear: /* @__PURE__ */ interpolating(1, (distance) => Math.max(1 - distance, 0)),
  bicubic: /* @__PURE__ */ interpolating(2, (distance, antialias) => cubic(distance, antialias ? -0.5 : -0.75)),
  area(at, { from, to }) {
    const first = Math.floor((at * from) / to);
    const count = Math.ceil(((at + 1) * from) / to) - first;
    return { first, weights: listed(count, () => 1 / count) };
  },
};

/** @type {(x: AnyArray, place: number, axis: Axis, mode: Mode) => AnyArray} */
function resampled(x, place, axis, mode) {
  const pixels = listed(axis.to, (at) => mode(at, axis));
  const taps = pixels.reduce((most, { weights }) => Math.max(most, weights.length), 1);
  const [indices, shares] = [new Uint32Array(axis.to * taps), new Float64Array(axis.to * taps)];
  for (const [at, { first, weights }] of pixels.entries()) {
    for (let tap = 0; tap < taps; tap++) {
      indices[at * taps + tap] = Math.min(Math.max(first + tap, 0), axis.from - 1);
      shares[at * taps + tap] = tap < weights.length ? weights[tap] : 0;
    }
  }
  const picked = compute("gather", [x, operandOrData(indices, "indices", x), place]);
  if (taps === 1) return picked;
  const weights = operandOrData(shares, "weights", x, x.dtype).reshape([
    axis.to,
    taps,
    ...x.shape.slice(place + 1).fill(1),
  ]);
  const terms = picked.reshape(x.shape.toSpliced(place, 1, axis.to, taps));
  // A pixel without weight must not bring its NaN in.
  return expr.sum({ axis: place + 1 })`${weights} == 0 ? 0 : ${weights} * ${terms}`;
}

/** @type {(given: unknown) => number[]} */
function factorsOf(given) {
  const factors = Array.isArray(given) ? given : [given, given];
  if (factors.length === 2 && factors.every((factor) => Number.isFinite(factor) && factor > 0)) return factors;
  throw invalid(`scaleFactor must be a positive number, or a list of 2; received ${summary(given)}`);
}

/**
 * Resizes pictures.
 *
 * To shrink a photo, use `"bilinear"` or `"bicubic"` with `antialias`.
 * @param x Of shape [..., height, width, channels].
 * @param [size] The new [height, width], or one number for both. By default `scaleFactor` decides.
 * @option scaleFactor What the sides are multiplied by: one number, or one for each. By default `size` decides.
 * @option mode `"nearest"`, the default, `"nearest-exact"`, `"bilinear"`, `"bicubic"` or `"area"`, as in PyTorch.
 * @option alignCorners Lines up the centres of the corner pixels, and not their edges. By default false.
 * @option antialias Takes in every old pixel when it shrinks. By default false.
 * @returns Shape [..., new height, new width, channels], in floats of the precision of x.
 * @throws `INVALID_ARGUMENT` if it has both `size` and `scaleFactor`, or neither.
 * @throws `TOO_LARGE` past 2²² pixels a side.
 * @python torch.nn.functional.interpolate
 * @job scale an image, upsample, downsample
 * @example
 * const wider = resize(array([[[0], [4]]]), [1, 4], { mode: "bilinear" });
 * console.log(await wider.toArray()); // → [[[0], [1], [3], [4]]]
 * @type {T.Resize}
 */
export const resize = /* @__PURE__ */ layer(
  "resize",
  2,
  ["scaleFactor", "mode", "alignCorners", "antialias"],
  (options, given, size) => {
    const x = realOperand(given);
    const { pictures, restored } = asPictures(x, 2);
    const mode = wordOf("mode", options.mode, Object.keys(MODES));
    const [alignCorners, antialias] = ["alignCorners", "antialias"].map((name) => flagOf(name, options[name]) ?? false);
    if ((alignCorners || antialias) && !mode.startsWith("bi"))
      throw invalid("alignCorners and antialias need the mode 'bilinear' or 'bicubic'");
    if ((size === undefined) === (options.scaleFactor === undefined))
      throw invalid("it needs either a size or { scaleFactor }");
    const [old, factors] = [
      pictures.shape.slice(1, 3),
      size === undefined ? factorsOf(options.scaleFactor) : undefined,
    ];
    const sizes = factors?.map((factor, at) => Math.floor(old[at] * factor)) ?? eachAxis("size", size, 2, 1);
    if ([...old, ...sizes].includes(0))
      throw invalid(`a side has a length of 0, in resizing ${shown(old)} to ${shown(sizes)}`);
    if (Math.max(...old, ...sizes) > MAX_SIDE) throw failure("TOO_LARGE", `a side has at most ${MAX_SIDE} pixels`);

    const resized = sizes.reduce(
      (so, to, at) => {
        const from = old[at];
        const scale = alignCorners
          ? (from - 1) / (to - 1 || Number.POSITIVE_INFINITY)
          : factors
            ? 1 / factors[at]
            : from / to;
        return to === from ? so : resampled(so, at + 1, { from, to, scale, alignCorners, antialias }, MODES[mode]);
      },
      inType(widened(typeOf(x)).Host, pictures),
    );
    return restored(resized);
  },
);
