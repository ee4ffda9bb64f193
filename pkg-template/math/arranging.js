// The functions that put an array's elements in other places.

import { viewOf } from "../arrays/handles.js";
import { axisOf, checkRank, countOf, isSameShape, MAX_SIZE, shapeOf, shown } from "../arrays/shapes.js";
import { checkElementCount } from "../arrays/storage.js";
import { checkCount, during, invalid, summary } from "../errors.js";
import { isPlainObject } from "../realms.js";
import {
  along,
  checkMatrices,
  composed,
  integerOf,
  joined,
  operand,
  operandOrData,
  withOwnResults,
  wordOf,
} from "./composing.js";
import { compute, optionsOf } from "./compute.js";
import { exprAs, inType } from "./expr.js";
import { checkParts } from "./functions.js";
import { moved } from "./promotion.js";

/**
 * @import { AnyArray } from "./composing.js"
 * @import * as T from "./types.js"
 */

/** @type {(x: AnyArray) => AnyArray} */
const inMovedType = (x) => inType(moved(x), x);

/**
 * Joins arrays of one shape along a new axis.
 * @param list Up to 4,096 arrays.
 * @option axis The place of the new axis, by default 0.
 * @returns An array with one more axis, in their type. If their types differ, it is the widest.
 * @throws `INVALID_ARGUMENT` if their shapes differ.
 * @python np.stack, np.column_stack
 * @see concat
 * @example
 * const [x, y] = [array([1, 2]), array([3, 4])];
 * console.log(await stack([x, y], { axis: 1 }).toArray()); // → [[1, 3], [2, 4]]
 * @type {<const Parts extends readonly T.Operand[]>(list: Parts & T.OfOneRank<Parts>,
 *   options?: { axis?: number } & T.Into<T.Stacked<Parts>>) => T.Stacked<Parts>}
 */
export const stack = /* @__PURE__ */ composed("stack", 1, ["axis", "out"], ({ axis = 0, out }, list) => {
  checkParts(list);
  const parts = Array.from(list, (part, at) => operand(part, `list[${at}]`));
  const { shape } = parts[0];
  const odd = parts.findIndex((part) => !isSameShape(part.shape, shape));
  if (odd >= 0)
    throw invalid(
      `all must have one shape, but list[0] has ${shown(shape)} and list[${odd}] has ${shown(parts[odd].shape)}`,
    );
  const place = axisOf(axis, shape, shape.length + 1);
  checkRank(shape.toSpliced(place, 0, parts.length));
  return joined(
    parts.map((part) => along(part, place, "None")),
    place,
    out,
  );
});

/**
 * For each mode of `pad`, the indices into a line of n of a padded one.
 * @type {Record<string, (tag: ReturnType<typeof exprAs>, before: number, n: number) => AnyArray>}
 */
const PADDED_INDICES = {
  edge: (tag, before, n) => tag`min(max(col - ${before}, 0), ${n - 1})`,
  reflect: (tag, before, n) =>
    tag`const period = ${Math.max(2 * n - 2, 1)}; const k = abs(col - ${before}) % period; min(k, period - k)`,
  symmetric: (tag, before, n) => tag`const k = floor(abs(col - ${before} + 0.5)) % ${2 * n}; min(k, ${2 * n - 1} - k)`,
  wrap: (tag, before, n) => tag`(col + ${n - (before % n)}) % ${n}`,
};

/** @type {(width: unknown, shape: number[]) => number[][]} What goes before and after each axis. */
function widthsOf(width, shape) {
  const pairs = Array.isArray(width) && Array.isArray(width[0]) ? width : [typeof width === "number" ? [width] : width];
  const isPair = (/** @type {unknown} */ pair) => Array.isArray(pair) && [1, 2].includes(pair.length);
  if (![1, shape.length].includes(pairs.length) || !pairs.every(isPair))
    throw invalid(
      `width must be a number, [before, after], or such a pair for each axis of shape ${shown(shape)}; received ${summary(width)}`,
    );
  return shape.map((_, axis) => {
    const [before, after = before] = pairs[axis % pairs.length];
    for (const count of [before, after]) checkCount("each width", count, MAX_SIZE);
    return [before, after];
  });
}

