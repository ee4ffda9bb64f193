// The arrays of one check: each lies between canaries, and is compared afterwards with what it should hold.

import {
  BFloat16Array,
  Complex32Array,
  Complex64Array,
  GpuVector,
  HalfArray,
  QuantizedMatrix,
  record,
} from "../index.js";
import { force } from "../internals.js";

/**
 * @typedef {object} Check
 * @property {string} name The kernel family, the element type and the case.
 * @property {boolean} [needsGpu] Whether the processor goes without it.
 * @property {Record<string, number>} [choices] Forced, to reach with small arrays what large ones get.
 * @property {(stage: Stage) => void} prepare Sets out the arrays, the call and the answers.
 */

/** @typedef {(found: number[]) => string | undefined} Judge Says what is wrong, if anything. */

/** Elements on each side, enough to keep the array aligned. */
const MARGIN = 8;
const CANARY = 77;

/** @type {Record<string, any>} */
const CLASSES = {
  f32: Float32Array,
  f64: Float64Array,
  c32: Complex32Array,
  c64: Complex64Array,
  u32: Uint32Array,
  i16: Int16Array,
  f16: HalfArray,
  bf16: BFloat16Array,
};

/** @type {(type: string, numbers: number[]) => any} */
function flatArray(type, numbers) {
  if (type.endsWith("f16")) return CLASSES[type].fromFloats(numbers);
  return CLASSES[type.replace("c", "f")].from(numbers);
}

/** @type {(flat: any) => number[]} */
const numbersOf = (flat) => Array.from(flat.toFloat32Array?.() ?? flat);

/** @type {(expected: number[], tolerance: number) => Judge} */
const near = (expected, tolerance) => (found) => {
  const at = expected.findIndex(
    (value, i) =>
      !Object.is(found[i], value) &&
      !(Number.isFinite(value) && Math.abs(found[i] - value) <= tolerance * Math.max(1, Math.abs(value))),
  );
  return at < 0 ? undefined : `number ${at} of ${expected.length} is ${found[at]}, not ${expected[at]}`;
};

export class Stage {
  /** @type {Map<object, { whole: GpuVector<any>, flat: any, margin: number, judge: Judge }>} */
  #arrays = new Map();
  /** @type {{ destroy(): void }[]} */
  #owned = [];
  #call = () => {};
  #device;

  /** @param {GPUDevice} device */
  constructor(device) {
    this.#device = device;
  }

  /**
   * The call to check, without its device.
   * @param {Function} operation
   * @param {unknown[]} args
   */
  call(operation, ...args) {
    this.#call = () => operation(this.#device, ...args);
  }

  /**
   * Compiles the call without blocking. The choices hold only while it is planned, which takes no
   * turn of the event loop, so the application's own calls never meet them.
   * @param {Record<string, number>} choices
   */
  record(choices) {
    return record(this.#device, () => {
      try {
        for (const [choice, value] of Object.entries(choices)) force(this.#device, choice, value);
        this.#call();
      } finally {
        for (const choice of Object.keys(choices)) force(this.#device, choice);
      }
    });
  }

  /** @type {(type: string, numbers: number[], shape: (vector: GpuVector<any>) => object) => any} */
  #place(type, numbers, shape) {
    const parts = type.startsWith("c") ? 2 : 1;
    const canaries = new Array(MARGIN * parts).fill(CANARY);
    const flat = flatArray(type, canaries.concat(numbers, canaries));
    const whole = GpuVector.from(this.#device, parts === 2 ? new CLASSES[type](flat) : flat);
    this.#owned.push(whole);
    const [array, margin] = [shape(whole.subarray(MARGIN, -MARGIN)), canaries.length];
    this.#arrays.set(array, { whole, flat, margin, judge: near(numbersOf(flat).slice(margin, -margin), 0) });
    return array;
  }

  /**
   * Unless `expect` says otherwise, an array must stay as it is. Complex numbers are interleaved.
   * @param {string} type
   * @param {number[]} numbers
   */
  vector(type, numbers) {
    return this.#place(type, numbers, (vector) => vector);
  }

  /**
   * @param {string} type
   * @param {number[][]} rows
   */
  matrix(type, rows) {
    return this.#place(type, rows.flat(), (vector) => vector.asMatrix(rows.length, vector.length / rows.length));
  }

  /** @type {(bytes: Uint8Array, rows: number, cols: number, format: import("../index.js").QuantizedFormat) => any} */
  quantised(bytes, rows, cols, format) {
    return this.own(QuantizedMatrix.from(this.#device, bytes, rows, cols, format));
  }

  /**
   * It is freed when the check ends.
   * @template {{ destroy(): void }} T
   * @param {T} operand
   */
  own(operand) {
    this.#owned.push(operand);
    return operand;
  }

  /**
   * @param {object} array
   * @param {number[] | number[][] | Judge} expected
   * @param {number} [tolerance] Relative, or absolute for numbers under 1.
   */
  expect(array, expected, tolerance = 0) {
    const judge = typeof expected === "function" ? expected : near(expected.flat(), tolerance);
    Object.assign(/** @type {object} */ (this.#arrays.get(array)), { judge });
  }

  /** The first thing that is wrong with the arrays as they are now. */
  async fault() {
    const faults = [...this.#arrays.values()].map(async ({ whole, flat, margin, judge }) => {
      const found = numbersOf(await whole.read(flat));
      const around = [...found.slice(0, margin), ...found.slice(-margin)];
      if (around.some((value) => value !== CANARY)) return "memory beside an array was overwritten";
      return judge(found.slice(margin, -margin));
    });
    return (await Promise.all(faults)).find(Boolean);
  }

  destroy() {
    for (const array of this.#owned) array.destroy();
  }
}
