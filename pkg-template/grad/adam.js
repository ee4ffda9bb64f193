// Adam: each parameter moves by the running mean of its gradient, over the root of the running mean of its square.

import { during, invalid, summary } from "../errors.js";
import * as nn from "../generated/layers/operations.js";
import { run } from "../layers/kernels.js";
import { optionsOf } from "../math/compute.js";
import { anyExpr as expr, inType } from "../math/expr.js";
import { typeOf } from "../math/promotion.js";
import { numberOf, oneForEach, optimiser, precisionOf, SHARED } from "./optimiser.js";
import { listeners } from "./tape.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import { Slot, Tag } from "./optimiser.js"
 * @import * as T from "./types.js"
 * @typedef {{ beta1: number, beta2: number, epsilon: number }} Settings
 */

/** The most arrays in one call of the kernel, which compares each with every other. */
const MAX_LIST = 256;

/** @type {(moments: AnyArray, param: AnyArray) => AnyArray[]} They are the rows of one array, so that one pass updates both. */
const meansIn = (moments, { shape }) => [0, 1].map((at) => moments.at(at).reshape(shape));

/** @type {(slot: Slot, before: AnyArray, toMoments: Tag, weights: AnyArray, settings: Settings) => AnyArray} */
function move({ param, grad, factor, decay, lr, toParam }, before, toMoments, weights, { beta1, beta2, epsilon }) {
  const [first, second, flat] = [weights.at(0), weights.at(1), grad.reshape(grad.size)];
  // An infinite mean square would make every later step 0, and training would stall unnoticed. So it gives NaN.
  if (!typeOf(param).Complex) {
    const moments = toMoments`
      const g = ${flat} * ${factor};
      row ? ${beta2} * ${before} + ${1 - beta2} * g * g : ${beta1} * ${before} + ${1 - beta1} * g`;
    const [m, v] = meansIn(moments, param);
    return toParam`
      const change = ${m} == 0 ? 0 : ${m} / (${first} * (sqrt(${v} / ${second}) + ${epsilon}));
      isFinite(${v}) ? ${param} - ${lr} * (${decay} * ${param} + change) : NaN`;
  }
  // The real and the imaginary part each count as a parameter.
  const moments = toMoments`
    const g = ${flat} * ${factor};
    row ? ${beta2} * ${before} + ${1 - beta2} * (re(g) ** 2 + I * im(g) ** 2) : ${beta1} * ${before} + ${1 - beta1} * g`;
  const [m, v] = meansIn(moments, param);
  return toParam`
    const x = re(${m}) == 0 ? 0 : re(${m}) / (sqrt(re(${v}) / ${second}) + ${epsilon});
    const y = im(${m}) == 0 ? 0 : im(${m}) / (sqrt(im(${v}) / ${second}) + ${epsilon});
    isFinite(${v}) ? ${param} - ${lr} * (${decay} * ${param} + (x + I * y) / ${first}) : NaN`;
}

/**
 * `nn.adam` takes one pass for each array where the expressions take two, and a small network's time is its number of passes.
 * @type {(slots: Slot[]) => boolean}
 */
const suitKernel = (slots) =>
  listeners().length === 0 &&
  slots.length <= MAX_LIST &&
  slots.every(
    ({ param, grad, factor, decay, isInPlace }) =>
      isInPlace &&
      factor === 1 &&
      decay === slots[0].decay &&
      [param, grad].every(({ dtype }) => dtype === Float32Array),
  );

/**
 * Makes an optimiser that trains by Adam, with decoupled weight decay as in AdamW.
 * @option betas How much of the running means of the gradient and of its square a step keeps. By default [0.9, 0.999].
 * @option eps What is added to the root of the second, by default 1e-8.
 * @returns {T.Optimiser} An `Optimiser`.
 * @python torch.optim.AdamW, torch.optim.Adam
 * @job train a network, optimizer
 * @example
 * const [optimiser, start] = [adam({ lr: 0.1 }), array([1, 1])];
 * const { params } = optimiser.update(start, array([5, -5]), optimiser.init(start));
 * console.log(await params.toArray()); // ≈ [0.9, 1.1]
 * @param {T.OptimiserOptions & { betas?: readonly [number, number], eps?: number }} [options]
 */
export const adam = (options) =>
  during("adam", () => {
    const given = optionsOf(options, ...SHARED, "betas", "eps");
    const { betas = [0.9, 0.999], eps = 1e-8 } = given;
    if (!Array.isArray(betas) || betas.length !== 2)
      throw invalid(`betas must be a list of two numbers; received ${summary(betas)}`);
    const [beta1, beta2] = betas.map((beta) => numberOf("each of betas", beta, 1));
    const settings = { beta1, beta2, epsilon: numberOf("eps", eps) };
    return optimiser("adam", given, {
      layout: (params) => ({
        steps: { shape: [1], dtype: Uint32Array },
        ...oneForEach(params, ({ size }) => [2, size]),
      }),
      step(slots, state, toState) {
        const [params, [{ lr, decay }]] = [slots.map(({ param }) => param), slots];
        if (suitKernel(slots)) {
          const means = slots.map(({ place, param }) => meansIn(state[place], param));
          const lists = [params, slots.map(({ grad }) => grad), means.map(([m]) => m), means.map(([, v]) => v)];
          run(nn.adam, [...lists, state.steps, lr, { ...settings, weightDecay: decay }]);
          return params;
        }
        // The means start at 0, so they are divided by the same means of a gradient that is always 1.
        const steps = inType(precisionOf(params), toState("steps")`${state.steps} + 1`).broadcastTo([2]);
        const weights = expr`-expm1(${steps} * (col ? ${Math.log(beta2)} : ${Math.log(beta1)}))`;
        return slots.map((slot) => move(slot, state[slot.place], toState(slot.place), weights, settings));
      },
    });
  });
