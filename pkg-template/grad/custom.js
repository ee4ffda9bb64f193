// Lets the user say where a gradient stops, or what it is.

import { DTYPES } from "../arrays/dtypes.js";
import { Region } from "../arrays/region.js";
import { isSameShape, shown } from "../arrays/shapes.js";
import { during, invalid, summary } from "../errors.js";
import { withOwnResults } from "../math/composing.js";
import { regionOf } from "../math/compute.js";
import { mapArrays } from "../math/trees.js";
import { copyOf } from "../primitives.js";
import { checkFunction, floatsIn, refilled } from "./gradient.js";
import { renamed } from "./memory.js";
import { zerosFor } from "./sums.js";
import { isFollowed, note, refuse } from "./tape.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import * as T from "./types.js"
 */

/** @type {(x: AnyArray, place: string) => AnyArray} */
function stopped(x, place) {
  const { dtype } = regionOf(x, place);
  // Asking tells the tapes that it has been used. Quantised weights have no views, and never vary.
  return isFollowed(x) || DTYPES.includes(dtype) ? renamed(x) : x;
}

/**
 * Makes an array count as a constant, so that no gradient passes through it.
 * @param {Nest} x An array, or any nest of lists and objects of them.
 * @returns {Nest} The same nest of views.
 * @python jax.lax.stop_gradient, torch.Tensor.detach
 * @example
 * const slope = grad((x) => expr`${x} * ${stopGradient(x)}`);
 * console.log(await slope(array([3])).item()); // → 3
 * @template Nest
 */
export const stopGradient = (x) => during("stopGradient", () => mapArrays(x, stopped, "x"));

/** @type {(given: unknown, x: AnyArray, at: number) => void} */
function checkGradient(given, x, at) {
  const region = Region.of(given);
  if (region && isSameShape(region.shape, x.shape)) return;
  const received = region ? `shape ${shown(region.shape)}` : summary(given);
  throw invalid(
    `customGrad: backward must give an array of shape ${shown(x.shape)} for argument ${at + 1}, or null; received ${received}`,
  );
}

/**
 * Makes a function whose gradient is your own.
 *
 * Both parts may use BLAS, `nn` and `kernel`.
 * @param forward What the function does. Every array that varies must be an argument of its own.
 * @param backward Gets the gradient of the result, the list of arguments, and the result. It returns the gradient of
 *   the first argument, or a list with one for each, where `null` stands for 0.
 * @returns A function that takes and gives what `forward` does.
 * @throws `NOT_DIFFERENTIABLE` if `forward` uses an array that varies but is not an argument.
 * @throws `INVALID_ARGUMENT` if a gradient has another shape than its argument.
 * @python jax.custom_vjp, torch.autograd.Function
 * @example
 * // It rounds, but lets the gradient through as if it did not.
 * const rounded = customGrad((x) => expr`round(${x})`, (slope) => slope);
 * console.log(await grad((x) => expr.sum`${rounded(x)} ** 2`)(array([0.9, 2.2])).toArray()); // → [2, 4]
 * @type {<Args extends unknown[], Result>(forward: (...args: Args) => Result,
 *   backward: (grad: T.Gradient<Result>, args: Args, result: Result) => T.Floats | (T.Floats | null | undefined)[])
 *   => (...args: Args) => Result}
 */
export function customGrad(forward, backward) {
  during("customGrad", () => [forward, backward].forEach(checkFunction));
  return (...args) => {
    const own = args.map((given) => (Region.of(given) ? stopGradient(given) : given));
    const result = withOwnResults(() => {
      const returned = forward(.../** @type {any} */ (own));
      if (during("customGrad", () => floatsIn(returned, "the result of forward")).some(isFollowed))
        refuse("customGrad: forward uses an array that varies, but is not one of its arguments. Pass each by itself");
      return returned;
    });
    const results = floatsIn(result, "result");
    const inputs = /** @type {AnyArray[]} */ (args.filter((given) => Region.of(given)));
    note({ inputs, results, isFinal: true }, (varies) => ({
      kept: Object.fromEntries([...inputs, ...results].entries()),
      backward(kept, grads, { add }) {
        const arrays = Object.values(kept);
        const sameArgs = args.map((given) => (Region.of(given) ? arrays.shift() : given));
        // Other steps may share a gradient, and the user's code may write to it.
        const copies = grads.map((grad, at) => (grad ? copyOf(grad) : zerosFor(results[at])));
        const given = [
          backward(refilled(result, copies), /** @type {any} */ (sameArgs), refilled(result, arrays)),
        ].flat();
        for (const [at, x] of /** @type {AnyArray[]} */ (args).entries()) {
          if (!varies(x) || given[at] === null) continue;
          checkGradient(given[at], x, at);
          add(x, () => copyOf(/** @type {AnyArray} */ (given[at])));
        }
      },
    }));
    return result;
  };
}
