// The accuracy that docs/math.md promises, and how it is measured.

import { array, expr } from "ferroblas/math";

/** These are made from others in the same way in both precisions. */
const COMPOSED = {
  ...Object.fromEntries("asin acos sinh cosh asinh acosh atanh".split(" ").map((name) => [name, 4])),
  lgamma: 8,
};

/** In ULP. */
export const BOUNDS = {
  Float64Array: {
    ...Object.fromEntries(
      "exp expm1 log log2 log1p sin cos tan tanh erf sigmoid hypot atan2 pow".split(" ").map((name) => [name, 1]),
    ),
    ...Object.fromEntries("log10 cbrt erfc atan".split(" ").map((name) => [name, 1])),
    ...COMPOSED,
    sqrt: 0.5,
  },
  Float32Array: {
    ...Object.fromEntries("exp expm1 log log2 log1p sin cos hypot erf log10 cbrt".split(" ").map((name) => [name, 2])),
    ...Object.fromEntries("tan tanh sigmoid atan2 atan erfc".split(" ").map((name) => [name, 4])),
    ...COMPOSED,
    pow: 8,
    sqrt: 0.501,
  },
};

export const arityOf = (name) => (["hypot", "atan2", "pow"].includes(name) ? 2 : 1);

/** The function's values at these lists of arguments. */
export async function valuesOf(name, dtype, columns) {
  const parts = [`${name}(`, ...columns.slice(1).map(() => ", "), ")"];
  return expr(parts, ...columns.map((column) => array(dtype.from(column)))).read();
}

/** `lost` is how far the true value is above `rounded`, in ULP. */
export function errorInUlp(found, rounded, lost, dtype) {
  if (!Number.isFinite(rounded) || !Number.isFinite(found)) return Object.is(found, rounded) ? 0 : Infinity;
  const [bits, least] = dtype === Float64Array ? [52, -1074] : [23, -149];
  let exponent = Math.floor(Math.log2(Math.abs(rounded)));
  // A value that was rounded up to a power of two has the smaller unit of the numbers below that.
  if (2 ** exponent > Math.abs(rounded) || (2 ** exponent === Math.abs(rounded) && lost * rounded < 0)) exponent--;
  return Math.abs((found - rounded) / 2 ** Math.max(exponent - bits, least) - lost);
}

/** The largest error over the rows of tests/values/elementary.json, and where it is. */
export async function worstOf(name, dtype, base64) {
  const numbers = new Float64Array(Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)).buffer);
  const width = arityOf(name) + 2;
  const columns = Array.from({ length: width }, (_, at) => numbers.filter((_, place) => place % width === at));
  const [rounded, lost] = columns.splice(-2);
  const found = await valuesOf(name, dtype, columns);
  const errors = Array.from(found, (value, at) => errorInUlp(value, rounded[at], lost[at], dtype));
  const at = errors.reduce((worst, error, at) => (error <= errors[worst] ? worst : at), 0);
  const place = `${name}(${columns.map((column) => column[at])}) is ${found[at]}, not ${rounded[at]}`;
  return { error: errors[at], count: errors.length, place };
}
