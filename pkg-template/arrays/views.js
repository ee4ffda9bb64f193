// Works out where the elements of a view are, from where those of its array are.

import { checkCount, checkOptions, invalid, summary } from "../errors.js";
import { axesOf, axisOf, checkRank, countOf, denseStrides, MAX_SIZE, shapeOf, shown } from "./shapes.js";
import { checkElementCount } from "./storage.js";

/**
 * Element (i, j, …) is number `origin + i * strides[0] + j * strides[1] + …` of the buffer.
 * @typedef {object} Geometry
 * @property {number} origin
 * @property {number[]} shape
 * @property {number[]} strides
 * @property {boolean} [columnMajor] The `layout` of its last two axes, where the strides might not tell it.
 * @property {boolean} [isMadeByColumns] Whether it was made "column-major". By default, a view is if its array is.
 */

/** @type {(shape: number[], origin?: number) => Geometry} */
export const dense = (shape, origin = 0) => ({ origin, shape, strides: denseStrides(shape), isMadeByColumns: false });

/**
 * Matrices that lie end to end, in either layout.
 * @type {(shape: number[], origin: number, columnMajor: boolean, lda?: number) => Geometry}
 */
export function laidOut(shape, origin, columnMajor, lda = Math.max(1, shape[shape.length - (columnMajor ? 2 : 1)])) {
  const strides = denseStrides(shape).toSpliced(-2, 2, ...(columnMajor ? [1, lda] : [lda, 1]));
  return { origin, shape, strides, columnMajor, isMadeByColumns: columnMajor };
}

/**
 * Whether its elements lie side by side, row after row.
 * @param {Geometry} geometry
 */
export function isDense({ shape, strides }) {
  return (
    shape.includes(0) || denseStrides(shape).every((stride, axis) => shape[axis] === 1 || stride === strides[axis])
  );
}

/**
 * With its axes in another order, by default the reverse.
 * @type {(geometry: Geometry, given: unknown) => Geometry}
 */
export function permuted({ origin, shape, strides }, given) {
  const axes = given === undefined ? [...shape.keys()].reverse() : axesOf(given, shape);
  if (axes.length !== shape.length)
    throw invalid(`axes must name each of the ${shape.length} axes of shape ${shown(shape)}; received ${shown(axes)}`);
  return { origin, shape: axes.map((axis) => shape[axis]), strides: axes.map((axis) => strides[axis]) };
}

/**
 * With its last two axes exchanged. A vector stays as it is.
 * @type {(geometry: Geometry) => Geometry}
 */
export function swapped({ origin, shape, strides, columnMajor }) {
  const swap = (/** @type {number[]} */ list) => [...list.slice(0, -2), ...list.slice(-2).reverse()];
  return { origin, shape: swap(shape), strides: swap(strides), columnMajor: shape.length > 1 && !columnMajor };
}

/** @type {(geometry: Geometry, given: unknown) => Geometry} */
export function flipped({ origin, shape, strides }, given) {
  const axes = axesOf(given, shape);
  return {
    origin: axes.reduce((place, axis) => place + Math.max(shape[axis] - 1, 0) * strides[axis], origin),
    shape,
    strides: strides.map((stride, axis) => (axes.includes(axis) ? 0 - stride : stride)),
  };
}

/** @type {(geometry: Geometry, given: unknown) => Geometry} */
export function broadcast({ origin, shape: own, strides }, given) {
  const shape = shapeOf(given);
  const added = shape.length - own.length;
  if (added < 0 || own.some((size, axis) => size !== 1 && size !== shape[added + axis]))
    throw invalid(
      `shape ${shown(own)} does not broadcast to ${shown(shape)}: from the right, its sizes must be equal or 1`,
    );
  checkElementCount(countOf(shape));
  return {
    origin,
    shape,
    strides: shape.map((size, axis) => (own[axis - added] === size ? strides[axis - added] : 0)),
  };
}

/** @type {(geometry: Geometry, length: unknown, options: any) => Geometry} */
export function windowed({ origin, shape: own, strides }, length, options) {
  checkOptions(options, ["step", "axis"]);
  const { step = 1, axis: given = -1 } = options ?? {};
  const axis = axisOf(given, own);
  checkCount(`length, for axis ${axis} of shape ${shown(own)},`, length, own[axis]);
  if (!Number.isInteger(step) || step < 1) throw invalid(`step must be a positive integer; received ${summary(step)}`);
  const count = Math.floor((own[axis] - length) / step) + 1;
  const shape = [...own.with(axis, count), length];
  checkRank(shape);
  checkElementCount(countOf(shape));
  return { origin, shape, strides: [...strides.with(axis, strides[axis] * (count > 1 ? step : 1)), strides[axis]] };
}

/**
 * The shape that `reshape` is asked for, with any -1 worked out.
 * @type {(own: number[], given: unknown) => number[]}
 */
export function shapeFilling(own, given) {
  const sizes = typeof given === "number" ? [given] : given;
  const open = Array.isArray(sizes) ? sizes.indexOf(-1) : -1;
  if (open >= 0 && /** @type {number[]} */ (sizes).includes(-1, open + 1))
    throw invalid(`only one size may be -1; received ${shown(/** @type {number[]} */ (sizes))}`);
  const shape = shapeOf(open < 0 ? sizes : /** @type {number[]} */ (sizes).with(open, 1));
  if (open >= 0) shape[open] = countOf(own) / countOf(shape);
  if (countOf(shape) !== countOf(own) || !shape.every((size) => Number.isInteger(size) && size <= MAX_SIZE))
    throw invalid(
      `shape ${shown(/** @type {number[]} */ (sizes))} does not hold the ${countOf(own)} elements of shape ${shown(own)}`,
    );
  return shape;
}

/**
 * The same elements, row after row, in another shape; or nothing, if no strides lead through them so.
 * @type {(geometry: Geometry, shape: number[]) => Geometry | undefined}
 */
export function reshaped(geometry, shape) {
  const { origin, shape: own, strides: steps } = geometry;
  if (isDense(geometry)) return dense(shape, origin);
  const strides = shape.map(() => 0);
  // Both go from the last axis. `left` is how many steps of `stride` the old axes so far have yet to give.
  let [next, left, stride] = [own.length - 1, 1, 1];
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    for (; left % shape[axis] !== 0; next--) {
      if (left === 1) stride = steps[next];
      else if (own[next] > 1 && steps[next] !== stride * left) return undefined;
      left *= own[next];
    }
    strides[axis] = stride;
    [left, stride] = [left / shape[axis], stride * shape[axis]];
  }
  return { origin, shape, strides, isMadeByColumns: false };
}
