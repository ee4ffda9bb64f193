// A few eigenvalues of a symmetric matrix: reads the arguments, and judges what spectrum.js finds.

import { MAX_SIZE } from "../arrays/shapes.js";
import { checkCount, failure, invalid, summary } from "../errors.js";
import { wordOf } from "../math/composing.js";
import { deviceOf } from "../math/compute.js";
import { anyExpr as expr } from "../math/expr.js";
import { take } from "../math/indices.js";
import { epsilonOf, typeOf, widened } from "../math/promotion.js";
import { scope } from "../math/scope.js";
import { defaultMax, roughly, runJob, solverOptions, withHoldings } from "./job.js";
import {
  findAsymmetry,
  inPrecisionOf,
  keepingType,
  lengthOf,
  numberIn,
  randomLike,
  squareMatrixOf,
  timesFunction,
  timesMatrix,
} from "./operators.js";
import { checkPreconditioner, preconditionerOf } from "./preconditioners.js";
import { pairsFor, wantedAmong } from "./spectrum.js";

/**
 * @import { Fault, Holdings } from "./job.js"
 * @import { Like, Operator } from "./operators.js"
 * @import { Problem, Which } from "./spectrum.js"
 */

const [DEFAULT_COUNT, TOLERANCE] = [6, 1e-8];
/** The rounding errors that a residual may have, in units of A's norm. */
const NOISE = 256;
/** The rows that it looks at to find a typical one. */
const SAMPLE = 1024;

/** @type {(problem: Problem, which: Which, holdings: Holdings) => Promise<{ result: object, fault?: Fault }>} */
async function judged(problem, which, holdings) {
  const { A, k, tolerance, noise, mostNoise, budget } = problem;
  const { pairs, isSettled } = await pairsFor(problem, which, holdings);
  const wanted = Uint32Array.from(await wantedAmong(pairs, which, k));
  const { values, vectors, lengths } = holdings.make(() => {
    const [values, vectors] = [pairs.values, pairs.vectors].map((x) => take(x, wanted, { axis: -1 }));
    return { values, vectors, lengths: lengthOf(expr`${A(vectors)} - ${vectors} * ${values}`, 0) };
  });
  const [found, errors, scale] = await Promise.all([values.read(), lengths.read(), numberIn(pairs.scale)]);
  const [{ steps }, residual] = [budget, Math.max(...errors)];
  const result = { values: holdings.release(values), vectors: holdings.release(vectors), steps, residual };
  if (!isSettled) {
    const advice = which === "LM" || problem.M ? "" : ", or for eigenvalues near 0 try a preconditioner";
    const message = `after ${steps} steps it has not converged, and the longest residual is ${roughly(residual)}. Raise max`;
    return { result, fault: ["NO_CONVERGENCE", message + advice] };
  }
  const excused = Math.min(noise * scale, mostNoise);
  const passes = (/** @type {number} */ at) => errors[at] <= Math.max(tolerance * Math.abs(Number(found[at])), excused);
  if ([...errors.keys()].every(passes)) return { result };
  const message = `rounding leaves a residual of ${roughly(residual)}, since A has eigenvalues of size ${roughly(scale)} too`;
  const advice = "If a few huge elements fix some unknowns, remove those rows and columns instead";
  return { result, fault: ["NO_CONVERGENCE", `${message}. ${advice}`] };
}

/**
 * The median size of the rows that are not empty, from a sample of A's product with a random vector.
 * @type {(A: Operator, like: Like, size: number) => Promise<number>}
 */
async function typicalRow(A, like, size) {
  const every = Math.ceil(size / SAMPLE);
  const sizes = await withHoldings((holdings) =>
    holdings.make(() => ({ sample: expr`abs(${A(randomLike([size], like, 1)).slice`::${every}`})` })).sample.read(),
  );
  const sorted = Float64Array.from(sizes, Number).filter(Boolean).sort();
  return sorted[sorted.length >> 1] ?? Infinity;
}

