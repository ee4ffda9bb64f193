import { expr, full, iterate, matmul, ones, scope } from "ferroblas/math";

/** The chance that a reader follows a link, rather than jumping to any page. */
const DAMPING = 0.85;

/**
 * The share of their time that a reader spends on each page.
 * @param {import("ferroblas/sparse").SparseMatrix} links It has a 1 in row i and column j if page i links to page j.
 */
export async function pagerank(links) {
  const [n] = links.shape;
  const [counts, ranks, change] = scope(() => [matmul(links, ones(n)), full(n, 1 / n), full(1, 1)]);
  const { state, steps } = await iterate(
    { ranks, change },
    ({ ranks: before }) => {
      const followed = matmul(links.T, expr`${counts} ? ${DAMPING} * ${before} / ${counts} : 0`);
      // All the rest jump, and that includes the readers of a page without links.
      const after = expr`${followed} + (1 - ${expr.sum`${followed}`}) / ${n}`;
      return { ranks: after, change: expr.sum`abs(${after} - ${before})` };
    },
    { until: ({ change }) => expr`${change} < 1e-12`, max: 1000 },
  );
  for (const array of [counts, ranks, change, state.change]) array.destroy();
  return { ranks: state.ranks, steps };
}
