// How a case is described.

/**
 * @typedef {object} Operand A vector, or a row-major matrix, uniform on `shift` ± `scale`.
 * @property {number[]} shape
 * @property {"f32" | "f64" | "c32" | "bf16"} dtype
 * @property {number} [scale]
 * @property {number} [shift]
 * @property {number} [diagonal] The value of a square matrix's diagonal.
 */

/**
 * A least share of the rate of "copy", a contender or another case; or else a most for the figure.
 * @typedef {{ least: number, of: string } | { most: number }} Target
 */

/**
 * @typedef {object} Case
 * @property {string} name
 * @property {"GB/s" | "TFLOP/s" | "µs"} unit
 * @property {number} work The bytes, flops or calls in one run.
 * @property {Target[]} targets
 * @property {Record<string, Operand>} operands
 * @property {string} output The operand that holds the result.
 * @property {(index: number, operands: Record<string, (index: number) => number>) => number} expected
 * @property {(device: GPUDevice, operands: any) => unknown} ferroblas
 * @property {(tf: any, operands: any) => any} [tfjs]
 * @property {(jax: any, operands: any) => any} [jax]
 * @property {string} [torch] A Python expression for the result; see contenders/time_torch.py.
 */

/**
 * A case that makes its own measurements, and checks them.
 * @typedef {object} Trial
 * @property {string} name
 * @property {"µs" | "MiB" | "KB"} unit
 * @property {Target[]} targets
 * @property {Record<string, (library: any, settle: number) => Promise<number>>} figures By contender.
 */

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