/**
 * Adds elements at both ends of each axis.
 * @param x Any array.
 * @param width How many: a number, a pair [before, after], or such a pair for each axis.
 * @option mode What they are: `"constant"`, the default; copies of the `"edge"`; a mirror image, without the edge
 *   (`"reflect"`) or with it (`"symmetric"`); or the other end (`"wrap"`).
 * @option constantValues That constant, by default 0.
 * @returns A larger array, in the type of x.
 * @throws `INVALID_ARGUMENT` if it would copy from an axis that has no elements.
 * @python np.pad
 * @job border, margin
 * @example
 * console.log(await pad(array([1, 2, 3]), [1, 2], { mode: "reflect" }).toArray()); // → [2, 1, 2, 3, 2, 1]
 * @type {T.Rearranging<[width: number | readonly number[] | readonly (readonly number[])[]],
 *   { mode?: "constant" | "edge" | "reflect" | "symmetric" | "wrap", constantValues?: T.Scalar }>}
 */
export const pad = /* @__PURE__ */ composed("pad", 2, ["mode", "constantValues", "out"], (options, given, width) => {
  let x = inMovedType(operand(given));
  const mode = wordOf("mode", options.mode, ["constant", ...Object.keys(PADDED_INDICES)]);
  if (mode !== "constant" && options.constantValues !== undefined)
    throw invalid("constantValues needs the mode 'constant'");
  const widths = widthsOf(width, x.shape);
  checkElementCount(countOf(widths.map(([before, after], axis) => before + x.shape[axis] + after)));
  const value = operandOrData(options.constantValues ?? 0, "constantValues", x, x.dtype);
  if (value.size !== 1) throw invalid(`constantValues must be one number; received shape ${shown(value.shape)}`);
  const filler = exprAs(x.dtype)`${value.reshape(1)}`;
  for (const [axis, [before, after]] of widths.entries()) {
    const { shape } = x;
    if (before + after === 0) continue;
    if (mode === "constant") {
      x = joined([filler.broadcastTo(shape.with(axis, before)), x, filler.broadcastTo(shape.with(axis, after))], axis);
      continue;
    }
    if (shape[axis] === 0) throw invalid(`axis ${axis} of shape ${shown(shape)} has no elements to copy`);
    const indices = PADDED_INDICES[mode](
      exprAs(Uint32Array, [before + shape[axis] + after], x.device),
      before,
      shape[axis],
    );
    x = compute("gather", [x, indices, axis]);
  }
  return x;
});

/**
 * Moves the elements along, and brings those that fall off the end back at the start.
 * @param x Any array.
 * @param shift By how many places. It may be negative, or a list with one for each axis that is named.
 * @option axis One axis or a list. By default it goes through the whole array, row after row.
 * @returns A new array of the same shape and type.
 * @python np.roll
 * @job circular shift
 * @example
 * console.log(await roll(array([1, 2, 3]), 1).toArray()); // → [3, 1, 2]
 * @type {T.Rearranging<[shift: number | readonly number[]], { axis?: number | readonly number[] }>}
 */
export const roll = /* @__PURE__ */ composed("roll", 2, ["axis", "out"], ({ axis }, given, shift) => {
  const own = operand(given);
  let x = inMovedType(axis === undefined ? own.reshape(-1) : own);
  const [shifts, axes] = [[shift].flat(), [axis ?? 0].flat()];
  if (shifts.length !== axes.length && shifts.length !== 1 && axes.length !== 1)
    throw invalid(`shift and axis must be lists of one length; received ${shown(shifts)} and ${shown(axes)}`);
  for (let at = 0; at < Math.max(shifts.length, axes.length); at++) {
    const rolled = axisOf(axes[at % axes.length], x.shape);
    const cut = -integerOf("shift", shifts[at % shifts.length]) % x.shape[rolled];
    if (cut) x = joined([along(x, rolled, `${cut}:`), along(x, rolled, `:${cut}`)], rolled);
  }
  return x.reshape(own.shape);
});

/**
 * Repeats each part of the array that has the axes from `first` on. That makes `axis` longer.
 * @type {(x: AnyArray, first: number, axis: number, count: number) => AnyArray}
 */
