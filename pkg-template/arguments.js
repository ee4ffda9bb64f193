// Encodes a call's arguments for src/call/arguments.rs. They cross into wasm as one list of numbers,
// which is several times quicker than wasm asking for each property.

import {
  blank,
  checkAttached,
  DTYPES,
  dtypeOfArray,
  dtypeOfCode,
  fromBytes,
  isPlainList,
  toBytes,
} from "./arrays/dtypes.js";
import { Region } from "./arrays/region.js";
import { summary } from "./errors.js";
import { Kind, WORDS } from "./generated/tables.js";
import { noteOperand, takeSpare } from "./recording.js";

/** @import { Dtype, HostArray } from "./arrays/dtypes.js" */

/**
 * An array that a primitive allocated, by the id of its buffer. It is row-major.
 * @typedef {{ id: number, code: number, shape: number[] }} NewArray
 */

const MAX_LIST = 4096;

/** The steps of an expression, as src/call/operands.rs reads them. */
export class Steps {
  /** @param {number[]} numbers */
  constructor(numbers) {
    this.numbers = numbers;
  }
}

export class Arguments {
  /**
   * For each value: its kind, how many numbers describe it, and those. wasm-bindgen copies a plain array just as it does
   * a typed one.
   * @type {any}
   */
  numbers = [];

  /** @type {NewArray[]} */
  results = [];

  /**
   * @param {GPUDevice} device
   * @param {unknown[]} values The items of lists are added at the end.
   */
  constructor(device, values) {
    this.values = values;
    const given = values.length;
    for (let at = 0; at < values.length; at++) this.#describe(device, values[at], at < given);
  }

  /** @type {(device: GPUDevice, region: Region) => void} */
  #addArray(device, region) {
    noteOperand(region);
    const { dtype, origin, shape, strides } = region;
    const { numbers } = this;
    const id = region.device === device ? region.bufferId : -1;
    const start = numbers.push(Kind.array, 0);
    numbers.push(dtype.code, id, origin, region.lda, Number(region.columnMajor));
    for (let axis = 0; axis < shape.length; axis++) numbers.push(shape[axis], strides[axis]);
    numbers[start - 1] = numbers.length - start;
  }

  /** @type {(device: GPUDevice, value: unknown, isOutermost: boolean) => unknown} */
  #describe(device, value, isOutermost) {
    const { numbers } = this;
    if (typeof value === "number") return numbers.push(Kind.number, 1, value);
    if (typeof value === "string") return numbers.push(Kind.word, 1, WORDS.indexOf(value));
    if (typeof value === "boolean") return numbers.push(Kind.flag, 1, Number(value));
    if (value === undefined) return numbers.push(Kind.absent, 0);
    if (value instanceof Steps) return numbers.push(Kind.steps, value.numbers.length, ...value.numbers);
    if (isPlainList(value) && value.length <= MAX_LIST) {
      // Nothing takes a list within a list, and one may contain itself.
      if (!isOutermost) return numbers.push(Kind.list, 2, 0, 0);
      numbers.push(Kind.list, 2, this.values.length, value.length);
      return this.values.push(...value);
    }
    const region = Region.of(value);
    if (region) return this.#addArray(device, region);
    const dtype = dtypeOfArray(value);
    if (dtype) {
      const array = /** @type {HostArray} */ (value);
      checkAttached(array);
      return numbers.push(Kind.host, 2, dtype.code, Math.min(array.length, 2 ** 32 - 2));
    }
    for (const { Complex, code } of DTYPES) {
      if (!Complex || !(value instanceof Complex)) continue;
      const [re, im] = [value.re, value.im].map((part) => (typeof part === "number" ? part : Number.NaN));
      return numbers.push(Kind.complex, 3, code, re, im);
    }
    return numbers.push(Kind.other, 0);
  }

  /** @param {number} at */
  value(at) {
    return this.values[at];
  }

  /** @param {number} at */
  summary(at) {
    const value = this.values[at];
    if (isPlainList(value) && value.length > MAX_LIST)
      return `a list of ${value.length}, which is over the limit of ${MAX_LIST}`;
    return Region.of(value)?.label ?? summary(value);
  }

  /** @param {number} at */
  #host(at) {
    const array = /** @type {HostArray} */ (this.values[at]);
    return { array, dtype: /** @type {Dtype} */ (dtypeOfArray(array)) };
  }

  /**
   * The first `count` elements of a host array.
   * @param {number} at
   * @param {number} count
   */
  bytes(at, count) {
    const { array, dtype } = this.#host(at);
    return toBytes(dtype, array, count);
  }

  /**
   * A function from the new bytes of a host array's first `count` elements to the call's result.
   * The rest are copied now, since the caller may change them before the result comes.
   * @param {number} at
   * @param {number} count
   */
  arrayReader(at, count) {
    const { array, dtype } = this.#host(at);
    const result = blank(dtype, array.length);
    if (count < array.length) fromBytes(dtype, this.bytes(at, array.length), result);
    return (/** @type {Uint8Array} */ bytes) => fromBytes(dtype, bytes, result);
  }

  /**
   * A function from the bytes of a returned number to its value.
   * @param {number} code
   */
  numberReader(code) {
    const dtype = dtypeOfCode(code);
    return (/** @type {Uint8Array} */ bytes) => {
      const [value] = fromBytes(dtype, bytes.subarray(0, dtype.bytes), blank(dtype, 1));
      // The only integer is an index, which is -1 if there is none.
      return dtype.Host === Uint32Array ? Number(value) | 0 : value;
    };
  }

  /** @param {number} at */
  errorCode(at) {
    return /** @type {{ code: string }} */ (this.values[at]).code;
  }

  /** @param {number} at */
  text(at) {
    return /** @type {{ text: string }} */ (this.values[at]).text;
  }

  /** @param {number} bytes */
  takeSpare(bytes) {
    return takeSpare(bytes);
  }

  /** @type {(id: number, code: number, sizes: Uint32Array) => void} */
  addResult(id, code, sizes) {
    const shape = [];
    for (const size of sizes) shape.push(size);
    this.results.push({ id, code, shape });
  }
}
