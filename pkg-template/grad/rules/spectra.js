// The gradients of `eigh` and the SVD.
//
// Vectors turn towards each other as the matrix changes, at a rate of one over the gap between their values. So the gradient
// has quotients of a *turn*, which is how much the function changes if two vectors turn, and a gap. Where values repeat and
// the function is smooth, as the root of a matrix is at the identity, that is 0 / 0. Its limit is seldom 0.
//
// L'Hôpital's rule gives the limit: let the values move apart, and divide the rate of the turn by that of the gap. The rate of
// the turn is a mixed second derivative, so it is also the turn of the values' gradient. To have that, a second tape, the
// *shadow*, follows the values and the vectors through the rest of the function, and through the way back to here.

import { withOwnResults } from "../../math/composing.js";
import { anyExpr as expr, exprAs } from "../../math/expr.js";
import { runPrimitive } from "../../primitives.js";
import { isFollowed, Tape, tapes } from "../tape.js";
import { EACH_MATRIX, unlessFaulty } from "./checks.js";
import {
  adjoint,
  columnNorms,
  epsilonOf,
  ofHermitian,
  ofLeadingColumns,
  ofMatrices,
  sideOf,
  sidesOf,
  times,
} from "./matrices.js";

/**
 * @import { AnyArray } from "../../math/composing.js"
 *
 * @typedef {object} Spectrum
 * @property {AnyArray} values As a row.
 * @property {AnyArray} speeds How fast each moves, as a row. They are whole numbers, all different.
 * @property {"exact" | "unknown" | "second"} limits Whether they can be found, or else whether that is because a second derivative
 *   is being taken.
 * @property {string} fault
 *
 * @typedef {object} Quotient Each of these broadcasts to the turns.
 * @property {AnyArray} turn
 * @property {AnyArray | number} rate That of the turn.
 * @property {AnyArray} size The turn's rounding errors go with this.
 * @property {(values: AnyArray) => AnyArray} gapOf
 */

/** Each shadow notes all that follows it, so with more of them the oldest is given up. */
const MAX_SHADOWS = 8;

/** @type {(tape: Tape, results: AnyArray[]) => Tape} */
function shadowFor(tape, results) {
  const open = tapes.filter(({ isShadow }) => isShadow);
  if (open.length >= MAX_SHADOWS) open[0].close();
  return tape.shadows[tape.shadows.push(new Tape(results, true)) - 1];
}

/**
 * How the gradients of the vectors change as the values move, and what a `Spectrum` says of that.
 * @type {(shadow: Tape, vectors: AnyArray[], values: AnyArray, ofValues: AnyArray | undefined, speeds: AnyArray)
 *   => { limits: Spectrum["limits"], rates: (AnyArray | undefined)[] }}
 */
function ratesOf(shadow, vectors, values, ofValues, speeds) {
  if (isFollowed(values)) return { limits: "second", rates: [] };
  if (!ofValues) return { limits: "exact", rates: [] };
  if (!shadow.isOpen) return { limits: "unknown", rates: [] };
  return { limits: "exact", rates: shadow.pull([[ofValues, speeds.broadcastTo(ofValues.shape)]], vectors, false) };
}

/**
 * A vector is paired with itself where nothing parts. Its turn is then a change of phase, which the function must not feel.
 * @type {(spectrum: Spectrum, quotient: Quotient) => AnyArray}
 */