function repeatParts(x, first, axis, count) {
  const [outer, inner] = [countOf(x.shape.slice(0, first)), countOf(x.shape.slice(first))];
  return x
    .reshape([outer, 1, inner])
    .broadcastTo([outer, count, inner])
    .reshape(x.shape.with(axis, x.shape[axis] * count));
}

/**
 * Repeats a whole array.
 * @param x Any array.
 * @param counts How many copies go along each of the last axes: a number or a list. A longer list than x has axes adds
 *   new first ones.
 * @returns Its shape times the counts, in its type.
 * @python np.tile
 * @see repeat, GpuArray.broadcastTo
 * @example
 * console.log(await tile(array([1, 2]), [2, 2]).toArray()); // → [[1, 2, 1, 2], [1, 2, 1, 2]]
 * @type {<A extends T.Operand, const Counts extends T.Shape>(x: A, counts: Counts,
 *   options?: T.Into<T.Tiled<A, Counts>>) => T.Tiled<A, Counts>}
 */
export const tile = /* @__PURE__ */ composed("tile", 2, ["out"], (_, given, wanted) => {
  const [own, counts] = [inMovedType(operand(given)), shapeOf(wanted)];
  let x = own.reshape([...counts.slice(own.ndim).fill(1), ...own.shape]);
  for (const [at, count] of [...counts.entries()].reverse()) {
    const axis = x.ndim - counts.length + at;
    if (count !== 1) x = repeatParts(x, axis, axis, count);
  }
  return x;
});

/**
 * Repeats each element of an array.
 * @param x Any array.
 * @param counts How many times: a number, or a plain list with one for each place along the axis.
 * @option axis By default it goes through the whole array, and gives a vector.
 * @returns An array that is longer along that axis, in the type of x.
 * @python np.repeat
 * @see tile
 * @example
 * console.log(await repeat(array([1, 2]), [3, 1]).toArray()); // → [1, 1, 1, 2]
 * @type {<A extends T.Operand, Along extends T.Axis<T.RankOf<A>> | undefined = undefined>(
 *   x: A, counts: number | ArrayLike<number>, options?: { axis?: Along } & T.Into<T.Repeated<A, Along>>) => T.Repeated<A, Along>}
 */
export const repeat = /* @__PURE__ */ composed("repeat", 2, ["axis", "out"], (options, given, counts) => {
  const x = inMovedType(options.axis === undefined ? operand(given).reshape(-1) : operand(given));
  const axis = axisOf(options.axis ?? 0, x.shape);
  if (typeof counts === "number") {
    checkCount("counts", counts, MAX_SIZE);
    return repeatParts(x, axis + 1, axis, counts);
  }
  if (!(Array.isArray(counts) || ArrayBuffer.isView(counts)) || Reflect.get(counts, "length") !== x.shape[axis])
    throw invalid(
      `counts must be a number, or a list of ${x.shape[axis]} on the host, since they decide the result's size; received ${summary(counts)}`,
    );
  let total = 0;
  const ends = Uint32Array.from(/** @type {number[]} */ (counts), (count) => {
    checkCount("each of counts", count, MAX_SIZE);
    total += count;
    return total;
  });
  checkElementCount(total);
  const places = exprAs(Uint32Array, [total], x.device)`col`;
  return compute("gather", [x, compute("search", [operandOrData(ends, "counts", x), places, true]), axis]);
});

/**
 * The coordinates of each point of a grid.
 *
 * An `expr` needs none, since it broadcasts a row against a column.
 * @usage meshgrid(...vectors, { indexing })
 * @param vectors The places along each axis.
 * @option indexing With `"xy"`, the default, the first two axes change places, so that x runs along a row. With `"ij"`
 *   they stay in order.
 * @returns A list with an array for each vector, in its type. All have the grid's shape.
 * @python np.meshgrid
 * @example
 * const [x, y] = meshgrid(array([1, 2, 3]), array([10, 20]));
 * console.log(await x.toArray(), await y.toArray()); // → [[1, 2, 3], [1, 2, 3]] [[10, 10, 10], [20, 20, 20]]
 * @type {<const Vectors extends readonly T.Operand[]>(...args: [...vectors: Vectors]
 *   | [...vectors: Vectors, options: { indexing?: "xy" | "ij" }])
 *   => T.Grids<Vectors>}
 */
