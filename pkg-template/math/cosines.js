// The discrete cosine transforms. Each is the real part of a Fourier transform of twice the length, between two sets of factors.

import { axisOf } from "../arrays/shapes.js";
import { invalid } from "../errors.js";
import { along, composed, operand, wordOf } from "./composing.js";
import { anyExpr as expr, exprAs } from "./expr.js";
import { isComputedInDouble, typeOf } from "./promotion.js";
import { filledSize, lengthOf, lyingAlong, transformed } from "./transforming.js";

/**
 * @import { AnyArray } from "./composing.js"
 * @import * as T from "./signal-types.js"
 */

/** Each is the inverse of the type that is listed for it, apart from its scale. */
const INVERSES = { 1: 1, 2: 3, 3: 2, 4: 4 };

/**
 * Result k is Σ 2 · xⱼ · cos(2π · (j + a) · (k + b) / period), where a and b are 0 or a half. An end of x that is its own mirror
 * image counts half. To be orthogonal, half of that weight, as a root, goes to such an end of the result.
 * @type {(x: AnyArray, axis: number, n: number, type: number, isOrthogonal: boolean, isScaled: boolean) => AnyArray}
 */
function cosines(x, axis, n, type, isOrthogonal, isScaled) {
  const [a, b] = [type % 2 === 0 ? 0.5 : 0, type >= 3 ? 0.5 : 0];
  const period = type === 1 ? 2 * (n - 1) : 2 * n;
  const [Real, angle] = [isComputedInDouble(x) ? Float64Array : Float32Array, (-2 * Math.PI) / period];
  /** @type {(size: number, weight: number, ofEnds: number, slope: number, start: number) => AnyArray} */
  function factors(size, weight, ofEnds, slope, start) {
    const counted = exprAs(Real, [size], x.device)`col`;
    const last = type === 1 ? n - 1 : 0;
    const own = expr`(${counted} == 0 || ${counted} == ${last} ? ${weight * ofEnds} : ${weight})`;
    return lyingAlong(slope ? expr`${own} * exp((${counted} + ${start}) * ${slope} * I)` : own, axis, x.ndim);
  }
  const ofEnds = isOrthogonal ? Math.SQRT1_2 : 0.5;
  const own = along(x, axis, `:${n}`);
  const terms = type === 2 ? own : expr`${own} * ${factors(own.shape[axis], 1, a ? 1 : ofEnds, angle * b, 0)}`;
  const sums = transformed(terms, { axis, length: period, kept: n });
  const scale = isOrthogonal ? 2 / Math.sqrt(period) : isScaled ? 2 / period : 2;
  return expr`re(${sums} * ${factors(n, scale, isOrthogonal && !b ? ofEnds : 1, angle * a, b)})`;
}

/** @type {(name: string, isInverse: boolean) => any} */
const cosineTransform = (name, isInverse) =>
  composed(name, 1, ["type", "n", "axis", "norm", "out"], (options, given) => {
    const x = operand(given);
    const [axis, type] = [axisOf(options.axis ?? -1, x.shape), wordOf("type", options.type, [2, 1, 3, 4])];
    const n = lengthOf("n", options.n ?? filledSize(x, axis));
    if (type === 1 && n < 2) throw invalid("type 1 needs a length of at least 2");
    filledSize(x, axis);
    const norm = wordOf("norm", options.norm, ["backward", "ortho", "forward"]);
    const ofPart = (/** @type {AnyArray} */ part) =>
      cosines(part, axis, n, isInverse ? INVERSES[type] : type, norm === "ortho", (norm === "backward") === isInverse);
    return typeOf(x).Complex ? expr`${ofPart(expr`re(${x})`)} + ${ofPart(expr`im(${x})`)} * I` : ofPart(x);
  });

/**
 * The discrete cosine transform along one axis.
 * @param x An array of real or complex numbers.
 * @returns Its shape with n along the axis, in floats of its precision.
 * @throws `INVALID_ARGUMENT` for type 1 with a length under 2.
 * @python scipy.fft.dct
 * @example
 * console.log(await fft.dct(ones(4), { norm: "ortho" }).toArray()); // ≈ [2, 0, 0, 0]
 * @type {T.Cosine}
 */
export const dct = /* @__PURE__ */ cosineTransform("dct", false);

/**
 * The inverse of `fft.dct` with the same `type` and `norm`.
 * @param x An array of real or complex numbers.
 * @returns Its shape with n along the axis, in floats of its precision.
 * @throws `INVALID_ARGUMENT` for type 1 with a length under 2.
 * @python scipy.fft.idct
 * @example
 * console.log(await fft.idct(fft.dct(array([1, 2, 3]))).toArray()); // ≈ [1, 2, 3]
 * @type {T.Cosine}
 */
export const idct = /* @__PURE__ */ cosineTransform("idct", true);
