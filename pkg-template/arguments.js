// Describes the objects among a call's arguments for src/js/argument.rs.

import { blank, DTYPES, dtypeOfArray, fromBytes, toBytes } from "./arrays/dtypes.js";
import { regionOf } from "./arrays/GpuArray.js";
import { summary } from "./errors.js";
import { Kind } from "./kinds.js";

/** @import { Dtype, HostArray } from "./arrays/dtypes.js" */

class HostOperand {
  kind = Kind.host;

  /**
   * @param {HostArray} source
   * @param {Dtype} dtype
   */
  constructor(source, dtype) {
    this.source = source;
    this.dtype = dtype;
    this.code = dtype.code;
    this.rows = Math.min(source.length, 2 ** 32 - 2);
  }

  get label() {
    return `a ${this.dtype.name}`;
  }

  /** @param {number} count */
  bytes(count) {
    return toBytes(this.dtype, this.source, count);
  }

  /**
   * The result of a call that changes the first `count` elements. The rest are copied now, since
   * the caller may change them before the result comes.
   * @param {number} count
   */
  successor(count) {
    const { dtype, rows } = this;
    const result = count < rows ? fromBytes(dtype, this.bytes(rows), blank(dtype, rows)) : blank(dtype, rows);
    return (/** @type {Uint8Array} */ bytes) => fromBytes(dtype, bytes, result);
  }
}

/**
 * @param {unknown} value
 * @returns {unknown}
 */
export function describe(value) {
  if (typeof value !== "object" || value === null) return value;
  const region = regionOf(value);
  if (region) return region;
  const dtype = dtypeOfArray(value);
  if (dtype) return new HostOperand(/** @type {HostArray} */ (value), dtype);
  const label = summary(value);
  for (const { Complex, code } of DTYPES) {
    if (!Complex || !(value instanceof Complex)) continue;
    const [re, im] = [value.re, value.im].map((part) => (typeof part === "number" ? part : Number.NaN));
    return { kind: Kind.complex, code, re, im, label };
  }
  return { kind: Kind.other, label };
}
