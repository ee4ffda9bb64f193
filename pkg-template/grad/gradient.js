// Runs a function under a tape, and takes the gradient of its one number.

import { DTYPES } from "../arrays/dtypes.js";
import { ownRegion, viewOf } from "../arrays/handles.js";
import { Region } from "../arrays/region.js";
import { shown } from "../arrays/shapes.js";
import { isDense, swapped } from "../arrays/views.js";
import { during, failure, invalid, summary } from "../errors.js";
import { withOwnResults } from "../math/composing.js";
import { regionOf } from "../math/compute.js";
import { exprAs } from "../math/expr.js";
import { isInteger, moved, typeOf } from "../math/promotion.js";
import { arraysIn, mapArrays } from "../math/trees.js";
import { copyOf } from "../primitives.js";
import { isAsyncOrGenerator, isPromise } from "../realms.js";
import { withTape } from "./listening.js";
import { renamed } from "./memory.js";
import { zerosFor } from "./sums.js";
import { isFollowed } from "./tape.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import { Tape } from "./tape.js"
 * @import * as T from "./types.js"
 */

const NOT_SYNCHRONOUS = "the function must not be async or return a promise: no gradient can follow an await";

/** @type {(fn: unknown) => void} */
export function checkFunction(fn) {
  if (typeof fn !== "function") throw invalid(`expected a function; received ${summary(fn)}`);
  if (isAsyncOrGenerator(fn)) throw invalid(NOT_SYNCHRONOUS);
}

/**
 * The arrays of a nest, each of which must be able to have a gradient.
 * @type {(nest: unknown, name: string) => AnyArray[]}
 */
export function floatsIn(nest, name) {
  const arrays = arraysIn(nest, name);
  if (arrays.size === 0) throw invalid(`${name} must have at least one GPU array`);
  for (const [place, array] of arrays) {
    const { dtype, label } = regionOf(array, place);
    if (isInteger(dtype) || !DTYPES.includes(dtype))
      throw invalid(`${place} must have floats, to have a gradient; it is ${label}. Use astype`);
  }
  return [...arrays.values()];
}

/** @type {(nest: unknown, items: unknown[]) => any} The same nest, with these in the places of its arrays. */
export function refilled(nest, items) {
  const rest = items.values();
  return mapArrays(nest, () => rest.next().value);
}

/**
 * The function gets arrays that are no other array, so that one which it has from elsewhere is a constant, even if it is the same.
 * @type {(x: AnyArray) => AnyArray}
 */
function leafOf(x) {
  // A matrix that was made column-major stays so, since `asVector` can tell.
  if (ownRegion(x).goesByColumns) return viewOf(leafOf(x.T), (own) => ({ ...swapped(own), isMadeByColumns: true }));
  return isDense(ownRegion(x)) && !isFollowed(x) ? renamed(x) : copyOf(x);
}

/**
 * @typedef {object} Traced
 * @property {Tape} tape
 * @property {AnyArray[]} leaves The arrays of the argument.
 * @property {any} result
 */

/**
 * Calls the function, and gives what `use` makes of its tape. All else that either makes is freed.
 * @param {string} name
 * @param {(...args: any[]) => unknown} fn
 * @param {unknown[]} args
 * @param {(result: unknown) => void} checkResult
 * @param {(traced: Traced) => unknown} use
 * @returns {any}
 */
export function trace(name, fn, [params, ...others], checkResult, use) {
  const given = during(name, () => floatsIn(params, "params"));
  return withOwnResults(() => {
    const leaves = during(name, () => given.map(leafOf));
    return withTape(leaves, (tape) => {
      const result = withOwnResults(() => {
        const returned = call(tape, () => fn(refilled(params, leaves), ...others));
        during(name, () => checkReturned(tape, returned, checkResult));
        return returned;
      });
      if (!tape.isUsed && !floatsIn(result, "result").some((x) => tape.follows(x)))
        throw failure(
          "NOT_DIFFERENTIABLE",
          `${name}: the function does not use its first argument, which is what varies`,
        );
      tape.isListening = false;
      return use({ tape, leaves, result });
    });
  });
}

/**
 * A refusal that went into a promise is the cause of whatever the function throws afterwards.
 * @type {(tape: Tape, action: () => unknown) => unknown}
 */
