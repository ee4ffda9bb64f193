// Lloyd's algorithm for k-means, wholly on the GPU.

import { argmin, bincount, expr, matmul, scope, segmentSum } from "ferroblas/math";

/** @import { GpuMatrix } from "ferroblas/math" */

/**
 * Moves the centres in place, and returns each point's cluster.
 * @type {(points: GpuMatrix, centres: GpuMatrix, rounds: number) => import("ferroblas").GpuVector<Uint32Array>}
 */
export function kmeans(points, centres, rounds) {
  // |p − c|² less |p|², which is the same for every centre.
  const nearest = () =>
    argmin(expr`${expr.sum({ axis: 1 })`${centres} ** 2`} - 2 * ${matmul(points, centres.T)}`, { axis: 1 });
  for (let round = 0; round < rounds; round++) {
    scope(() => {
      const clusters = nearest();
      const sizes = bincount(clusters, { length: centres.rows }).slice`:, None`;
      expr.into(centres)`${sizes} > 0 ? ${segmentSum(points, clusters, centres.rows)} / ${sizes} : ${centres}`;
    });
  }
  return scope(nearest);
}
