// What `cg` and `gmres` share. Their recurrences only estimate the residual, and drift from the true one. So they work in
// *rounds*: each finds a correction to x, and then b − A·x is computed anew, and decides what happens next.

import { Region } from "../arrays/region.js";
import { isSameShape, shown } from "../arrays/shapes.js";
import { failure, invalid } from "../errors.js";
import { operand, operandOrData, uploaded } from "../math/composing.js";
import { deviceOf } from "../math/compute.js";
import { anyExpr as expr, exprAs } from "../math/expr.js";
import { iterateInPlace } from "../math/iterate.js";
import { zeros } from "../math/making.js";
import { epsilonOf, isComputedInDouble, summed, typeOf, widened } from "../math/promotion.js";
import { scope } from "../math/scope.js";
import { defaultMax, roughly, runJob, solverOptions, withHoldings } from "./job.js";
import { isSparse } from "./matrix.js";
import {
  findAsymmetry,
  inPrecisionOf,
  keepingType,
  lengthOf,
  NOT_FINITE,
  numberIn,
  squareMatrixOf,
  timesFunction,
  timesMatrix,
} from "./operators.js";
import { checkPreconditioner, preconditionerOf } from "./preconditioners.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import { Fault, Holdings } from "./job.js"
 * @import { Matrix, Operator } from "./operators.js"
 *
 * @typedef {object} Round The problem A·d = r, where r has length 1, so that no square overflows.
 * @property {Operator} A
 * @property {Operator} [M] The preconditioner.
 * @property {AnyArray} r It may be overwritten.
 * @property {number} goal The length that r − A·d is to get.
 * @property {number} max
 * @property {Record<string, any>} options
 * @property {(turns: (() => void)[], ask: () => AnyArray, estimate: () => Promise<number>) => Promise<number>} run
 *   Iterates, and resolves to the number of steps.
 *
 * @typedef {object} Method
 * @property {string} name
 * @property {(round: Round, holdings: Holdings) => Promise<{ d: AnyArray, fault?: Fault }>} correct
 * @property {string[]} [names] Of its own options.
 * @property {(options: Record<string, any>) => void} [check] For those.
 * @property {boolean} [needsSymmetry]
 * @property {string} [ifStalled] Advice.
 */

/** About half of the digits of each precision. */
const [TOLERANCE_IN_F32, TOLERANCE_IN_F64] = [1e-4, 1e-8];
/** Each round aims to leave at most the first share of the residual. One that leaves more than the second is the last. */
const [LEAST_GAIN, STALLED] = [0.5, 0.9];
/** Later rounds aim this far under the tolerance, since rounding x adds to what they leave. */
const MARGIN = 0.5;

/** @type {(given: unknown, matrix: Matrix | undefined) => AnyArray} */
function rightSideOf(given, matrix) {
  const b = Region.of(given) ? operand(given, "b") : uploaded(given, "b", deviceOf([], matrix?.device));
  const size = matrix?.shape[0] ?? b.size;
  if (b.size === size) return b;
  const advice = b.ndim === 2 && b.shape[0] === size ? ". Solve for each column in turn" : "";
  throw invalid(`b must have ${size} elements, as A has rows; received shape ${shown(b.shape)}${advice}`);
}

/**
 * Copies b and the first guess as vectors, in the type that holds them and A.
 * @type {(A: any, matrix: Matrix | undefined, given: unknown, x0: unknown) => { b: AnyArray, x: AnyArray, shape: number[] }}
 */
function startOf(A, matrix, given, x0) {
  const side = rightSideOf(given, matrix);
  const { shape, size, device } = side;
  const guess = x0 === undefined ? undefined : operandOrData(x0, "x0", side);
  if (guess && !isSameShape(guess.shape, shape))
    throw invalid(`x0 must have the shape of b, ${shown(shape)}; received ${shown(guess.shape)}`);
  const ofA = matrix ?? timesFunction("A", A, shape)(exprAs(summed(side))`${side.reshape(size)}`);
  const types = [side, guess, isSparse(ofA) ? ofA : operand(ofA)].flatMap((x) =>
    x ? typeOf({ dtype: summed(x) }) : [],
  );
  const dtype = widened(...types).Host;
  const flat = (/** @type {AnyArray} */ x) => exprAs(dtype)`${x.reshape(size)}`;
  return { b: flat(side), x: guess ? flat(guess) : zeros(size, { dtype, device }), shape };
}

