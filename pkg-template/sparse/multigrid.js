// An algebraic multigrid. Steps of Jacobi's method remove the rough part of an error, and the smooth part is left to a coarser
// level, where it is rough again. coarsening.js finds the levels, on the host. A cycle through them is all products.

import { widened as readable } from "../arrays/dtypes.js";
import { shown } from "../arrays/shapes.js";
import { during, invalid, summary } from "../errors.js";
import { operand, withOwnResults } from "../math/composing.js";
import { optionsOf } from "../math/compute.js";
import { anyExpr as expr } from "../math/expr.js";
import { matmul } from "../math/functions.js";
import { epsilonOf, typeOf, widened } from "../math/promotion.js";
import { scope } from "../math/scope.js";
import { upload } from "../math/upload.js";
import { checkProgressOptions } from "../progress-options.js";
import { matrixOwning } from "./assembly.js";
import { JACOBI_WEIGHT, levelsOf } from "./coarsening.js";
import { Pacer } from "./host-rows.js";
import { Holdings, runJob } from "./job.js";
import { isSparse, patternOf } from "./matrix.js";
import { squareMatrixOf } from "./operators.js";
import { keysOf } from "./ordering.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import { Rows } from "./host-rows.js"
 * @import { SparseMatrix } from "./matrix.js"
 * @import { Operator } from "./operators.js"
 * @typedef {SparseMatrix<any>} Sparse
 * @typedef {{ A: Sparse, inverses: AnyArray, weights: number[], P?: Sparse, R?: Sparse }} Level
 */

/** The steps before the coarser level, and again after it. They damp the eigenvalues from this share of the radius up. */
const [SWEEPS, ROUGH_FROM] = [2, 1 / 8];

/**
 * The functions that `multigrid` has made. They take many vectors at once, and are positive definite if A is.
 * @type {WeakSet<object>}
 */
export const BUILT_IN = /* @__PURE__ */ new WeakSet();

/**
 * The reciprocals of the roots of Chebyshev's polynomial for the rough eigenvalues. That would amplify complex ones.
 * @type {(level: { radius: number, isSkewed: boolean }) => number[]}
 */
const weightsFor = ({ radius, isSkewed }) =>
  Array.from({ length: SWEEPS }, (_, at) => {
    if (isSkewed) return JACOBI_WEIGHT / radius;
    const cosine = Math.cos((Math.PI * (at + 0.5)) / SWEEPS);
    return 2 / (radius * (1 + ROUGH_FROM + (1 - ROUGH_FROM) * cosine));
  });

/** @type {(levels: Level[], b: AnyArray) => AnyArray} Roughly A⁻¹·b, for the first level's A. */
function cycle([{ A, inverses, weights, P, R }, ...coarser], b) {
  const each = b.ndim > 1 ? inverses.slice`:, None` : inverses;
  if (!P || !R) return expr`${each} * ${b}`;
  const x = expr`${weights[0]} * ${each} * ${b}`;
  /** @param {number} weight */
  const smooth = (weight) => scope(() => void expr.into(x)`${x} + ${weight} * ${each} * (${b} - ${matmul(A, x)})`);
  weights.slice(1).forEach(smooth);
  scope(() => void expr.into(x)`${x} + ${matmul(P, cycle(coarser, matmul(R, expr`${b} - ${matmul(A, x)}`)))}`);
  weights.forEach(smooth);
  return x;
}

/** @type {(A: unknown) => asserts A is Sparse} */
export function checkCanCoarsen(A) {
  if (!isSparse(A)) throw invalid(`a multigrid needs a sparse matrix; received ${summary(A)}`);
  if (typeOf(A).Complex) throw invalid("a multigrid needs a real matrix. Make one of the real part, and pass that");
}

/** @type {(A: Sparse) => Promise<Rows>} */
async function onHost(A) {
  const stored = readable(await A.values.read());
  const { starts, cols, places } = patternOf(A).inRowOrder();
  const values = stored instanceof Float64Array && !places ? stored : new Float64Array(stored);
  for (let at = 0; places && at < places.length; at++) values[at] = stored[places[at]];
  return { starts, cols, values, width: A.shape[1] };
}

/** @type {(A: Sparse, signal: AbortSignal | undefined, holdings: Holdings) => Promise<Operator>} */
export async function cycleFor(A, signal, holdings) {
  const [{ device }, dtype] = [A, widened(typeOf(A))];
  /** @type {(numbers: Float64Array) => AnyArray} */
  const vector = (numbers) => {
    const flat = dtype.Flat === Float64Array ? numbers : new Float32Array(numbers);
    return holdings.add(upload({ shape: [numbers.length], dtype, device }, flat));
  };
  /** @type {(rows: Rows) => Sparse} */
  const matrix = ({ starts, cols, values, width }) =>
    matrixOwning({ rows: keysOf(starts), cols: cols.slice() }, [starts.length - 1, width], vector(values));
  /** @type {Level[]} */
  const levels = [];
  for await (const { P, R, ...level } of levelsOf(await onHost(A), epsilonOf(A), new Pacer(signal))) {
    levels.push({
      A: levels.length > 0 ? matrix(level.A) : A,
      inverses: vector(level.inverses),
      weights: weightsFor(level),
      ...(P && R && { P: matrix(P), R: matrix(R) }),
    });
  }
  return (b) => cycle(levels, b);
}

/**
 * Sets up a multigrid preconditioner once, for many solves with the same matrix.
 *
 * That takes far longer than a solve. It is done on the host, with pauses for the page.
 * @param {SparseMatrix<any>} A A real, square `SparseMatrix` of diffusion, a Laplacian or the like, with one unknown at
 *   each point. It must outlast the result.
 * @option signal An `AbortSignal`, which stops it. By default there is none.
 * @returns {Promise<import("./types.js").Multigrid>} A promise of a `Multigrid`, to pass to `cg`, `gmres` or `eigsh` as
 *   `preconditioner`. Call its `destroy()` when you are done.
 * @throws `INVALID_ARGUMENT` if A is dense or complex.
 * @throws `SINGULAR` if its diagonal has a 0.
 * @python none
 * @job algebraic multigrid, AMG, preconditioner
 * @example
 * const A = diags([-1, 2, -1], [-1, 0, 1], { shape: [999, 999] });
 * const preconditioner = await multigrid(A);
 * const { x, steps } = await cg(A, full(999, 8e-6), { preconditioner });
 * console.log(await x.at(499).item(), steps < 30); // ≈ 1 true
 * preconditioner.destroy();
 * @param {{ signal?: AbortSignal }} [options]
 */
export const multigrid = (A, options) =>
  runJob("multigrid", async () => {
    const { signal } = optionsOf(options, "signal");
    checkProgressOptions({ signal });
    checkCanCoarsen(A);
    squareMatrixOf(A);
    signal?.throwIfAborted();
    const holdings = new Holdings();
    const destroy = () => holdings.destroy();
    const inverse = await cycleFor(A, signal, holdings).catch((error) => {
      destroy();
      throw error;
    });
    /** @type {(given: unknown) => any} */
    const apply = (given) =>
      during("multigrid", () =>
        withOwnResults(() => {
          const b = operand(given, "b");
          if (b.ndim > 2 || b.shape[0] !== A.shape[0])
            throw invalid(`b must be a vector or a matrix with ${A.shape[0]} rows; received shape ${shown(b.shape)}`);
          return inverse(b);
        }),
      );
    BUILT_IN.add(apply);
    return { result: Object.assign(apply, { destroy, [Symbol.dispose]: destroy }) };
  });
