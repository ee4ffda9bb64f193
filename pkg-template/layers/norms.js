// The layers that bring numbers to a standard size.

import { countOf, shown } from "../arrays/shapes.js";
import { invalid } from "../errors.js";
import * as nn from "../generated/layers/operations.js";
import { renamed } from "../grad/memory.js";
import { flagOf } from "../math/composing.js";
import { anyExpr as expr, exprAs, inType } from "../math/expr.js";
import { epsilonOf } from "../math/promotion.js";
import { reduce } from "../math/reductions.js";
import { areFusable, resultOf, run, withRule } from "./kernels.js";
import { layer, parameter, realOperand, sizeOf } from "./layer.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import * as T from "./types.js"
 */

const EPSILON = 1e-5;
const EACH_ROW = { axis: -1, keepDims: true };

/**
 * The matrix with a row for each stretch of x that is normalised together, and its parameters as vectors. Those have the shape
 * of x's last axes.
 * @type {(x: AnyArray, parameters: Record<string, unknown>) => [AnyArray, ...(AnyArray | undefined)[]]}
 */
function asRows(x, parameters) {
  const first = Object.entries(parameters).find(([, value]) => value !== undefined);
  const rank = Math.min(first ? realOperand(first[1], first[0]).ndim : 1, x.ndim);
  const [leading, shape] = [x.shape.slice(0, -rank), x.shape.slice(-rank)];
  const vectors = Object.entries(parameters).map(([name, value]) =>
    parameter(value, name, shape, `the last axes of x, ${shown(x.shape)}`)?.reshape(countOf(shape)),
  );
  return [x.reshape([countOf(leading), countOf(shape)]), ...vectors];
}

/** @type {(isCentred: boolean, given: AnyArray, parameters: (AnyArray | undefined)[], epsilon: number) => AnyArray} */
function fused(isCentred, given, parameters, epsilon) {
  const [x, { shape, device }] = [inType(Float32Array, given), given];
  const [weight, bias] = parameters.map((vector, at) =>
    vector ? inType(Float32Array, vector) : exprAs(Float32Array, [shape[1]], device)`${at === 0}`,
  );
  const [forward, backward] = isCentred ? [nn.layerNorm, nn.layerNormBackward] : [nn.rmsNorm, nn.rmsNormBackward];
  const inputs = isCentred ? [x, weight, bias] : [x, weight];
  const result = resultOf(forward, shape, inputs, { epsilon });
  return withRule(forward.name, inputs, result, () => ({
    kept: { x, weight },
    backward: (kept, [grad], { addInPlace }) =>
      addInPlace(inputs, ([ofX, weightGrad, biasGrad]) =>
        run(backward, [kept.x, kept.weight, grad, ofX, { epsilon, weightGrad, ...(biasGrad && { biasGrad }) }]),
      ),
  }));
}

/** @type {(x: AnyArray, mean: AnyArray | number, variance: AnyArray, eps: number, weight?: AnyArray, bias?: AnyArray) => AnyArray} */
function normalised(x, mean, variance, eps, weight, bias) {
  // A variance that has overflowed would silently make zeros.
  const factor = expr`isFinite(${variance}) ? 1 / sqrt(${variance} + ${eps}) : NaN`;
  return expr`(${x} - ${mean}) * ${factor} * ${weight ?? 1} + ${bias ?? 0}`;
}

/**
 * Gives each line a standard mean and spread: (x − mean) / √(variance + eps) · weight + bias.
 * @param x An array of real numbers.
 * @param [weight] In the shape of the last axes of x, which are normalised together. By default that is one axis, and
 *   the weights are 1.
 * @param [bias] In the same shape. By default there is none.
 * @option eps By default 1e-5.
 * @returns The shape of x, in floats of their widest precision.
 * @python torch.nn.functional.layer_norm
 * @job normalise, standardise
 * @example
 * console.log(await layerNorm(array([10, 20])).toArray()); // ≈ [-1, 1]
 * @type {T.Norm<[weight?: T.Optional, bias?: T.Optional]>}
 */
export const layerNorm = /* @__PURE__ */ layer("layerNorm", 3, ["eps"], (options, given, weight, bias) => {
  const [x, eps] = [realOperand(given), sizeOf("eps", options.eps ?? EPSILON)];
  const [rows, ...vectors] = asRows(x, { weight, bias });
  if (areFusable(x, ...vectors)) return fused(true, rows, vectors, eps).reshape(x.shape);
  const [mean, variance] = ["mean", "variance"].map((kind) => reduce(kind, rows, EACH_ROW));
  return normalised(rows, mean, variance, eps, ...vectors).reshape(x.shape);
});

