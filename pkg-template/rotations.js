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
 * The rotation `c`, `s` for `srot` that takes (a, b) to (r, 0). As in reference BLAS, the result's
 * `a` is r, and its `b` is z, which encodes c and s.
 * @param {number} a
 * @param {number} b
 */
export const srotg = (a, b) => real("srotg", a, b);

/**
 * As `srotg`, in double precision.
 * @param {number} a
 * @param {number} b
 */
export const drotg = (a, b) => real("drotg", a, b);

/**
 * The real `c` and complex `s` for which c·a + s·b = r and c·b − conj(s)·a = 0. The result's `a` is r.
 * @param {Complex32} a
 * @param {Complex32} b
 */
export const crotg = (a, b) => complex("crotg", Complex32, a, b);

/**
 * As `crotg`, in double precision.
 * @param {Complex64} a
 * @param {Complex64} b
 */
export const zrotg = (a, b) => complex("zrotg", Complex64, a, b);

/**
 * The `param` for `srotm` that zeroes the second of (√d1·x1, √d2·y1), with the new `d1`, `d2` and `x1`.
 * @param {number} d1
 * @param {number} d2
 * @param {number} x1
 * @param {number} y1
 */
export const srotmg = (d1, d2, x1, y1) => modified("srotmg", Float32Array, { d1, d2, x1, y1 });

/**
 * As `srotmg`, in double precision.
 * @param {number} d1
 * @param {number} d2
 * @param {number} x1
 * @param {number} y1
 */
export const drotmg = (d1, d2, x1, y1) => modified("drotmg", Float64Array, { d1, d2, x1, y1 });
