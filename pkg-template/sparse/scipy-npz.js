// SciPy's `save_npz`: a .npz whose members are the name of a format, a shape, `data`, and that format's indices.

import { dtypeOfClass, widened as readable } from "../arrays/dtypes.js";
import { countOf, denseStrides, MAX_RANK, shown } from "../arrays/shapes.js";
import { invalid, summary } from "../errors.js";
import { toHost } from "../io/elements.js";
import { readNpy } from "../io/npy.js";
import { membersOf } from "../io/npz.js";
import { badFile, bytesOf } from "../weights/files.js";
import { checkSize, typeFor } from "./assembly.js";
import { checkSameLength, indicesOf, linesOf } from "./indices.js";

/**
 * @import { Stored } from "../io/elements.js"
 * @import { ModelFile } from "../weights/files.js"
 * @import { Entries } from "./assembly.js"
 *
 * @typedef {(name: string) => Promise<any>} Read Gives a member's numbers.
 * @typedef {{ rows: Uint32Array, cols: Uint32Array, places?: Uint32Array }} Places
 *   With where each entry is in `data`, unless they are all of that in order.
 * @typedef {{ shape: number[], data: Stored, read: Read, has: (name: string) => boolean, stored: (name: string) => Promise<Stored> }} Contents
 */

const NAMES = ["format", "shape", "data", "indices", "indptr", "row", "col", "coords", "offsets"];
/** The name of the format ends its member, as bytes or as UTF-32. */
const FORMAT_BYTES = 16;

/** @type {(stored: Stored) => number[]} The distance between neighbours along each axis. */
const stridesOf = ({ shape, isFortran }) =>
  isFortran ? denseStrides(shape.toReversed()).reverse() : denseStrides(shape);

/** @type {(stored: Stored) => Uint32Array} */
const placesOf = ({ shape }) => new Uint32Array(countOf(shape)).map((_, at) => at);

/** @type {(contents: Contents, shape: number[]) => Promise<Places>} */
async function compressed({ read, data }, [lines, length]) {
  const cols = indicesOf(await read("indices"), "indices", length);
  checkSameLength({ indices: cols, data: { length: data.shape[0] } });
  return { rows: linesOf(await read("indptr"), "indptr", lines, cols.length), cols };
}

/** @type {Record<string, [rank: number, (contents: Contents) => Promise<Places>]>} With the number of axes of `data`. */
const FORMATS = {
  csr: [1, (contents) => compressed(contents, contents.shape)],
  csc: [
    1,
    async (contents) => {
      const { rows, cols } = await compressed(contents, contents.shape.toReversed());
      return { rows: cols, cols: rows };
    },
  ],
  coo: [
    1,
    async ({ shape, data, read, has, stored }) => {
      const both = has("coords") && { all: await read("coords"), strides: stridesOf(await stored("coords")) };
      /** @type {(axis: number, name: string) => Promise<Uint32Array>} */
      const side = async (axis, name) => {
        if (!both) return indicesOf(await read(name), name, shape[axis]);
        const { all, strides } = both;
        const own = all
          .subarray(0, all.length / 2)
          .map((/** @type {any} */ _, /** @type {number} */ at) => all[axis * strides[0] + at * strides[1]]);
        return indicesOf(own, `coords[${axis}]`, shape[axis]);
      };
      const [rows, cols] = [await side(0, "row"), await side(1, "col")];
      checkSameLength({ row: rows, col: cols, data: { length: data.shape[0] } });
      return { rows, cols };
    },
  ],
  // Each entry is a small dense block.
  bsr: [
    3,
    async (contents) => {
      const [{ shape, data }, strides] = [contents, stridesOf(contents.data)];
      const [, height, width] = data.shape;
      if (shape[0] % height !== 0 || shape[1] % width !== 0)
        throw invalid(`blocks of ${height} × ${width} do not fill the shape ${shown(shape)}`);
      const blocks = await compressed(contents, [shape[0] / height, shape[1] / width]);
      /** @type {(of: (block: number, row: number, col: number) => number) => Uint32Array} */
      const each = (of) =>
        placesOf(data).map((at) => of(Math.floor(at / (height * width)), Math.floor(at / width) % height, at % width));
      return {
        rows: each((block, row) => blocks.rows[block] * height + row),
        cols: each((block, _, col) => blocks.cols[block] * width + col),
        places: each((block, row, col) => block * strides[0] + row * strides[1] + col * strides[2]),
      };
    },
  ],
  // Each row of `data` is a diagonal, with a number for each column, even where that is beyond the matrix.
  dia: [
    2,
    async ({ shape, data, read }) => {
      const [offsets, strides, width] = [await read("offsets"), stridesOf(data), data.shape[1]];
      checkSameLength({ offsets, data: { length: data.shape[0] } });
      if (!offsets.every(Number.isInteger)) throw invalid("offsets must be integers");
      const rowOf = (/** @type {number} */ at) => (at % width) - offsets[Math.floor(at / width)];
      const within = placesOf(data).filter((at) => at % width < shape[1] && rowOf(at) >= 0 && rowOf(at) < shape[0]);
      const places = within.map((at) => Math.floor(at / width) * strides[0] + (at % width) * strides[1]);
      return { rows: within.map(rowOf), cols: within.map((at) => at % width), places };
    },
  ],
};

