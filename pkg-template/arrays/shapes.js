// Checks and shows shapes and axes.

import { checkCount, invalid, summary } from "../errors.js";

/** As in src/array/shape.rs. */
export const MAX_RANK = 8;
export const MAX_SIZE = 2 ** 31 - 1;

export const countOf = (/** @type {readonly number[]} */ shape) => shape.reduce((count, size) => count * size, 1);

/** "[2, 3]" */
export const shown = (/** @type {readonly unknown[]} */ shape) =>
  `[${shape.map((size) => (typeof size === "number" ? size : summary(size))).join(", ")}]`;

/** @type {(a: readonly number[], b: readonly number[]) => boolean} */
export const isSameShape = (a, b) => a.length === b.length && a.every((size, axis) => size === b[axis]);

/** @param {readonly number[]} shape */
export function checkRank(shape) {
  if (shape.length > MAX_RANK)
    throw invalid(
      `shape ${shown(shape.slice(0, 2 * MAX_RANK))} has ${shape.length} axes, and an array has at most ${MAX_RANK}`,
    );
}

/**
 * @param {unknown} given A length, or a list of sizes.
 * @returns {number[]}
 */
export function shapeOf(given) {
  const shape = typeof given === "number" ? [given] : given;
  if (!Array.isArray(shape) || shape.length === 0)
    throw invalid(`shape must be a length or a list of one or more sizes, such as [2, 3]; received ${summary(given)}`);
  checkRank(shape);
  return Array.from(shape, (size) => {
    checkCount("each size of shape", size, MAX_SIZE);
    return size;
  });
}

/**
 * The axis that a number names. Negative ones count from the end.
 * @type {(axis: any, shape: readonly number[], rank?: number) => number}
 */
export function axisOf(axis, shape, rank = shape.length) {
  if (Number.isInteger(axis) && axis >= -rank && axis < rank) return (axis + rank) % rank;
  throw invalid(
    `axis must be an integer from -${rank} to ${rank - 1}, for shape ${shown(shape)}; received ${summary(axis)}`,
  );
}

/**
 * The same for one axis or a list of them. Without any, it gives all.
 * @type {(given: unknown, shape: readonly number[]) => number[]}
 */
export function axesOf(given, shape) {
  if (given === undefined) return [...shape.keys()];
  const axes = Array.from(Array.isArray(given) ? given : [given], (axis) => axisOf(axis, shape));
  const twice = axes.find((axis, at) => axes.indexOf(axis) < at);
  if (twice !== undefined) throw invalid(`axis names axis ${twice} twice, for shape ${shown(shape)}`);
  return axes;
}

/**
 * The strides of a row-major array without gaps.
 * @param {readonly number[]} shape
 */
export function denseStrides(shape) {
  const strides = shape.map(() => 1);
  for (let axis = shape.length - 1; axis > 0; axis--) strides[axis - 1] = strides[axis] * Math.max(shape[axis], 1);
  return strides;
}
