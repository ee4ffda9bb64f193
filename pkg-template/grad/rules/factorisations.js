// The gradients of Cholesky, LU, determinants and QR. spectra.js has those of `eigh` and the SVD.

import { joined } from "../../math/composing.js";
import { compute } from "../../math/compute.js";
import { anyExpr as expr, exprAs } from "../../math/expr.js";
import { epsilonOf, typeOf } from "../../math/promotion.js";
import { runPrimitive } from "../../primitives.js";
import { zerosFor } from "../sums.js";
import { isFollowed } from "../tape.js";
import { EACH_MATRIX, unlessFaulty } from "./checks.js";
import {
  adjoint,
  identity,
  ofHermitian,
  ofLeadingColumns,
  ofMatrices,
  sideOf,
  sidesOf,
  statusFor,
  substituted,
  times,
} from "./matrices.js";
import { unpivoted } from "./pivots.js";

/** @import { AnyArray } from "../../math/composing.js" */

/** @type {(x: AnyArray, U: AnyArray, info?: AnyArray) => AnyArray} x · U⁻ᴴ, for the upper triangle of U. */
const overAdjoint = (x, U, info) => adjoint(substituted(U, adjoint(x), false, false, info));

/**
 * What `divide` makes of a matrix that may be singular, with the `info` that it is given. That is a fault only where some
 * gradient is not 0, or may have a derivative that is not.
 * @type {(A: AnyArray, grad: AnyArray, divide: (info: AnyArray) => AnyArray, message: string) => AnyArray}
 */
function unlessSingular(A, grad, divide, message) {
  const info = statusFor(A);
  const result = divide(info);
  const failed = exprAs(Float32Array)`${info}`;
  return unlessFaulty(
    expr`${failed} ? 0 : ${result}`,
    expr`${failed} && (${grad} != 0 || ${isFollowed(grad)})`,
    message,
    "SINGULAR",
  );
}

/**
 * det(A) · A⁻¹, which is smooth where A is singular too. However small a pivot is, it cancels between the two if both come from
 * the same factors (Stewart, 1998). So only a pivot of 0 needs mending.
 * @type {(A: AnyArray) => AnyArray}
 */
function adjugate(A) {
  const [LU, pivots] = runPrimitive("lu", A.device, [A, statusFor(A)]);
  const size = expr.max(EACH_MATRIX)`row <= col ? abs(${LU}) : 0`;
  const mended = expr`row == col && ${LU} == 0 ? (${size} || 1) * ${epsilonOf(LU)} : ${LU}`;
  const leading = [...A.shape.slice(0, -2), 1, 1];
  const determinant = compute("det", [expr`row <= col ? ${mended} : 0`, false, undefined, undefined]).reshape(leading);
  const exchanges = exprAs(Float32Array)`${expr.sum({ axis: -1 })`${pivots} != col`} % 2`.reshape(leading);
  const inverse = compute("luSolve", [mended, pivots, identity(LU, sidesOf(A)[0]), statusFor(A), undefined]);
  const isZero = expr`${determinant} == 0 || (${size} == 0 && ${sidesOf(A)[0] > 1})`;
  return expr`${isZero} ? 0 : (${exchanges} ? -${determinant} : ${determinant}) * ${inverse}`;
}

/** @type {(A: AnyArray, grad: AnyArray, message: string) => AnyArray} */
const inverseFor = (A, grad, message) =>
  unlessSingular(A, grad, (info) => compute("inv", [A, info, undefined]), message);

/** @type {(grad: AnyArray, slope: AnyArray) => AnyArray} grad · slopeᴴ. Where `grad` is 0, a slope that is not finite gives 0. */
const scaledAdjoint = (grad, slope) =>
  expr`const product = ${grad} * conj(${slope.T}); ${grad} == 0 && isNaN(product) ? 0 : product`;

/** @type {(A: AnyArray, determinant: AnyArray, grads: AnyArray[]) => AnyArray} */
function ofDeterminant(A, determinant, [grad]) {
  // Near a singular matrix the terms of the adjugate's own derivative would cancel, with no warning.
  const slope = isFollowed(A)
    ? expr`${determinant} * ${inverseFor(A, grad, "det: # is singular, where its second derivative is not computed")}`
    : adjugate(A);
  return scaledAdjoint(grad, slope);
}

/** @type {typeof ofDeterminant} That of `slogdet`. A complex sign turns with the imaginary part of the logarithm. */
function ofLogarithm(A, sign, [ofSize = zerosFor(sign), ofSign]) {
  const grad = ofSign && typeOf(sign).Complex ? expr`${ofSize} + I * im(${ofSign} * conj(${sign}))` : ofSize;
  return scaledAdjoint(grad, inverseFor(A, grad, "slogdet: # is singular, and so has no gradient"));
}

