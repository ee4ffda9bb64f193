// Matrix Market: a banner that names the kind of matrix, comments, a line of sizes, and a line for each entry.

import { dtypeOfClass } from "../arrays/dtypes.js";
import { Complex64Array } from "../classes/Complex64.js";
import { summary } from "../errors.js";
import { badFile } from "../weights/files.js";
import { checkSize } from "./assembly.js";
import { linesIn } from "./lines.js";
import { distinct } from "./ordering.js";

/**
 * @import { ModelFile } from "../weights/files.js"
 * @import { Entries } from "./assembly.js"
 */

/** What other files start with, as Latin-1, each with what it is. */
const OTHER_FILES = /** @type {const} */ ([
  [/^(\xff\xfe|\xfe\xff|%\0|\0%)/, "is text in UTF-16. Save it as UTF-8"],
  [/^\x93NUMPY/, "is a dense .npy array. Load it with ferroblas/io, and pass that to fromDense"],
  [/^MATLAB /, "is a MATLAB file. Save its matrix with scipy.io.mmwrite or scipy.sparse.save_npz"],
  [/^BZh/, "is compressed with bzip2. Unpack it first"],
  [/^(\xef\xbb\xbf)?\s*</, "is a web page, and no matrix. Check its address"],
]);
const GZIP = "\x1f\x8b";

/** @type {Record<string, number>} How many numbers a value has. */
const FIELDS = { real: 1, double: 1, integer: 1, "unsigned-integer": 1, pattern: 0, complex: 2 };
/** @type {Record<string, number[] | undefined>} The signs of the real and imaginary parts of an entry's mirror image. */
const SYMMETRIES = { general: undefined, symmetric: [1, 1], "skew-symmetric": [-1, -1], hermitian: [1, -1] };

/** Fortran writes a D for the exponent of a double. */
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)([ed][+-]?\d+)?$/i;
const FIRST_ROOM = 1024;

/** @type {(word: string) => number | undefined} */
function numberIn(word) {
  if (DECIMAL.test(word)) {
    const number = Number(word);
    return Number.isNaN(number) ? Number(word.replace(/d/i, "e")) : number;
  }
  if (/^[+-]?inf(inity)?$/i.test(word)) return word[0] === "-" ? -Infinity : Infinity;
  return /^[+-]?nan$/i.test(word) ? Number.NaN : undefined;
}

/** @type {<T extends Uint32Array | Float64Array>(list: T) => T} */
function doubled(list) {
  const longer = new /** @type {any} */ (list).constructor(2 * list.length);
  longer.set(list);
  return longer;
}

/** Takes a file line by line. It finds room for entries as they come, so no header can make it allocate. */
class Reader {
  #file;
  #device;
  #line = 0;
  /** @type {{ isDense: boolean, field: string, symmetry: string } | undefined} */
  #banner;
  /** @type {{ shape: number[], count: number, line: number } | undefined} */
  #sizes;
  /** The lines of entries so far, and the entries that those have made. */
  #seen = 0;
  #count = 0;
  /** In the format "array": the row and column of the next line. */
  #next = [0, 0];
  /** Whether the lines have had entries below the diagonal, and above it. */
  #sides = [false, false];
  #rows = new Uint32Array(FIRST_ROOM);
  #cols = new Uint32Array(FIRST_ROOM);
  #values = new Float64Array(2 * FIRST_ROOM);

  /**
   * @param {ModelFile} file
   * @param {GPUDevice} device
   */
  constructor(file, device) {
    this.#file = file;
    this.#device = device;
  }

  /** @type {(fault: string) => Error} */
  #fault(fault) {
    return badFile(this.#file, `has a fault in line ${this.#line}: ${fault}`);
  }

  get #dtype() {
    return dtypeOfClass(this.#banner?.field === "complex" ? Complex64Array : Float64Array);
  }

