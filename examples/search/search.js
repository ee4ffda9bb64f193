// Finds the embeddings that are nearest to a query, by cosine.

import { argsort, concat, expr, matmul, norm, scope, take } from "ferroblas/math";

/**
 * @param {import("ferroblas").GpuMatrix[]} parts Their rows are the embeddings.
 * @param {import("ferroblas").GpuVector} query
 * @param {number} count
 */
export const search = (parts, query, count) =>
  scope(() => {
    const all = concat(parts.map((part) => expr`${matmul(part, query)} / ${norm(part, { axis: 1 })} / ${norm(query)}`));
    const places = argsort(expr`-${all}`).subarray(0, count);
    return { places, cosines: take(all, places) };
  });
