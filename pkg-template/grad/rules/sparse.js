// The gradients of a sparse product.

import { along, joined } from "../../math/composing.js";
import { compute } from "../../math/compute.js";
import { anyExpr as expr } from "../../math/expr.js";
import { scope } from "../../math/scope.js";
import { PATTERNS, sparseProduct } from "../../math/sparse-product.js";
import { asFactor } from "./product.js";

/**
 * @import { AnyArray } from "../../math/composing.js"
 * @import { Pattern } from "../../sparse/pattern.js"
 */

/** The most elements that are gathered at once. A row of x for every entry could be far more than the GPU holds. */
const MOST_GATHERED = 2 ** 23;

/** @type {(pattern: Pattern, grad: AnyArray, x: AnyArray) => AnyArray} For each entry, its row of grad times its row of x. */
function atEntries(pattern, grad, x) {
  const axis = Math.max(x.ndim - 2, 0);
  const [rows, cols] = pattern.coordinates();
  const others = [...x.shape.keys()].toSpliced(axis, 1);
  const each = Math.ceil(MOST_GATHERED / Math.max(x.size / x.shape[axis], 1));
  const pieces = Array.from({ length: Math.ceil(rows.size / each) }, (_, piece) =>
    scope(() => {
      /** @type {(dense: AnyArray, indices: AnyArray) => AnyArray} */
      const picked = (dense, indices) =>
        compute("gather", [dense, along(indices, 0, `${piece * each}:${(piece + 1) * each}`), axis, false, undefined]);
      return (x.ndim > 1 ? expr.sum({ axis: others }) : expr)`${picked(grad, rows)} * ${picked(x, cols)}`;
    }),
  );
  return pieces.length > 1 ? joined(pieces, 0) : pieces[0];
}

/** @type {import("./index.js").Rules} */
export const RULES = {
  sparseProduct: ([, , , starts, , , values, x], varies) => ({
    kept: { values: varies(x) ? values : undefined, x: varies(values) ? x : undefined },
    backward(kept, [grad], { add }) {
      const pattern = /** @type {Pattern} */ (PATTERNS.get(starts));
      add(x, () => sparseProduct(pattern.T, asFactor(kept.values), grad));
      if (values.size > 0) add(values, () => atEntries(pattern, grad, asFactor(kept.x)));
    },
  }),
};
