// The gradients of Fourier transforms and convolutions. Both are linear, so each gradient is the same kind of call.

import { anyExpr as expr } from "../../math/expr.js";
import { slid, spread, swappingEnds } from "../../math/sliding.js";
import { fitted, halfOf, transformed } from "../../math/transforming.js";
import { asFactor } from "./product.js";

/** @type {import("./index.js").Rules} */
export const RULES = {
  transform: ([x, axis, length, isInverse, scale, , isReal]) => ({
    backward: (_, [grad], { add }) =>
      add(x, () => {
        const kept = Math.min(x.shape[axis], isReal ? halfOf(length) : length);
        const back = transformed(grad, { axis, length, isInverse: !isInverse, scale, kept });
        if (!isReal) return fitted(back, axis, x.shape[axis]);
        // Each term of a half spectrum stands for its mirror image too, unless it is that itself.
        const index = `index(${axis})`;
        const twice = expr([`${index} == 0 || 2 * ${index} == `, " ? ", " : 2 * ", ""], length, back, back);
        return fitted(twice, axis, x.shape[axis]);
      }),
  }),

  convolution: ([x, filter, numbers], varies) => ({
    kept: { x: varies(filter) ? x : undefined, filter: varies(x) ? filter : undefined },
    backward(kept, [grad], { add }) {
      const slides = [0, 3].map((at) => ({ step: numbers[at], dilation: numbers[at + 1], before: numbers[at + 2] }));
      add(x, () => spread(grad, asFactor(kept.filter), slides, x.shape.slice(1, 3)));
      // The gradient slides over the pictures as a filter does, with the pictures as its channels.
      const swapped = slides.map(({ step, dilation, before }) => ({ step: dilation, dilation: step, before }));
      const sizes = filter.shape.slice(1, 3);
      add(filter, () => swappingEnds(slid(swappingEnds(asFactor(kept.x)), swappingEnds(grad), swapped, sizes)));
    },
  }),
};