  /** @param {string} text */
  read(text) {
    this.#line++;
    if (!this.#banner) return this.#readBanner(text.trim());
    const comment = text.indexOf("%");
    const content = (comment < 0 ? text : text.slice(0, comment)).trim();
    if (content === "") return;
    const words = content.split(/\s+/);
    if (this.#sizes) this.#readEntry(words, this.#banner, this.#sizes);
    else this.#readSizes(words, this.#banner);
  }

  /** @param {string} text */
  #readBanner(text) {
    const [, rest] = /^%+\s*MatrixMarket\s(.*)/i.exec(text) ?? [];
    if (!rest && /^(%|$)/.test(text)) return;
    if (!rest && text.includes("\0"))
      throw badFile(this.#file, "is not Matrix Market or .npz. If it is an archive such as .tar.gz, unpack it first");
    if (!rest) throw this.#fault(`a Matrix Market file starts with %%MatrixMarket, but this has ${summary(text)}`);
    const [object, format, field, symmetry = "general"] = rest.toLowerCase().trim().split(/\s+/);
    /** @type {[string, string[]][]} */
    const choices = [
      [object, ["matrix"]],
      [format, ["coordinate", "array"]],
      [field, Object.keys(FIELDS).filter((known) => format !== "array" || FIELDS[known] > 0)],
      [symmetry, Object.keys(SYMMETRIES)],
    ];
    for (const [word, known] of choices) {
      if (!known.includes(word))
        throw this.#fault(`the banner has ${summary(word)} where it needs ${known.join(" or ")}`);
    }
    this.#banner = { isDense: format === "array", field, symmetry };
  }

  /** @type {(words: string[], banner: { isDense: boolean, symmetry: string }) => void} */
  #readSizes(words, { isDense, symmetry }) {
    const numbers = words.map((word) => Number(numberIn(word)));
    if (words.length !== (isDense ? 2 : 3) || !numbers.every((size) => Number.isInteger(size) && size >= 0))
      throw this.#fault(
        `it needs the numbers of rows${isDense ? " and columns" : ", columns and entries"}, but has ${summary(words.join(" "))}`,
      );
    const [rows, cols] = numbers;
    if (symmetry !== "general" && rows !== cols) throw this.#fault(`a ${symmetry} matrix cannot be ${rows} × ${cols}`);
    this.#next = [symmetry === "skew-symmetric" ? 1 : 0, 0];
    const side = Math.max(rows - this.#next[0], 0);
    const count = numbers[2] ?? (symmetry === "general" ? rows * cols : (side * (side + 1)) / 2);
    checkSize(`${this.#file.name}, by line ${this.#line},`, [rows, cols], count, this.#dtype, this.#device);
    this.#sizes = { shape: [rows, cols], count, line: this.#line };
  }

  /** @type {(word: string, name: string, size: number) => number} */
  #indexIn(word, name, size) {
    const index = numberIn(word);
    if (index !== undefined && Number.isInteger(index) && index >= 1 && index <= size) return index - 1;
    throw this.#fault(`the ${name} is ${summary(index ?? word)}, and must be an integer from 1 to ${size}`);
  }

  /** @type {(word: string, field: string) => number} */
  #valueIn(word, field) {
    const value = numberIn(word);
    if (value === undefined) throw this.#fault(`${summary(word)} is not a number`);
    if (!Number.isFinite(value) && DECIMAL.test(word)) throw this.#fault(`${summary(word)} is too large for f64`);
    if (!field.endsWith("integer") || Number.isSafeInteger(value)) return value;
    if (/^[+-]?\d+$/.test(word) && BigInt(value) === BigInt(word)) return value;
    throw this.#fault(`${summary(word)} is no integer that f64 holds exactly`);
  }