/** @type {(method: Method, given: unknown[], holdings: Holdings) => Promise<{ result: object, fault?: Fault }>} */
async function solve(method, [givenA, givenB, givenOptions], holdings) {
  const options = solverOptions(givenOptions, ["x0", ...(method.names ?? [])]);
  const givenMatrix = squareMatrixOf(givenA);
  method.check?.(options);
  checkPreconditioner(options.preconditioner, givenMatrix);
  let shape = [0];
  const { b, x } = holdings.make(() => {
    const { shape: own, ...arrays } = startOf(givenA, givenMatrix, givenB, options.x0);
    shape = own;
    return arrays;
  });
  const matrix = givenMatrix && inPrecisionOf(givenMatrix, b, holdings);
  const product = matrix ? timesMatrix(matrix) : timesFunction("A", /** @type {Function} */ (givenA), shape);
  const A = keepingType("A", product);
  const isDouble = isComputedInDouble(b);
  const { tolerance = isDouble ? TOLERANCE_IN_F64 : TOLERANCE_IN_F32, max = defaultMax(b.size), signal } = options;

  /** @type {(guess: AnyArray) => { r: AnyArray, length: AnyArray }} */
  function residualOf(guess) {
    const r = expr`${b} - ${A(guess)}`;
    return { r, length: lengthOf(r) };
  }
  const { r, length, whole } = holdings.make(() => ({ ...residualOf(x), whole: lengthOf(b) }));
  const [[lengthOfB, first], asymmetry] = await Promise.all([
    Promise.all([numberIn(whole), numberIn(length)]),
    method.needsSymmetry ? findAsymmetry(product, b, b.size, "Use gmres") : undefined,
  ]);
  if (!Number.isFinite(lengthOfB)) throw failure("NOT_FINITE", "b has NaN or infinity, or its length overflows");
  let [steps, residual] = [0, first / lengthOfB];
  const ending = (/** @type {Fault | undefined} */ fault = undefined) => ({
    result: { x: holdings.release(x, shape), steps, residual },
    fault,
  });
  if (!Number.isFinite(first)) return ending(options.x0 ? ["NOT_FINITE", "A or x0 has NaN or infinity"] : NOT_FINITE);
  if (asymmetry) return ending(asymmetry);
  if (lengthOfB === 0) {
    expr.into(x)`${b}`;
    residual = 0;
  }
  if (residual <= tolerance) return ending();
  const M = await preconditionerOf(options.preconditioner, matrix, { shape, signal }, holdings);

  /** @type {(own: Holdings) => Promise<Fault | undefined>} Keeps the correction only if that is an improvement. */
  async function improve(own) {
    /** @type {Round["run"]} */
    async function run(turns, ask, estimate) {
      const onLook = async (/** @type {number} */ more) =>
        options.onProgress?.({ steps: steps + more, residual: residual * (await estimate()) });
      const scoped = turns.map((turn) => () => scope(turn));
      const taken = await iterateInPlace(b.device, { turns: scoped, ask, max: max - steps, signal, onLook });
      steps += taken;
      return taken;
    }
    const share = ((steps > 0 ? MARGIN : 1) * tolerance) / residual;
    const goal = Math.min(Math.max(share, epsilonOf(b)), LEAST_GAIN);
    const { unit } = own.make(() => ({ unit: expr`${r} / ${length}` }));
    const { d, fault } = await method.correct({ A, M, r: unit, goal, max: max - steps, options, run }, own);
    const next = own.make(() => {
      const guess = expr`${x} + ${length} * ${d}`;
      return { guess, ...residualOf(guess) };
    });
    const found = (await numberIn(next.length)) / lengthOfB;
    if (found < residual) {
      residual = found;
      expr.into(x)`${next.guess}`;
      expr.into(r)`${next.r}`;
      expr.into(length)`${next.length}`;
    }
    return fault;
  }

  for (let before = Infinity; steps < max && residual <= STALLED * before; ) {
    before = residual;
    const fault = await withHoldings(improve);
    if (residual <= tolerance) return ending();
    if (fault) return ending(fault);
  }
  const shortfall = `at ${roughly(residual)} of b's length, and the tolerance is ${tolerance}`;
  const cure = `Raise max, or try ${options.preconditioner ? "another" : "a"} preconditioner`;
  if (steps >= max)
    return ending(["NO_CONVERGENCE", `after ${steps} steps the residual is still ${shortfall}. ${cure}`]);
  const cause = `Rounding in ${isDouble ? "f64 may allow no less: raise" : "f32 may allow no less: use f64, or raise"} the tolerance`;
  return ending(["NO_CONVERGENCE", `the residual stops falling ${shortfall}. ${method.ifStalled ?? ""}${cause}`]);
}

/** @type {(method: Method) => any} */
export const solverOf =
  (method) =>
  (/** @type {unknown[]} */ ...args) =>
    runJob(method.name, (holdings) => solve(method, args, holdings));
