// A function of a nest of arrays, as `minimize` sees it: of one long vector of f64.

import { ownRegion } from "../arrays/handles.js";
import { joined } from "../math/composing.js";
import { anyExpr as expr, exprAs, inType } from "../math/expr.js";
import { isComputedInDouble, typeOf } from "../math/promotion.js";
import { keep, scope } from "../math/scope.js";
import { arraysIn } from "../math/trees.js";
import { differentiated, floatsIn, refilled } from "./gradient.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @typedef {{ x: AnyArray, grad: AnyArray, value: number }} Point
 */

/** With these, a function says that it has no value or no gradient at some point. Any other error ends the search. */
const OUT_OF_BOUNDS = [
  "SINGULAR",
  "NOT_POSITIVE_DEFINITE",
  "NOT_SYMMETRIC",
  "NOT_FINITE",
  "NO_CONVERGENCE",
  "OUT_OF_RANGE",
  "NOT_DIFFERENTIABLE",
];

/** @type {(nest: unknown) => AnyArray} A complex array gives its real parts, and then its imaginary ones. */
function flattened(nest) {
  const parts = [...arraysIn(nest, "").values()].flatMap((x) =>
    typeOf(x).Complex ? [expr`re(${x})`, expr`im(${x})`] : [x],
  );
  return joined(
    parts.map((part) => inType(Float64Array, part).reshape(part.size)),
    0,
  );
}

export class Objective {
  /**
   * The arrays that it has made and not yet freed. A search awaits, so no scope can see to them.
   * @type {Set<AnyArray>}
   */
  #arrays = new Set();

  /**
   * @param {unknown} fn
   * @param {unknown} start
   * @param {AbortSignal} [signal]
   */
  constructor(fn, start, signal) {
    this.valueAndGrad = differentiated("minimize", fn, (both) => both);
    this.leaves = floatsIn(start, "start");
    // The caller may change or free `start` at once, but its arrays still tell their shapes and types.
    this.form = refilled(start, this.leaves);
    this.isDouble = this.leaves.every(isComputedInDouble);
    this.signal = signal;
    this.start = this.make(() => flattened(start));
  }

  /** @type {<Nest>(calls: () => Nest) => Nest} Like `scope`, but what it returns lasts until `freeAllBut`. */
  make(calls) {
    const made = keep(Object(scope(/** @type {any} */ (calls))));
    for (const array of arraysIn(made, "").values()) this.#arrays.add(array);
    return made;
  }

  /** @param {AnyArray[]} needed */
  freeAllBut(needed) {
    for (const array of this.#arrays) {
      if (needed.some((one) => ownRegion(one).root === ownRegion(array).root)) continue;
      ownRegion(array).root.destroy();
      this.#arrays.delete(array);
    }
  }

  /** @type {(calls: () => AnyArray[]) => Promise<number[]>} Reads some single numbers together. */
  read(calls) {
    const all = scope(() => flattened(calls()));
    const numbers = all.toArray();
    all.destroy();
    return numbers;
  }

  /** @type {(x: AnyArray) => any} New arrays. */
  paramsAt(x) {
    let end = 0;
    const next = (/** @type {AnyArray} */ { size, shape }) => {
      end += size;
      return x.slice`${end - size}:${end}`.reshape(shape);
    };
    const arrays = this.leaves.map((leaf) =>
      typeOf(leaf).Complex ? exprAs(leaf.dtype)`${next(leaf)} + I * ${next(leaf)}` : exprAs(leaf.dtype)`${next(leaf)}`,
    );
    return refilled(this.form, arrays);
  }

  /**
   * The point nearest to a place that the parameters' types can hold, and the numbers that `measure` makes of it. It has no point
   * where the function fails or is not finite, and then gives the reason.
   * @param {() => AnyArray} place
   * @param {(x: AnyArray, grad: AnyArray) => AnyArray[]} [measure]
   * @returns {Promise<{ point?: Point, numbers: number[], fault?: unknown }>}
   */
  async visit(place, measure = () => []) {
    this.signal?.throwIfAborted();
    const { x, grad, value } = this.make(() => {
      const params = this.paramsAt(place());
      const both = this.valueAndGrad(params);
      return { x: flattened(params), grad: flattened(both.grad), value: both.value };
    });
    this.isDouble &&= isComputedInDouble(value);
    try {
      const [number, isBad, ...numbers] = await this.read(() => [
        value,
        expr.sum`!isFinite(${x}) || !isFinite(${grad})`,
        ...measure(x, grad),
      ]);
      return { point: Number.isFinite(number) && !isBad ? { x, grad, value: number } : undefined, numbers };
    } catch (fault) {
      if (!OUT_OF_BOUNDS.includes(Object(fault).code)) throw fault;
      return { numbers: [], fault };
    }
  }
}
