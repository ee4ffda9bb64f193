// The gradients of `eigh` and the SVD. gaps.js says what a turn and a shadow are.

import { withOwnResults } from "../../math/composing.js";
import { anyExpr as expr } from "../../math/expr.js";
import { copyOf, runPrimitive } from "../../primitives.js";
import { isSameView } from "../memory.js";
import { listeners } from "../tape.js";
import { quotientOf, ratesOf, shadowFor, speedsFor } from "./gaps.js";
import { adjoint, columnNorms, ofHermitian, ofLeadingColumns, ofMatrices, sideOf, sidesOf, times } from "./matrices.js";

/**
 * @import { AnyArray } from "../../math/composing.js"
 * @import { Spectrum } from "./gaps.js"
 */

/** @type {(values: AnyArray) => AnyArray} */
const differences = (values) => expr`${values} - ${values.T}`;

/** @type {(vectors: AnyArray, grad: AnyArray | undefined) => AnyArray | number} */
function turnOf(vectors, grad) {
  if (!grad) return 0;
  const along = times(adjoint(vectors), grad);
  return expr`(${along} - conj(${along.T})) / 2`;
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
    const [shadow, patternOf] = [shadowFor(tape, [vectors, values]), tape.patternOf(A)];
    return ofMatrices({
      A,
      info,
      key: `eigh ${lower}`,
      kept: { V: vectors, values: asRow(values), A },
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
        add(A, () => ofHermitian(times(scaled, adjoint(V)), sideOf(own, lower, patternOf)));
      },
    });
  },

  svd([A, info, full = false, , left, right, values], _, tape) {
    const shadow = shadowFor(tape, [left, right, values]);
    return ofMatrices({
      A,
      info,
      key: `svd ${full}`,
      kept: { U: left, Vh: right, values: asRow(values), A },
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
 * Copies of what an earlier call gave for the same matrix, if there was one.
 * @type {(key: string, A: AnyArray, names: string[]) => AnyArray[] | undefined}
 */
function earlierResults(key, A, names) {
  const steps = listeners().flatMap((tape) =>
    tape.steps.filter((step) => step.key === key && !step.kept.info && isSameView(step.kept.A, A)),
  );
  const kept = steps[0]?.kept;
  return kept && [...names.map((name) => kept[name]), kept.values.slice`..., 0, :`].map(copyOf);
}

/**
 * A shadow sees only the results of its own call. So the values and the vectors of one matrix must all come from the same.
 * @type {import("./index.js").Substitutes}
 */
export const SUBSTITUTES = {
  eigh([A, info, lower, wantsVectors]) {
    if (wantsVectors) return info ? undefined : earlierResults(`eigh ${lower}`, A, ["V"]);
    return withOwnResults(() => runPrimitive("eigh", A.device, [A, info, lower, true]).slice(-1));
  },
  svd([A, info, full = false, wantsVectors]) {
    if (wantsVectors) return info ? undefined : earlierResults(`svd ${full}`, A, ["U", "Vh"]);
    return withOwnResults(() => runPrimitive("svd", A.device, [A, info, false, true]).slice(-1));
  },
};
