import { daxpy, dcopy, ddot, dgemv, GpuVector, nn, record } from "ferroblas";

/**
 * Solves Ax = b for a symmetric positive definite A. Each iteration is one recorded program, and
 * only the residual's size is read back.
 * @param {import("ferroblas").GpuMatrix<Float64Array>} A
 * @param {Float64Array} b
 * @param {number} [tolerance] For ‖b − Ax‖ / ‖b‖.
 */
export async function conjugateGradients(A, b, tolerance = 1e-14) {
  const { device, rows: n, lda } = A;
  const zeros = (/** @type {number} */ length) => GpuVector.zeros(device, length, Float64Array);
  const arrays = [n, n, n, n, 1, 1, 1].map(zeros);
  const [x, r, p, Ap, squares, before, factor] = arrays;
  const iteration = await record(device, () => {
    dgemv(device, "no-transpose", n, n, 1, A, lda, p, 1, 0, Ap, 1);
    ddot(device, n, p, 1, Ap, 1, factor);
    nn.divide(device, squares, factor, factor);
    daxpy(device, n, factor, p, 1, x, 1);
    nn.scale(device, factor, -1);
    daxpy(device, n, factor, Ap, 1, r, 1);
    dcopy(device, 1, squares, 1, before, 1);
    ddot(device, n, r, 1, r, 1, squares);
    nn.divide(device, squares, before, factor);
    nn.scale(device, p, factor);
    nn.accumulate(device, r, p);
  });
  try {
    r.write(b);
    p.write(b);
    await ddot(device, n, r, 1, r, 1, squares);
    const [start] = await squares.read();
    for (let iterations = 0; iterations <= 10 * n; iterations++) {
      const [left] = await squares.read();
      if (left <= tolerance ** 2 * start) return { x: await x.read(), iterations };
      if (!Number.isFinite(left)) break;
      await iteration.run();
    }
    throw new Error("Conjugate gradients did not converge. Is the matrix positive definite?");
  } finally {
    for (const resource of [iteration, ...arrays]) resource.destroy();
  }
}
