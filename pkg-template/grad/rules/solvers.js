// The gradients of solving AX = B. That of B solves the adjoint system for that of X, and that of A is minus it times Xᴴ.

import { operand, withOwnResults } from "../../math/composing.js";
import { compute } from "../../math/compute.js";
import { anyExpr as expr } from "../../math/expr.js";
import { runPrimitive } from "../../primitives.js";
import { EACH_MATRIX } from "./checks.js";
import { adjoint, ofMatrices, sideOf, sidesOf, substituted, summedProduct, times } from "./matrices.js";
import { unpivoted } from "./pivots.js";

/**
 * @import { AnyArray } from "../../math/composing.js"
 * @import { Rule } from "../tape.js"
 */

/** @type {(grad: AnyArray, X: AnyArray, A: AnyArray) => AnyArray} −grad · Xᴴ, for A. */
const lessOuter = (grad, X, A) => summedProduct(expr`-${grad}`, adjoint(X), A.shape);

/** @type {(grad: AnyArray, side: AnyArray | number, unit?: boolean) => AnyArray} Zeros where a triangle has no elements. */
const withinTriangle = (grad, side, unit = false) =>
  expr`(row == col ? !${unit} : (row - col) * ${side} >= 0) ? ${grad} : 0`;

/**
 * `solve` gets what was kept, with A, B and X as matrices, and the gradient of X. It gives that of B, and a function for that of A.
 * @type {(values: Record<string, AnyArray>, solve: (kept: Record<string, AnyArray>, grad: AnyArray) => [AnyArray, () => AnyArray],
 *   needsB?: boolean) => Rule}
 */
function ofSystem({ A, B, X, info, pivots }, solve, needsB = false) {
  const isVector = B.shape.length === 1;
  const asMatrix = (/** @type {AnyArray} */ x) => (isVector ? x.slice`..., None` : x);
  return ofMatrices({
    A,
    info,
    kept: { A, X: asMatrix(X), B: needsB ? asMatrix(B) : undefined, pivots },
    results: [asMatrix(X)],
    backward(kept, [grad], { add }) {
      const [ofB, ofA] = solve(kept, grad);
      add(A, ofA);
      add(B, () => (isVector ? ofB.slice`..., 0` : ofB));
    },
  });
}

/**
 * The gradient of A from that of its pseudo-inverse P, for as long as the rank stays as it is.
 * @type {(A: AnyArray, P: AnyArray, grad: AnyArray) => AnyArray}
 */
function ofPseudoInverse(A, P, grad) {
  const [rows, cols] = sidesOf(A);
  // This keeps each product as small as A.
  if (rows < cols) return ofPseudoInverse(A.T, P.T, grad.T).T;
  const [Ph, back, within] = [adjoint(P), adjoint(grad), times(P, A)];
  const inner = times(P, back);
  const spread = times(back, times(P, Ph));
  // At full rank the last term is 0. Its rounding errors would swamp the rest if the columns differ much in scale.
  const rank = expr.sum(EACH_MATRIX)`row == col ? re(${within}) : 0`;
  const lost = expr`${rank} < ${cols - 0.5} ? ${inner} - ${times(inner, within)} : 0`;
  const outside = rows > cols ? 1 : expr`${rank} < ${cols - 0.5}`;
  return expr`(${outside} ? ${spread} - ${times(A, times(P, spread))} : 0) + ${times(Ph, expr`${lost} - conj(${inner.T})`)}`;
}

/** @type {import("./index.js").Rules} */
export const RULES = {
  solve: ([A, B, info, X]) =>
    ofSystem({ A, B, X, info }, ({ A, X }, grad) => {
      const ofB = compute("solve", [adjoint(A), grad, undefined, undefined]);
      return [ofB, () => lessOuter(ofB, X, A)];
    }),

  solveTriangular: ([A, B, info, lower, unit, X]) =>
    ofSystem({ A, B, X, info }, ({ A, X }, grad) => {
      const ofB = substituted(adjoint(A), grad, lower === undefined ? undefined : !lower, unit);
      return [ofB, () => withinTriangle(lessOuter(ofB, X, A), sideOf(A, lower), unit)];
    }),

  choleskySolve: ([A, B, info, lower, X]) =>
    ofSystem({ A, B, X, info }, ({ A, X }, grad) => {
      const ofB = compute("choleskySolve", [A, grad, undefined, lower, undefined]);
      const ofFactor = () => {
        const side = sideOf(A, lower);
        const L = expr`row < col ? 0 : ${side} < 0 ? conj(${A.T}) : ${A}`;
        const ofL = expr`${lessOuter(ofB, times(adjoint(L), X), A)} + ${lessOuter(X, times(adjoint(L), ofB), A)}`;
        return withinTriangle(expr`(${side} ? ${side} < 0 : row < col) ? conj(${ofL.T}) : ${ofL}`, side);
      };
      return [ofB, ofFactor];
    }),

  luSolve: ([A, pivots, B, info, X]) =>
    ofSystem({ A, B, X, info, pivots }, ({ A, X, pivots }, grad) => {
      const halfway = substituted(adjoint(A), grad, true);
      const ofRows = substituted(adjoint(A), halfway, false, true);
      const ofFactors = () =>
        expr`row > col ? ${lessOuter(ofRows, times(withinTriangle(A, -1), X), A)} : ${lessOuter(halfway, X, A)}`;
      return [unpivoted(ofRows, pivots), ofFactors];
    }),

  inv: ([A, info, X]) =>
    ofMatrices({
      A,
      info,
      kept: { X },
      results: [X],
      backward: ({ X }, [grad], { add }) => add(A, () => times(adjoint(X), expr`-${grad}`, adjoint(X))),
    }),

  lstsq: ([A, B, info, , X]) =>
    ofSystem(
      { A, B, X, info },
      ({ A, B }, grad) => {
        const P = compute("pinv", [A, undefined, undefined, undefined]);
        return [times(adjoint(P), grad), () => ofPseudoInverse(A, P, summedProduct(grad, adjoint(B), P.shape))];
      },
      true,
    ),

  pinv: ([A, info, , P]) =>
    ofMatrices({
      A,
      info,
      kept: { A, P },
      results: [P],
      backward: (kept, [grad], { add }) => add(A, () => ofPseudoInverse(kept.A, kept.P, grad)),
    }),
};

/**
 * A cutoff may drop singular values that are not 0, and then the result is no pseudo-inverse of A.
 * @type {(A: AnyArray, info: AnyArray | undefined, rcond: number) => AnyArray}
 */
function truncatedInverse(A, info, rcond) {
  const [U, Vh, S] = runPrimitive("svd", A.device, [A, info, false, true]);
  return times(
    expr`${S.slice`..., None, :`} > ${rcond} * ${S.slice`..., None, :1`} ? conj(${Vh.T}) / ${S.slice`..., None, :`} : 0`,
    adjoint(U),
  );
}

/** Anything else is the primitive's to refuse. */
const isCutoff = (/** @type {unknown} */ rcond) => typeof rcond === "number" && rcond >= 0 && rcond <= 1;

/** @type {import("./index.js").Substitutes} */
export const SUBSTITUTES = {
  lstsq: ([A, B, info, rcond]) =>
    isCutoff(rcond) ? withOwnResults(() => [times(truncatedInverse(operand(A, "A"), info, rcond), B)]) : undefined,
  pinv: ([A, info, rcond]) => (isCutoff(rcond) ? withOwnResults(() => [truncatedInverse(A, info, rcond)]) : undefined),
};
