// Has SciPy make matrices, and brings them here.

import { Complex64Array } from "ferroblas";
import { array } from "ferroblas/math";
import { diags, fromCoo } from "ferroblas/sparse";
import { withNumpy } from "../support/numpy.js";

/** `script` sets `answer`, which may hold arrays and sparse matrices. Complex numbers come interleaved. */
export const withScipy = (script) =>
  withNumpy(`
import scipy.io, scipy.linalg, scipy.sparse as sp, scipy.sparse.linalg as spl
rng = np.random.default_rng(7)
def line(n): return sp.diags([-1., 2., -1.], [-1, 0, 1], shape=(n, n))
def grid(n): return sp.kronsum(line(n), line(n)).tocsr()
def scattered(rows, cols, count):
    return sp.coo_matrix((rng.normal(size=count), (rng.integers(rows, size=count), rng.integers(cols, size=count))), (rows, cols))
def plain(x):
    if sp.issparse(x):
        x = x.tocoo()
        return {"rows": x.row.tolist(), "cols": x.col.tolist(), "values": plain(x.data), "shape": list(map(int, x.shape))}
    if isinstance(x, np.generic): return x.item()
    data = np.ascontiguousarray(x, complex if np.iscomplexobj(x) else float)
    return {"data": data.view(float).ravel().tolist(), "shape": x.shape, "isComplex": np.iscomplexobj(x)}
answer = None
${script}
print(json.dumps(answer, default=plain))`);

export const denseOf = ({ data, shape, isComplex }, options) =>
  array(isComplex ? new Complex64Array(data) : data, { shape, ...options });

export const sparseOf = ({ rows, cols, values, shape }, options) =>
  fromCoo(rows, cols, values.isComplex ? new Complex64Array(values.data) : values.data, shape, options);

/** Poisson's matrix on a line, or with `side` on a grid of n unknowns. */
export function poisson(n, side, options) {
  if (!side) return diags([-1, 2, -1], [-1, 0, 1], { shape: [n, n], ...options });
  const across = Array.from({ length: n - 1 }, (_, at) => ((at + 1) % side === 0 ? 0 : -1));
  return diags([-1, across, 4, across, -1], [-side, -1, 0, 1, side], { shape: [n, n], ...options });
}

/** The length of b − A·x over that of b, in plain JavaScript. */
export async function residualOf(A, x, b) {
  const [{ rows, cols }, values, solution, left] = [A.indices(), await A.values.read(), await x.read(), Array.from(b)];
  for (const [at, value] of values.entries()) left[rows[at]] -= value * solution[cols[at]];
  const length = (list) => list.reduce((sum, value) => Math.hypot(sum, value), 0);
  return length(left) / length(b);
}
