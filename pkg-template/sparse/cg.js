// The method of conjugate gradients.

import { anyExpr as expr, exprAs } from "../math/expr.js";
import { zeros } from "../math/making.js";
import { epsilonOf, realPart } from "../math/promotion.js";
import { BUILT_IN } from "./multigrid.js";
import { dot, numberIn } from "./operators.js";
import { solverOf } from "./solving.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import { Fault } from "./job.js"
 * @import { Method } from "./solving.js"
 */

/**
 * r·M·r can rise above its least value by no more than the condition number. If a rise takes this share of the digits, so many
 * times with no new low, A counts as singular. A few rises come from mere bad scaling.
 */
const [DIGITS_OF_RISE, MOST_RISES] = [3 / 4, 30];
/** @type {Fault} */
const SINGULAR = [
  "SINGULAR",
  "it diverges, as A is singular or too nearly so for this precision. If its rows differ much in size, try the preconditioner 'jacobi'",
];

/** @type {(least: AnyArray, value: AnyArray) => void} NaN leaves it as it is. */
const lower = (least, value) => void expr.into(least)`${value} < ${least} ? ${value} : ${least}`;

/** @type {(curvature: number, weight: number, preconditioner: unknown) => Fault | undefined} Both should be positive. */
function faultOf(curvature, weight, preconditioner) {
  const isOwn = typeof preconditioner === "function" && !BUILT_IN.has(preconditioner);
  const subject = isOwn && !(weight > 0 && weight < Infinity) ? "the preconditioner" : "A";
  if (![curvature, weight].every(Number.isFinite))
    return ["NOT_FINITE", `it broke down: a product with ${subject} has NaN or infinity`];
  if (curvature > 0 && weight > 0) return undefined;
  const advice =
    subject === "A" ? "If it is negative definite, negate A and b. If it is not singular, use gmres" : "Use gmres";
  return ["NOT_POSITIVE_DEFINITE", `${subject} is not positive definite. ${advice}`];
}

/** @type {Method["correct"]} */
async function correct({ A, M, r, goal, options, run }, holdings) {
  const blank = () => zeros(r.size, { dtype: r.dtype, device: r.device });
  // The residual need not fall in each step, so `best` is the d that had the least so far.
  const { d, best, p } = holdings.make(() => ({ d: blank(), best: blank(), p: blank() }));
  // These are r·r and r·M·r, each with its least value, and p·A·p. Any positive number will do for some at first.
  const { square, least, weight, leastWeight, curvature, rises } = holdings.make(() => {
    const [one, infinity, zero] = [1, Infinity, 0].map((value) => () => exprAs(realPart(r), [1], r.device)`${value}`);
    return { square: one(), least: one(), weight: one(), leastWeight: infinity(), curvature: one(), rises: zero() };
  });
  const rise = epsilonOf(r) ** -DIGITS_OF_RISE;

  function step() {
    const z = M?.(r) ?? r;
    const nextWeight = M ? dot(r, z) : square;
    expr.into(p)`${z} + ${expr`${nextWeight} / ${weight}`} * ${p}`;
    expr.into(weight)`${nextWeight}`;
    expr.into(rises)`${weight} < ${leastWeight} ? 0 : ${rises} + (${weight} > ${rise} * ${leastWeight})`;
    lower(leastWeight, weight);
    const q = A(p);
    expr.into(curvature)`${dot(p, q)}`;
    const stride = expr`${weight} / ${curvature}`;
    expr.into(d)`${d} + ${stride} * ${p}`;
    expr.into(r)`${r} - ${stride} * ${q}`;
    expr.into(square)`${dot(r, r)}`;
    expr.into(best)`${square} < ${least} ? ${d} : ${best}`;
    lower(least, square);
  }
  await run(
    [step],
    () => expr`!(${square} > ${goal ** 2} && ${weight} > 0 && ${curvature} > 0) || ${rises} >= ${MOST_RISES}`,
    async () => Math.sqrt(await numberIn(least)),
  );
  const [lastCurvature, lastWeight, count] = await Promise.all([curvature, weight, rises].map(numberIn));
  const fault = faultOf(lastCurvature, lastWeight, options.preconditioner);
  return { d: best, fault: fault ?? (count >= MOST_RISES ? SINGULAR : undefined) };
}

/**
 * Solves large sparse equations A·x = b by conjugate gradients, where A is symmetric and positive definite.
 *
 * It resolves only once b − A·x, computed anew, is short enough. Otherwise it rejects, and the error has the best `x`
 * so far, with its `residual` and `steps`. That x is yours to use or destroy. No gradient passes through it.
 * @param A A `SparseMatrix`, a dense matrix, or a function that takes an array in the shape of b and returns its
 *   product. Such a function is recorded, and not called at each step. If complex, A is Hermitian. Leave it unchanged
 *   until the promise has settled.
 * @param b A list or an array, with an element for each row of A. It may have any shape, such as a grid's.
 * @returns A promise of `{ x, steps, residual }`. x has the shape of b, in the wider of the two types. `residual` is
 *   the length of b − A·x over that of b.
 * @throws `NO_CONVERGENCE` if it runs out of steps, or the residual stops falling, as it does when rounding allows no
 *   less.
 * @throws `NOT_SYMMETRIC` if two products with random vectors differ in the first half of their digits. Use `gmres`.
 * @throws `NOT_POSITIVE_DEFINITE` if it meets a direction that shows so, for A or for your preconditioner.
 * @throws `SINGULAR` if it diverges, or a preconditioner would divide by 0. A singular problem that has solutions is
 *   usually solved.
 * @throws `NOT_FINITE` if A, b or a product has NaN or infinity.
 * @python scipy.sparse.linalg.cg, scipy.sparse.linalg.spsolve
 * @job Poisson's equation, iterative solver, sparse solver
 * @see multigrid
 * @example
 * const A = diags([-1, 2, -1], [-1, 0, 1], { shape: [5, 5] });
 * const { x } = await cg(A, [2, 2, 2, 2, 2]);
 * console.log(await x.toArray()); // ≈ [5, 8, 9, 8, 5]
 * @type {import("./types.js").Solver}
 */
export const cg = /* @__PURE__ */ solverOf({ name: "cg", correct, needsSymmetry: true });
