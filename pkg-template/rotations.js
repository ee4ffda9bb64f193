// The routines that make rotations. They run at once, on the host, and need no device.

import { Complex32 } from "./classes/Complex32.js";
import { Complex64 } from "./classes/Complex64.js";
import { loadCore } from "./core.js";
import { invalid, summary } from "./errors.js";
import { complexRotg, rotg, rotmg } from "./generated/core.js";

/**
 * Calls a function of the core on finite numbers, in the precision that the routine's name starts with.
 * @param {string} routine
 * @param {(...numbers: number[]) => Float64Array} compute
 * @param {Record<string, number>} args
 */
function evaluate(routine, compute, args) {
  const round = "sc".includes(routine[0]) ? Math.fround : Number;
  for (const [name, value] of Object.entries(args)) {
    if (typeof value !== "number") throw invalid(`${routine}: ${name} must be a number; received ${summary(value)}`);
    if (!Number.isFinite(round(value))) throw invalid(`${routine}: ${name} must be finite; received ${value}`);
  }
  loadCore();
  return Array.from(compute(...Object.values(args).map(round)), (value) => round(value));
}

/** @type {(routine: string, a: number, b: number) => { a: number, b: number, c: number, s: number }} */
function real(routine, a, b) {
  const [r, z, c, s] = evaluate(routine, rotg, { a, b });
  return { a: r, b: z, c, s };
}

/** @type {<T extends Complex64>(routine: string, Complex: new (re: number, im: number) => T, a: T, b: T) => { a: T, c: number, s: T }} */
function complex(routine, Complex, a, b) {
  for (const [name, value] of Object.entries({ a, b })) {
    const wanted = routine === "crotg" ? "Complex32" : "Complex64";
    if (!(value instanceof Complex))
      throw invalid(`${routine}: ${name} must be a ${wanted}; received ${summary(value)}`);
  }
  const [re, im, c, ...s] = evaluate(routine, complexRotg, { "a.re": a.re, "a.im": a.im, "b.re": b.re, "b.im": b.im });
  return { a: new Complex(re, im), c, s: new Complex(s[0], s[1]) };
}

/** @type {<T>(routine: string, Param: new (values: number[]) => T, args: Record<string, number>) => { d1: number, d2: number, x1: number, param: T }} */
function modified(routine, Param, args) {
  const [d1, d2, x1, ...param] = evaluate(routine, rotmg, args);
  return { d1, d2, x1, param: new Param(param) };
}

/**
 * Makes the plane rotation that takes the point (a, b) to (r, 0), for `srot`.
 *
 * It runs at once, on the host. `srotg` takes numbers and rounds them to f32, `drotg` keeps f64, `crotg` takes
 * `Complex32` and `zrotg` `Complex64`.
 * @param {number} a The first coordinate.
 * @param {number} b The second.
 * @returns `{ a, b, c, s }`, where `a` is r, `c` the cosine and `s` the sine. `b` encodes those two, as in reference
 *   BLAS. For complex numbers there is no `b`, and `c` is real.
 * @throws `INVALID_ARGUMENT` if a number is not finite.
 * @python scipy.linalg.blas.srotg
 * @job Givens rotation
 * @example
 * const { a, c, s } = srotg(3, 4);
 * console.log(a, c, s); // ≈ 5 0.6 0.8
 */
export const srotg = (a, b) => real("srotg", a, b);

/**
 * {@inheritDoc srotg}
 * @param {number} a
 * @param {number} b
 */
export const drotg = (a, b) => real("drotg", a, b);

/**
 * {@inheritDoc srotg}
 * @param {Complex32} a
 * @param {Complex32} b
 */
export const crotg = (a, b) => complex("crotg", Complex32, a, b);

/**
 * {@inheritDoc srotg}
 * @param {Complex64} a
 * @param {Complex64} b
 */
export const zrotg = (a, b) => complex("zrotg", Complex64, a, b);

/**
 * Makes the modified rotation that zeroes the second of (√d1·x1, √d2·y1), for `srotm`.
 *
 * It runs at once, on the host. `srotmg` rounds to f32, and `drotmg` keeps f64.
 * @param {number} d1 The square of the first coordinate's scale.
 * @param {number} d2 That of the second's.
 * @param {number} x1 The first coordinate.
 * @param {number} y1 The second.
 * @returns `{ d1, d2, x1, param }`: the new three numbers, and the rotation as a typed array of five.
 * @throws `INVALID_ARGUMENT` if a number is not finite.
 * @python scipy.linalg.blas.srotmg
 * @example
 * const { x1, param } = srotmg(1, 1, 2, 1);
 * console.log(x1, param); // ≈ 2.5 [0, 0, -0.5, 0.5, 0]
 */
export const srotmg = (d1, d2, x1, y1) => modified("srotmg", Float32Array, { d1, d2, x1, y1 });

/**
 * {@inheritDoc srotmg}
 * @param {number} d1
 * @param {number} d2
 * @param {number} x1
 * @param {number} y1
 */
export const drotmg = (d1, d2, x1, y1) => modified("drotmg", Float64Array, { d1, d2, x1, y1 });
