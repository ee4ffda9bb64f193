// L-BFGS: each step goes where a model of the curvature, made from the last few steps, puts the minimum.
//
// Short steps or a small gradient prove nothing, since both depend on the units. So when the steps die down, `examine` looks
// around the point, and only that can say that it has converged.

import { checkCount, during, failure, invalid, raisedBy, summary } from "../errors.js";
import { withOwnResults } from "../math/composing.js";
import { anyExpr as expr } from "../math/expr.js";
import { checkProgressOptions } from "../progress-options.js";
import { refuseIfRecording } from "../recording.js";
import { searchLine } from "./line-search.js";
import { Objective } from "./objective.js";
import { listeners, refuse } from "./tape.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import { Point } from "./objective.js"
 * @import * as T from "./types.js"
 *
 * @typedef {{ step: AnyArray, change: AnyArray, product: number }} Lesson A step, how the gradient changed, and their dot product.
 */

const MAX_STEPS = 1000;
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
const REACH = 10;
/** It examines a point after this many steps that gain next to nothing. One that is shorter still counts as `TINY_STEP` of them. */
const [PATIENCE, TINY_STEP] = [12, 4];
/** It gives up when this many points in a row have failed, with no gain between them. */
const MAX_FAILURES = 2;
/** Its multiples' fractions are spread evenly, with no pattern that a problem is likely to share. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/**
 * Minus the gradient, times the model of the inverse Hessian (Nocedal's two loops). `weights` are its diagonal before any lesson.
 * @type {(point: Point, lessons: Lesson[], weights: AnyArray) => AnyArray}
 */
function directionFrom({ x, grad }, lessons, weights) {
  const direction = expr`-${grad}`;
  const shares = lessons.toReversed().map(({ step, change, product }) => {
    const share = expr.sum`${step} * ${direction}`;
    expr.into(direction)`${direction} - ${share} / ${product} * ${change}`;
    return share;
  });
  const last = lessons.at(-1);
  const scale = last
    ? expr`${last.product} / ${expr.sum`${last.change} * ${weights} * ${last.change}`}`
    : expr`${FIRST_STEP} * (${expr.max`abs(${x})`} || 1) / ${expr.max`abs(${weights} * ${grad})`}`;
  expr.into(direction)`${direction} * ${weights} * ${scale}`;
  for (const { step, change, product } of lessons)
    expr.into(
      direction,
    )`${direction} + (${shares.pop()} - ${expr.sum`${change} * ${direction}`}) / ${product} * ${step}`;
  return direction;
}

class Search {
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
    /** For each parameter, the largest that it has been. */
    this.peaks = objective.make(() => expr`abs(${point.x})`);
    this.sizes = objective.make(() => expr`${this.peaks} || 1`);
    this.weights = objective.make(() => expr`${this.sizes} > 0`);
  }

  get noise() {
    return ROUNDINGS * this.epsilon * Math.abs(this.point.value);
  }

  /** @param {Point} point */
  moveTo(point) {
    const { objective, peaks, sizes, weights, lessons } = this;
    this.point = point;
    expr.into(peaks)`max(${peaks}, abs(${point.x}))`;
    expr.into(sizes)`max(abs(${point.x}), ${LEAST_SIZE} * ${peaks}) || 1`;
    objective.freeAllBut([
      point.x,
      point.grad,
      peaks,
      sizes,
      weights,
      ...lessons.flatMap(({ step, change }) => [step, change]),
    ]);
  }

  /** Takes a step, and gives its length as a share of the parameters' sizes; or nothing, if it finds no way down. */
  async step() {
    const { objective, point: from, sizes } = this;
    const direction = objective.make(() => directionFrom(from, this.lessons, this.weights));
    const [slope] = await objective.read(() => [expr.sum`${from.grad} * ${direction}`]);
    if (!(slope < 0)) return undefined;
    const found = await searchLine({ value: from.value, slope }, this.noise, async (length) => {
      const { point, numbers } = await objective.visit(
        () => expr`${from.x} + ${length} * ${direction}`,
        (x, grad) => [
          expr.sum`${grad} * ${direction}`,
          expr.sum`(${x} - ${from.x}) * (${grad} - ${from.grad})`,
          expr.max`abs(${x} - ${from.x}) / ${sizes}`,
        ],
      );
      const [slope, product, share] = numbers;
      return point && { point, length, value: point.value, slope, product, share, hasMoved: share > 0 };
    });
    if (!found) return undefined;
    const { point, product, share } = found;
    if (product > 0 && Number.isFinite(product)) {
      const [step, change] = objective.make(() => [expr`${point.x} - ${from.x}`, expr`${point.grad} - ${from.grad}`]);
      this.lessons = [...this.lessons, { step, change, product }].slice(-MEMORY);
    }
    this.moveTo(point);
    return share;
  }

  /**
   * Whether the point is a minimum, by the gradients at two points nearby. Each element of its own gradient must be so small
   * beside the change that it is 0 within the tolerance, or else too small to alter the value. If one of the two is lower, as beside a
   * saddle, it moves there.
   */
  async examine() {
    const { objective, point, sizes, noise } = this;
    const nearby = [];
    for (const isDownhill of [true, false]) {
      const { point: other } = await objective.visit(
        () => expr`
          const turn = (col + 1) * ${GOLDEN_RATIO};
          const way = ${isDownhill} ? (${point.grad} > 0 ? -1 : 1) : 2 * (floor(turn) - turn) + 1;
          ${point.x} + way * ${REACH * this.tolerance} * ${sizes}`,
      );
      if (other && other.value < point.value - noise) this.moveTo(other);
      if (!other || this.point === other) return false;
      nearby.push(other.grad);
    }
    const [[first, second], { grad }] = [nearby, point];
    const [unsettled] = await objective.read(() => [
      expr.sum`
        const change = max(abs(${first} - ${grad}), abs(${second} - ${grad}));
        ${REACH} * abs(${grad}) > change && abs(${grad}) * max(${expr.max`${this.peaks}`}, ${sizes}) > ${noise}`,
    ]);
    return unsettled === 0;
  }

  /** Forgets its lessons, and from now on measures each parameter by its own size. */
  restart() {
    this.lessons = [];
    expr.into(this.weights)`${this.sizes} ** 2`;
  }
}

