// The gradients of running totals and of sorts.

import { axisOf } from "../../arrays/shapes.js";
import { along, joined, withOwnResults } from "../../math/composing.js";
import { compute } from "../../math/compute.js";
import { conjugate, anyExpr as expr, exprAs } from "../../math/expr.js";
import { scatterAlong } from "./indexing.js";

/** @import { AnyArray } from "../../math/composing.js" */

/**
 * sᵢ = termsᵢ + factorsᵢ · sᵢ₊₁ along an axis, where there is one factor fewer than terms. Each round doubles how far ahead a
 * sum has looked. It does not divide, so factors of 0 are no special case.
 * @type {(terms: AnyArray, factors: AnyArray, axis: number) => AnyArray}
 */
function recurrence(terms, factors, axis) {
  let both = [terms, factors];
  for (let reach = 1; reach < terms.shape[axis]; reach *= 2) {
    const [sums, links] = both;
    const [head, ahead, tail] = [`:${-reach}`, `${reach}:`, `${-reach}:`];
    both = withOwnResults(() => {
      const further = expr`
        const product = ${links} * ${along(sums, axis, ahead)};
        ${along(sums, axis, head)} + (${along(sums, axis, ahead)} == 0 && isNaN(product) ? 0 : product)`;
      return [
        joined([further, along(sums, axis, tail)], axis),
        expr`${along(links, axis, head)} * ${along(links, axis, ahead)}`,
      ];
    });
    if (reach > 1) for (const array of [sums, links]) array.destroy();
  }
  return both[0];
}

/** @type {(x: AnyArray, products: AnyArray, grad: AnyArray, axis: number) => AnyArray} */
function ofProducts(x, products, grad, axis) {
  const one = exprAs(products.dtype, x.shape.with(axis, 1), x.device)`1`;
  const before = joined([one, along(products, axis, ":-1")], axis);
  const after = recurrence(grad, conjugate(along(x, axis, "1:")), axis);
  return expr`const product = conj(${before}) * ${after}; ${after} == 0 && isNaN(product) ? 0 : product`;
}

/** @type {import("./index.js").Rules} */
export const RULES = {
  scan: ([x, given, multiplies, result]) => ({
    kept: multiplies ? { x, result } : {},
    backward(kept, [grad], { add }) {
      const axis = axisOf(given ?? 0, result.shape);
      add(x, () =>
        (multiplies
          ? ofProducts(kept.x.reshape(result.shape), kept.result, grad, axis)
          : compute("scan", [grad.flip(axis), axis, false, undefined]).flip(axis)
        ).reshape(x.shape),
      );
    },
  }),

  sort: ([x, axis = -1]) => ({
    kept: { x },
    backward: (kept, [grad], { add }) =>
      add(x, () => scatterAlong(grad, compute("sort", [kept.x, axis, true, undefined]), x.shape, axis)),
  }),

  largest: ([x, , axis = -1, , indices]) => ({
    kept: { indices },
    backward: (kept, [grad], { add }) => add(x, () => scatterAlong(grad, kept.indices, x.shape, axis)),
  }),
};
