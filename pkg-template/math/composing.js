// What the functions that are composed of others share. They keep the same promises as the primitives: a result is new and
// row-major, `out` may overlap anything, and nothing else is left behind.

import { DTYPES, dtypeOfClass } from "../arrays/dtypes.js";
import { ownRegion } from "../arrays/handles.js";
import { notingNewArrays } from "../arrays/ownership.js";
import { Region } from "../arrays/region.js";
import { axesOf, countOf, isSameShape, shown } from "../arrays/shapes.js";
import { isDense } from "../arrays/views.js";
import { during, invalid, summary } from "../errors.js";
import { copyOf, ITSELF } from "../primitives.js";
import { compute, optionsOf, regionOf } from "./compute.js";
import { flatten } from "./lists.js";
import { leaveScope } from "./scope.js";
import { mapArrays } from "./trees.js";
import { upload } from "./upload.js";

/**
 * @import { GpuArray } from "../classes/GpuArray.js"
 * @typedef {GpuArray<any>} AnyArray
 */

/**
 * Refuses what is no GPU array, and unpacks quantised weights.
 * @type {(value: unknown, name?: string) => AnyArray}
 */
export function operand(value, name = "x") {
  const region = regionOf(value, name);
  return DTYPES.includes(region.dtype)
    ? /** @type {AnyArray} */ (value)
    : compute("evaluate", [[ITSELF, value]], region.device);
}

/** @type {(data: unknown, name: string, device: GPUDevice, Class?: Function) => AnyArray} Of a number or of lists. */
export function uploaded(data, name, device, Class) {
  const { flat, shape, dtype } = flatten(data, Class && dtypeOfClass(Class), name);
  return upload({ shape, dtype, device }, flat);
}

/**
 * As `operand`, for an argument that may also be a number or a list, which goes to the device of `like`.
 * @type {(value: unknown, name: string, like: unknown, Class?: Function) => AnyArray}
 */
export function operandOrData(value, name, like, Class) {
  if (Region.of(value)) return operand(value, name);
  return uploaded(value, name, regionOf(like, "x").device, Class);
}

/** @type {(out: unknown, result: AnyArray) => any} */
function store(out, result) {
  const { shape, dtype } = result;
  return compute("evaluate", [[ITSELF, result], shape, dtypeOfClass(dtype).code, undefined, out], result.device);
}

/**
 * Calls `fn`, and frees every array that it makes but its results. One that is an input, a part of another array or not
 * row-major is copied first.
 * @template T
 * @param {() => T} fn
 * @param {unknown} [out] Takes the result.
 * @returns {T}
 */
export function withOwnResults(fn, out) {
  /** @type {Region[]} */
  const made = [];
  const roots = new Set();
  /** @param {AnyArray} array */
  function own(array) {
    const region = ownRegion(array);
    const isWhole =
      made.includes(region.root) && !roots.has(region.root) && isDense(region) && region.count === region.root.count;
    const result = isWhole ? array : copyOf(array);
    ownRegion(result).owns = true;
    roots.add(ownRegion(result).root);
    return result;
  }
  try {
    return notingNewArrays(made, () => {
      const results = /** @type {any} */ (fn());
      if (out === undefined) return mapArrays(results, own);
      return results === out ? out : store(out, results);
    });
  } finally {
    leaveScope(made, roots);
  }
}

/**
 * A function of `count` arguments and then some options, which `fn` gets first. If `out` is among their names, the result
 * goes there.
 * @type {(name: string, count: number, names: string[], fn: (options: Record<string, any>, ...args: any[]) => unknown) => any}
 */
export const composed =
  (name, count, names, fn) =>
  (/** @type {unknown[]} */ ...args) =>
    during(name, () => {
      const options = optionsOf(args[count], ...names);
      return withOwnResults(() => fn(options, ...args.slice(0, count)), options.out);
    });

/** @type {(name: string, value: unknown) => boolean | undefined} */
export function flagOf(name, value) {
  if (value === undefined || typeof value === "boolean") return value;
  throw invalid(`${name} must be true or false; received ${summary(value)}`);
}

/** @type {(name: string, value: unknown) => number} */
export function integerOf(name, value) {
  if (Number.isSafeInteger(value)) return Number(value);
  throw invalid(`${name} must be an integer; received ${summary(value)}`);
}

/** @type {<const Word>(name: string, value: unknown, words: Word[]) => Word} The first is the default. */
export function wordOf(name, value, words) {
  const word = words.find((known) => known === (value ?? words[0]));
  if (word !== undefined) return word;
  throw invalid(`${name} must be ${words.map(summary).join(" or ")}; received ${summary(value)}`);
}

/**
 * The view with an index, or a range as Python writes it, along one axis.
 * @type {(x: AnyArray, axis: number, index: string | number) => AnyArray}
 */
export const along = (x, axis, index) => x.slice([`${":,".repeat(axis)}${index}`]);

/** @type {(x: AnyArray, order: number[]) => AnyArray} Undoes `transpose(order)`. */
export const transposedBack = (x, order) => x.transpose(order.map((_, axis) => order.indexOf(axis)));

/** @type {(parts: AnyArray[], axis: number, out?: unknown) => AnyArray} */
export const joined = (parts, axis, out) => compute("join", [parts, axis, out], parts[0].device);

/** @type {(a: AnyArray, b: AnyArray, out?: unknown) => AnyArray} The matrix product. */
export const multiplied = (a, b, out) => compute("product", [a, b, out]);

/** @type {(x: AnyArray, name: string) => void} */
export function checkMatrices(x, name) {
  if (x.ndim < 2) throw invalid(`${name} must be a matrix or a batch of them; received shape ${shown(x.shape)}`);
}

/** @type {(a: AnyArray, b: AnyArray, names: string) => void} */
export function checkSameShape(a, b, names) {
  if (!isSameShape(a.shape, b.shape))
    throw invalid(`${names} must have one shape; received ${shown(a.shape)} and ${shown(b.shape)}`);
}

/**
 * For a reduction: the view that has these axes last, and the shape of the result, which may have no axes.
 * @type {(x: AnyArray, axes: number[], keepDims: unknown) => { view: AnyArray, shape: number[] }}
 */
export function withAxesLast(x, axes, keepDims) {
  const { shape } = x;
  const kept = [...shape.keys()].filter((at) => !axes.includes(at));
  return {
    view: x.transpose([...kept, ...axes]),
    shape: flagOf("keepDims", keepDims)
      ? shape.map((size, at) => (axes.includes(at) ? 1 : size))
      : kept.map((at) => shape[at]),
  };
}

/**
 * The same as a matrix, with a row for each element of the result.
 * @type {(x: AnyArray, options: { axis?: unknown, keepDims?: unknown }) => { lines: AnyArray, shape: number[] }}
 */
export function linesOf(x, { axis, keepDims }) {
  const axes = axesOf(axis, x.shape);
  const { view, shape } = withAxesLast(x, axes, keepDims);
  return { lines: view.reshape([countOf(shape), countOf(axes.map((at) => x.shape[at]))]), shape };
}

/** @type {(x: AnyArray, shape: number[]) => AnyArray} A single number is a vector of one element. */
export const shapedAs = (x, shape) => x.reshape(shape.length > 0 ? shape : [1]);
