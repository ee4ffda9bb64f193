// What a GPU array knows about itself: its memory, its element type, and where its elements lie.

import { Arguments } from "../arguments.js";
import { MAX_OBJECTS } from "../classes/complex-array.js";
import { contextOf } from "../contexts.js";
import { during, failure, invalid, summary } from "../errors.js";
import { BLOCK_FORMATS } from "../generated/tables.js";
import { markOriginal, original } from "../proxies.js";
import { isOfRecording, isRehearsing, perform, refuseIfRecording, retire } from "../recording.js";
import { watcher } from "../watching.js";
import { blank, fromBytes, isArrayOf, toBytes } from "./dtypes.js";
import { noteNewArray } from "./ownership.js";
import { countOf } from "./shapes.js";
import { dense, isDense, swapped } from "./views.js";

/**
 * @import { Dtype, HostArray } from "./dtypes.js"
 * @import { Storage } from "./storage.js"
 * @import { Geometry } from "./views.js"
 */

/** What messages call an array of one, two and three axes. */
const CLASS_NAMES = [undefined, "GpuVector", "GpuMatrix", "GpuBatch"];

/** @param {Geometry} geometry */
function runsDownColumns({ shape, strides }) {
  const last = shape.length - 1;
  return last > 0 && shape[last] > 1 && shape[last - 1] > 1 && Math.abs(strides[last - 1]) < Math.abs(strides[last]);
}

/** @type {(value: any) => Region | undefined} */
let regionIn;

/** What the classes of GPU arrays extend: the object that a user holds, which hides its region. */
export class Handle {
  #region;

  static {
    regionIn = (value) => (typeof value === "object" && value !== null && #region in value ? value.#region : undefined);
  }

  /** @param {unknown} region Internal: make arrays with `from`, `zeros` or `wrap`. */
  constructor(region) {
    if (!(region instanceof Region)) throw invalid("make GPU arrays with from(), zeros() or wrap(), not with new");
    this.#region = region;
    /**
     * Its shape and its element type as text, which `console.log` shows.
     * @readonly
     */
    this.description = region.description;
    markOriginal(this);
  }
}

/** The private state of a GPU array. */
export class Region {
  /** @param {any} value  */
  static of(value) {
    return regionIn(value) ?? regionIn(original(value));
  }

  /** How many arrays of programs have been destroyed, so that a program need not look at all its own before each run. */
  static destructions = 0;

  destroyed = false;
  isRecorded = false;
  belongsToProgram = false;
  /** Whether it was freed while its program was being recorded, so that the program does not miss it. */
  isRetired = false;
  /** Whether `keep` has freed it from its scopes. */
  isKept = false;

  /**
   * @param {Storage} storage
   * @param {Dtype} dtype
   * @param {Geometry} geometry
   * @param {{ owns?: boolean, root?: Region, variable?: Region }} origin
   *   Whether destroying this frees the memory, or else the array that this is a view of.
   */
  constructor(storage, dtype, geometry, { owns = false, root, variable }) {
    this.storage = storage;
    this.dtype = dtype;
    this.owns = owns;
    /** @type {Region} */
    this.root = root ?? this;
    /**
     * What a gradient counts it as a view of. That is the root, unless `ferroblas/grad` has given the memory another name.
     * @type {Region}
     */
    this.variable = variable ?? this;
    this.device = storage.device;

    this.origin = geometry.origin;
    this.shape = geometry.shape;
    this.strides = geometry.strides;
    this.columnMajor = geometry.columnMajor ?? runsDownColumns(geometry);
    this.isMadeByColumns = geometry.isMadeByColumns ?? false;
    if (owns) noteNewArray(this);
  }

  get bufferId() {
    return this.destroyed || this.root.destroyed ? 0 : this.storage.id;
  }

  get count() {
    return countOf(this.shape);
  }

  /** Whether `read` and `write` go column after column. They do only for a matrix that was made column-major. */
  get goesByColumns() {
    return this.columnMajor && this.isMadeByColumns;
  }

  /** The distance between a matrix's rows, or its columns if it is column-major. BLAS wants it no less than their length. */
  get lda() {
    const last = this.shape.length - 1;
    if (last === 0) return 1;
    const { shape, strides, columnMajor } = this;
    return Math.max(Math.abs(strides[columnMajor ? last : last - 1]), shape[columnMajor ? last - 1 : last], 1);
  }

  get description() {
    return `${this.shape.join(" × ")} of ${this.dtype.name}`;
  }

  get label() {
    const [{ name }, sizes] = [this.dtype, this.shape.join(" × ")];
    const kind = name in BLOCK_FORMATS ? "QuantizedMatrix" : (CLASS_NAMES[this.shape.length] ?? "GpuArray");
    return this.shape.length === 1 ? `a ${kind} of ${sizes} (${name})` : `a ${sizes} ${kind} (${name})`;
  }

  /** @param {Geometry} geometry */
  view({ origin, shape, strides, columnMajor, isMadeByColumns = this.isMadeByColumns }) {
    if (this.bufferId === 0) throw failure("DESTROYED", "the array has been destroyed");
    const geometry = { origin, shape, strides, columnMajor, isMadeByColumns };
    return new Region(this.storage, this.dtype, geometry, { root: this.root, variable: this.variable });
  }

  /** A view of all the elements, in the order of `read`. */
  flattened() {
    const advice = "For a copy that has them so, use reshape(-1)";
    if (isDense(this.goesByColumns ? swapped(this) : this)) return this.view(dense([this.count], this.origin));
    if (isDense(swapped(this)))
      throw invalid(`asVector: the elements must lie row after row, and those of a transpose do not. ${advice}`);
    throw invalid(`asVector: the elements must be contiguous; the strides are ${this.strides.join(", ")}. ${advice}`);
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
    watcher?.write(this);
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
      const padded = new Uint8Array(4 * Math.ceil(bytes.length / 4));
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
    watcher?.read(call, this);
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
    const region = this.goesByColumns && this.bufferId !== 0 ? this.view(swapped(this)) : this;
    return new Arguments(this.device, [new Handle(region)]);
  }

  destroy() {
    const owner = this.owns ? this.root : this;
    const isLast = this.owns && !owner.destroyed && --this.storage.owners === 0;
    this.destroyed = owner.destroyed = true;
    if (isOfRecording(owner)) return retire(owner, isLast ? this.withNewOwner() : undefined);
    if (isLast) this.storage.destroy();
    if (owner.isRecorded) Region.destructions++;
  }

  /** The same elements, whose memory then lasts until that is destroyed too. It belongs to no scope. */
  withNewOwner() {
    const region = new Region(this.storage, this.dtype, this, { variable: this.variable });
    region.owns = true;
    this.storage.owners++;
    return region;
  }
}
