// Gradient descent, with or without momentum.

import { during } from "../errors.js";
import { flagOf } from "../math/composing.js";
import { optionsOf } from "../math/compute.js";
import { numberOf, oneForEach, optimiser, SHARED } from "./optimiser.js";

/** @import * as T from "./types.js" */

/**
 * Makes an optimiser that trains by gradient descent, with or without momentum.
 * @option momentum How much of the last step's direction the next keeps, by default 0.
 * @option nesterov Looks one step ahead along that direction. By default false.
 * @returns {T.Optimiser} An `Optimiser`.
 * @python torch.optim.SGD
 * @job stochastic gradient descent
 * @example
 * const [optimiser, start] = [sgd({ lr: 0.5 }), array([1, 2])];
 * const { params } = optimiser.update(start, array([1, 1]), optimiser.init(start));
 * console.log(await params.toArray()); // → [0.5, 1.5]
 * @param {T.OptimiserOptions & { momentum?: number, nesterov?: boolean }} [options]
 */
export const sgd = (options) =>
  during("sgd", () => {
    const given = optionsOf(options, ...SHARED, "momentum", "nesterov");
    const momentum = numberOf("momentum", given.momentum ?? 0);
    const looksAhead = flagOf("nesterov", given.nesterov) ?? false;
    return optimiser("sgd", given, {
      layout: (params) => (momentum > 0 ? oneForEach(params, ({ shape }) => shape) : {}),
      step: (slots, state, toState) =>
        slots.map(({ place, param, grad, factor, decay, lr, toParam }) => {
          const speed =
            momentum && toState(place)`${momentum} * ${state[place]} + (${grad} * ${factor} + ${decay} * ${param})`;
          if (momentum && !looksAhead) return toParam`${param} - ${lr} * ${speed}`;
          return toParam`${param} - ${lr} * (${grad} * ${factor} + ${decay} * ${param} + ${momentum} * ${speed})`;
        }),
    });
  });
