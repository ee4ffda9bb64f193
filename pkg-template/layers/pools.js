// The layers that take the largest or the mean of each window of a picture.

import { viewOf } from "../arrays/handles.js";
import { countOf, shown } from "../arrays/shapes.js";
import { invalid } from "../errors.js";
import { renamed } from "../grad/memory.js";
import { isFollowed, note } from "../grad/tape.js";
import { flagOf, operandOrData } from "../math/composing.js";
import { anyExpr as expr, exprAs, inType } from "../math/expr.js";
import { typeOf, widened } from "../math/promotion.js";
import { reduce } from "../math/reductions.js";
import { slid } from "../math/sliding.js";
import { layer, realOperand } from "./layer.js";
import { asPictures, eachAxis, stepsWithin } from "./windows.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import { Slide } from "../math/sliding.js"
 * @import * as T from "./types.js"
 * @typedef {Slide & { taps: number, length: number, count: number }} Window Along an axis of `length`, it has `count` places.
 */

/** @type {(x: AnyArray, kernelSize: unknown, options: Record<string, any>) => Window[]} */
function windowsOf(x, kernelSize, { stride = kernelSize, padding = 0, dilation = 1, ceilMode }) {
  const [sizes, steps] = [eachAxis("kernelSize", kernelSize, 2, 1), eachAxis("stride", stride, 2, 1)];
  const [paddings, dilations] = [eachAxis("padding", padding, 2, 0), eachAxis("dilation", dilation, 2, 1)];
  const roundsUp = flagOf("ceilMode", ceilMode);
  return sizes.map((taps, at) => {
    const [step, before, length] = [steps[at], paddings[at], x.shape[x.ndim - 3 + at]];
    if (2 * before > taps)
      throw invalid(`padding must be at most half of kernelSize, ${shown(sizes)}; received ${shown(paddings)}`);
    if (length === 0) throw invalid(`the pictures have a side of 0; x has shape ${shown(x.shape)}`);
    const reach = dilations[at] * (taps - 1) + 1;
    const slack = roundsUp ? step - 1 : 0;
    // The last window must start before the padding at the end does.
    const most = Math.floor(stepsWithin(x, length + 2 * before + slack, reach, step));
    return {
      taps,
      step,
      dilation: dilations[at],
      before,
      length,
      count: 1 + Math.min(most, Math.floor((length + before - 1) / step)),
    };
  });
}

/** @type {(pictures: AnyArray, windows: Window[]) => AnyArray} In floats, with -Infinity wherever a window leaves them. */
function padded(pictures, windows) {
  const { Host } = widened(typeOf(pictures));
  const sizes = windows.map(({ taps, step, dilation, before, length, count }) =>
    Math.max((count - 1) * step + (taps - 1) * dilation + 1, before + length),
  );
  if (windows.every(({ length }, at) => sizes[at] === length)) return inType(Host, pictures);
  const whole = exprAs(Host, pictures.shape.toSpliced(1, 2, ...sizes), pictures.device)`-Infinity`;
  expr.into(whole.slice([`:, ${windows.map(({ before, length }) => `${before}:${before + length}`)}`]))`${pictures}`;
  return whole;
}

/** @type {(window: Window) => number[][]} Its taps, in stretches so short that no two places of the window share an element. */
function stretchesOf({ taps, step, dilation, count }) {
  const each = count === 1 ? taps : Math.ceil(step / dilation);
  return Array.from({ length: Math.ceil(taps / each) }, (_, at) => [at * each, (at + 1) * each]);
}