function quotientOf({ values, speeds, limits, fault }, { turn, rate, size, gapOf }) {
  const [epsilon, gap, parting] = [epsilonOf(values), gapOf(values), gapOf(speeds)];
  const scale = expr.max(EACH_MATRIX)`abs(${values})`;
  const [closeness, share] = [expr`abs(${gap}) / (${scale} || 1)`, expr`abs(${turn}) / (${size} || 1)`];
  // Between values that are `tied`, rounding decides which vectors they have.
  const [tied, root, loose] = [epsilon ** 0.75, Math.sqrt(epsilon), Math.cbrt(epsilon)];
  if (limits === "exact") {
    const limit = expr`${parting} == 0 ? 0 : ${rate} / ${parting}`;
    // A smooth function's turn is the limit times the gap, but for rounding.
    const isArbitrary = expr`${closeness} <= ${tied} && ${share} > ${root} && abs(${turn}) > ${2 * tied} * ${scale} * abs(${limit})`;
    // The quotient loses digits as the turn shrinks, and the limit as it grows.
    const quotient = expr`
      const isSmall = ${share} ** 2 <= ${epsilon / sidesOf(values)[1]} * abs(${parting});
      ${closeness} <= ${tied} || (${closeness} <= ${root} && isSmall) ? ${limit} : ${turn} / ${gap}`;
    const reason = "and the function depends on which of their vectors are chosen, or on a vector's phase";
    return unlessFaulty(quotient, isArbitrary, `${fault}, ${reason}`);
  }
  const isSecond = limits === "second";
  const isFaulty = expr`
    const least = ${isSecond} && ${size} > 0 && ${share} <= ${loose} ? ${loose} : ${tied};
    ${parting} == 0 ? ${share} > ${root} : ${closeness} <= least`;
  const reason = isSecond
    ? "where second derivatives through their vectors are not computed"
    : "where the gradient is not computed if the results go on to eigh, svd, customGrad or an f32 layer";
  return unlessFaulty(expr`${parting} == 0 ? 0 : ${turn} / ${gap}`, isFaulty, `${fault}, ${reason}`);
}

/** @type {(values: AnyArray) => AnyArray} */
const differences = (values) => expr`${values} - ${values.T}`;

/** @type {(vectors: AnyArray, grad: AnyArray | undefined) => AnyArray | number} */
function turnOf(vectors, grad) {
  if (!grad) return 0;
  const along = times(adjoint(vectors), grad);
  return expr`(${along} - conj(${along.T})) / 2`;
}

/** @type {(values: AnyArray) => AnyArray} They stay positive, as singular values must. */
function speedsFor({ dtype, shape, device }) {
  const count = shape[shape.length - 1];
  return exprAs(dtype, [1, count], device)`${count} - col`;
}

/** @type {(x: AnyArray) => AnyArray} */
const asRow = (x) => x.slice`..., None, :`;

/**
 * The part of the gradient that turns the longer vectors out of their own span.
 * @type {(spectrum: Spectrum, vectors: AnyArray, grad?: AnyArray, rate?: AnyArray) => AnyArray | undefined}
 */
function ofLeaving(spectrum, vectors, grad, rate) {
  if (!grad || sidesOf(vectors)[0] === sidesOf(vectors)[1]) return undefined;
  const outside = (/** @type {AnyArray} */ x) => expr`${x} - ${times(vectors, times(adjoint(vectors), x))}`;
  return quotientOf(spectrum, {
    turn: outside(grad),
    rate: rate ? outside(rate) : 0,
    size: columnNorms(grad),
    gapOf: (own) => own,
  });
}

/** @type {(spectrum: Spectrum, sides: AnyArray[], grads: any[], rates: any[], ofValues: AnyArray | number) => AnyArray} */
function ofSingularVectors(spectrum, [U, V], grads, rates, ofValues) {
  const [[left, right], [leftRate, rightRate]] = [grads, rates].map(([ofU, ofV]) => [turnOf(U, ofU), turnOf(V, ofV)]);
  const norms = grads
    .filter(Boolean)
    .map(columnNorms)
    .reduce((a, b) => expr`${a} + ${b}`);
  const size = expr`${norms} + ${norms.T}`;
  // Both sides may turn together, which the difference of the values resists, or against each other, which their sum does.
  const [together, against] = [-1, 1].map((sign) =>
    quotientOf(spectrum, {
      turn: expr`${left} - ${sign} * ${right}`,
      rate: rates.some(Boolean) ? expr`${leftRate} - ${sign} * ${rightRate}` : 0,
      size,
      gapOf: (values) => expr`${values} + ${sign} * ${values.T}`,
    }),
  );
  const inner = expr`${together} + ${against} + (row == col ? ${ofValues} : 0)`;
  const [ofU, ofV] = [U, V].map((vectors, at) => ofLeaving(spectrum, vectors, grads[at], rates[at]));
  if (ofV) return times(U, expr`${times(inner, adjoint(V))} + conj(${ofV.T})`);
  return times(expr`${times(U, inner)} + ${ofU ?? 0}`, adjoint(V));
}

