// Adds up the gradient of each array, from all its uses.
//
// A sum has an element for each of the array's. So a view's gradient is added to the same view of the sum, and that is
// why no view needs a rule.

import { ownRegion, viewOf } from "../arrays/handles.js";
import { noteNewArray } from "../arrays/ownership.js";
import { countOf, isSameShape } from "../arrays/shapes.js";
import { isDense } from "../arrays/views.js";
import { compute } from "../math/compute.js";
import { anyExpr as expr, exprAs, inType } from "../math/expr.js";
import { zeros } from "../math/making.js";
import { moved, typeOf } from "../math/promotion.js";
import { copyOf } from "../primitives.js";
import { adopted, held, inMemoryOrder, mayOverlap, withoutRepeats } from "./memory.js";

/**
 * @import { Region } from "../arrays/region.js"
 * @import { Geometry } from "../arrays/views.js"
 * @import { AnyArray } from "../math/composing.js"
 */

/** @type {(shape: number[], dtype: any, device: GPUDevice) => AnyArray} */
export const zerosOf = (shape, dtype, device) => zeros(shape, { dtype, device });

/** @type {(x: AnyArray) => AnyArray} A gradient of zeros. */
export const zerosFor = (x) => zerosOf(x.shape, moved(x), x.device);

/** @type {(shape: number[], wanted: number[]) => number[]} The axes along which `wanted` was broadcast to a shape. */
export const broadcastAxes = (shape, wanted) =>
  [...shape.keys()].filter((axis) => wanted[axis - shape.length + wanted.length] !== shape[axis]);

/** @type {(value: AnyArray, shape: number[]) => AnyArray} */
function summedTo(value, shape) {
  const axis = broadcastAxes(value.shape, shape);
  if (axis.length === 0) return value;
  return (value.size === countOf(shape) ? value : expr.sum({ axis })`${value}`).reshape(shape);
}

/** @type {(variable: Region) => number[]} That of its sum. If it is not row-major, that is a vector of its memory. */
const shapeFor = (variable) =>
  isDense(variable)
    ? variable.shape
    : [variable.shape.reduce((span, size, axis) => span + (size - 1) * variable.strides[axis], 1)];

/** @type {(view: Geometry, variable: Region) => boolean} */
const coversOnce = (view, variable) => countOf(view.shape) === countOf(shapeFor(variable)) && !mayOverlap(view);

/**
 * For a view that covers its array once: the gradient of the array, from that of the view.
 * @type {(value: AnyArray, view: Geometry, variable: Region) => AnyArray}
 */
function asWhole(value, view, variable) {
  if (isDense(view) && isSameShape(view.shape, shapeFor(variable))) return value;
  const backwards = [...view.strides.keys()].filter((axis) => view.strides[axis] < 0);
  return value.flip(backwards).transpose(inMemoryOrder(view)).reshape(shapeFor(variable));
}

/** @type {typeof asWhole} The same for any view, such as windows that overlap. */
function scattered(value, { origin, shape, strides }, variable) {
  let places = exprAs(Float64Array, [1], value.device)`${origin - variable.origin}`;
  for (const [axis, stride] of strides.entries()) {
    const steps = exprAs(Float64Array, [shape[axis]], value.device)`col * ${stride}`;
    places = expr`${axis === 0 ? places : places.slice`..., None`} + ${steps}`;
  }
  return compute("scatter", [places, countOf(shapeFor(variable)), value, undefined]).reshape(shapeFor(variable));
}

/** @type {(sum: AnyArray) => boolean} Whether it is all of some memory that nothing else uses. */
function isOwn(sum) {
  const region = ownRegion(sum);
  const { storage, variable } = region;
  return storage.owners === 1 && variable.root === variable && region.count === variable.count && isDense(region);
}

export class Sums {
  /**
   * A sum may be any view of what a rule gave, which several arrays may share. It is copied before it is written.
   * @type {Map<Region, AnyArray>}
   */
  #sums = new Map();

  /** @type {(variable: Region, sum: AnyArray) => AnyArray} */
  #set(variable, sum) {
    this.#sums.get(variable)?.destroy();
    this.#sums.set(variable, sum);
    return sum;
  }

  /** @type {(x: AnyArray) => AnyArray} The whole sum of x's array, to be written. */
  #own(x) {
    const { variable, device } = ownRegion(x);
    const sum = this.#sums.get(variable);
    if (sum && isOwn(sum)) return sum;
    return this.#set(variable, adopted(sum ? copyOf(sum) : zerosOf(shapeFor(variable), moved(x), device)));
  }

  /**
   * The part of a sum that stands for x, to be added to.
   * @param {AnyArray} x
   * @param {Geometry} view
   * @returns {AnyArray}
   */
  placeOf(x, { origin, shape, strides } = ownRegion(x)) {
    return viewOf(this.#own(x), () => ({ origin: origin - ownRegion(x).variable.origin, shape, strides }));
  }

  /**
   * @param {AnyArray} x
   * @param {(shape: number[]) => AnyArray} gradient Gives it in the shape that x was broadcast to, or else summed to the
   *   shape that it is told.
   */
  add(x, gradient) {
    const [view, { variable }] = [withoutRepeats(ownRegion(x)), ownRegion(x)];
    if (x.size === 0) return;
    let value = summedTo(gradient(view.shape), view.shape);
    value = inType(moved(x), typeOf(value).Complex && !typeOf(x).Complex ? expr`re(${value})` : value);
    const isWhole = coversOnce(view, variable);
    if (!isWhole && !mayOverlap(view)) {
      const place = this.placeOf(x, view);
      return void expr.into(place)`${place} + ${value}`;
    }
    const [whole, sum] = [(isWhole ? asWhole : scattered)(value, view, variable), this.#sums.get(variable)];
    this.#set(variable, sum ? adopted(expr`${sum} + ${whole}`) : held(whole));
  }

  /**
   * The gradient of a view that some step wrote, if it has any. What was there before the step has none so far. The result
   * belongs to the open scope.
   * @type {(x: AnyArray) => AnyArray | undefined}
   */
  take(x) {
    const region = ownRegion(x);
    const sum = this.#sums.get(region.variable);
    if (!sum) return undefined;
    if (isDense(region) && coversOnce(region, region.variable)) {
      this.#sums.delete(region.variable);
      noteNewArray(ownRegion(sum));
      return isSameShape(sum.shape, region.shape) ? sum : sum.reshape(region.shape);
    }
    const place = this.placeOf(x);
    const part = copyOf(place);
    expr.into(place)`0`;
    return part;
  }

  /** @type {(x: AnyArray) => AnyArray | undefined} The same for a whole array, in memory of its own. */
  takeOwn(x) {
    if (this.#sums.has(ownRegion(x).variable)) this.#own(x);
    return this.take(x);
  }

  destroy() {
    for (const sum of this.#sums.values()) sum.destroy();
  }
}