/** @type {(pictures: AnyArray, windows: Window[]) => AnyArray} */
function largest(pictures, windows) {
  const [down, across] = windows;
  const patches = viewOf(padded(pictures, windows), ({ origin, shape, strides: [picture, row, column, channel] }) => ({
    origin,
    shape: [shape[0], down.count, down.taps, across.count, across.taps, shape[3]],
    strides: [picture, row * down.step, row * down.dilation, column * across.step, column * across.dilation, channel],
  }));
  const [fixed, axis] = [renamed(patches), [2, 4]];
  const result = reduce("max", fixed, { axis });
  if (!isFollowed(patches)) return result;
  // The rule of `max` shares a gradient among ties, and is slow where windows overlap. This gives it to the first, as PyTorch does.
  const chosen = exprAs(result.dtype)`${reduce("argmax", fixed, { axis, keepDims: true })}`;
  const blocks = stretchesOf(down).flatMap(([top, bottom]) =>
    stretchesOf(across).map(([left, right]) => ({
      first: top * across.taps + left,
      view: patches.slice`:, :, ${top}:${bottom}, :, ${left}:${right}`,
    })),
  );
  note({ name: "the gradient of maxPool2d", inputs: blocks.map(({ view }) => view), results: [result] }, () => ({
    kept: { chosen },
    backward(kept, [given], { add }) {
      const grad = given.reshape(kept.chosen.shape);
      for (const { first, view } of blocks) {
        const tag = exprAs(grad.dtype, view.shape);
        add(view, () => tag`${kept.chosen} == ${first} + index(2) * ${across.taps} + index(4) ? ${grad} : 0`);
      }
    },
  }));
  return result;
}

/**
 * Shrinks pictures, by the largest element of each window.
 *
 * In a tie, the first gets the gradient.
 * @param x Of shape [..., height, width, channels].
 * @param kernelSize The window's side, or its [height, width].
 * @option dilation The step between a window's elements, by default 1.
 * @returns Shape [..., new height, new width, channels], in floats of the precision of x.
 * @throws `INVALID_ARGUMENT` if the window is larger than x with its padding.
 * @python torch.nn.functional.max_pool2d
 * @job max pooling
 * @example
 * console.log(await maxPool2d(arange(8).reshape([2, 4, 1]), 2).toArray()); // → [[[5], [7]]]
 * @type {T.Pool<{ dilation?: T.EachAxis }>}
 */
export const maxPool2d = /* @__PURE__ */ layer(
  "maxPool2d",
  2,
  ["stride", "padding", "dilation", "ceilMode"],
  (options, given, kernelSize) => {
    const x = realOperand(given);
    const { pictures, restored } = asPictures(x, 2);
    return restored(largest(pictures, windowsOf(x, kernelSize, options)));
  },
);

/**
 * Shrinks pictures, by the mean of each window.
 *
 * For that of a whole picture, use `mean`.
 * @param x Of shape [..., height, width, channels].
 * @param kernelSize The window's side, or its [height, width].
 * @option countIncludePad Whether the padding counts, as zeros. By default true.
 * @returns Shape [..., new height, new width, channels], in floats of the precision of x.
 * @throws `INVALID_ARGUMENT` if the window is larger than x with its padding.
 * @python torch.nn.functional.avg_pool2d
 * @job average pooling
 * @example
 * console.log(await avgPool2d(arange(8).reshape([2, 4, 1]), 2).toArray()); // → [[[2.5], [4.5]]]
 * @type {T.Pool<{ countIncludePad?: boolean }>}
 */
export const avgPool2d = /* @__PURE__ */ layer(
  "avgPool2d",
  2,
  ["stride", "padding", "ceilMode", "countIncludePad"],
  (options, given, kernelSize) => {
    const x = realOperand(given);
    const { pictures, restored } = asPictures(x, 2);
    const [windows, countsPadding] = [
      windowsOf(x, kernelSize, options),
      flagOf("countIncludePad", options.countIncludePad) ?? true,
    ];
    const taps = windows.map((window) => window.taps);
    const ones = operandOrData(Float32Array.of(1), "ones", x).broadcastTo([1, ...taps, pictures.shape[3], 1]);
    const sums = slid(
      pictures.slice`..., None`,
      ones,
      windows,
      windows.map(({ count }) => count),
    );
    const [down, across] = windows.map(({ taps, step, before, length, count }) => {
      const margin = countsPadding ? before : 0;
      return Float32Array.from(
        { length: count },
        (_, at) => Math.min(at * step - before + taps, length + margin) - Math.max(at * step - before, -margin),
      );
    });
    if ([down, across].every((counts, at) => counts.every((count) => count === taps[at])))
      return restored(expr`${sums} / ${countOf(taps)}`);
    const [rows, columns] = [down, across].map((counts) => operandOrData(counts, "counts", x));
    return restored(expr`${sums} / (${rows.reshape([-1, 1, 1, 1])} * ${columns.reshape([-1, 1, 1])})`);
  },
);