export const meshgrid = (/** @type {unknown[]} */ ...args) =>
  during("meshgrid", () => {
    const { indexing } = optionsOf(isPlainObject(args.at(-1)) ? args.pop() : undefined, "indexing");
    const isSwapped = wordOf("indexing", indexing, ["xy", "ij"]) === "xy" && args.length > 1;
    const axisFor = (/** @type {number} */ at) => (isSwapped && at < 2 ? 1 - at : at);
    return withOwnResults(() => {
      const vectors = args.map((given, at) => inMovedType(operand(given, `argument ${at + 1}`)));
      const shape = vectors.map((_, at) => vectors[axisFor(at)].size);
      const alone = (/** @type {number} */ at) => shape.map((size, axis) => (axis === axisFor(at) ? size : 1));
      return /** @type {any} */ (vectors.map((vector, at) => vector.reshape(alone(at)).broadcastTo(shape)));
    });
  });

/**
 * A view of the diagonal of each matrix that is `k` above the main one.
 * @type {(x: AnyArray, k: number) => AnyArray}
 */
export const diagonalOf = (x, k) =>
  viewOf(x.slice`..., ${Math.max(-k, 0)}:, ${Math.max(k, 0)}:`, ({ origin, shape, strides }) => ({
    origin,
    shape: [...shape.slice(0, -2), Math.min(...shape.slice(-2))],
    strides: [...strides.slice(0, -2), strides[shape.length - 2] + strides[shape.length - 1]],
  }));

/**
 * Makes a diagonal matrix from a vector, or copies the diagonal of each matrix.
 * @param x A vector of n; or of shape [..., m, n].
 * @option k How far above the main diagonal it is, by default 0. It may be negative.
 * @returns A square matrix of n + |k|; or shape [..., the diagonal's length]. It is in the type of x.
 * @python np.diag, np.diagonal
 * @example
 * console.log(await diag(array([1, 2])).toArray()); // → [[1, 0], [0, 2]]
 * console.log(await diag(array([[1, 2], [3, 4]]), { k: -1 }).toArray()); // → [3]
 * @type {<A extends T.Operand>(x: A, options?: { k?: number } & T.Into<T.Diagonal<A>>) => T.Diagonal<A>}
 */
export const diag = /* @__PURE__ */ composed("diag", 1, ["k", "out"], (options, given) => {
  const [x, k] = [inMovedType(operand(given)), integerOf("k", options.k ?? 0)];
  if (x.ndim > 1) return diagonalOf(x, k);
  const side = x.size + Math.abs(k);
  const byColumn = pad(x, [Math.max(k, 0), Math.max(-k, 0)]);
  return exprAs(x.dtype, shapeOf([side, side]))`col - row == ${k} ? ${byColumn} : 0`;
});

/** @type {(name: string, side: number) => any} */
const triangle = (name, side) =>
  composed(name, 1, ["k", "out"], ({ k = 0 }, given) => {
    const x = operand(given);
    checkMatrices(x, "x");
    return exprAs(moved(x))`(col - row - ${integerOf("k", k)}) * ${side} >= 0 ? ${x} : 0`;
  });

/**
 * The lower triangle of each matrix, with zeros above it.
 * @param x Of shape [..., m, n].
 * @option k How far above the main diagonal the triangle's edge is, by default 0. It may be negative.
 * @returns A new array of the same shape and type.
 * @python np.tril
 * @example
 * console.log(await tril(ones([2, 2])).toArray()); // → [[1, 0], [1, 1]]
 * @type {T.Rearranging<[], { k?: number }>}
 */
export const tril = /* @__PURE__ */ triangle("tril", -1);

/**
 * The upper triangle of each matrix, with zeros below it.
 * @param x Of shape [..., m, n].
 * @option k How far above the main diagonal the triangle's edge is, by default 0. It may be negative.
 * @returns A new array of the same shape and type.
 * @python np.triu
 * @example
 * console.log(await triu(ones([2, 2]), { k: 1 }).toArray()); // → [[0, 1], [0, 0]]
 * @type {typeof tril}
 */
export const triu = /* @__PURE__ */ triangle("triu", 1);
