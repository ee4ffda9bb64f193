// Gradient descent, with or without momentum.

import { during } from "../errors.js";
import { flagOf } from "../math/composing.js";
import { optionsOf } from "../math/compute.js";
import { numberOf, oneForEach, optimiser, SHARED } from "./optimiser.js";

/** @import * as T from "./types.js" */

/**
 * Gradient descent, as PyTorch's SGD.
 * @param {T.OptimiserOptions & { momentum?: number, nesterov?: boolean }} [options]
 * @returns {T.Optimiser}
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
