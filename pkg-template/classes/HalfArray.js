// The host array for f16, since many browsers and Node 20 have no Float16Array.

import { checkCount, invalid, summary } from "../errors.js";
import { fromHalf, toHalf } from "../half.js";

/**
 * f16 (IEEE half precision) values as raw bits.
 * @extends {Uint16Array<ArrayBuffer>}
 */
export class HalfArray extends Uint16Array {
  static name = "HalfArray";

  /**
   * Rounds each value to the nearest f16, ties to even. From 65,520 up that is infinity.
   * @param {ArrayLike<number>} values
   */
  static fromFloats(values) {
    checkCount("fromFloats: the length of values", values?.length, 2 ** 31);
    const array = new HalfArray(values.length);
    for (let i = 0; i < array.length; i++) {
      if (typeof values[i] !== "number") throw invalid(`fromFloats expects numbers; received ${summary(values[i])}`);
      array[i] = toHalf(values[i]);
    }
    return array;
  }

  /** Tells it from a `BFloat16Array`, whose bits mean other numbers. */
  get format() {
    return /** @type {const} */ ("f16");
  }

  /** The same values, exactly, in single precision. */
  toFloat32Array() {
    const values = new Float32Array(this.length);
    for (let i = 0; i < values.length; i++) values[i] = fromHalf(this[i]);
    return values;
  }
}
