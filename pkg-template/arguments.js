// Encodes a call's arguments for src/call/arguments.rs. They cross into wasm as one list of numbers,
// which is several times quicker than wasm asking for each property.

import { blank, checkAttached, DTYPES, dtypeOfArray, dtypeOfCode, fromBytes, toBytes } from "./arrays/dtypes.js";
import { Region } from "./arrays/region.js";
import { summary } from "./errors.js";
import { Kind, WORDS } from "./generated/tables.js";
import { noteOperand } from "./recording.js";

/** @import { Dtype, HostArray } from "./arrays/dtypes.js" */

/**
 * An array that a function of `math` allocated, by the id of its buffer. It is row-major.
 * @typedef {{ id: number, code: number, shape: number[] }} NewArray
 */

const MAX_LIST = 1024;

export class Arguments {
  /**
   * Eight for each value: its kind, its element type, and six that depend on the kind, as `#describe` lists them.
   * wasm-bindgen copies a plain array just as it does a typed one.
   * @type {any}
   */
  numbers = [];

  /** @type {NewArray[] | undefined} */
  results;

  /**
   * @param {GPUDevice} device
   * @param {unknown[]} values The items of lists are added at the end.
   */
  constructor(device, values) {
    this.values = values;
    const given = values.length;
    for (let at = 0; at < values.length; at++) this.#describe(device, values[at], at < given);
  }

  /** @type {(kind: number, code?: number, first?: number, second?: number) => void} */
  #add(kind, code = 0, first = 0, second = 0) {
    this.numbers.push(kind, code, first, second, 0, 0, 0, 0);
  }

  /** @type {(device: GPUDevice, value: unknown, mayBeList: boolean) => void} */
  #describe(device, value, mayBeList) {
    if (typeof value === "number") return this.#add(Kind.number, 0, value);
    if (typeof value === "string") return this.#add(Kind.word, 0, WORDS.indexOf(value));
    if (typeof value === "boolean") return this.#add(Kind.flag, 0, Number(value));
    if (value === undefined) return this.#add(Kind.absent);
    const region = Region.of(value);
    if (region) {
      noteOperand(region);
      const { kind, dtype, rows, cols, origin, columnMajor } = region;
      const step = kind === Kind.batch ? region.matrices : region.step;
      const id = region.device === device ? region.bufferId : -1;
      return void this.numbers.push(kind, dtype.code, rows, cols, origin, step, Number(columnMajor), id);
    }
    const dtype = dtypeOfArray(value);
    if (dtype) {
      const array = /** @type {HostArray} */ (value);
      checkAttached(array);
      return this.#add(Kind.host, dtype.code, Math.min(array.length, 2 ** 32 - 2));
    }
    for (const { Complex, code } of DTYPES) {
      if (!Complex || !(value instanceof Complex)) continue;
      const [re, im] = [value.re, value.im].map((part) => (typeof part === "number" ? part : Number.NaN));
      return this.#add(Kind.complex, code, re, im);
    }
    if (!mayBeList || !Array.isArray(value) || value.length > MAX_LIST) return this.#add(Kind.other);
    const items = [...value];
    this.#add(Kind.list, 0, items.length, this.values.length);
    this.values.push(...items);
  }

  /** @param {number} at */
  value(at) {
    return this.values[at];
  }

  /** @param {number} at */
  summary(at) {
    const value = this.values[at];
    if (Array.isArray(value) && value.length > MAX_LIST && !dtypeOfArray(value))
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

  /** @type {(id: number, code: number, rank: number, ...sizes: number[]) => void} */
  addResult(id, code, rank, ...sizes) {
    this.results = [...(this.results ?? []), { id, code, shape: sizes.slice(0, rank) }];
  }
}
