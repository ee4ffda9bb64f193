import { diags } from "ferroblas/sparse";

/**
 * Minus the Laplacian on side × side points, one apart, whose neighbours beyond the edge are 0. The points go row after row.
 * @param {number} side
 */
export function laplacian(side) {
  const n = side * side;
  // The last point of a row is no neighbour of the first of the next.
  const across = new Float64Array(n - 1).map((_, at) => ((at + 1) % side === 0 ? 0 : -1));
  return diags([-1, across, 4, across, -1], [-side, -1, 0, 1, side], { shape: [n, n] });
}
