// Inputs that are the same on every machine, and the plain arithmetic that gives the known answers.

/**
 * @template T
 * @param {number} rows
 * @param {number} cols
 * @param {(i: number, j: number) => T} element
 */
export const grid = (rows, cols, element) =>
  Array.from({ length: rows }, (_, i) => Array.from({ length: cols }, (_, j) => element(i, j)));

/**
 * @template T, U
 * @param {T[][]} rows
 * @param {(value: T, i: number, j: number) => U} change
 */
export const each = (rows, change) => rows.map((row, i) => row.map((value, j) => change(value, i, j)));

/**
 * @template T
 * @param {T[][]} rows
 */
export const turned = (rows) => grid(rows[0].length, rows.length, (j, i) => rows[i][j]);

/** @param {number[]} values */
export const total = (values) => values.reduce((sum, value) => sum + value, 0);

/** @type {(a: number[], b: number[]) => number} */
export const inner = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

/**
 * Gives whole numbers from −`most` to `most`. Sums of small ones are exact in any order.
 * @param {number} most
 */
export function wholeNumbers(most) {
  let state = most;
  return () => {
    state = (state * 48_271 + 11) % (2 ** 31 - 1);
    return (state % (2 * most + 1)) - most;
  };
}

/**
 * Multiples of 1/32 from −2 to 2, which bf16 holds exactly. Each `seed` gives others.
 * @type {(rows: number, cols: number, seed?: number) => number[][]}
 */
export function fractions(rows, cols, seed = 0) {
  const next = wholeNumbers(64 - seed);
  return grid(rows, cols, () => next() / 32);
}

/** @param {number[]} row */
export function softmax(row) {
  const powers = row.map((value) => Math.exp(value));
  const sum = total(powers);
  return powers.map((power) => power / sum);
}
