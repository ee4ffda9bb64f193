// The loss of a classifier.

import { countOf, isSameShape, shown } from "../arrays/shapes.js";
import { invalid } from "../errors.js";
import * as nn from "../generated/layers/operations.js";
import { unlessFaulty } from "../grad/rules/checks.js";
import { integerOf, operandOrData, shapedAs, wordOf } from "../math/composing.js";
import { compute } from "../math/compute.js";
import { anyExpr as expr, exprAs, inType } from "../math/expr.js";
import { moved } from "../math/promotion.js";
import { F32_INTEGERS } from "../math/reductions.js";
import { logSoftmax } from "./activations.js";
import { areFusable, resultOf, withRule } from "./kernels.js";
import { layer, parameter, realOperand, sizeOf } from "./layer.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import * as T from "./types.js"
 *
 * @typedef {{ losses: AnyArray, total: AnyArray | number }} Losses One for each row, and what their mean divides by.
 * @typedef {{ weight?: AnyArray, smoothing: number }} Weighting
 */

/** The label that PyTorch leaves out by default. */
const IGNORED = -100;
/** The one that the kernel does. */
const NONE = 2 ** 32 - 1;

/** @type {(logits: AnyArray, chances: AnyArray, weighting: Weighting) => Losses} */
function ofChances(logits, chances, { weight, smoothing }) {
  const losses = expr.sum({ axis: 1 })`
    const share = (${chances} * ${1 - smoothing} + ${smoothing / logits.shape[1]}) * ${weight ?? 1};
    const surprise = -${logSoftmax(logits)};
    share == 0 && surprise == Infinity ? 0 : share * surprise`;
  return { losses, total: logits.shape[0] };
}

/** @type {(logits: AnyArray, labels: AnyArray, ignored: number, weighting: Weighting) => Losses} */
function ofLabels(logits, labels, ignored, { weight, smoothing }) {
  const [logs, classes, tag] = [logSoftmax(logits), logits.shape[1], exprAs(moved(logits))];
  const isUsed = tag`${labels} != ${ignored}`;
  const picks = checked(labels, ignored, 0, classes);
  const own = compute("gather", [logs, picks.slice`:, None`, 1, true, undefined]).reshape(-1);
  const weights = weight ? compute("gather", [weight, picks, 0, false, undefined]) : 1;
  const spread = smoothing > 0 ? expr.mean({ axis: 1 })`${logs} * ${weight ?? 1}` : 0;
  return {
    losses: expr`${isUsed} ? -(${1 - smoothing} * ${weights} * ${own} + ${smoothing} * ${spread}) : 0`,
    total: expr.sum`${isUsed} ? ${weights} : 0`,
  };
}

/**
 * The labels as indices, with `substitute` for those that are left out. They are spoiled if one is no class.
 * @type {(labels: AnyArray, ignored: number, substitute: number, classes: number) => AnyArray}
 */
function checked(labels, ignored, substitute, classes) {
  const isWrong = expr`${labels} != ${ignored} && !(${labels} >= 0 && ${labels} < ${classes} && ${labels} == floor(${labels}))`;
  const fault = `crossEntropy: a label is out of range: each must be an integer from 0 to ${classes - 1}, or ${ignored}`;
  const indices = exprAs(Float64Array)`${labels} == ${ignored} ? ${substitute} : ${labels}`.slice`None`;
  return inType(Uint32Array, unlessFaulty(indices, isWrong.slice`None`, fault, "OUT_OF_RANGE")).reshape(-1);
}

/**
 * The labels for the kernel; the same in f32, which keeps an expression in f32, with −1 for those left out; and how many the others are.
 * @type {(labels: AnyArray, ignored: number, count: number) => [AnyArray, AnyArray, AnyArray | number]}
 */
function forKernel(labels, ignored, count) {
  if (labels.dtype === Uint32Array && ignored < 0) {
    // None is left out. Looking each up converts it and checks it at once.
    const all = operandOrData(
      new Float32Array(count).map((_, at) => at),
      "classes",
      labels,
    );
    return [labels, compute("gather", [all, labels, 0, false, undefined]), labels.size];
  }
  const classes = exprAs(Float32Array)`${labels} == ${ignored} ? -1 : ${labels}`;
  return [checked(labels, ignored, NONE, count), classes, expr.sum`${classes} >= 0`];
}

