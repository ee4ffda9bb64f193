// Flattens nested lists and typed arrays, and says by its position what is wrong with an element.

import { checkAttached, DTYPES, dtypeOfArray, dtypeOfClass, isArrayOf, widened } from "../arrays/dtypes.js";
import { Region } from "../arrays/region.js";
import { countOf, MAX_RANK } from "../arrays/shapes.js";
import { checkElementCount } from "../arrays/storage.js";
import { invalid, summary } from "../errors.js";
import { widened as common, isInteger } from "./promotion.js";

/** @import { Dtype, HostArray } from "../arrays/dtypes.js" */

/**
 * @param {any} value
 * @returns {value is ArrayLike<any>}
 */
const isList = (value) => Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);

const complexTypeOf = (/** @type {unknown} */ value) =>
  DTYPES.find(({ Complex }) => Complex && value instanceof Complex);

/**
 * The innermost lists, each with its position, and the shape that they make.
 * @type {(data: unknown, name: string) => { rows: [string, ArrayLike<any>][], shape: number[] }}
 */
function rowsOf(data, name) {
  if (!isList(data)) {
    if (Object(data) !== data || complexTypeOf(data)) return { rows: [["", [data]]], shape: [1] };
    throw invalid(`${name} must be a number, a list or a typed array; received ${summary(data)}`);
  }
  const shape = [];
  for (let list = data; isList(list); list = list[0]) {
    if (shape.push(list.length) > MAX_RANK)
      throw invalid(`${name} has more than ${MAX_RANK} levels of lists, and an array has at most ${MAX_RANK} axes`);
  }
  checkElementCount(countOf(shape));
  /** @type {[string, ArrayLike<any>][]} */
  let rows = [[name, data]];
  for (const [level, length] of shape.slice(1).entries()) {
    /** @type {typeof rows} */
    const inner = [];
    for (const [place, list] of rows) {
      for (let at = 0; at < list.length; at++) {
        const row = list[at];
        if (!isList(row) || row.length !== length) {
          const found = isList(row) ? `one of ${row.length}` : summary(row);
          throw invalid(
            `${place}[${at}] must be a list of ${length}, as ${name}${"[0]".repeat(level + 1)} is; received ${found}`,
          );
        }
        inner.push([`${place}[${at}]`, row]);
      }
    }
    rows = inner;
  }
  return { rows, shape };
}

/**
 * The types that hold a row exactly, where none stands for plain numbers.
 * @param {ArrayLike<any>} row
 */
function ownTypes(row) {
  const dtype = dtypeOfArray(row);
  // The other typed arrays are of short integers.
  if (dtype || !Array.isArray(row)) return [dtype ?? dtypeOfClass(Float32Array)];
  const types = new Set();
  // It stops at a hole, of which a list can have billions at no cost. That is refused later.
  for (let at = 0; row[at] !== undefined; at++)
    types.add(typeof row[at] === "object" ? complexTypeOf(row[at]) : undefined);
  return [...types];
}

/** @param {(Dtype | undefined)[]} types */
function commonType(types) {
  const known = [...new Set(types.length > 0 ? types : [undefined])].map(
    (dtype) => dtype ?? dtypeOfClass(Float64Array),
  );
  return known.length === 1 ? known[0] : common(...known);
}

/**
 * For each narrow type: the least size that is rounded to infinity, and what a number must be.
 * @type {Record<string, [number, string]>}
 */
const ENDS = {
  Float32Array: [3.4028235677973366e38, "within 3.4e38, or else dtype must be Float64Array"],
  BFloat16Array: [3.39617752923046e38, "within 3.39e38, or else dtype must be Float64Array"],
  HalfArray: [65520, "within 65504, or else dtype must be Float32Array"],
};

/**
 * Why a number cannot be stored in the type, if it cannot.
 * @type {(value: unknown, dtype: Dtype) => string | undefined}
 */
function misfit(value, dtype) {
  if (typeof value !== "number") return "a number";
  if (isInteger(dtype)) {
    const count = 2 ** (8 * dtype.bytes);
    const lowest = dtype.name.startsWith("Int") ? -count / 2 : 0;
    const fits = Number.isInteger(value) && value >= lowest && value < lowest + count;
    return fits ? undefined : `an integer from ${lowest} to ${lowest + count - 1}`;
  }
  const [infiniteFrom, advice] = ENDS[dtype.Flat.name] ?? [];
  return Number.isFinite(value) && Math.abs(value) >= Number(infiniteFrom) ? advice : undefined;
}

/**
 * @param {unknown} data
 * @param {Dtype | undefined} wanted
 * @param {string} name
 * @returns {{ flat: HostArray, shape: number[], dtype: Dtype }} Complex numbers are interleaved.
 */
export function flatten(data, wanted, name) {
  if (Region.of(data)) throw invalid(`${name} is on the GPU already. For a copy, use astype(${name}, ${name}.dtype)`);
  const { rows, shape } = rowsOf(data, name);
  const dtype = wanted ?? commonType(rows.flatMap(([, row]) => ownTypes(row)));
  const isReady = (/** @type {unknown} */ row) => !dtype.Complex && isArrayOf(row, dtype.Host);
  for (const [, row] of rows) checkAttached(/** @type {HostArray} */ (row));
  if (isReady(data)) return { flat: /** @type {HostArray} */ (data), shape, dtype };

  const width = (shape.at(-1) ?? 0) * (dtype.Complex ? 2 : 1);
  // f16 and bf16 are rounded from the exact numbers at the end, since by way of f32 they would be rounded twice.
  const Narrow = "fromFloats" in dtype.Host ? dtype.Host : undefined;
  const flat = new (Narrow ? Float64Array : dtype.Flat)(rows.length * width);
  const isRoomy = dtype.Flat === Float64Array;
  let next = 0;
  for (const [place, given] of rows) {
    const row = widened(given);
    if (isReady(row)) {
      flat.set(row, next);
      next += width;
      continue;
    }
    /** @type {(part: unknown, at: number) => void} */
    const put = (part, at) => {
      const fault = isRoomy && typeof part === "number" ? undefined : misfit(part, dtype);
      if (fault) throw invalid(`${place ? `${place}[${at}]` : name} must be ${fault}; received ${summary(part)}`);
      flat[next++] = /** @type {number} */ (part);
    };
    for (let at = 0; at < row.length; at++) {
      const value = typeof row[at] === "boolean" ? Number(row[at]) : row[at];
      const isComplex = dtype.Complex && complexTypeOf(value);
      put(isComplex ? value.re : value, at);
      if (dtype.Complex) put(isComplex ? value.im : 0, at);
    }
  }
  return { flat: Narrow ? Narrow.fromFloats(flat) : flat, shape, dtype };
}
