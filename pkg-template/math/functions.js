// The functions of arrays that are each one primitive. The core checks their arguments.

import { dtypeOfClass } from "../arrays/dtypes.js";
import { during, failure, invalid, summary } from "../errors.js";
import { alone, compute, declared, deviceOf, optionsOf } from "./compute.js";
import { MULTIPLY } from "./sparse-product.js";

/**
 * @import { ArrayOf } from "../arrays/dtypes.js"
 * @import { Complex32Array } from "../classes/Complex32.js"
 * @import { Complex64Array } from "../classes/Complex64.js"
 * @import * as T from "./types.js"
 */

const MAX_PARTS = 4096;

/**
 * Sorts each line in ascending order, with NaN at the end.
 * @param x An array of real numbers.
 * @returns A new array of its shape and type.
 * @python np.sort
 * @see argsort, topK
 * @example
 * console.log(await sort(array([3, NaN, 1])).toArray()); // → [1, 3, NaN]
 * @type {T.Sorting<"element">}
 */
export const sort = /* @__PURE__ */ declared("sort", "sort", 1, ["axis"], (values) => [...values, false]);

/**
 * The positions of each line's elements, in the order that sorts them.
 *
 * Equal elements keep their order, and NaN comes last.
 * @param x An array of real numbers.
 * @returns Its shape, in `Uint32Array`.
 * @throws `TOO_LARGE` unless twice its bytes fit the device's `maxStorageBufferBindingSize`. 2²⁴ f32 always do.
 * @python np.argsort
 * @job rank, order
 * @see takeAlong
 * @example
 * console.log(await argsort(array([30, 10, 20])).toArray()); // → [1, 2, 0]
 * @type {T.Sorting<"position">}
 */
export const argsort = /* @__PURE__ */ declared("argsort", "sort", 1, ["axis"], (values) => [...values, true]);

const denseProduct = /* @__PURE__ */ declared("matmul", "product", 2, []);

/**
 * Multiplies matrices, or a matrix and a vector, or takes the dot product of two vectors.
 *
 * It is NumPy's `@`. Leading axes hold batches of matrices, and broadcast. Either side may be a `SparseMatrix`.
 * @param a Of shape [..., m, k]; or a vector of k, which counts as a row.
 * @param b Of shape [..., k, n]; or a vector of k, which counts as a column.
 * @returns Shape [..., m, n], without m if a is a vector and without n if b is. It is in the wider of their types.
 * @throws `INVALID_ARGUMENT` if their k differ, or if both are sparse.
 * @python np.matmul, np.dot
 * @job matrix multiplication, matrix product, multiply matrices, dot product, inner product
 * @see einsum
 * @example
 * const A = array([[1, 2], [3, 4]]);
 * console.log(await matmul(A, A).toArray()); // → [[7, 10], [15, 22]]
 * console.log(await matmul(A, array([1, 10])).toArray()); // → [21, 43]
 * @type {<A extends T.Factor, B extends T.Factor>(a: A, b: B, options?: T.Into<T.Product<A, B>>) => T.Product<A, B>}
 */
export const matmul = (a, b, options) => (Object(a)[MULTIPLY] ?? Object(b)[MULTIPLY] ?? denseProduct)(a, b, options);

/** @type {(list: unknown) => asserts list is unknown[]} */
export function checkParts(list) {
  if (!Array.isArray(list) || list.length === 0)
    throw invalid(`expected a list of one or more arrays, such as [a, b]; received ${summary(list)}`);
  if (list.length > MAX_PARTS) throw failure("TOO_LARGE", `it joins at most ${MAX_PARTS} arrays at a time`);
}

/**
 * Joins arrays along one of their axes.
 * @param list Up to 4,096 arrays, whose shapes differ only along that axis.
 * @option axis By default 0, the first.
 * @returns An array whose size along it is the sum of theirs, in their type. If their types differ, it is the widest.
 * @python np.concatenate, np.concat, np.vstack, np.hstack, np.append
 * @see stack
 * @example
 * console.log(await concat([array([1, 2]), array([3])]).toArray()); // → [1, 2, 3]
 * @type {<const Parts extends readonly T.Operand[]>(
 *   list: Parts & T.OfOneRank<Parts>,
 *   options?: { axis?: T.Axis<T.RankOf<Parts[number]>> } & T.Into<T.Joined<Parts>>) => T.Joined<Parts>}
 */
export const concat = (list, options) =>
  during("concat", () => {
    checkParts(list);
    const { out, axis } = optionsOf(options, "axis", "out");
    return compute("join", [list, axis, out], deviceOf(list));
  });

/**
 * Copies an array, in another element type or in the same.
 *
 * It rounds to nearest even. To integers, what is out of range gives the nearer end, and NaN gives 0.
 * @param x Any array.
 * @param dtype The new type, such as `Float32Array`. For a plain copy, pass `x.dtype`.
 * @returns A new array in the shape of x.
 * @throws `INVALID_ARGUMENT` if x is complex and the type is not. Use `re` or `abs` in an `expr`.
 * @python np.astype, np.ndarray.astype, np.copy
 * @job convert, cast, clone
 * @example
 * console.log(await astype(array([0.5, 1.5, 300]), Uint8Array).toArray()); // → [0, 2, 255]
 * @type {<A extends T.Operand,
 *   Class extends T.ElementOf<A> extends T.ComplexArray ? typeof Complex32Array | typeof Complex64Array : T.Dtype>(
 *   x: A, dtype: Class, options?: T.Into<T.Ranked<T.RankOf<A>, ArrayOf<Class>>>) => T.Ranked<T.RankOf<A>, ArrayOf<Class>>}
 */
export const astype = (x, dtype, options) =>
  during("astype", () => {
    const { out } = optionsOf(options, "out");
    return compute("evaluate", [alone(x), undefined, dtypeOfClass(dtype).code, false, out], deviceOf([x]));
  });