/** @type {(given: any[], holdings: Holdings) => Promise<{ result: object, fault?: Fault }>} */
async function solve([givenA, count, givenOptions], holdings) {
  const options = solverOptions(givenOptions, ["which", "size", "device"]);
  const which = wordOf("which", options.which, ["LM", "SM", "LA", "SA"]);
  const givenMatrix = squareMatrixOf(givenA);
  if (!givenMatrix && options.size === undefined) throw invalid("A is a function, so it needs the option size");
  const size = givenMatrix?.shape[0] ?? options.size;
  checkCount("size", size, MAX_SIZE);
  const k = count ?? Math.min(DEFAULT_COUNT, size);
  if (!Number.isInteger(k) || k < 1 || k > size)
    throw invalid(`k must be an integer from 1 to A's size, ${size}; received ${summary(k)}`);
  checkPreconditioner(options.preconditioner, givenMatrix);
  if (which === "LM" && options.preconditioner)
    throw invalid("a preconditioner only helps to find eigenvalues near 0, but which is 'LM'. Use 'SM'");

  // In f32, rounding alone would swamp the low end of any fine grid.
  const double = { dtype: Float64Array, device: givenMatrix?.device ?? deviceOf([], options.device) };
  const matrix = givenMatrix && inPrecisionOf(givenMatrix, double, holdings);
  const product = matrix ? timesMatrix(matrix) : timesFunction("A", givenA, [size]);
  const sample = matrix ?? scope(() => ({ dtype: product(randomLike([size], double, 0)).dtype }));
  const like = { ...double, dtype: widened(typeOf(sample), typeOf(double)).Host };
  const fault = await findAsymmetry(product, like, size, "If it should be, take the mean of A and its transpose");
  if (fault) throw failure(...fault);

  const { tolerance = TOLERANCE, max = defaultMax(size), signal } = options;
  const M = await preconditionerOf(options.preconditioner, matrix, { shape: [size], signal }, holdings);
  const [A, noise] = [keepingType("A", product), NOISE * epsilonOf(sample)];
  const mostNoise = Math.cbrt(epsilonOf(sample)) * (await typicalRow(A, like, size));
  const budget = { steps: 0, max };
  return judged({ A, M, size, k, like, tolerance, noise, mostNoise, budget, options }, which, holdings);
}

/**
 * Finds a few eigenvalues of a large symmetric or Hermitian matrix, and their eigenvectors.
 *
 * It finds every copy of a repeated one. Its method, LOBPCG, follows a few more vectors than you ask for, and for
 * `"LM"` as many at each end; it needs room for about 20 times those. It starts from random vectors, the same in every
 * run, and cannot prove that it has missed nothing.
 * @param A A `SparseMatrix`, a dense matrix, or a function that takes a vector and returns its product.
 * @param [k] How many, by default 6.
 * @option which Those of the largest magnitude (`"LM"`, the default), at the top (`"LA"`), at the bottom (`"SA"`), or
 *   nearest 0 (`"SM"`). The last takes very many steps if A has eigenvalues of both signs.
 * @option tolerance The longest that A·v − λ·v may be, as a share of λ: by default 1e-8. Mere rounding error also
 *   passes: what is under 6e-14 of the largest eigenvalue, and under 6e-6 of a typical row.
 * @option size For a function, the length of its vectors. It has no default.
 * @option device For a function, the device of its vectors. By default it is the first that `init` gave.
 * @returns A promise of `{ values, vectors, steps, residual }`. The k values ascend, and the vectors are the columns of
 *   n × k; both are in f64. `residual` is the longest A·v − λ·v, computed anew.
 * @throws `NO_CONVERGENCE` if it cannot meet the tolerance. The error has the result so far.
 * @throws `NOT_SYMMETRIC` if products with random vectors show so.
 * @throws `NOT_FINITE` if a product has NaN or infinity.
 * @throws `INVALID_ARGUMENT` for a preconditioner with `"LM"`, since one helps only near 0.
 * @python scipy.sparse.linalg.eigsh, scipy.sparse.linalg.lobpcg
 * @job vibration modes, sparse eigenvalues
 * @example
 * const { values } = await eigsh(diags(arange(1, 101)), 2);
 * console.log(await values.toArray()); // ≈ [99, 100]
 * @type {import("./types.js").Eigsh}
 */
export const eigsh = (/** @type {any[]} */ ...args) =>
  /** @type {any} */ (runJob("eigsh", (holdings) => solve(args, holdings)));