/** @type {(given: AnyArray, labels: AnyArray, ignored: number, reduction: string) => AnyArray} */
function fused(given, labels, ignored, reduction) {
  const [logits, { shape }] = [inType(Float32Array, given), given];
  const [indices, classes, used] = forKernel(labels, ignored, shape[1]);
  const losses = resultOf(nn.softmaxCrossEntropy, [shape[0]], [logits, indices]);
  const total = reduction === "mean" ? used : 1;
  const result = (reduction === "none" ? expr : expr.sum)`(${classes} < 0 ? 0 : ${losses}) / ${total}`;
  return withRule("crossEntropy", [logits], result, () => ({
    kept: { logits, classes, total: typeof total === "number" ? undefined : total },
    backward: (kept, [grad], { add }) =>
      add(logits, () => {
        const chances = resultOf(nn.softmax, shape, [kept.logits]);
        const [label, share] = [kept.classes, grad].map((x) => x.slice`:, None`);
        return expr`${label} < 0 || ${share} == 0 ? 0 : (${chances} - (col == ${label})) * (${share} / ${kept.total ?? total})`;
      }),
  }));
}

/**
 * A classifier's loss: −log of the chance that `softmax` gives the right class.
 * @param logits The scores, of shape [..., classes].
 * @param labels The right classes as whole numbers, in the shape of those leading axes; a `Uint32Array` is quickest. Or
 *   else chances, in the shape of the logits.
 * @option reduction `"mean"`, the default; `"sum"`; or `"none"`, for each loss by itself.
 * @option ignoreIndex The label that is left out, by default −100.
 * @option labelSmoothing The share of the target that is spread evenly over all classes, by default 0.
 * @option weight A vector with a factor for each class. By default all are 1.
 * @returns One number, or with `"none"` the leading axes, in floats of the logits' precision.
 * @throws `OUT_OF_RANGE` if a label is no class.
 * @python torch.nn.functional.cross_entropy
 * @job classification loss
 * @example
 * console.log(await crossEntropy(array([[0, 0], [0, 100]]), [0, 1], { reduction: "none" }).toArray()); // ≈ [0.693, 0]
 * @type {T.CrossEntropy}
 */
export const crossEntropy = /* @__PURE__ */ layer(
  "crossEntropy",
  2,
  ["reduction", "ignoreIndex", "labelSmoothing", "weight"],
  (options, given, targets) => {
    const x = realOperand(given, "logits");
    const labels = realOperand(operandOrData(targets, "labels", x), "labels");
    const [leading, classes] = [x.shape.slice(0, -1), Number(x.shape.at(-1))];
    const areLabels = isSameShape(labels.shape, leading.length > 0 ? leading : [1]);
    if (!areLabels && !isSameShape(labels.shape, x.shape))
      throw invalid(
        `logits have shape ${shown(x.shape)}, so labels must have that, or all but its last axis; received ${shown(labels.shape)}`,
      );
    const [reduction, ignored] = [
      wordOf("reduction", options.reduction, ["mean", "sum", "none"]),
      integerOf("ignoreIndex", options.ignoreIndex ?? IGNORED),
    ];
    const weight = parameter(options.weight, "weight", [classes], "the classes");
    const smoothing = sizeOf("labelSmoothing", options.labelSmoothing ?? 0, 1);
    const logits = x.reshape([countOf(leading), classes]);
    if (areLabels && !weight && smoothing === 0 && areFusable(logits) && classes <= F32_INTEGERS) {
      return shapedAs(fused(logits, labels.reshape(-1), ignored, reduction), reduction === "none" ? leading : []);
    }
    const { losses, total } = areLabels
      ? ofLabels(logits, labels.reshape(labels.size), ignored, { weight, smoothing })
      : ofChances(logits, labels.reshape(logits.shape), { weight, smoothing });
    if (reduction === "none") return shapedAs(losses, leading);
    return expr`${expr.sum`${losses}`} / ${reduction === "mean" ? total : 1}`;
  },
);