/** @type {(LU: AnyArray, grad: AnyArray) => AnyArray} The gradient of the matrix with its rows exchanged. */
function ofExchanged(LU, grad) {
  const count = Math.min(...sidesOf(LU));
  const [square, ofSquare] = [LU, grad].map((x) => x.slice`..., :${count}, :${count}`);
  const isTall = sidesOf(LU)[0] > count;
  // The rows below the square are those of A times U⁻¹, and the columns beside it are L⁻¹ times those of A.
  const [rest, given] = [LU, grad].map((x) => (isTall ? x.slice`..., ${count}:, :` : x.slice`..., ${count}:`));
  const ofRest = isTall ? overAdjoint(given, square) : substituted(adjoint(square), given, false, true);
  const share = isTall ? times(adjoint(rest), ofRest) : times(ofRest, adjoint(rest));
  const total = expr`${ofSquare} - ((row <= col) == ${isTall} ? ${share} : 0)`;
  const lower = times(adjoint(expr`row > col ? ${square} : row == col`), expr`row > col ? ${total} : 0`);
  const upper = times(expr`row <= col ? ${total} : 0`, adjoint(expr`row <= col ? ${square} : 0`));
  const inner = overAdjoint(expr`row > col ? ${lower} : ${upper}`, square);
  return joined([substituted(adjoint(square), inner, false, true), ofRest], isTall ? -2 : -1);
}

/** @type {(Q: AnyArray, R: AnyArray, ofQ: AnyArray, ofR: AnyArray) => AnyArray} For a square R. */
function ofTallQr(Q, R, ofQ, ofR) {
  const turn = expr`${times(ofR, adjoint(R))} - ${times(adjoint(Q), ofQ)}`;
  const even = expr`row < col ? ${turn} : row == col ? re(${turn}) : conj(${turn.T})`;
  const total = expr`${ofQ} + ${times(Q, even)}`;
  const message = "qr: # has no gradient, since its columns are not independent";
  return unlessSingular(R, total, (info) => overAdjoint(total, R, info), message);
}

/** @type {import("./index.js").Rules} */
export const RULES = {
  cholesky([A, info, lower, L], _, tape) {
    const patternOf = tape.patternOf(A);
    return ofMatrices({
      A,
      info,
      kept: { L, A: lower === undefined ? A : undefined },
      results: [L],
      backward(kept, [grad], { add }) {
        const upper = adjoint(kept.L);
        const half = times(upper, expr`row >= col ? ${grad} : 0`);
        const whole = expr`(row >= col ? ${half} : conj(${half.T})) / 2`;
        const ofWhole = substituted(upper, adjoint(substituted(upper, whole, false)), false);
        add(A, () => ofHermitian(ofWhole, sideOf(kept.A, lower, patternOf)));
      },
    });
  },

  lu: ([A, info, LU, pivots]) =>
    ofMatrices({
      A,
      info,
      kept: { LU, pivots },
      results: [LU, pivots],
      backward: (kept, [grad], { add }) => add(A, () => unpivoted(ofExchanged(kept.LU, grad), kept.pivots)),
    }),

  det([A, isSplit, logAbs, result]) {
    const asMatrix = (/** @type {AnyArray} */ x) => x.reshape([...A.shape.slice(0, -2), 1, 1]);
    return ofMatrices({
      A,
      kept: { A, value: asMatrix(result) },
      results: (isSplit ? [logAbs, result] : [result]).map(asMatrix),
      backward: (kept, grads, { add }) =>
        add(A, () => (isSplit ? ofLogarithm : ofDeterminant)(kept.A, kept.value, grads)),
    });
  },

  qr: ([A, , Q, R]) =>
    ofMatrices({
      A,
      kept: { Q, R },
      results: [Q, R],
      backward(kept, grads, { add }) {
        const count = Math.min(...sidesOf(A));
        const [Q, R] = [kept.Q.slice`..., :${count}`, kept.R.slice`..., :${count}, :`];
        const ofQ = ofLeadingColumns(kept.Q, grads[0], count, "qr") ?? zerosFor(Q);
        const ofR = grads[1] ? expr`row <= col ? ${grads[1].slice`..., :${count}, :`} : 0` : zerosFor(R);
        if (sidesOf(A)[1] === count) return add(A, () => ofTallQr(Q, R, ofQ, ofR));
        // The columns past the square are Qᴴ times those of A.
        const [[square, rest], [ofSquare, ofRest]] = [R, ofR].map((x) => [
          x.slice`..., :${count}`,
          x.slice`..., ${count}:`,
        ]);
        const total = expr`${ofQ} + ${times(Q, times(rest, adjoint(ofRest)))}`;
        add(A, () => joined([ofTallQr(Q, square, total, ofSquare), times(Q, ofRest)], -1));
      },
    }),
};
