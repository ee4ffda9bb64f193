// Calls that reach each form of the sparse product's kernels.

import { Complex32Array, Complex64Array } from "ferroblas";
import { matmul, zeros } from "ferroblas/math";
import { fromCoo } from "ferroblas/sparse";

const LONG = 1500;

/** `isThorough` adds what does not depend on the kind of GPU. */
export function callSparse(device, isThorough) {
  for (const dtype of [Float32Array, Float64Array, ...(isThorough ? [Complex32Array, Complex64Array] : [])]) {
    const A = fromCoo(new Uint32Array(LONG), [...Array(LONG).keys()], 1, [LONG, LONG], { dtype, device });
    for (const shape of isThorough ? [[LONG], [LONG, 3], [2, LONG, 8]] : [[LONG]]) {
      for (const side of isThorough ? [A, A.T] : [A]) matmul(side, zeros(shape, { dtype, device }));
    }
  }
}
