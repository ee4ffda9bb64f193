// Complex numbers in single precision, and arrays of them, as wgblas has them.

import { fillComplexArray } from "./complex-array.js";

/** A complex number whose parts are rounded to f32. */
export class Complex32 {
  static name = "Complex32";

  /**
   * Makes a complex number in single precision.
   * @param {number} re Its real part.
   * @param {number} im Its imaginary part.
   * @returns A `Complex32`.
   * @python np.complex64
   * @example
   * console.log(new Complex32(3, 4).im); // → 4
   */
  constructor(re, im) {
    /** The real part. */
    this.re = Math.fround(re);
    /** The imaginary part. */
    this.im = Math.fround(im);
  }
}

/**
 * An `Array` of `Complex32` objects, and the element type of such GPU arrays.
 * @extends {Array<Complex32>}
 */
export class Complex32Array extends Array {
  static name = "Complex32Array";

  /**
   * Makes a list of complex numbers in single precision.
   * @param {number | Iterable<number> | Iterable<Complex32>} [source] A count of zeros, by default 0; the parts in turn
   *   (re, im, re, im, …); or the elements themselves.
   * @returns A `Complex32Array`.
   * @throws `INVALID_ARGUMENT` for an odd number of parts, or a count over 2²⁵.
   * @python none
   * @example
   * const z = array(new Complex32Array([3, 4, 0, 1]));
   * console.log(await expr`abs(${z})`.toArray()); // ≈ [5, 1]
   */
  constructor(source = 0) {
    super();
    fillComplexArray(this, Complex32, source);
  }

  /** Tells the two precisions apart for the type checker. */
  get [Symbol.toStringTag]() {
    return /** @type {const} */ ("Complex32Array");
  }
}
