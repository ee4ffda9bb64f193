// The element types of results, as src/array/dtype.rs has them.

import { DTYPES, dtypeOfClass } from "../arrays/dtypes.js";

/** @import { Dtype } from "../arrays/dtypes.js" */

/** Only f64 holds every 32-bit integer. */
const NEED_DOUBLE = ["Float64Array", "Uint32Array", "Int32Array"];

export const isInteger = (/** @type {Dtype} */ { name }) => /^(Uint|Int)/.test(name);

/**
 * The type in which all of these are computed together.
 * @param {Dtype[]} types
 */
export function widened(...types) {
  const Parts = types.some(({ Flat }) => NEED_DOUBLE.includes(Flat.name)) ? Float64Array : Float32Array;
  const isComplex = types.some(({ Complex }) => Complex);
  return /** @type {Dtype} */ (DTYPES.find(({ Flat, Complex }) => Flat === Parts && Boolean(Complex) === isComplex));
}

/** @typedef {{ dtype: Function }} Typed */

export const typeOf = (/** @type {Typed} */ x) => dtypeOfClass(x.dtype);

/** Quantised weights have no `dtype`, and are computed in f32. */
export const isComputedInDouble = (/** @type {Partial<Typed>} */ { dtype }) =>
  dtype !== undefined && NEED_DOUBLE.includes(dtypeOfClass(dtype).Flat.name);

/** The gap between 1 and the next number of the precision that it is computed in. */
export const epsilonOf = (/** @type {Typed} */ x) => (isComputedInDouble(x) ? 2 ** -52 : 2 ** -23);

/** The class of a result that only picks or moves the array's elements. */
export const moved = (/** @type {Typed} */ x) => (isInteger(typeOf(x)) ? typeOf(x) : widened(typeOf(x))).Host;

/** That of its sums and statistics. Those of integers are in f64. */
export const summed = (/** @type {Typed} */ x) => (isInteger(typeOf(x)) ? Float64Array : widened(typeOf(x)).Host);

/** That of their real parts. */
export const realPart = (/** @type {Typed} */ x) => dtypeOfClass(dtypeOfClass(summed(x)).Flat).Host;
