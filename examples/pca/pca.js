import { expr, linalg, matmul, mean, scope, sum } from "ferroblas/math";

/**
 * Principal component analysis: the `count` directions along which the rows of X vary most.
 * @param {import("ferroblas").GpuMatrix} X
 * @param {number} count
 */
export const pca = (X, count) =>
  scope(() => {
    const centred = expr`${X} - ${mean(X, { axis: 0 })}`;
    const { S, Vh } = linalg.svd(centred);
    const squares = expr`${S} ** 2`;
    const components = Vh.block(0, 0, count, X.cols);
    return {
      components,
      /** The share of all the variance that each has. */
      shares: expr`${squares.subarray(0, count)} / ${sum(squares)}`,
      /** Each row of X, in those directions. */
      coordinates: matmul(centred, components.T),
    };
  });