/** @type {(file: ModelFile, device: GPUDevice) => Promise<Entries>} */
export async function readScipyNpz(file, device) {
  const members = await membersOf(file, device, NAMES);
  /** @param {string} name */
  function member(name) {
    const found = members.get(name);
    if (found) return found;
    const advice = name === "format" ? ". For dense arrays, use ferroblas/io" : "";
    throw badFile(
      file,
      `is no sparse matrix as scipy.sparse.save_npz writes them: it has no member '${name}'${advice}`,
    );
  }
  const stored = (/** @type {string} */ name) => readNpy(member(name));
  /** @type {Read} */
  const read = async (name) => readable(await toHost(await stored(name)));

  const tail = await bytesOf(member("format"), Math.max(member("format").size - FORMAT_BYTES, 0), FORMAT_BYTES);
  const format = String(
    String.fromCharCode(...tail)
      .replaceAll("\0", "")
      .split("\n")
      .at(-1),
  );
  if (!Object.hasOwn(FORMATS, format))
    throw badFile(file, `has the format ${summary(format)}, and only ${Object.keys(FORMATS).join(", ")} are known`);
  const [[rank, placesIn], data, sides] = [FORMATS[format], await stored("data"), await read("shape")];
  const shape = Array.from(sides.subarray(0, 2 * MAX_RANK), Number);
  if (shape.length !== 2 || !shape.every((size) => Number.isInteger(size) && size >= 0))
    throw badFile(file, `has the shape ${shown(shape)}, which is not that of a matrix`);
  if (data.shape.length !== rank) throw badFile(file, `is damaged: its data has the shape ${shown(data.shape)}`);
  // Short integers and booleans are loaded as f32, but count as integers here.
  const dtype = typeFor(undefined, dtypeOfClass(data.type.Raw ? Float64Array : data.type.Class));
  checkSize(file.name, shape, countOf(data.shape), dtype, device);

  const all = await read("data");
  const { rows, cols, places } = await placesIn({ shape, data, read, stored, has: (name) => members.has(name) }).catch(
    (error) =>
      Promise.reject(
        ["INVALID_ARGUMENT", "OUT_OF_RANGE"].includes(error.code)
          ? badFile(file, `is damaged: ${error.message}`)
          : error,
      ),
  );
  if (!places) return { rows, cols, shape, values: { flat: all, dtype } };
  const parts = dtype.Complex ? 2 : 1;
  const flat = new Float64Array(parts * places.length).map(
    (_, at) => all[parts * places[Math.floor(at / parts)] + (at % parts)],
  );
  return { rows, cols, shape, values: { flat, dtype } };
}
