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
 * A typed array of random numbers in f32, made on the host for tests.
 *
 * It is wgblas's. To make them on the GPU, use `random.uniform`.
 * @param {number} n How many.
 * @param {number} [low] The least, by default −1.
 * @param {number} [high] What they are all below, by default 1.
 * @param {number} [seed] A number that makes them the same every time. By default they differ.
 * @returns A `Float32Array` of n.
 * @python none
 * @example
 * const x = randomFloat32Array(3, 5, 6);
 * console.log(x.map(Math.floor)); // → [5, 5, 5]
 */
export function randomFloat32Array(n, low = -1, high = 1, seed) {
  return randomArray(Float32Array, n, low, high, seed);
}

/**
 * A typed array of random numbers in f64, made on the host for tests.
 *
 * It is wgblas's. To make them on the GPU, use `random.uniform`.
 * @param {number} n How many.
 * @param {number} [low] The least, by default −1.
 * @param {number} [high] What they are all below, by default 1.
 * @param {number} [seed] A number that makes them the same every time. By default they differ.
 * @returns A `Float64Array` of n.
 * @python none
 * @example
 * const x = randomFloat64Array(3, 5, 6);
 * console.log(x.map(Math.floor)); // → [5, 5, 5]
 */
export function randomFloat64Array(n, low = -1, high = 1, seed) {
  return randomArray(Float64Array, n, low, high, seed);
}

/**
 * A random triangular matrix in f32, made on the host for tests.
 *
 * It is wgblas's. The large diagonal keeps it well conditioned.
 * @param {number} n The number of its rows, and of its columns.
 * @param {number} lda The elements from the start of one row to that of the next: n or more.
 * @param {"lower" | "upper"} [uplo] Which triangle has numbers: `"lower"`, the default, or `"upper"`.
 * @param {number} [low] The least number off the diagonal, by default −1.
 * @param {number} [high] What those are all below, by default 1.
 * @param {number} [diagLow] The least on the diagonal, by default 5.
 * @param {number} [diagHigh] What those are all below, by default 15.
 * @param {import("./errors.js").Layout} [layout] `"row-major"`, the default, or `"column-major"`.
 * @returns A `Float32Array` of n · lda, with zeros outside the triangle.
 * @python none
 * @example
 * console.log(randomTriangularFloat32Array(2, 2, "lower", 1, 1, 7, 7)); // → [7, 0, 1, 7]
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
