// Divides by the gaps between eigenvalues, or singular values, even where those are 0.
//
// Vectors turn towards each other as the matrix changes, at a rate of one over the gap between their values. So the gradient
// has quotients of a *turn*, which is how much the function changes if two vectors turn, and a gap. Where values repeat and
// the function is smooth, as the root of a matrix is at the identity, that is 0 / 0. Its limit is seldom 0.
//
// L'Hôpital's rule gives the limit: let the values move apart, and divide the rate of the turn by that of the gap. The rate of
// the turn is a mixed second derivative, so it is also the turn of the values' gradient. To have that, a second tape, the
// *shadow*, follows the values and the vectors through the rest of the function, and through the way back to here.

import { anyExpr as expr, exprAs } from "../../math/expr.js";
import { epsilonOf } from "../../math/promotion.js";
import { isFollowed, Tape, tapes } from "../tape.js";
import { EACH_MATRIX, unlessFaulty } from "./checks.js";
import { sidesOf } from "./matrices.js";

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
export function shadowFor(tape, results) {
  const open = tapes.filter(({ isShadow }) => isShadow);
  if (open.length >= MAX_SHADOWS) open[0].close();
  return tape.shadows[tape.shadows.push(new Tape(results, true)) - 1];
}

/**
 * How the gradients of the vectors change as the values move, and what a `Spectrum` says of that.
 * @type {(shadow: Tape, vectors: AnyArray[], values: AnyArray, ofValues: AnyArray | undefined, speeds: AnyArray)
 *   => { limits: Spectrum["limits"], rates: (AnyArray | undefined)[] }}
 */
export function ratesOf(shadow, vectors, values, ofValues, speeds) {
  if (isFollowed(values)) return { limits: "second", rates: [] };
  if (!ofValues) return { limits: "exact", rates: [] };
  if (!shadow.isOpen) return { limits: "unknown", rates: [] };
  return { limits: "exact", rates: shadow.pull([[ofValues, speeds.broadcastTo(ofValues.shape)]], vectors, false) };
}

/** @type {(values: AnyArray) => AnyArray} They stay positive, as singular values must. */
export function speedsFor({ dtype, shape, device }) {
  const count = shape[shape.length - 1];
  return exprAs(dtype, [1, count], device)`${count} - col`;
}

/**
 * A vector is paired with itself where nothing parts. Its turn is then a change of phase, which the function must not feel.
 * @type {(spectrum: Spectrum, quotient: Quotient) => AnyArray}
 */
export function quotientOf({ values, speeds, limits, fault }, { turn, rate, size, gapOf }) {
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