function call(tape, action) {
  try {
    return action();
  } catch (error) {
    throw tape.refusal && Object(error).code !== "NOT_DIFFERENTIABLE" ? tape.refusal : error;
  }
}

/** @type {(tape: Tape, returned: unknown, checkResult: (result: unknown) => void) => void} */
function checkReturned(tape, returned, checkResult) {
  if (isPromise(returned)) returned.catch(() => {});
  if (tape.refusal) throw tape.refusal;
  if (isPromise(returned)) throw invalid(NOT_SYNCHRONOUS);
  checkResult(returned);
}

/** @type {(result: any) => void} */
function checkNumber(result) {
  const wanted = "the function must return one real number, in a GPU array";
  if (!Region.of(result)) throw invalid(`${wanted}; received ${summary(result)}`);
  floatsIn(result, "the function's result");
  if (result.size !== 1) throw invalid(`${wanted}; received shape ${shown(result.shape)}. Use sum, mean or jacobian`);
  if (typeOf(result).Complex) throw invalid(`${wanted}; received a complex one. Use re() or abs() in an expression`);
}

/** @type {(name: string, fn: any, pick: (both: { value: AnyArray, grad: unknown }) => unknown) => any} */
export function differentiated(name, fn, pick) {
  during(name, () => checkFunction(fn));
  return (/** @type {unknown[]} */ ...args) =>
    trace(name, fn, args, checkNumber, ({ tape, leaves, result }) => {
      // Since it reads the value, a value that is NaN or spoiled has no gradient that looks good.
      const seed = exprAs(moved(result))`isNaN(${result}) ? NaN : 1`;
      const grads = tape.pull([[result, seed]], leaves, true).map((grad, at) => grad ?? zerosFor(leaves[at]));
      return pick({ value: result, grad: refilled(args[0], grads) });
    });
}

/**
 * Makes the function that gives another's gradient.
 *
 * It follows whatever `fn` does with `ferroblas/math` and `ferroblas/layers`. The first argument is what varies: an
 * array of floats, or any nest of lists and objects of them. Further arguments, and arrays from elsewhere, are
 * constants. Like `scope`, it frees every array that `fn` makes.
 * @param fn Returns one real number, in an array.
 * @returns A function of the same arguments. It gives the gradient, in the nest, shapes and types of the first.
 * @throws `NOT_DIFFERENTIABLE` if `fn` reads an array that varies, uses BLAS or `nn` on one, or never uses its first
 *   argument.
 * @throws `INVALID_ARGUMENT` if `fn` is async, or its result is not one real number.
 * @python jax.grad, torch.autograd.grad
 * @job gradient, derivative, automatic differentiation, autodiff, backpropagation
 * @see valueAndGrad, minimize
 * @example
 * const slopes = grad((x) => expr.sum`${x} ** 2`);
 * console.log(await slopes(array([1, 3])).toArray()); // → [2, 6]
 * @type {<Params, Rest extends unknown[]>(fn: (params: Params, ...rest: Rest) => T.Floats)
 *   => (params: Params, ...rest: Rest) => T.Gradient<Params>}
 */
export const grad = (fn) => differentiated("grad", fn, (both) => both.grad);

/**
 * Makes the function that gives both another's value and its gradient.
 * @param fn As for `grad`: it returns one real number in an array, and its first argument is what varies.
 * @returns A function of the same arguments. It gives `{ value, grad }`, where `grad` has the nest, shapes and types of
 *   the first.
 * @throws `NOT_DIFFERENTIABLE` if `fn` does something that no gradient can follow, as for `grad`.
 * @python jax.value_and_grad
 * @example
 * const both = valueAndGrad(({ a, b }) => expr`${a} * ${b}`)({ a: array([2]), b: array([5]) });
 * console.log(await both.value.item(), await both.grad.a.item()); // → 10 5
 * @type {<Params, Rest extends unknown[], Value extends T.Floats>(fn: (params: Params, ...rest: Rest) => Value)
 *   => (params: Params, ...rest: Rest) => { value: Value, grad: T.Gradient<Params> }}
 */
export const valueAndGrad = (fn) => differentiated("valueAndGrad", fn, (both) => both);
