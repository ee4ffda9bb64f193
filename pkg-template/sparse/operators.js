// Gives the solvers a sparse matrix, a dense one and a user's function in one form: a function of a vector.

import { Region } from "../arrays/region.js";
import { isSameShape, shown } from "../arrays/shapes.js";
import { invalid, summary } from "../errors.js";
import { stack } from "../math/arranging.js";
import { multiplied, operand } from "../math/composing.js";
import { conjugate, anyExpr as expr, exprAs, inType } from "../math/expr.js";
import { matmul } from "../math/functions.js";
import { random } from "../math/making.js";
import { epsilonOf, typeOf, widened } from "../math/promotion.js";
import { reduce } from "../math/reductions.js";
import { isPromise } from "../realms.js";
import { withHoldings } from "./job.js";
import { isSparse } from "./matrix.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import { Fault, Holdings } from "./job.js"
 * @import { SparseMatrix } from "./matrix.js"
 *
 * @typedef {(x: AnyArray) => AnyArray} Operator It takes a vector, or a matrix with a vector in each column. Its result is
 *   only read, and only before the next call, since a user's function may return its argument or always the same array.
 * @typedef {SparseMatrix<any> | AnyArray} Matrix
 * @typedef {{ dtype: any, device: GPUDevice }} Like The type and the device of some vectors.
 */

/** @type {(A: unknown) => Matrix | undefined} Nothing for a function. */
export function squareMatrixOf(A) {
  if (typeof A === "function") return undefined;
  if (!isSparse(A) && !Region.of(A))
    throw invalid(`A must be a sparse matrix, a GPU matrix or a function of a vector; received ${summary(A)}`);
  const { shape } = /** @type {Matrix} */ (A);
  if (shape.length !== 2 || shape[0] !== shape[1]) throw invalid(`A must be square; received shape ${shown(shape)}`);
  return /** @type {Matrix} */ (A);
}

/**
 * The matrix in a precision of at least that of `like`. Otherwise every product would convert it anew.
 * @type {(A: Matrix, like: { dtype: Function }, holdings: Holdings) => Matrix}
 */
export function inPrecisionOf(A, like, holdings) {
  const own = isSparse(A) ? A.values : A;
  if (!own.dtype) return holdings.make(() => ({ unpacked: operand(own) })).unpacked;
  const { Host } = widened(typeOf(own), typeOf({ dtype: typeOf(like).Flat }));
  if (own.dtype === Host) return A;
  const { wider } = holdings.make(() => ({ wider: exprAs(Host)`${own}` }));
  return isSparse(A) ? A.withValues(wider) : wider;
}

/** @type {(A: Matrix) => Operator} */
export const timesMatrix = (A) => (x) => matmul(A, x);

/** @type {(name: string, fn: Function, shape: number[]) => Operator} The function takes and gives arrays of this shape. */
export function timesFunction(name, fn, shape) {
  /** @type {Operator} */
  function ofVector(x) {
    const returned = fn(x.reshape(shape));
    if (isPromise(returned)) throw invalid(`${name} must not be async`);
    const result = operand(returned, `what ${name} returns`);
    if (!isSameShape(result.shape, shape))
      throw invalid(`${name} must return the shape that it is given, ${shown(shape)}; received ${shown(result.shape)}`);
    return result.reshape(x.size);
  }
  return (x) => {
    if (x.ndim === 1) return ofVector(x);
    const columns = Array.from({ length: x.shape[1] }, (_, at) => expr`${ofVector(expr`${x.T.at(at)}`)}`);
    return stack(columns, { axis: 1 });
  };
}

/** @type {(name: string, operator: Operator) => Operator} Its results get the type of its argument. */
export const keepingType = (name, operator) => (x) => {
  const result = operator(x);
  if (typeOf(result).Complex && !typeOf(x).Complex) throw invalid(`${name} returns complex numbers for a real problem`);
  return inType(x.dtype, result);
};

/** @type {(a: AnyArray, b: AnyArray) => AnyArray} The real part of aᴴ·b, which for a symmetric form is all of it. */
export function dot(a, b) {
  const product = multiplied(conjugate(a), b);
  return typeOf(product).Complex ? expr`re(${product})` : product;
}

/** @type {(x: AnyArray) => Promise<number>} The only element of a real array. */
export const numberIn = (x) => /** @type {Promise<number>} */ (x.item());

/** @type {(x: AnyArray, axis?: number) => AnyArray} */
export const lengthOf = (x, axis) => reduce("norm", x, { axis });

/**
 * Numbers from −1 to 1, which depend only on the seed.
 * @type {(shape: number[], like: Like, seed: number) => AnyArray}
 */
export function randomLike(shape, { dtype, device }, seed) {
  const [real, imaginary] = [0, 1].map((part) => () => random.uniform(shape, { seed: 2 * seed + part, device }));
  return typeOf({ dtype }).Complex
    ? exprAs(dtype)`2 * ${real()} - 1 + (2 * ${imaginary()} - 1) * I`
    : exprAs(dtype)`2 * ${real()} - 1`;
}

/** @type {Fault} */
export const NOT_FINITE = ["NOT_FINITE", "a product with A has NaN or infinity"];

/**
 * Compares uᴴ·(A·v) with (A·u)ᴴ·v for two random vectors, which serves for a function too. They may differ by half the digits.
 * @type {(A: Operator, like: Like, size: number, advice: string) => Promise<Fault | undefined>}
 */
export const findAsymmetry = (A, like, size, advice) =>
  withHoldings(async (holdings) => {
    let epsilon = 0;
    const found = holdings.make(() => {
      const [u, v] = [1, 2].map((seed) => randomLike([size], like, seed));
      /** @type {(x: AnyArray, other: AnyArray) => AnyArray[]} */
      const across = (x, other) => {
        const product = A(x);
        epsilon = epsilonOf(product);
        const own = inType(x.dtype, product);
        return [dot(other, own), lengthOf(own)];
      };
      const [[forth, first], [back, second]] = [across(u, v), across(v, u)];
      return { forth, back, first, second };
    });
    const [forth, back, ...lengths] = await Promise.all(Object.values(found).map(numberIn));
    if (!lengths.every(Number.isFinite)) return NOT_FINITE;
    if (Math.abs(forth - back) <= Math.sqrt(epsilon) * Math.max(...lengths)) return undefined;
    return ["NOT_SYMMETRIC", `A is not ${typeOf(like).Complex ? "Hermitian" : "symmetric"}. ${advice}`];
  });
