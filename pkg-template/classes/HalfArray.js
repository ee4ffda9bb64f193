// The host array for f16, since many browsers and Node 20 have no Float16Array.

import { checkCount, invalid, summary } from "../errors.js";
import { fromHalf, toHalf } from "../half.js";

/**
 * A typed array of f16 numbers, in IEEE half precision.
 *
 * It is a `Uint16Array` of their raw bits, and needs neither `shader-f16` nor `Float16Array`. Where the host has that
 * class, it is taken too.
 * @extends {Uint16Array<ArrayBuffer>}
 */
export class HalfArray extends Uint16Array {
  static name = "HalfArray";

  /**
   * Rounds numbers to the nearest f16, with ties to even.
   *
   * From 65,520 up that is infinity.
   * @param {ArrayLike<number>} values A list or a typed array.
   * @returns A `HalfArray` of the same length.
   * @python np.float16
   * @example
   * console.log(HalfArray.fromFloats([1, 2049]).toFloat32Array()); // → [1, 2048]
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

  /**
   * Widens f16 numbers to f32, exactly.
   * @returns A `Float32Array` of the same length.
   * @python none
   * @example
   * console.log(HalfArray.of(0x3e00).toFloat32Array()); // → [1.5]
   */
  toFloat32Array() {
    const values = new Float32Array(this.length);
    for (let i = 0; i < values.length; i++) values[i] = fromHalf(this[i]);
    return values;
  }
}
