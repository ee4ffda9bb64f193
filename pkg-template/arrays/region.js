// What a GPU array knows about itself: its memory, its element type, and where its elements lie.

import { Arguments } from "../arguments.js";
import { MAX_OBJECTS } from "../classes/complex-array.js";
import { contextOf } from "../contexts.js";
import { during, failure, invalid, summary } from "../errors.js";
import { BLOCK_FORMATS, Kind } from "../generated/tables.js";
import { markOriginal, original } from "../proxies.js";
import { isOfRecording, isRehearsing, perform, refuseIfRecording } from "../recording.js";
import { blank, fromBytes, isArrayOf, toBytes } from "./dtypes.js";
import { noteNewArray } from "./ownership.js";

/**
 * @import { Dtype, HostArray } from "./dtypes.js"
 * @import { Storage } from "./storage.js"
 */

/**
 * Where an array's elements are, counted in elements. A vector is one column.
 * @typedef {object} Geometry
 * @property {number} kind
 * @property {number} origin
 * @property {number} rows
 * @property {number} cols
 * @property {number} step A vector's stride or a matrix's leading dimension.
 * @property {boolean} columnMajor
 * @property {boolean} [isTransposed] Whether it is the transpose of what was made, which flips `columnMajor`.
 * @property {number} [matrices] How many a batch has. They lie end to end.
 */

/**
 * A map, rather than a private field, since several classes have a region.
 * @type {WeakMap<object, Region>}
 */
const regions = new WeakMap();

/** The private state of a GPU array. */
export class Region {
  /** @param {any} value  */
  static of(value) {
    return regions.get(value) ?? regions.get(original(value));
  }

  /** @type {(array: object, region: unknown) => void} */
  static attach(array, region) {
    if (!(region instanceof Region)) throw invalid("make GPU arrays with from(), zeros() or wrap(), not with new");
    regions.set(array, region);
    markOriginal(array);
  }

  /** How many arrays of programs have been destroyed, so that a program need not look at all its own before each run. */
  static destructions = 0;

  destroyed = false;
  isRecorded = false;
  belongsToProgram = false;

  /**
   * @param {Storage} storage
   * @param {Dtype} dtype
   * @param {Geometry} geometry
   * @param {{ owns?: boolean, root?: Region }} origin
   *   Whether destroying this frees the memory, or else the array that this is a view of.
   */
  constructor(storage, dtype, geometry, { owns = false, root }) {
    this.storage = storage;
    this.dtype = dtype;
    this.owns = owns;
    /** @type {Region} */
    this.root = root ?? this;
    this.device = storage.device;

    this.kind = geometry.kind;
    this.rows = geometry.rows;
    this.cols = geometry.cols;
    this.origin = geometry.origin;
    this.step = geometry.step;
    this.columnMajor = geometry.columnMajor;
    this.isTransposed = geometry.isTransposed ?? false;
    this.matrices = geometry.matrices ?? 1;
    if (owns) noteNewArray(this);
  }

  get bufferId() {
    return this.destroyed || this.root.destroyed ? 0 : this.storage.id;
  }

  get count() {
    return this.matrices * this.rows * this.cols;
  }

  /** Whether `read` and `write` go column after column. They do only for a matrix that was made column-major. */
  get goesByColumns() {
    return this.columnMajor && !this.isTransposed;
  }

  get shape() {
    if (this.kind === Kind.vector) return [this.rows];
    return this.kind === Kind.matrix ? [this.rows, this.cols] : [this.matrices, this.rows, this.cols];
  }

  get description() {
    return `${this.shape.join(" × ")} of ${this.dtype.name}`;
  }

  get label() {
    const { name } = this.dtype;
    if (this.kind === Kind.vector) return `a GpuVector of ${this.rows} (${name})`;
    if (this.kind === Kind.batch) return `a ${this.shape.join(" × ")} GpuBatch (${name})`;
    return `a ${this.rows} × ${this.cols} ${name in BLOCK_FORMATS ? "QuantizedMatrix" : "GpuMatrix"} (${name})`;
  }

  /** @param {Geometry} geometry */
  view(geometry) {
    if (this.bufferId === 0) throw failure("DESTROYED", "the array has been destroyed");
    return new Region(this.storage, this.dtype, geometry, { root: this.root });
  }

  /** A view of a matrix, or of each in a batch. */
  transposed() {
    return this.view({
      ...this,
      rows: this.cols,
      cols: this.rows,
      columnMajor: !this.columnMajor,
      isTransposed: !this.isTransposed,
    });
  }

  /**
   * A view of a part of a matrix or a batch, which is read in the same order.
   * @type {(origin: number, rows: number, cols: number) => Region}
   */
  matrix(origin, rows, cols) {
    return this.view({ ...matrixAt(origin, rows, cols, this.columnMajor, this.step), isTransposed: this.isTransposed });
  }

