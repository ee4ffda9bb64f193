// Complex numbers in single precision, and arrays of them, as wgblas has them.

import { fillComplexArray } from "./complex-array.js";

/** A complex number whose parts are rounded to single precision. */
export class Complex32 {
  static name = "Complex32";

  /**
   * @param {number} re
   * @param {number} im
   */
  constructor(re, im) {
    this.re = Math.fround(re);
    this.im = Math.fround(im);
  }
}

/**
 * An `Array` of `Complex32` objects.
 * @extends {Array<Complex32>}
 */
export class Complex32Array extends Array {
  static name = "Complex32Array";

  /**
   * @param {number | Iterable<number> | Iterable<Complex32>} [source]
   *   A count of zeros, interleaved parts (re, im, re, im, …), or the elements themselves.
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