  /** @type {(words: string[], banner: { isDense: boolean, field: string, symmetry: string }, sizes: any) => void} */
  #readEntry(words, { isDense, field, symmetry }, { shape, count, line }) {
    if (++this.#seen > count)
      throw this.#fault(`it is entry ${this.#seen}, but line ${line} says that there are ${count}`);
    const first = isDense ? 0 : 2;
    if (words.length !== first + FIELDS[field])
      throw this.#fault(
        `an entry of this ${field} matrix has ${first + FIELDS[field]} numbers, but the line is ${summary(words.join(" "))}`,
      );
    const row = isDense ? this.#next[0] : this.#indexIn(words[0], "row", shape[0]);
    const col = isDense ? this.#next[1] : this.#indexIn(words[1], "column", shape[1]);
    const real = FIELDS[field] > 0 ? this.#valueIn(words[first], field) : 1;
    const imaginary = FIELDS[field] > 1 ? this.#valueIn(words[first + 1], field) : 0;
    const [signs, isSkew, isZero] = [
      SYMMETRIES[symmetry],
      symmetry === "skew-symmetric",
      real === 0 && imaginary === 0,
    ];
    if (isDense) this.#next = row + 1 < shape[0] ? [row + 1, col] : [signs ? col + 1 + Number(isSkew) : 0, col + 1];
    if (isSkew && row === col && !isZero) throw this.#fault("a skew-symmetric matrix has only zeros on its diagonal");
    if (isDense && isZero) return;
    this.#add(row, col, real, imaginary);
    if (!signs || row === col) return;
    this.#sides[Number(row < col)] = true;
    this.#add(col, row, signs[0] * real, signs[1] * imaginary);
  }

  /** @type {(row: number, col: number, real: number, imaginary: number) => void} */
  #add(row, col, real, imaginary) {
    const at = this.#count++;
    if (at === this.#rows.length) [this.#rows, this.#cols] = [doubled(this.#rows), doubled(this.#cols)];
    if (2 * at === this.#values.length) this.#values = doubled(this.#values);
    this.#rows[at] = row;
    this.#cols[at] = col;
    if (this.#banner?.field !== "complex") this.#values[at] = real;
    else this.#values.set([real, imaginary], 2 * at);
  }

  /**
   * Some programs write both triangles under a banner that promises one. Mirroring those would double them.
   * @type {(rows: Uint32Array, cols: Uint32Array, shape: number[]) => void}
   */
  #refuseBothTriangles(rows, cols, shape) {
    const [{ slots }, isListed] = [distinct(rows, cols, shape), new Uint8Array(rows.length)];
    // An entry off the diagonal is followed by its mirror image.
    for (let at = 0; at < rows.length; at += rows[at] === cols[at] ? 1 : 2) {
      if (rows[at] !== cols[at] && isListed[slots[at + 1]]) {
        const [row, col] = [rows[at] + 1, cols[at] + 1];
        throw badFile(
          this.#file,
          `has both the entries ${row} ${col} and ${col} ${row}, but is called ${this.#banner?.symmetry}. Call it general, or list one triangle`,
        );
      }
      isListed[slots[at]] = 1;
    }
  }

  /** @returns {Entries} */
  finish() {
    if (!this.#banner) throw badFile(this.#file, this.#line > 0 ? "has no line %%MatrixMarket" : "is empty");
    if (!this.#sizes)
      throw badFile(this.#file, `is truncated: it ends at line ${this.#line}, before the line of sizes`);
    const [{ shape, count, line }, dtype] = [this.#sizes, this.#dtype];
    if (this.#seen < count)
      throw badFile(
        this.#file,
        `is truncated: it ends at line ${this.#line}, after entry ${this.#seen}, but line ${line} says that there are ${count}`,
      );
    const [rows, cols] = [this.#rows, this.#cols].map((list) => list.subarray(0, this.#count));
    if (this.#sides.every(Boolean)) this.#refuseBothTriangles(rows, cols, shape);
    return {
      rows,
      cols,
      shape,
      values: { flat: this.#values.subarray(0, this.#count * (dtype.Complex ? 2 : 1)), dtype },
    };
  }
}

/**
 * `head` is the start of the file, as Latin-1.
 * @type {(file: ModelFile, head: string, device: GPUDevice, signal?: AbortSignal) => Promise<Entries>}
 */
export async function readMatrixMarket(file, head, device, signal) {
  const other = OTHER_FILES.find(([pattern]) => pattern.test(head));
  if (other) throw badFile(file, other[1]);
  const reader = new Reader(file, device);
  for await (const lines of linesIn(file, head.startsWith(GZIP))) {
    signal?.throwIfAborted();
    for (const line of lines) reader.read(line);
  }
  return reader.finish();
}
