// Seeded random sizes and operands. An operand is only a description until `make`, so unsuitable draws cost nothing.

import {
  BFloat16Array,
  Complex32,
  Complex32Array,
  Complex64,
  Complex64Array,
  HalfArray,
  math,
  QuantizedMatrix,
} from "ferroblas";
import { BLOCKS } from "../../pkg-template/check/blocks.js";

/** @typedef {"f32" | "f64" | "c32" | "c64" | "f16" | "bf16" | "u32" | keyof typeof BLOCKS} Type */

/**
 * @typedef {object} Use
 * @property {number} [passes] How often its bytes must move: 2 if it is updated, and half that for a triangle.
 * @property {Type} [type] If not that of the draw.
 * @property {string} [values] An expression for its elements, in which `u` is uniform on 0 to 1.
 */

/**
 * Draws the arguments of one call, without `device`. Sets `draw.flops` if arithmetic may limit it.
 * @typedef {(draw: Draw) => unknown[]} Drawer
 */

/** @type {Record<string, any>} */
const CLASSES = {
  ...{ f32: Float32Array, f64: Float64Array, c32: Complex32Array, c64: Complex64Array },
  ...{ f16: HalfArray, bf16: BFloat16Array, u32: Uint32Array },
};
/** @type {Record<string, number>} */
const BYTES = { f32: 4, f64: 8, c32: 8, c64: 16, f16: 2, bf16: 2, u32: 4 };
for (const [format, [length, size]] of Object.entries(BLOCKS)) BYTES[format] = size / length;
/** Memory moves in sectors of this many bytes, however few of them are wanted. */
const SECTOR = 32;

export const count = (/** @type {number[]} */ shape) => shape.reduce((a, b) => a * b);

/** Near the identity, so that solving or factoring in place can repeat without overflow. */
export const wellConditioned = (/** @type {number} */ n) => `row == col ? 1 : u * ${1e-3 / n}`;

export class Operand {
  /**
   * @param {string} label
   * @param {(device: GPUDevice) => any} make Inside a `scope`.
   */
  constructor(label, make) {
    this.label = label;
    this.make = make;
  }
}

export class Draw {
  /** The least that the call moves and computes, and the elements of its arrays. */
  bytes = 0;
  flops = 0;
  elements = 0;

  /**
   * @param {() => number} random Uniform on 0 to 1.
   * @param {Type} type
   * @param {number} most The most elements.
   */
  constructor(random, type, most) {
    this.random = random;
    this.type = type;
    this.most = most;
  }

  /** @type {<T>(...choices: T[]) => T} */
  pick = (...choices) => choices[Math.floor(this.random() * choices.length)];

  /** Each order of magnitude is as likely, and half of the larger sizes are round. */
  size(most = this.most) {
    const size = Math.floor((most + 1) ** this.random());
    return size > 16 && this.pick(true, false) ? size - (size % 16) : size;
  }

  /** Beyond three axes, most draws would be too large if each could have all the elements. */
  sizes = (/** @type {number} */ rank) =>
    Array.from({ length: rank }, () => this.size(this.most ** Math.min(1, 3 / rank)));

  /** Counts the bytes of a result, which is no operand. */
  result(/** @type {number} */ elements) {
    this.elements += elements;
    this.bytes += elements * BYTES[this.type];
  }

  /** A number of the draw's type. */
  scalar(/** @type {number} */ value) {
    return this.type[0] === "c" ? new (this.type === "c32" ? Complex32 : Complex64)(value, 0) : value;
  }

