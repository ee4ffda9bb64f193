// The Fourier transform along one axis, from which `fft` and `signal` are made.

import { dtypeOfClass } from "../arrays/dtypes.js";
import { countOf, MAX_SIZE, shown } from "../arrays/shapes.js";
import { Complex32Array } from "../classes/Complex32.js";
import { invalid, summary } from "../errors.js";
import { along } from "./composing.js";
import { compute } from "./compute.js";
import { anyExpr as expr, exprAs } from "./expr.js";
import { typeOf, widened } from "./promotion.js";

/**
 * @import { AnyArray } from "./composing.js"
 * @typedef {object} Transform
 * @property {number} axis
 * @property {number} length The axis is cut, or padded with zeros, to this.
 * @property {boolean} [isInverse]
 * @property {number} [scale]
 * @property {number} [kept] How many of the results are wanted, from the first.
 * @property {boolean} [isReal] Whether x is the first half of a real signal's spectrum.
 * @property {unknown} [out]
 */

/** @typedef {{ isInverse?: boolean, real?: "input" | "result" }} Kind If one side is real, the other is only its first half. */

/** The lengths that transform quickest are these times a power of two. */
const QUICK_ODD_PARTS = [1, 3, 5, 7, 9, 15];

/** @type {(length: number) => number} How many terms of a real signal's spectrum tell all of it. */
export const halfOf = (length) => Math.floor(length / 2) + 1;

/** @type {(least: number) => number} */
export const quickLengthFrom = (least) =>
  Math.min(...QUICK_ODD_PARTS.map((odd) => odd * 2 ** Math.max(Math.ceil(Math.log2(least / odd)), 0)));

/** @type {(name: string, value: unknown) => number} */
export function lengthOf(name, value) {
  if (Number.isInteger(value) && Number(value) >= 1 && Number(value) <= MAX_SIZE) return Number(value);
  throw invalid(`${name} must be an integer from 1 to ${MAX_SIZE}; received ${summary(value)}`);
}

/** @type {(x: AnyArray, axis: number, name?: string) => number} The size of an axis that must have elements. */
export function filledSize({ shape }, axis, name = "x") {
  if (shape[axis] > 0) return shape[axis];
  throw invalid(`${name} has a length of 0 along axis ${axis}, and must have elements; its shape is ${shown(shape)}`);
}

/** @type {(x: AnyArray, transform: Transform) => AnyArray} */
export function transformed(x, { axis, length, isInverse = false, scale = 1, kept = length, isReal = false, out }) {
  // A single element is its own transform. The kernel would round its smaller part.
  if (length === 1 && scale === 1) {
    const [first, { Host, Flat }] = [along(x, axis, ":1"), widened(typeOf(x), dtypeOfClass(Complex32Array))];
    return isReal ? exprAs(Flat)`re(${first})` : exprAs(Host)`${first}`;
  }
  const terms = isReal && !typeOf(x).Complex ? expr`${x} + 0 * I` : x;
  return compute("transform", [terms, axis, length, isInverse, scale, kept, isReal, out]);
}

/** @type {(x: AnyArray, axis: number, size: number, before?: number) => AnyArray} Cut, or padded with zeros. */
export function fitted(x, axis, size, before = 0) {
  const count = Math.min(x.shape[axis], size - before);
  if (count === size) return along(x, axis, `:${size}`);
  const whole = exprAs(x.dtype, x.shape.with(axis, size), x.device)`0`;
  if (count > 0 && countOf(x.shape) > 0)
    expr.into(along(whole, axis, `${before}:${before + count}`))`${along(x, axis, `:${count}`)}`;
  return whole;
}

/** @type {(vector: AnyArray, axis: number, rank: number) => AnyArray} So that it broadcasts along that axis. */
export const lyingAlong = (vector, axis, rank) => vector.reshape([vector.size, ...Array(rank - 1 - axis).fill(1)]);
