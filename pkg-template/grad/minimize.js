// Takes the steps of a search, and decides when to stop.
//
// Short steps or a small gradient prove nothing, since both depend on the units. So when the steps die down, `examine` looks
// around the point, and only that can say that it has converged.

import { checkCount, during, failure, invalid, raisedBy, summary } from "../errors.js";
import { checkProgressOptions } from "../progress-options.js";
import { refuseIfRecording } from "../recording.js";
import { Objective } from "./objective.js";
import { REACH, Search } from "./search.js";
import { listeners, refuse } from "./tape.js";

/** @import * as T from "./types.js" */

const MAX_STEPS = 1000;
/** It examines a point after this many steps that gain next to nothing. One that is shorter still counts as `TINY_STEP` of them. */
const [PATIENCE, TINY_STEP] = [12, 4];
/** It gives up when this many points in a row have failed, with no gain between them. */
const MAX_FAILURES = 2;

/** @type {(search: Search, options: T.MinimizeOptions) => Promise<{ steps: number, converged: boolean }>} */
async function descend(search, { max = MAX_STEPS, onProgress }) {
  let [steps, calm, failures, lastSteps, lastValue] = [0, 0, 0, 0, search.point.value];
  while (steps < max) {
    const before = search.point.value;
    const share = await search.step();
    const { tolerance, noise, point } = search;
    if (share === undefined) calm = PATIENCE;
    else {
      steps++;
      onProgress?.({ steps, value: point.value });
      if (share <= tolerance / REACH ** 2) calm += TINY_STEP;
      else calm = share <= tolerance / REACH || before - point.value <= noise ? calm + 1 : 0;
    }
    if (calm < PATIENCE) continue;
    if (await search.examine()) return { steps, converged: true };
    failures = steps > lastSteps && search.point.value < lastValue - noise ? 1 : failures + 1;
    if (failures >= MAX_FAILURES) break;
    [calm, lastSteps, lastValue] = [0, steps, search.point.value];
    search.restart();
  }
  return { steps, converged: false };
}

/** @type {(options: any) => void} */
function checkOptions(options) {
  checkProgressOptions(options, ["max", "tolerance"]);
  const { max, tolerance } = options;
  if (max !== undefined) checkCount("max", max);
  if (tolerance !== undefined && !(typeof tolerance === "number" && tolerance > 0 && tolerance <= 1 / REACH))
    throw invalid(`tolerance must be a number above 0, up to ${1 / REACH}; received ${summary(tolerance)}`);
}

/**
 * Finds a local minimum of a function, by L-BFGS.
 *
 * It backs away from a point where the function is NaN or infinite, or where a factorisation fails. The search runs on
 * the host, so each step sends the parameters there and back. For millions of them, `adam` is quicker.
 * @param {(params: Params) => T.Floats} fn Gets the parameters, and returns one real number in an array.
 * @param {Params} start The first guess: an array, or any nest of lists and objects of them, with up to 2²² numbers. It
 *   stays as it is.
 * @returns {Promise<T.Minimum<Params>>} A promise of `{ params, value, steps, converged }`. `params` is a nest like
 *   `start`, and `value` a plain number. `converged` is false at `max`, on a slope with no end, at the edge of where
 *   the function is defined, and at a kink; `params` are then as far as it got.
 * @throws `NOT_FINITE` if the value or its gradient is NaN or infinite at the start.
 * @python scipy.optimize.minimize, scipy.optimize.curve_fit
 * @job optimise, optimize, fit a model, fit a curve, nonlinear fit, maximum likelihood
 * @see linalg.lstsq, hessian
 * @example
 * const { params, converged } = await minimize((p) => expr.sum`(${p} - ${array([3, 5])}) ** 2`, array([0, 0]));
 * console.log(await params.toArray(), converged); // ≈ [3, 5] true
 * @template Params
 * @param {T.MinimizeOptions} [options]
 */
export async function minimize(fn, start, options) {
  refuseIfRecording("minimize");
  if (listeners().length > 0) refuse("minimize cannot be used in a function that is being differentiated");
  during("minimize", () => checkOptions(options ?? {}));
  const objective = during("minimize", () => new Objective(fn, start, options?.signal));
  const { point, fault } = await objective.visit(await objective.start);
  if (fault) throw raisedBy("minimize: at the start", fault);
  if (!point) throw failure("NOT_FINITE", "minimize: at the start, the value or its gradient is NaN or infinite");
  const search = new Search(objective, point, options?.tolerance);
  const outcome = await descend(search, options ?? {});
  return { params: objective.paramsAt(search.point.x), value: search.point.value, ...outcome };
}
