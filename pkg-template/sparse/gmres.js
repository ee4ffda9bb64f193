// GMRES. Each step adds a vector to an orthonormal basis, and a *cycle* of steps ends with the combination of those that leaves
// the least residual. The small least-squares problem stays on the GPU too, so no cycle waits for the host.

import { checkCount, invalid } from "../errors.js";
import { along, multiplied } from "../math/composing.js";
import { conjugate, anyExpr as expr, exprAs } from "../math/expr.js";
import { zeros } from "../math/making.js";
import { epsilonOf, realPart, typeOf } from "../math/promotion.js";
import { scope } from "../math/scope.js";
import { mostBytes } from "./assembly.js";
import { lengthOf, numberIn } from "./operators.js";
import { solverOf } from "./solving.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import { Method } from "./solving.js"
 */

/** The steps of a cycle, unless the options or the device's memory say otherwise. */
const [RESTART, MOST_RESTART] = [30, 1000];
/** A cycle that leaves more than this share of the residual would be followed by others like it. */
const STALLED = 1 - 1e-6;
/** A new vector that adds no more than so many rounding errors to those before it is left out. */
const DEPENDENT = 16;

/** @type {(x: AnyArray, count: number) => AnyArray} */
const first = (x, count) => along(x, 0, `:${count}`);

/** @type {(r: AnyArray) => number} The most steps whose basis fits in one buffer. */
function longestCycle(r) {
  const vectors = mostBytes(r.device) / (r.size * typeOf(r).bytes);
  return Math.max(Math.min(RESTART, Math.floor(vectors) - 1), 1);
}

/** @type {Method["correct"]} */
async function correct({ A, M, r, goal, max, options, run }, holdings) {
  const [{ size, dtype, device }, Real] = [r, realPart(r)];
  const steps = Math.min(options.restart ?? longestCycle(r), size, max);
  const blank = (/** @type {number[]} */ ...shape) => zeros(shape, { dtype, device });
  const one = () => exprAs(Real, [1], device)`${1}`;
  const { d, basis, rotation, triangle, inverses, start, estimate } = holdings.make(() => ({
    d: blank(size),
    basis: blank(steps + 1, size),
    // The product of the rotations that make the basis's coefficients a triangle. That has a row for each step, and
    // `inverses` has the reciprocals of its diagonal.
    rotation: blank(steps + 1, steps + 1),
    triangle: blank(steps, steps + 1),
    inverses: zeros(steps, { dtype: Real, device }),
    // The residual's length when the cycle started, and now.
    start: one(),
    estimate: one(),
  }));
  // Keeping what the preconditioner gave costs memory, but then it need not be exactly linear.
  const directions = M ? holdings.make(() => ({ all: blank(steps, size) })).all : basis;

  /** @param {AnyArray} residual */
  function begin(residual) {
    expr.into(basis.at(0))`${residual} * ${expr`1 / ${start}`}`;
    expr.into(rotation)`row == col`;
  }

  /** @type {(step: number) => AnyArray} Adds a vector to the basis, and gives the coefficients of A's product in that. */
  function extend(step) {
    const known = first(basis, step + 1);
    if (M) expr.into(directions.at(step))`${M(basis.at(step))}`;
    let rest = A(directions.at(step));
    const coefficients = blank(steps + 1);
    // The second pass removes what rounding has left after the first.
    for (let pass = 0; pass < 2; pass++) {
      const parts = conjugate(multiplied(known, conjugate(rest)));
      rest = expr`${rest} - ${multiplied(parts, known)}`;
      expr.into(first(coefficients, step + 1))`${first(coefficients, step + 1)} + ${parts}`;
    }
    const length = lengthOf(rest);
    expr.into(coefficients.at(step + 1))`${length}`;
    expr.into(basis.at(step + 1))`${rest} * ${expr`1 / ${length}`}`;
    return coefficients;
  }

  /** @type {(step: number, coefficients: AnyArray) => void} Turns the last coefficient into 0. */
  function rotate(step, coefficients) {
    const [line, inverse] = [triangle.at(step), inverses.at(step)];
    expr.into(line)`${expr.sum({ axis: 1 })`${rotation} * ${coefficients}`}`;
    const pair = along(line, 0, `${step}:${step + 2}`);
    const [radius, whole] = [lengthOf(pair), lengthOf(line)];
    expr.into(inverse)`${radius} > ${DEPENDENT * epsilonOf(r)} * ${whole} ? 1 / ${radius} : 0`;
    const turn = expr`${pair} * ${inverse}`;
    const [cosine, sine, upper, lower] = [turn.at(0), turn.at(1), rotation.at(step), rotation.at(step + 1)];
    const rows = along(rotation, 0, `${step}:${step + 2}`);
    expr.into(rows)`(row ? -${sine} : conj(${cosine})) * ${upper} + (row ? ${cosine} : ${sine}) * ${lower}`;
    expr.into(estimate)`${start} * abs(${lower.at(0)})`;
  }

  /** @type {(count: number) => void} Ends a cycle of so many steps, and starts the next. */
  function restart(count) {
    const sums = expr`${first(rotation.T.at(0), count)} * ${start}`;
    for (let step = count - 1; step > 0; step--) {
      const above = first(sums, step);
      expr.into(above)`${above} - ${first(triangle.at(step), step)} * ${expr`${sums.at(step)} * ${inverses.at(step)}`}`;
    }
    const weights = expr`${sums} * ${first(inverses, count)}`;
    const guess = expr`${d} + ${multiplied(weights, first(directions, count))}`;
    const residual = expr`${r} - ${A(guess)}`;
    const length = lengthOf(residual);
    expr.into(d)`${length} < ${start} ? ${guess} : ${d}`;
    // An estimate of 0 ends the round.
    expr.into(estimate)`${length} >= ${STALLED} * ${start} ? 0 : ${length}`;
    expr.into(start)`${length} < ${start} ? ${length} : ${start}`;
    begin(residual);
  }

  const turns = Array.from({ length: steps }, (_, step) => () => {
    rotate(step, extend(step));
    if (step === steps - 1) restart(steps);
  });
  scope(() => begin(r));
  const taken = await run(
    turns,
    () => expr`!(${estimate} > ${goal})`,
    async () => (await numberIn(estimate)) || numberIn(start),
  );
  const [left, inverse] = await Promise.all([numberIn(estimate), numberIn(inverses.at((taken - 1) % steps))]);
  if (taken % steps > 0) scope(() => restart(taken % steps));
  const subject = M ? "A or the preconditioner" : "A";
  if (Number.isNaN(left))
    return { d, fault: ["NOT_FINITE", `it broke down: a product with ${subject} has NaN or infinity`] };
  return { d, fault: inverse === 0 ? ["SINGULAR", `it broke down, since ${subject} is singular`] : undefined };
}