/**
 * Brings each line to a standard size: x / √(mean(x²) + eps) · weight.
 * @param x An array of real numbers.
 * @param [weight] In the shape of the last axes of x, which are normalised together. By default that is one axis, and
 *   the weights are 1.
 * @option eps By default the gap between 1 and the next number in the precision of x.
 * @returns The shape of x, in floats of their widest precision.
 * @python torch.nn.functional.rms_norm
 * @example
 * console.log(await rmsNorm(array([3, -3]), array([1, 10])).toArray()); // ≈ [1, -10]
 * @type {T.Norm<[weight?: T.Optional]>}
 */
export const rmsNorm = /* @__PURE__ */ layer("rmsNorm", 2, ["eps"], (options, given, weight) => {
  const x = realOperand(given);
  const eps = sizeOf("eps", options.eps ?? epsilonOf(x));
  const [rows, vector] = asRows(x, { weight });
  if (areFusable(x, vector)) return fused(false, rows, [vector], eps).reshape(x.shape);
  return normalised(rows, 0, expr.mean(EACH_ROW)`${rows} ** 2`, eps, vector).reshape(x.shape);
});

/**
 * Gives each channel a standard mean and spread.
 * @param x Of shape [batch, ..., channels].
 * @param [runningMean] A vector with the mean of each channel. By default, or as `null`, there is none, which needs
 *   `training`.
 * @param [runningVariance] The same for the variance, and by default there is none either.
 * @param [weight] A vector with a factor for each channel. By default all are 1.
 * @param [bias] One that is added last. By default there is none.
 * @option training Uses the batch's own statistics, and moves the two running ones towards them, in place. By default
 *   false.
 * @option momentum The share of the way that they move, by default 0.1.
 * @option eps What is added to the variance, by default 1e-5.
 * @returns The shape of x, in floats of their widest precision.
 * @throws `INVALID_ARGUMENT` in training, if a channel has only one value.
 * @python torch.nn.functional.batch_norm
 * @example
 * console.log(await batchNorm(array([[10, 1], [20, 3]]), { training: true }).toArray()); // ≈ [[-1, -1], [1, 1]]
 * @type {T.Norm<[runningMean?: T.Optional, runningVariance?: T.Optional, weight?: T.Optional, bias?: T.Optional],
 *   { training?: boolean, momentum?: number }>}
 */
export const batchNorm = /* @__PURE__ */ layer(
  "batchNorm",
  5,
  ["training", "momentum", "eps"],
  (options, given, ...others) => {
    const [x, eps, momentum] = [
      realOperand(given),
      sizeOf("eps", options.eps ?? EPSILON),
      sizeOf("momentum", options.momentum ?? 0.1, 1),
    ];
    if (x.ndim < 2)
      throw invalid(`x must have an axis for the batch and one for the channels; received shape ${shown(x.shape)}`);
    const [runningMean, runningVariance, weight, bias] = ["runningMean", "runningVariance", "weight", "bias"].map(
      (name, at) => parameter(others[at], name, x.shape.slice(-1), "the channels of x"),
    );
    if (!flagOf("training", options.training)) {
      if (!runningMean || !runningVariance)
        throw invalid("it needs runningMean and runningVariance, or else { training: true }");
      return normalised(x, runningMean, runningVariance, eps, weight, bias);
    }
    const [axis, count] = [[...x.shape.keys()].slice(0, -1), countOf(x.shape.slice(0, -1))];
    if (count < 2)
      throw invalid(`training needs more than one value for each channel; received shape ${shown(x.shape)}`);
    const [mean, variance] = ["mean", "variance"].map((kind) => reduce(kind, x, { axis }));
    const result = normalised(x, mean, variance, eps, weight, bias);
    /** @type {(running: AnyArray | undefined, own: AnyArray, correction: number) => unknown} */
    const follow = (running, own, correction) =>
      running && expr.into(running)`${1 - momentum} * ${running} + ${momentum * correction} * ${renamed(own)}`;
    follow(runningMean, mean, 1);
    follow(runningVariance, variance, count / (count - 1));
    return result;
  },
);
