// Complex numbers in double precision, and arrays of them.

import { fillComplexArray } from "./complex-array.js";

/** A complex number whose parts are f64. */
export class Complex64 {
  static name = "Complex64";

  /**
   * Makes a complex number in double precision.
   * @param {number} re Its real part.
   * @param {number} im Its imaginary part.
   * @returns A `Complex64`.
   * @python np.complex128
   * @example
   * console.log(new Complex64(3, 4).im); // → 4
   */
  constructor(re, im) {
    /** The real part. */
    this.re = re;
    /** The imaginary part. */
    this.im = im;
  }
}

/**
 * An `Array` of `Complex64` objects, and the element type of such GPU arrays.
 * @extends {Array<Complex64>}
 */
export class Complex64Array extends Array {
  static name = "Complex64Array";

  /**
   * Makes a list of complex numbers in double precision.
   * @param {number | Iterable<number> | Iterable<Complex64>} [source] A count of zeros, by default 0; the parts in turn
   *   (re, im, re, im, …); or the elements themselves.
   * @returns A `Complex64Array`.
   * @throws `INVALID_ARGUMENT` for an odd number of parts, or a count over 2²⁵.
   * @python none
   * @example
   * const z = array(new Complex64Array([3, 4, 0, 1]));
   * console.log(await expr`abs(${z})`.toArray()); // ≈ [5, 1]
   */
  constructor(source = 0) {
    super();
    fillComplexArray(this, Complex64, source);
  }

  /** Tells the two precisions apart for the type checker. */
  get [Symbol.toStringTag]() {
    return /** @type {const} */ ("Complex64Array");
  }
}
