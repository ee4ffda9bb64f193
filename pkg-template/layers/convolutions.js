// The convolutional layers. As in PyTorch, they do not flip their filters.

import { shown } from "../arrays/shapes.js";
import { invalid, summary } from "../errors.js";
import { operand, wordOf } from "../math/composing.js";
import { anyExpr as expr } from "../math/expr.js";
import { slid, spread } from "../math/sliding.js";
import { layer } from "./layer.js";
import { asPictures, eachAxis, stepsWithin } from "./windows.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import * as T from "./types.js"
 */

/** @type {(list: number[], filler: number) => number[]} A single axis is the columns of one row. */
const forBothAxes = (list, filler) => (list.length === 1 ? [filler, ...list] : list);

/**
 * Reads what they share, in the forms that sliding.js takes.
 * @type {(x: AnyArray, weight: AnyArray, rank: number, isTransposed: boolean, options: Record<string, any>) =>
 *   { sets: AnyArray, filter: AnyArray, steps: number[], dilations: number[], restored: (result: AnyArray) => AnyArray }}
 */
function arranged(x, weight, rank, isTransposed, { stride = 1, dilation = 1, groups = 1 }) {
  const { pictures, restored } = asPictures(x, rank);
  const [channels, [first, second, ...taps]] = [pictures.shape[3], weight.shape];
  if (!Number.isInteger(groups) || groups < 1 || channels % groups !== 0)
    throw invalid(`groups must be an integer that divides the ${channels} channels of x; received ${summary(groups)}`);
  if (taps.length !== rank || (isTransposed ? first : second * groups) !== channels) {
    const leading = isTransposed
      ? `${channels}, outputs${groups > 1 ? " / groups" : ""}`
      : `outputs, ${channels / groups}`;
    throw invalid(
      `x has shape ${shown(x.shape)}, where the channels come last, so weight must have shape ` +
        `[${leading}, ${rank === 1 ? "length" : "height, width"}]; received ${shown(weight.shape)}`,
    );
  }
  if (first % groups !== 0) throw invalid(`groups must divide the ${first} outputs of weight; received ${groups}`);
  if (taps.includes(0)) throw invalid(`the filter has a length of 0; weight has shape ${shown(weight.shape)}`);
  return {
    sets: pictures.reshape([...pictures.shape.slice(0, 3), groups, channels / groups]),
    filter: weight.reshape([groups, first / groups, second, ...forBothAxes(taps, 1)]).transpose([1, 3, 4, 0, 2]),
    steps: forBothAxes(eachAxis("stride", stride, rank, 1), 1),
    dilations: forBothAxes(eachAxis("dilation", dilation, rank, 1), 1),
    restored,
  };
}

/** @type {(sums: AnyArray, given: unknown) => AnyArray} */
function withBias(sums, given) {
  if (given === undefined) return sums;
  const [bias, outputs] = [operand(given, "bias"), sums.shape[sums.ndim - 1]];
  if (bias.ndim === 1 && bias.size === outputs) return expr`${sums} + ${bias}`;
  throw invalid(`bias must have shape [${outputs}], to match weight; received ${shown(bias.shape)}`);
}

/** @type {(name: string, rank: number) => any} */
const convolution = (name, rank) =>
  layer(name, 3, ["stride", "padding", "dilation", "groups"], (options, given, weight, bias) => {
    const [x, { padding = 0 }] = [operand(given), options];
    const { sets, filter, steps, dilations, restored } = arranged(x, operand(weight, "weight"), rank, false, options);
    const word = typeof padding === "string" && wordOf("padding", padding, ["valid", "same"]);
    if (word === "same" && steps.some((step) => step > 1)) throw invalid("the padding 'same' needs a stride of 1");
    const reaches = dilations.map((dilation, at) => dilation * (filter.shape[at + 1] - 1) + 1);
    const totals =
      word === "same"
        ? reaches.map((reach) => reach - 1)
        : forBothAxes(eachAxis("padding", word ? 0 : padding, rank, 0), 0).map((each) => 2 * each);
    const slides = steps.map((step, at) => ({ step, dilation: dilations[at], before: Math.floor(totals[at] / 2) }));
    const sizes = steps.map(
      (step, at) => 1 + Math.floor(stepsWithin(x, sets.shape[at + 1] + totals[at], reaches[at], step)),
    );
    return withBias(restored(slid(sets, filter, slides, sizes)), bias);
  });

