import { dsyrk, dtrsm, dtrsv, GpuVector } from "ferroblas";

/** @typedef {import("ferroblas").GpuMatrix<Float64Array>} Matrix */

const BLOCK = 64;

/**
 * Factors a small block on the host, in place.
 * @param {Matrix} block
 */
async function factorOnHost(block) {
  const [n, a] = [block.rows, await block.read()];
  /** @type {(i: number, j: number) => number} */
  const at = (i, j) => (block.layout === "row-major" ? i * n + j : j * n + i);
  for (let i = 0; i < n; i++) {
    for (let j = 0; j <= i; j++) {
      let rest = a[at(i, j)];
      for (let k = 0; k < j; k++) rest -= a[at(i, k)] * a[at(j, k)];
      if (i === j && !(rest > 0)) throw new Error("The matrix is not positive definite.");
      a[at(i, j)] = i === j ? Math.sqrt(rest) : rest / a[at(j, j)];
    }
  }
  block.write(a);
}

/**
 * Replaces the lower triangle of a symmetric positive definite A by L, where A = LLᵀ.
 * @param {Matrix} A
 */
export async function cholesky(A) {
  const { device, rows: n, lda } = A;
  for (let start = 0; start < n; start += BLOCK) {
    const size = Math.min(BLOCK, n - start);
    const [next, rest] = [start + size, n - start - size];
    const [corner, panel] = [A.block(start, start, size, size), A.block(next, start, rest, size)];
    await factorOnHost(corner);
    await dtrsm(device, "right", "lower", "transpose", "non-unit", rest, size, 1, corner, lda, panel, lda);
    await dsyrk(device, "lower", "no-transpose", rest, size, -1, panel, lda, 1, A.block(next, next, rest, rest), lda);
  }
}

/**
 * Solves LLᵀx = b.
 * @param {Matrix} L
 * @param {Float64Array} b
 */
export async function solveFactored(L, b) {
  const x = GpuVector.from(L.device, b);
  await dtrsv(L.device, "lower", "no-transpose", "non-unit", L.rows, L, L.lda, x, 1);
  await dtrsv(L.device, "lower", "transpose", "non-unit", L.rows, L, L.lda, x, 1);
  return x.read().finally(() => x.destroy());
}
