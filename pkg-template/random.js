// wgblas's generators of test data, which run on the host.

import { checkCount, checkLayout, invalid, summary } from "./errors.js";

/**
 * The public Mulberry32 generator, uniform on [0, 1).
 * @param {number} seed
 */
function mulberry32(seed) {
  let state = seed >>> 0;
  return () => {
    state = (state + 0x6d2b79f5) >>> 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/**
 * @template {Float32Array | Float64Array} T
 * @param {new (length: number) => T} Type
 * @param {number} n
 * @param {number} low
 * @param {number} high
 * @param {number | undefined} seed
 */
function randomArray(Type, n, low, high, seed) {
  checkCount("n", n, 2 ** 31);
  for (const [name, value] of Object.entries({ low, high, seed: seed ?? 0 })) {
    if (typeof value !== "number") throw invalid(`${name} must be a number; received ${summary(value)}`);
  }
  const draw = seed === undefined ? Math.random : mulberry32(seed);
  const array = new Type(n);
  for (let i = 0; i < n; i++) array[i] = low + draw() * (high - low);
  return array;
}

/**
 * `n` values uniform on [`low`, `high`). A seed makes them the same every time.
 * @param {number} n
 * @param {number} [low]
 * @param {number} [high]
 * @param {number} [seed]
 */
export function randomFloat32Array(n, low = -1, high = 1, seed) {
  return randomArray(Float32Array, n, low, high, seed);
}

/**
 * As `randomFloat32Array`, in double precision.
 * @param {number} n
 * @param {number} [low]
 * @param {number} [high]
 * @param {number} [seed]
 */
export function randomFloat64Array(n, low = -1, high = 1, seed) {
  return randomArray(Float64Array, n, low, high, seed);
}

/**
 * An n × n triangular matrix with zeros elsewhere. The large diagonal keeps it well conditioned.
 * @param {number} n
 * @param {number} lda
 * @param {"lower" | "upper"} [uplo]
 * @param {number} [low]
 * @param {number} [high]
 * @param {number} [diagLow]
 * @param {number} [diagHigh]
 * @param {import("./errors.js").Layout} [layout]
 */
export function randomTriangularFloat32Array(
  n,
  lda,
  uplo = "lower",
  low = -1,
  high = 1,
  diagLow = 5,
  diagHigh = 15,
  layout = "row-major",
) {
  if (uplo !== "lower" && uplo !== "upper") throw invalid(`uplo must be 'lower' or 'upper'; received ${summary(uplo)}`);
  checkLayout(layout);
  checkCount("n", n);
  if (!(Number.isInteger(lda) && lda >= n)) throw invalid(`lda must be >= n, and an integer; received ${summary(lda)}`);
  checkCount("n * lda", n * lda, 2 ** 31);
  const matrix = new Float32Array(n * lda);
  const beforeDiagonal = (uplo === "lower") === (layout === "row-major");
  for (let line = 0; line < n; line++) {
    const [begin, end] = beforeDiagonal ? [0, line] : [line + 1, n];
    matrix.set(randomFloat32Array(end - begin, low, high), line * lda + begin);
    matrix.set(randomFloat32Array(1, diagLow, diagHigh), line * lda + line);
  }
  return matrix;
}
