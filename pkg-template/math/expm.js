// The exponential of a matrix, by scaling and squaring (Higham, 2005): A is halved until it is small, Padé's rational function
// of degree 9 gives the exponential of that, and squaring undoes the halving.

import { countOf, shown } from "../arrays/shapes.js";
import { failure, invalid } from "../errors.js";
import { checkMatrices, composed, multiplied, operand } from "./composing.js";
import { compute } from "./compute.js";
import { anyExpr as expr, exprAs } from "./expr.js";

/** @import { AnyArray } from "./composing.js" */

/** A higher one needs fewer squarings, but its terms cancel more where A has negative eigenvalues. */
const DEGREE = 9;
/** Up to this norm, the rational function is right to the last bit of f64. */
const SMALL = 2.097847961257068;
/** How many are needed depends on the data, so this many are always made, and each matrix keeps those that it needs. */
const SQUARINGS = 32;

/** Those of the numerator, from the constant one. The denominator has the odd ones negated. */
function coefficients() {
  const all = [1];
  for (let k = 1; k <= DEGREE; k++) all.push((all[k - 1] * (DEGREE - k + 1)) / (k * (2 * DEGREE - k + 1)));
  return all;
}

/** @type {(A: AnyArray) => AnyArray} */
function pade(A) {
  const [c, A2] = [coefficients(), multiplied(A, A)];
  const A4 = multiplied(A2, A2);
  const [A6, A8] = [multiplied(A4, A2), multiplied(A4, A4)];
  // The even part of the numerator, or the odd part divided by A.
  const part = (/** @type {number} */ odd) =>
    expr`${c[8 + odd]} * ${A8} + ${c[6 + odd]} * ${A6} + ${c[4 + odd]} * ${A4} + ${c[2 + odd]} * ${A2} + (row == col ? ${c[odd]} : 0)`;
  const [even, odd] = [part(0), multiplied(A, part(1))];
  // The denominator is singular only if A has NaN. With a place for the status, that is passed on as NaN.
  const info = exprAs(Uint32Array, [countOf(A.shape.slice(0, -2))], A.device)`0`;
  return compute("solve", [expr`${even} - ${odd}`, expr`${even} + ${odd}`, info, undefined]);
}

/**
 * The exponential of a square matrix.
 * @param A Of shape [..., n, n].
 * @returns The same shape and type.
 * @throws `OUT_OF_RANGE` if the sizes in a column of A add up to over 9 · 10⁹.
 * @python scipy.linalg.expm
 * @job matrix exponential
 * @example
 * console.log(await linalg.expm(array([[0, 3], [0, 0]])).toArray()); // ≈ [[1, 3], [0, 1]]
 * @type {import("./linalg-types.js").Exponential}
 */
export const expm = /* @__PURE__ */ composed("expm", 1, ["out"], (_, given) => {
  const A = operand(given, "A");
  checkMatrices(A, "A");
  if (A.shape.at(-1) !== A.shape.at(-2)) throw invalid(`A must be square; received shape ${shown(A.shape)}`);
  if (A.size === 0) return expr`${A}`;
  const sizes = expr.sum({ axis: -2, keepDims: true })`abs(${A})`;
  const largest = expr.max({ axis: -1, keepDims: true })`${sizes}`;
  const needed = expr`max(ceil(log2(${largest} / ${SMALL})), 0)`;
  const tooLarge = failure("OUT_OF_RANGE", "expm: # is too large: the sizes in one of its columns add up to over 9e9");
  const halvings = compute("unlessFaulty", [needed, expr`${needed} > ${SQUARINGS}`, tooLarge]);
  const result = pade(expr`${A} * ldexp(1, -${halvings})`);
  let square;
  for (let done = 0; done < SQUARINGS; done++) {
    square = multiplied(result, result, square);
    expr.into(result)`${done} < ${halvings} ? ${square} : ${result}`;
  }
  return result;
});
