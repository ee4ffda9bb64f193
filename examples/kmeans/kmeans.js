// Lloyd's algorithm for k-means, wholly on the GPU.

import { argmin, astype, expr, matmul, scope, sum, zeros } from "ferroblas/math";

/** @import { GpuMatrix } from "ferroblas/math" */

/**
 * Moves the centres in place, and returns each point's cluster.
 * @type {(points: GpuMatrix, centres: GpuMatrix, rounds: number) => import("ferroblas").GpuVector<Uint32Array>}
 */
export function kmeans(points, centres, rounds) {
  // |p − c|² less |p|², which is the same for every centre.
  const nearest = () =>
    argmin(expr`${sum(expr`${centres} ** 2`, { axis: 1 })} - 2 * ${matmul(points, centres.T)}`, { axis: 1 });
  for (let round = 0; round < rounds; round++) {
    scope(() => {
      const members = expr.into(zeros([centres.rows, points.rows]))`${astype(nearest(), Float32Array)} == row`;
      const sizes = sum(members, { axis: 1, keepDims: true });
      expr.into(centres)`${sizes} > 0 ? ${matmul(members, points)} / ${sizes} : ${centres}`;
    });
  }
  return scope(nearest);
}