  /** @type {(label: string, sizes: number[], room: number, view: (whole: any) => any, use: Use, stride?: number) => Operand} */
  #operand(label, sizes, room, view, { passes = 1, type = this.type, values = "u" }, stride = 1) {
    const [length, offset] = [count(sizes), this.pick(0, 0, 0, 0, 0, 0, 0, 1)];
    this.elements += room;
    this.bytes += passes * length * Math.max(BYTES[type], Math.min(SECTOR, stride * BYTES[type]));
    return new Operand(`${type}[${sizes.join("×")}${label}${offset ? " unaligned" : ""}]`, (device) => {
      const array = view(math.zeros(room + offset, { dtype: CLASSES[type], device }).subarray(offset));
      const [parts, u] = [values.split(/\bu\b/), math.random.uniform(array.shape, { seed: length, device })];
      return /** @type {any} */ (math.expr.into(array))(parts, ...parts.slice(1).map(() => u));
    });
  }

  /** @type {(length: number, use?: Use, stride?: number) => Operand} */
  vector(length, use = {}, stride = 1) {
    return this.#operand("", [length], length * stride, (whole) => whole, use, stride);
  }

  /** A vector and its increment, as BLAS takes them. */
  strided(/** @type {number} */ length, /** @type {Use} */ use = {}, mayReverse = true) {
    const inc = this.pick(1, 1, 1, 1, 2, 7, mayReverse ? -1 : 3);
    return [this.vector(length, use, Math.abs(inc)), inc];
  }

  layout = () => this.pick("row-major", "row-major", "column-major");

  /** A matrix and its leading dimension, as BLAS takes them. */
  leading(/** @type {number} */ rows, /** @type {number} */ cols, /** @type {Use} */ use = {}, layout = this.layout()) {
    const [pad, byRows] = [this.pick(0, 0, 0, 0, 1, 4), layout === "row-major"];
    const [height, width] = byRows ? [rows, cols + pad] : [rows + pad, cols];
    const view = (/** @type {any} */ whole) => whole.asMatrix(height, width, layout).block(0, 0, rows, cols);
    const label = `${byRows ? "" : " by columns"}${pad ? ` padded by ${pad}` : ""}`;
    const operand = this.#operand(label, [rows, cols], height * width, view, use);
    return /** @type {[Operand, number]} */ ([operand, byRows ? width : height]);
  }

  /** @type {(rows: number, cols: number, use?: Use) => Operand} */
  matrix(rows, cols, use = {}) {
    const format = /** @type {keyof typeof BLOCKS} */ (use.type);
    if (!(format in BLOCKS)) return this.leading(rows, cols, use)[0];
    const bytes = rows * cols * BYTES[format];
    this.elements += rows * cols;
    this.bytes += bytes * (use.passes ?? 1);
    return new Operand(`${format}[${rows}×${cols}]`, (device) =>
      QuantizedMatrix.from(device, new Uint8Array(bytes).fill(0x25), rows, cols, format),
    );
  }

  /** @type {(matrices: number, rows: number, cols: number, use?: Use) => Operand} */
  batch(matrices, rows, cols, use = {}) {
    const layout = this.layout();
    const view = (/** @type {any} */ whole) => whole.asBatch(matrices, rows, cols, layout);
    const label = layout === "row-major" ? "" : " by columns";
    return this.#operand(label, [matrices, rows, cols], matrices * rows * cols, view, use);
  }

  /** @type {(shape: number[], use?: Use) => Operand} */
  array(shape, use = {}) {
    const [first, second, third] = shape;
    if (shape.length > 3) return this.#permuted(shape, use);
    if (third) return this.batch(first, second, third, use);
    return second ? this.matrix(first, second, use) : this.vector(first, use);
  }

  /** Half of the time, its axes lie in memory in another order. */
  #permuted(/** @type {number[]} */ shape, /** @type {Use} */ use) {
    const ranks = this.pick(true, false) ? [...shape.keys()] : shape.map(this.random);
    const order = [...shape.keys()].sort((a, b) => ranks[a] - ranks[b]);
    const view = (/** @type {any} */ whole) =>
      whole.reshape(order.map((axis) => shape[axis])).transpose(shape.map((_, axis) => order.indexOf(axis)));
    return this.#operand(` stored as ${order.join(" ")}`, shape, count(shape), view, use);
  }

  /** @type {(length: number, below: number) => Operand} */
  indices = (length, below) => this.vector(length, { type: "u32", values: `floor(u * ${below})` });

  /** 0, 1, 2 and so on, from `first`. */
  counting = (/** @type {number} */ length, first = 0) =>
    this.vector(length, { type: "u32", values: `col + ${first}` });
}
