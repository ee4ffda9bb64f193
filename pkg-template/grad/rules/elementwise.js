// The gradients of an expression, and of joining.

import { axisOf } from "../../arrays/shapes.js";
import { along } from "../../math/composing.js";
import { Chain } from "../chain.js";

/** @type {import("./index.js").Rules} */
export const RULES = {
  evaluate([expression, , , isPrecise, result], varies) {
    const chain = new Chain(expression, varies, result, { isPrecise });
    if (chain.isFlat) return undefined;
    return {
      kept: chain.kept,
      pattern: () => chain.pattern(result.shape, result.device),
      backward: (kept, [grad], inputs) => chain.backward(kept, grad, result.shape, inputs),
    };
  },

  join([list, given, result]) {
    const [parts, axis] = [[...list], axisOf(given ?? 0, result.shape)];
    return {
      backward(_, [grad], { add }) {
        let end = 0;
        for (const part of parts) {
          const start = end;
          end += part.shape[axis];
          add(part, () => along(grad, axis, `${start}:${end}`));
        }
      },
    };
  },
};
