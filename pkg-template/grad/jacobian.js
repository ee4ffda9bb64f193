// The derivatives of many results, and second derivatives.

import { checkRank } from "../arrays/shapes.js";
import { during, failure, invalid } from "../errors.js";
import { anyExpr as expr, exprAs } from "../math/expr.js";
import { moved, typeOf } from "../math/promotion.js";
import { scope } from "../math/scope.js";
import { arraysIn } from "../math/trees.js";
import { checkFunction, differentiated, floatsIn, refilled, trace } from "./gradient.js";
import { withTape } from "./listening.js";
import { zerosFor, zerosOf } from "./sums.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import { Tape } from "./tape.js"
 * @import * as T from "./types.js"
 */

/** Each row, or else each column, takes a way back through the whole function. */
const MAX_PASSES = 4096;
/** A column costs about this many rows. */
const COST_OF_A_COLUMN = 2;

const countIn = (/** @type {AnyArray[]} */ arrays) => arrays.reduce((count, { size }) => count + size, 0);

/** @type {(result: unknown) => void} */
function checkResults(result) {
  if (floatsIn(result, "the function's result").some((x) => typeOf(x).Complex))
    throw invalid("what is differentiated must be real. Give the real and the imaginary parts as arrays of their own");
}

/**
 * For each result and each leaf, the matrix of derivatives, with a row for each element of the result.
 * @type {(tape: Tape, results: AnyArray[], leaves: AnyArray[]) => AnyArray[][]}
 */
const byRows = (tape, results, leaves) =>
  results.map((result) => {
    const blocks = leaves.map((leaf) => zerosOf([result.size, leaf.size], moved(leaf), leaf.device));
    for (let row = 0; row < result.size; row++) {
      scope(() => {
        const seed = exprAs(moved(result), [result.size], result.device)`col == ${row}`.reshape(result.shape);
        for (const [at, grad] of tape.pull([[result, seed]], leaves, false).entries())
          if (grad) expr.into(blocks[at].at(row))`${grad.reshape(grad.size)}`;
      });
    }
    return blocks;
  });

/**
 * The way back gives Jᵀu for any u. That is linear in u, so the rows of its own derivative are the columns of J.
 * @type {typeof byRows}
 */
function byColumns(tape, results, leaves) {
  const weights = results.map((result) => exprAs(moved(result), result.shape, result.device)`1`);
  const blocks = withTape(weights, (outer) => {
    const seeds = results.map((result, at) => /** @type {[AnyArray, AnyArray]} */ ([result, weights[at]]));
    const grads = tape.pull(seeds, leaves, true).map((grad, at) => grad ?? zerosFor(leaves[at]));
    outer.isListening = false;
    return byRows(outer, grads, weights);
  });
  return results.map((_, at) => blocks.map((ofLeaf) => ofLeaf[at].T));
}

/** @type {(tape: Tape, results: AnyArray[], leaves: AnyArray[]) => typeof byRows} */
function methodFor(tape, results, leaves) {
  for (const result of results) for (const leaf of leaves) checkRank([...result.shape, ...leaf.shape]);
  const [rows, columns] = [countIn(results), countIn(leaves)];
  const hasColumns = !tape.steps.some(({ isFinal }) => isFinal) && !leaves.some((leaf) => typeOf(leaf).Complex);
  if (hasColumns && COST_OF_A_COLUMN * columns < rows && columns <= MAX_PASSES) return byColumns;
  if (rows <= MAX_PASSES) return byRows;
  const limit = `there may be ${MAX_PASSES} results${hasColumns ? " or as many parameters" : ""}`;
  throw failure("TOO_LARGE", `${rows} results and ${columns} parameters are too many: ${limit}`);
}

/** @type {(name: string, fn: any) => any} */
function jacobianOf(name, fn) {
  during(name, () => checkFunction(fn));
  return (/** @type {unknown[]} */ ...args) =>
    trace(name, fn, args, checkResults, ({ tape, leaves, result }) => {
      const results = [...arraysIn(result, "result").values()];
      const blocks = during(name, () => methodFor(tape, results, leaves))(tape, results, leaves);
      const shaped = results.map((one, at) => {
        const column = one.reshape([one.size, 1]);
        const ofLeaves = leaves.map((leaf, place) =>
          exprAs(moved(leaf))`isNaN(${column}) ? NaN : ${blocks[at][place]}`.reshape([...one.shape, ...leaf.shape]),
        );
        return refilled(args[0], ofLeaves);
      });
      return refilled(result, shaped);
    });
}

/**
 * Makes the function that gives the derivative of each of another's results by each of its parameters.
 *
 * It goes back once for each result, or for each parameter if those are far fewer. Through `linalg.eigh`, the SVD,
 * `customGrad`, an f32 layer or complex parameters, it is always for each result.
 * @param fn Returns a real array, or a nest of them. Its first argument is what varies, as for `grad`.
 * @returns A function of the same arguments. It gives an array with the axes of the result and then those of the
 *   parameter, in the parameter's type. For nests it gives one like the result, each of whose arrays has become a nest
 *   like the parameters.
 * @throws `TOO_LARGE` if it would go back over 4,096 times.
 * @throws `NOT_DIFFERENTIABLE` if `fn` does something that no gradient can follow, as for `grad`.
 * @python jax.jacobian
 * @example
 * const J = jacobian((x) => expr`${x} * ${x.at(0)}`)(array([2, 5]));
 * console.log(await J.toArray()); // → [[4, 0], [5, 2]]
 * @type {<Params, Rest extends unknown[], Result>(fn: (params: Params, ...rest: Rest) => Result)
 *   => (params: Params, ...rest: Rest) => T.Jacobian<Result, Params>}
 */
export const jacobian = (fn) => jacobianOf("jacobian", fn);

/**
 * Makes the function that gives another's second derivatives: the `jacobian` of its gradient.
 * @param fn As for `grad`: it returns one real number in an array, and its first argument is what varies.
 * @returns A function of the same arguments. For a vector of n it gives n × n, in the same type. For `{ a, b }` it
 *   gives `{ a: { a, b }, b: { a, b } }`.
 * @throws `TOO_LARGE` past 4,096 parameters.
 * @throws `NOT_DIFFERENTIABLE` if `fn` does something that no gradient can follow, as for `grad`.
 * @python jax.hessian
 * @job error bars, curvature
 * @example
 * const H = hessian((x) => expr`${x.at(0)} ** 2 * ${x.at(1)}`)(array([3, 5]));
 * console.log(await H.toArray()); // → [[10, 6], [6, 0]]
 * @type {<Params, Rest extends unknown[]>(fn: (params: Params, ...rest: Rest) => T.Floats)
 *   => (params: Params, ...rest: Rest) => T.Jacobian<Params, Params>}
 */
export const hessian = (fn) =>
  jacobianOf(
    "hessian",
    differentiated("hessian", fn, ({ grad }) => grad),
  );