/**
 * Slides learnt filters along a sequence, without flipping them.
 * @param x Of shape [..., length, channels].
 * @param weight The filters: outputs × (channels / groups) × length, as PyTorch saves them.
 * @param [bias] A vector with a number for each output. By default there is none.
 * @returns Shape [..., places, outputs], in floats of their widest precision.
 * @throws `INVALID_ARGUMENT` if a filter is longer than x with its padding.
 * @python torch.nn.functional.conv1d
 * @example
 * const y = conv1d(array([[1], [4], [9]]), array([[[-1, 1]]]));
 * console.log(await y.toArray()); // → [[3], [5]]
 * @type {T.Convolution}
 */
export const conv1d = /* @__PURE__ */ convolution("conv1d", 1);

/**
 * Slides learnt filters over pictures, without flipping them.
 * @param x Of shape [..., height, width, channels].
 * @param weight The filters: outputs × (channels / groups) × height × width, as PyTorch saves them.
 * @param [bias] A vector with a number for each output. By default there is none.
 * @returns Shape [..., new height, new width, outputs], in floats of their widest precision.
 * @throws `INVALID_ARGUMENT` if a filter is larger than x with its padding.
 * @python torch.nn.functional.conv2d
 * @job convolutional layer, CNN
 * @see signal.convolve
 * @example
 * const y = conv2d(ones([3, 3, 1]), ones([1, 1, 3, 3]), { padding: "same" });
 * console.log(await y.slice`..., 0`.toArray()); // → [[4, 6, 4], [6, 9, 6], [4, 6, 4]]
 * @type {T.Convolution}
 */
export const conv2d = /* @__PURE__ */ convolution("conv2d", 2);

/**
 * The transpose of `conv2d`, which enlarges pictures by its stride.
 * @param x Of shape [..., height, width, channels].
 * @param weight The filters: channels × (outputs / groups) × height × width, as PyTorch saves them.
 * @param [bias] A vector with a number for each output. By default there is none.
 * @option padding What is cut off each edge of the result: one number, or one for each axis. By default 0.
 * @option outputPadding What is added at its bottom and right, by default 0.
 * @returns Shape [..., new height, new width, outputs], in floats of their widest precision.
 * @throws `INVALID_ARGUMENT` unless `outputPadding` is less than `stride` or `dilation`.
 * @python torch.nn.functional.conv_transpose2d
 * @job deconvolution
 * @example
 * const y = convTranspose2d(array([[[1], [2]]]), ones([1, 1, 2, 2]), { stride: 2 });
 * console.log(await y.slice`..., 0`.toArray()); // → [[1, 1, 2, 2], [1, 1, 2, 2]]
 * @type {T.Convolution<{ padding?: T.EachAxis, outputPadding?: T.EachAxis }>}
 */
export const convTranspose2d = /* @__PURE__ */ layer(
  "convTranspose2d",
  3,
  ["stride", "padding", "outputPadding", "dilation", "groups"],
  (options, given, weight, bias) => {
    const x = operand(given);
    const { sets, filter, steps, dilations, restored } = arranged(x, operand(weight, "weight"), 2, true, options);
    const [paddings, extras] = ["padding", "outputPadding"].map((name) => eachAxis(name, options[name] ?? 0, 2, 0));
    if (extras.some((extra, at) => extra >= Math.max(steps[at], dilations[at])))
      throw invalid(`outputPadding must be less than stride or dilation; received ${shown(extras)}`);
    const slides = steps.map((step, at) => ({ step, dilation: dilations[at], before: paddings[at] }));
    const sizes = slides.map(
      ({ step, dilation, before }, at) =>
        (sets.shape[at + 1] - 1) * step + (filter.shape[at + 1] - 1) * dilation + 1 + extras[at] - 2 * before,
    );
    if (Math.min(...sizes, ...sets.shape.slice(1, 3)) < 1)
      throw invalid(`nothing is left of x, whose shape is ${shown(x.shape)}, with a padding of ${shown(paddings)}`);
    return withBias(restored(spread(sets, filter, slides, sizes)), bias);
  },
);
