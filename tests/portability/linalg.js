// Calls of `linalg` and LAPACK's routines that between them reach each of their kernels in each element type.

import { dsgesv } from "ferroblas";
import { linalg, scope, zeros } from "ferroblas/math";
import { withChoices } from "../support/factorisations.js";
import { TYPES } from "../support/matrices.js";
import { classOf } from "./arguments.js";

/** `isThorough` adds what does not depend on the kind of GPU. */
export function callLinalg(device, isThorough) {
  for (const name of isThorough ? TYPES : TYPES.slice(0, 2)) {
    const dtype = classOf(name);
    for (const shape of isThorough
      ? [
          [9, 3, 3],
          [64, 64],
          [300, 300],
        ]
      : [
          [64, 64],
          [300, 300],
        ]) {
      scope(() => {
        const A = zeros(shape, { dtype, device });
        for (const call of ["cholesky", "eigh", "svd"]) linalg[call](A);
        linalg.solve(A, A);
        if (isThorough) linalg.lu(A);
        if (!isThorough || shape.length < 3) return;
        for (const call of ["det", "slogdet", "pinv", "matrixRank"]) linalg[call](A);
        linalg.choleskySolve(A, A);
        linalg.pinv(zeros([2, 3], { dtype, device }));
      });
    }
    for (const rows of [2000, 9000]) scope(() => void linalg.lu(zeros([rows, 8], { dtype, device })));
  }
  if (!isThorough) return;
  const [A, B, X] = [1, 2, 3].map(() => zeros([9, 9], { dtype: Float64Array, device }));
  dsgesv(device, 9, 9, A, 9, zeros(9, { dtype: Uint32Array, device }), B, 9, X, 9);
  withChoices(device, { unroll: 0 }, () => {
    linalg.cholesky(zeros([8, 8], { device }));
    for (const call of ["lu", "qr"]) linalg[call](zeros([9000, 8], { device }));
  });
}
