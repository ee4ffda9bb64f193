// How a case is described.

/**
 * @typedef {object} Operand A row-major array, uniform on `shift` ± `scale`.
 * @property {number[]} shape
 * @property {"f32" | "f64" | "c32" | "c64" | "f16" | "bf16" | "u32" | import("ferroblas").QuantizedFormat} dtype
 * @property {number} [scale]
 * @property {number} [shift]
 * @property {number} [diagonal] The value of a square matrix's diagonal.
 * @property {boolean} [counts] Whether it holds 0, 1, 2 and so on instead.
 * @property {number} [pad] Added to the leading dimension, for contenders that have views.
 * @property {number} [offset] The elements before it in its buffer, for the same.
 */

/**
 * A least share of the rate of "copy", a contender or another case; or else a bound for the figure itself.
 * @typedef {{ least: number, of?: string } | { most: number }} Target
 */

/**
 * @typedef {object} Case
 * @property {string} name
 * @property {"GB/s" | "TFLOP/s" | "µs"} unit
 * @property {number} work The bytes, flops or calls in one run.
 * @property {Target[]} targets
 * @property {Record<string, Operand>} operands
 * @property {string} output The operand that holds the result. One named "result" only describes what the calls return.
 * @property {(index: number, operands: Record<string, (index: number) => number>) => number} expected
 * @property {(device: GPUDevice, operands: any) => unknown} ferroblas
 * @property {boolean} [waits] Whether `ferroblas` gives a promise, which is awaited before the next call.
 * @property {(tf: any, operands: any) => any} [tfjs]
 * @property {(jax: any, operands: any) => any} [jax]
 * @property {import("../contenders/onnxruntime.js").Graph["nodes"]} [ort] From x to y. The other operands are constants.
 * @property {Record<string, Partial<Case>>} [forms] What differs for a contender that prefers its operands in another order.
 * @property {Record<string, number>} [choices] Kernel choices to force.
 * @property {Point} [point]
 * @property {string} [torch] A Python expression for the result; see contenders/time_torch.py.
 * @property {string} [numpy] The same, on the host.
 */

/**
 * A case that makes its own measurements, and checks them.
 * @typedef {object} Trial
 * @property {string} name
 * @property {string} unit
 * @property {Target[]} targets
 * @property {Record<string, (library: any, settle: number) => Promise<Samples>>} figures By contender.
 */

/** @typedef {number | number[]} Samples A figure, or several takes of it. */

/**
 * A case that Node observes, and that is no part of the page.
 * @typedef {Omit<Trial, "figures"> & { observe: () => Promise<Samples> }} Observation
 */

/**
 * A figure worked out from the rows before it.
 * @typedef {Omit<Trial, "figures"> & { summarise: (rows: import("../report.js").Row[]) => number }} Summary
 */

/** @typedef {{ panel: string, label: string }} Point Where a case of the sweep goes in its plot. */

/** @type {(holds: boolean, fault: string) => void} */
export function check(holds, fault) {
  if (!holds) throw new Error(`wrong result: ${fault}`);
}

/** @param {number[]} values */
export const geometricMean = (values) => values.reduce((a, b) => a * b, 1) ** (1 / values.length);

export const MIB = 2 ** 20;
/** The size of a streaming operand. */
export const BYTES = 256 * MIB;

/** @type {(dtype: Operand["dtype"]) => (...shape: number[]) => Operand} */
const typed =
  (dtype) =>
  (...shape) => ({ shape, dtype });
export const [f32, f64, c32, bf16] = [typed("f32"), typed("f64"), typed("c32"), typed("bf16")];

/** @type {(work: number, shareOfCopy?: number) => Pick<Case, "unit" | "work" | "targets">} */
export const streaming = (work, least) => ({ unit: "GB/s", work, targets: least ? [{ least, of: "copy" }] : [] });

/** @type {(count: number, term: (index: number) => number) => number} */
export function sum(count, term) {
  let total = 0;
  for (let i = 0; i < count; i++) total += term(i);
  return total;
}

/** @type {(index: number, cols: number) => [row: number, col: number]} */
export const cell = (index, cols) => [Math.floor(index / cols), index % cols];

/** Positive terms keep a sum's size, so that its check means something. */
export const POSITIVE = { scale: 0.5, shift: 0.5 };

/** @type {Target[]} */
export const AHEAD_OF_WEB_PEERS = ["tfjs", "jax"].map((of) => ({ least: 1, of }));

/**
 * Element `at` of an operand as [re, im].
 * @type {(operand: (index: number) => number, at: number, isComplex: boolean) => number[]}
 */
export const partsOf = (operand, at, isComplex) =>
  isComplex ? [operand(2 * at), operand(2 * at + 1)] : [operand(at), 0];

/** @type {(a: number[], b: number[]) => number[]} */
export const times = ([a, b], [c, d]) => [a * c - b * d, a * d + b * c];

/**
 * An element of L⁻¹B, by substitution. Both are row-major, L of order n and B with this many columns.
 * @type {(L: (at: number) => number, n: number, B: (at: number) => number, columns: number, at: number) => number}
 */
export function solved(L, n, B, columns, at) {
  const [last, column] = cell(at, columns);
  const x = new Float64Array(last + 1);
  for (let i = 0; i <= last; i++) x[i] = (B(i * columns + column) - sum(i, (j) => L(i * n + j) * x[j])) / L(i * n + i);
  return x[last];
}