/** @type {import("./index.js").Rules} */
export const RULES = {
  eigh([A, info, lower, , vectors, values], _, tape) {
    const shadow = shadowFor(tape, [vectors, values]);
    return ofMatrices({
      A,
      info,
      kept: { V: vectors, values: asRow(values), A: lower === undefined ? A : undefined },
      results: [vectors, asRow(values)],
      backward({ V, values, A: own }, [ofV, ofValues], { add }) {
        shadow.isListening = false;
        let scaled;
        if (ofV) {
          const [speeds, norms] = [speedsFor(values), columnNorms(ofV)];
          const { limits, rates } = ratesOf(shadow, [vectors], values, ofValues, speeds);
          const turns = quotientOf(
            { values, speeds, limits, fault: "eigh: # has eigenvalues that are equal, or nearly" },
            {
              turn: /** @type {AnyArray} */ (turnOf(V, ofV)),
              rate: turnOf(V, rates[0]),
              size: expr`${norms} + ${norms.T}`,
              gapOf: differences,
            },
          );
          scaled = times(V, expr`row == col ? ${ofValues ?? 0} : ${turns}`);
        } else scaled = expr`${V} * ${ofValues}`;
        add(A, () => ofHermitian(times(scaled, adjoint(V)), sideOf(own, lower)));
      },
    });
  },

  svd([A, info, , , left, right, values], _, tape) {
    const shadow = shadowFor(tape, [left, right, values]);
    return ofMatrices({
      A,
      info,
      kept: { U: left, Vh: right, values: asRow(values) },
      results: [left, right, asRow(values)],
      backward({ U, Vh, values }, [ofU, ofVh, ofValues], { add }) {
        shadow.isListening = false;
        const [count, whole] = [sidesOf(values)[1], [U, adjoint(Vh)]];
        const sides = whole.map((vectors) => vectors.slice`..., :${count}`);
        if (!ofU && !ofVh) return add(A, () => times(expr`${sides[0]} * ${ofValues}`, adjoint(sides[1])));
        /** @type {(grads: (AnyArray | undefined)[], name?: string) => (AnyArray | undefined)[]} */
        const ofSides = ([first, second], name) =>
          [first, second && adjoint(second)].map((grad, at) => ofLeadingColumns(whole[at], grad, count, name));
        const speeds = speedsFor(values);
        const { limits, rates } = ratesOf(shadow, [left, right], values, ofValues, speeds);
        const spectrum = { values, speeds, limits, fault: "svd: # has singular values that are equal or 0, or nearly" };
        add(A, () => ofSingularVectors(spectrum, sides, ofSides([ofU, ofVh], "svd"), ofSides(rates), ofValues ?? 0));
      },
    });
  },
};

/**
 * The gradient of the values needs the vectors. They must come from the same call, or a second derivative would not see that
 * they belong together.
 * @type {import("./index.js").Substitutes}
 */
export const SUBSTITUTES = {
  eigh: ([A, info, lower, wantsVectors]) =>
    wantsVectors ? undefined : withOwnResults(() => runPrimitive("eigh", A.device, [A, info, lower, true]).slice(-1)),
  svd: ([A, info, , wantsVectors]) =>
    wantsVectors ? undefined : withOwnResults(() => runPrimitive("svd", A.device, [A, info, false, true]).slice(-1)),
};