/** @type {(search: Search, options: T.MinimizeOptions) => Promise<{ steps: number, converged: boolean }>} */
async function descend(search, { max = MAX_STEPS, onProgress }) {
  let [steps, calm, failures, lastSteps, lastValue] = [0, 0, 0, 0, search.point.value];
  while (steps < max) {
    const before = search.point.value;
    const share = await search.step();
    const { tolerance, noise, point } = search;
    if (share === undefined) calm = PATIENCE;
    else {
      steps++;
      onProgress?.({ steps, value: point.value });
      if (share <= tolerance / REACH ** 2) calm += TINY_STEP;
      else calm = share <= tolerance / REACH || before - point.value <= noise ? calm + 1 : 0;
    }
    if (calm < PATIENCE) continue;
    if (await search.examine()) return { steps, converged: true };
    failures = steps > lastSteps && search.point.value < lastValue - noise ? 1 : failures + 1;
    if (failures >= MAX_FAILURES) break;
    [calm, lastSteps, lastValue] = [0, steps, search.point.value];
    search.restart();
  }
  return { steps, converged: false };
}

/** @type {(options: any) => void} */
function checkOptions(options) {
  checkProgressOptions(options, ["max", "tolerance"]);
  const { max, tolerance } = options;
  if (max !== undefined) checkCount("max", max);
  if (tolerance !== undefined && !(typeof tolerance === "number" && tolerance > 0 && tolerance <= 1 / REACH))
    throw invalid(`tolerance must be a number above 0, up to ${1 / REACH}; received ${summary(tolerance)}`);
}

/**
 * Finds a local minimum of `fn`, which returns one real number. It backs away from a point where that is NaN or infinite, or
 * where a factorisation fails. `converged` says whether it has found one; if not, `params` are as far as it got.
 * @template Params
 * @param {(params: Params) => T.Floats} fn
 * @param {Params} start An array, or any nest of lists and objects of them. It stays as it is.
 * @param {T.MinimizeOptions} [options]
 * @returns {Promise<T.Minimum<Params>>}
 */
export async function minimize(fn, start, options) {
  refuseIfRecording("minimize");
  if (listeners().length > 0) refuse("minimize cannot be used in a function that is being differentiated");
  during("minimize", () => checkOptions(options ?? {}));
  const objective = during("minimize", () => new Objective(fn, start, options?.signal));
  try {
    const { point, fault } = await objective.visit(() => objective.start);
    if (fault) throw raisedBy("minimize: at the start", fault);
    if (!point) throw failure("NOT_FINITE", "minimize: at the start, the value or its gradient is NaN or infinite");
    const search = new Search(objective, point, options?.tolerance);
    const outcome = await descend(search, options ?? {});
    return { params: withOwnResults(() => objective.paramsAt(search.point.x)), value: search.point.value, ...outcome };
  } finally {
    objective.freeAllBut([]);
  }
}