/**
 * Solves large sparse equations A·x = b by GMRES, for any square A.
 *
 * It judges its answer as `cg` does, and if it rejects, the error has the best `x` so far. No gradient passes through
 * it.
 * @param A A `SparseMatrix`, a dense matrix, or a function that takes an array in the shape of b and returns its
 *   product. Such a function is recorded, and not called at each step. Leave A unchanged until the promise has settled.
 * @param b A list or an array, with an element for each row of A. It may have any shape, such as a grid's.
 * @option restart It keeps a vector for each step, or two with a preconditioner, and starts afresh after so many. By
 *   default 30, or what fits in one buffer. A hard problem may need more, up to 1,000.
 * @returns A promise of `{ x, steps, residual }`. x has the shape of b, in the wider of the two types. `residual` is
 *   the length of b − A·x over that of b.
 * @throws `NO_CONVERGENCE` if it runs out of steps, or the residual stops falling.
 * @throws `SINGULAR` if it breaks down, or a preconditioner would divide by 0.
 * @throws `NOT_FINITE` if A, b or a product has NaN or infinity.
 * @python scipy.sparse.linalg.gmres
 * @job iterative solver, sparse solver
 * @example
 * const { x } = await gmres(diags([2, 1], [0, 1], { shape: [3, 3] }), [4, 7, 6]);
 * console.log(await x.toArray()); // ≈ [1, 2, 3]
 * @type {import("./types.js").Solver<{ restart?: number }>}
 */
export const gmres = /* @__PURE__ */ solverOf({
  name: "gmres",
  correct,
  names: ["restart"],
  check({ restart = RESTART }) {
    checkCount("restart", restart, MOST_RESTART);
    if (restart === 0) throw invalid("restart must not be 0");
  },
  ifStalled: "A may be singular, or need a larger restart or a better preconditioner. ",
});
