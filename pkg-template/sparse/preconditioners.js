// Turns the option `preconditioner` into an operator: something cheap that is roughly A's inverse.

import { failure, invalid, summary } from "../errors.js";
import { anyExpr as expr } from "../math/expr.js";
import { typeOf } from "../math/promotion.js";
import { isSparse } from "./matrix.js";
import { BUILT_IN, checkCanCoarsen, cycleFor } from "./multigrid.js";
import { keepingType, timesFunction } from "./operators.js";

/**
 * @import { Holdings } from "./job.js"
 * @import { Matrix, Operator } from "./operators.js"
 */

/** @type {(given: unknown, A: Matrix | undefined) => void} */
export function checkPreconditioner(given, A) {
  if (given === undefined || typeof given === "function") return;
  if (given !== "jacobi" && given !== "multigrid")
    throw invalid(`preconditioner must be 'jacobi', 'multigrid' or a function; received ${summary(given)}`);
  if (!A) throw invalid(`the preconditioner '${given}' needs A's elements, and A is a function`);
  if (given === "multigrid") checkCanCoarsen(A);
}

/** @type {(A: Matrix, holdings: Holdings) => Promise<Operator>} */
async function jacobi(A, holdings) {
  const { inverse, zeros } = holdings.make(() => {
    const diagonal = /** @type {any} */ (A).diagonal();
    return { inverse: expr`1 / ${diagonal}`, zeros: expr`${diagonal} == 0` };
  });
  const row = (await zeros.read(new (typeOf(zeros).Flat)(zeros.size))).indexOf(1);
  if (row >= 0)
    throw failure("SINGULAR", `the preconditioner 'jacobi' divides by A's diagonal, which is 0 in row ${row}`);
  return (x) => expr`${x.ndim > 1 ? inverse.slice`:, None` : inverse} * ${x}`;
}

/**
 * @param {any} given It has been checked.
 * @param {Matrix | undefined} A
 * @param {{ shape: number[], signal?: AbortSignal }} problem The shape of what a user's function takes.
 * @param {Holdings} holdings
 * @returns {Promise<Operator | undefined>}
 */
export async function preconditionerOf(given, A, { shape, signal }, holdings) {
  if (given === undefined) return undefined;
  if (A && given === "jacobi") return jacobi(A, holdings);
  if (isSparse(A) && given === "multigrid") return cycleFor(A, signal, holdings);
  const name = "the preconditioner";
  return keepingType(name, BUILT_IN.has(given) ? given : timesFunction(name, given, shape));
}
