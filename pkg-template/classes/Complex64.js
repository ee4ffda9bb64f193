// Complex numbers in double precision, and arrays of them.

import { fillComplexArray } from "./complex-array.js";

/** A complex number in double precision. */
export class Complex64 {
  static name = "Complex64";

  /**
   * @param {number} re
   * @param {number} im
   */
  constructor(re, im) {
    this.re = re;
    this.im = im;
  }
}

/**
 * An `Array` of `Complex64` objects.
 * @extends {Array<Complex64>}
 */
export class Complex64Array extends Array {
  static name = "Complex64Array";

  /**
   * @param {number | Iterable<number> | Iterable<Complex64>} [source]
   *   A count of zeros, interleaved parts (re, im, re, im, …), or the elements themselves.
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
