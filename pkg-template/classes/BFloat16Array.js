// The host array for bfloat16, which JavaScript lacks.

import { checkCount, invalid, summary } from "../errors.js";
import { toSingleBits } from "../single.js";

/** @param {number} value */
function toBits(value) {
  if (typeof value !== "number") throw invalid(`fromFloats expects numbers; received ${summary(value)}`);
  const bits = toSingleBits(value);
  if (Number.isNaN(value)) return (bits >>> 16) | 0x40;
  // The value was first rounded to f32, which may have put it exactly halfway between two bf16.
  // Then the side that it came from decides.
  const excess = Math.abs(value) - Math.abs(Math.fround(value));
  const upOnTie = excess === 0 || Number.isNaN(excess) ? (bits >>> 16) & 1 : Number(excess > 0);
  return (bits + 0x7fff + upOnTie) >>> 16;
}

/**
 * A typed array of bf16 numbers, which JavaScript lacks.
 *
 * It is a `Uint16Array` of their raw bits: the upper half of each f32.
 * @extends {Uint16Array<ArrayBuffer>}
 */
export class BFloat16Array extends Uint16Array {
  static name = "BFloat16Array";

  /**
   * Rounds numbers to the nearest bf16, with ties to even.
   * @param {ArrayLike<number>} values A list or a typed array.
   * @returns A `BFloat16Array` of the same length.
   * @python torch.Tensor.bfloat16
   * @example
   * console.log(BFloat16Array.fromFloats([1, 257]).toFloat32Array()); // → [1, 256]
   */
  static fromFloats(values) {
    checkCount("fromFloats: the length of values", values?.length, 2 ** 31);
    const array = new BFloat16Array(values.length);
    for (let i = 0; i < array.length; i++) array[i] = toBits(values[i]);
    return array;
  }

  /** Tells it from a `HalfArray`, whose bits mean other numbers. */
  get format() {
    return /** @type {const} */ ("bf16");
  }

  /**
   * Widens bf16 numbers to f32, exactly.
   * @returns A `Float32Array` of the same length.
   * @python none
   * @example
   * console.log(BFloat16Array.of(0x3fc0).toFloat32Array()); // → [1.5]
   */
  toFloat32Array() {
    const bits = new Uint32Array(this.length);
    for (let i = 0; i < bits.length; i++) bits[i] = this[i] << 16;
    return new Float32Array(bits.buffer);
  }
}
