// L-BFGS: each step goes where a model of the curvature, made from the last few steps, puts the minimum.

import { searchLine } from "./line-search.js";
import { addTo, dot, greater, largestOf, largestShare, times } from "./vectors.js";

/**
 * @import { Objective, Point } from "./objective.js"
 * @typedef {{ step: Float64Array, change: Float64Array, product: number }} Lesson A step, how the gradient changed, and their dot product.
 */

/** How many steps it remembers. */
const MEMORY = 10;
const PRECISIONS = { double: { epsilon: 2 ** -52, tolerance: 1e-6 }, single: { epsilon: 2 ** -23, tolerance: 1e-3 } };
/** A value's rounding error is taken to be this many times the least possible. */
const ROUNDINGS = 8;
/** With no steps to learn from, it first tries one of this share of the largest parameter. */
const FIRST_STEP = 0.1;
/** The size of a parameter that goes to 0 stays this share of the largest that it has been. */
const LEAST_SIZE = 0.01;
/** `examine` looks this many tolerances away. */
export const REACH = 10;
/** Its multiples' fractions are spread evenly, with no pattern that a problem is likely to share. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/**
 * Minus the gradient, times the model of the inverse Hessian (Nocedal's two loops). `weights` are its diagonal before any lesson.
 * @type {(point: Point, lessons: Lesson[], weights: Float64Array) => Float64Array}
 */
function directionFrom({ x, grad }, lessons, weights) {
  const [rest, last] = [addTo(new Float64Array(grad.length), -1, grad), lessons.at(-1)];
  const shares = lessons.toReversed().map(({ step, change, product }) => {
    const share = dot(step, rest) / product;
    addTo(rest, -share, change);
    return share;
  });
  const scale = last
    ? last.product / dot(last.change, times(weights, last.change))
    : (FIRST_STEP * (largestOf(x) || 1)) / largestOf(times(weights, grad));
  const direction = times(weights, rest, scale);
  for (const { step, change, product } of lessons)
    addTo(direction, Number(shares.pop()) - dot(change, direction) / product, step);
  return direction;
}

export class Search {
  /** @type {Lesson[]} */
  lessons = [];

  /**
   * @param {Objective} objective
   * @param {Point} point
   * @param {number} [tolerance]
   */
  constructor(objective, point, tolerance) {
    const precision = objective.isDouble ? PRECISIONS.double : PRECISIONS.single;
    this.objective = objective;
    this.point = point;
    this.epsilon = precision.epsilon;
    this.tolerance = tolerance ?? precision.tolerance;
    /** @type {Float64Array} For each parameter, the largest that it has been. */
    this.peaks = point.x.map(Math.abs);
    this.weights = point.x.map(() => 1);
  }

  get noise() {
    return ROUNDINGS * this.epsilon * Math.abs(this.point.value);
  }

  /** What each parameter's tolerance is a share of. */
  get sizes() {
    return greater(this.point.x, LEAST_SIZE, this.peaks, 1);
  }

  /** @param {Point} point */
  #moveTo(point) {
    this.point = point;
    this.peaks = greater(point.x, 1, this.peaks, 0);
  }

  /** Takes a step, and gives its length as a share of the parameters' sizes; or nothing, if it finds no way down. */
  async step() {
    const { point: from, sizes } = this;
    const direction = directionFrom(from, this.lessons, this.weights);
    const slope = dot(from.grad, direction);
    if (!(slope < 0)) return undefined;
    const found = await searchLine({ value: from.value, slope }, this.noise, async (length) => {
      const { point } = await this.objective.visit(addTo(from.x.slice(), length, direction));
      const hasMoved = Boolean(point?.x.some((value, at) => value !== from.x[at]));
      return point && { point, length, value: point.value, slope: dot(point.grad, direction), hasMoved };
    });
    if (!found) return undefined;
    const [step, change] = [addTo(found.point.x.slice(), -1, from.x), addTo(found.point.grad.slice(), -1, from.grad)];
    const product = dot(step, change);
    if (product > 0 && Number.isFinite(product))
      this.lessons = [...this.lessons, { step, change, product }].slice(-MEMORY);
    this.#moveTo(found.point);
    return largestShare(step, sizes);
  }

  /**
   * Whether the point is a minimum, by the gradients at two points nearby. Each element of its own gradient must be so small
   * beside the change that it is 0 within the tolerance, or else too small to alter the value. If one of the two is lower, as beside a
   * saddle, it moves there.
   */
  async examine() {
    const { point, sizes, noise } = this;
    const ways = [
      point.grad.map((slope) => (slope > 0 ? -1 : 1)),
      sizes.map((_, at) => 1 - 2 * (((at + 1) * GOLDEN_RATIO) % 1)),
    ];
    const changes = new Float64Array(sizes.length);
    for (const way of ways) {
      const { point: other } = await this.objective.visit(
        addTo(point.x.slice(), REACH * this.tolerance, times(way, sizes)),
      );
      if (other && other.value < point.value - noise) this.#moveTo(other);
      if (!other || this.point === other) return false;
      for (const [at, slope] of other.grad.entries())
        changes[at] = Math.max(changes[at], Math.abs(slope - point.grad[at]));
    }
    const largest = largestOf(this.peaks);
    return point.grad.every(
      (slope, at) => REACH * Math.abs(slope) <= changes[at] || Math.abs(slope) * Math.max(largest, sizes[at]) <= noise,
    );
  }

  /** Forgets its lessons, and from now on measures each parameter by its own size. */
  restart() {
    this.lessons = [];
    this.weights = this.sizes.map((size) => size ** 2);
  }
}