  /** A view of all the elements of a matrix or a batch, in the order of `read`. */
  flattened() {
    const [outer, inner] = this.columnMajor ? [this.cols, this.rows] : [this.rows, this.cols];
    const advice = "For a copy that has them so, use astype(x, x.dtype).asVector()";
    if (outer > 1 && inner > 0 && this.step !== inner)
      throw invalid(`asVector: the elements must be contiguous; lda is ${this.step}, not ${inner}. ${advice}`);
    if (this.columnMajor !== this.goesByColumns && outer > 1 && inner > 1)
      throw invalid(`asVector: the elements must lie row after row, and those of a transpose do not. ${advice}`);
    return this.view(vectorAt(this.origin, this.count, 1));
  }

  /**
   * @param {string} call
   * @param {unknown} data
   * @returns {asserts data is HostArray}
   */
  #checkHostArray(call, data) {
    const { Host, Flat, Complex, name } = this.dtype;
    const interleaved = Complex !== undefined && isArrayOf(data, Flat);
    if (!isArrayOf(data, Host) && !interleaved) throw invalid(`${call}: expected a ${name}; received ${summary(data)}`);
    const [length, wanted] = [/** @type {HostArray} */ (data).length, interleaved ? 2 * this.count : this.count];
    if (length !== wanted) throw invalid(`${call}: expected an array of length ${wanted}; received one of ${length}`);
  }

  /** @param {unknown} data */
  write(data) {
    this.#checkHostArray("write", data);
    refuseIfRecording("write");
    this.upload(data);
  }

  /** @param {HostArray} data At least as long as this. */
  upload(data) {
    if (!isRehearsing()) refuseIfRecording("write");
    this.initialise(data);
  }

  /**
   * The same for a new array, which no recorded call can have used yet.
   * @param {HostArray} data
   */
  initialise(data) {
    let bytes = toBytes(this.dtype, data, this.count);
    if (bytes.length % 4 !== 0) {
      const padded = new Uint8Array(bytes.length + 2);
      padded.set(bytes);
      bytes = padded;
    }
    const args = this.#asArguments();
    const context = contextOf(this.device);
    during("write", () => context.write(args, args.numbers, bytes));
  }

  /**
   * @param {unknown} [into]
   * @param {string} [call] What messages call it.
   * @param {{ check(): void, arrange(flat: any): unknown }} [form] For a result that is not the flat array itself.
   */
  read(into, call = "read", form) {
    return perform(call, this.device, () => {
      refuseIfRecording(call);
      form?.check();
      if (into !== undefined) this.#checkHostArray("read", into);
      else if (this.dtype.Complex && this.count > MAX_OBJECTS) {
        throw failure(
          "TOO_LARGE",
          `read: over ${MAX_OBJECTS} complex numbers must be read into an array of interleaved floats`,
        );
      }
      const sink = (/** @type {Uint8Array} */ bytes) => {
        const flat = fromBytes(this.dtype, bytes, into ?? blank(this.dtype, this.count));
        return form ? form.arrange(flat) : flat;
      };
      const args = this.#asArguments();
      return contextOf(this.device).read(args, args.numbers, sink);
    });
  }

  /** The core goes row after row. */
  #asArguments() {
    const handle = {};
    regions.set(handle, this.goesByColumns && this.bufferId !== 0 ? this.transposed() : this);
    return new Arguments(this.device, [handle]);
  }

  destroy() {
    // The program that is being recorded will need it on every run, and frees it in the end.
    if (this.belongsToProgram && isOfRecording(this)) return;
    if (this.owns && !this.destroyed) this.storage.destroy();
    this.destroyed = true;
    if (this.isRecorded) Region.destructions++;
  }
}

/**
 * @param {number} origin
 * @param {number} length
 * @param {number} stride
 * @returns {Geometry}
 */
export const vectorAt = (origin, length, stride) => ({
  kind: Kind.vector,
  origin,
  rows: length,
  cols: 1,
  step: stride,
  columnMajor: false,
});

/**
 * @param {number} origin
 * @param {number} rows
 * @param {number} cols
 * @param {boolean} columnMajor
 * @param {number} [lda]
 * @returns {Geometry}
 */
export function matrixAt(origin, rows, cols, columnMajor, lda = Math.max(1, columnMajor ? rows : cols)) {
  return { kind: Kind.matrix, origin, rows, cols, step: lda, columnMajor };
}

/** @type {(origin: number, matrices: number, rows: number, cols: number, columnMajor: boolean) => Geometry} */
export const batchAt = (origin, matrices, rows, cols, columnMajor) => ({
  ...matrixAt(origin, rows, cols, columnMajor),
  kind: Kind.batch,
  matrices,
});
