// Calls on random views, for tests/api/sequences.test.js. Each gives the views that it `reads` and
// `writes`, a way to `call` the library, and the `results` that plain arithmetic gives for `writes`.

import * as ferroblas from "ferroblas";
import { each, grid, inner, total, turned } from "./tensors.js";

const { BFloat16Array, nn } = ferroblas;
const [F32, U32, N, T] = [Float32Array, Uint32Array, "no-transpose", "transpose"];
const productOf = (a, rowsOfB) => grid(a.length, rowsOfB.length, (i, j) => inner(a[i], rowsOfB[j]));

/** Each step gets these, drawn anew. */
export function drawChoices(device, { vector, matrix }, random) {
  const [m, n, k] = [0, 1, 2].map(() => random.pick([1, 2, 3, 4, 8, 17, 20]));
  const [letter, Real] = random.pick([
    ["s", F32],
    ["d", Float64Array],
  ]);
  return {
    ...{ m, n, k, Real, vector, matrix, pick: random.pick },
    blas: (stem, ...args) => ferroblas[letter + stem](device, ...args),
    run: (name, ...args) => nn[name](device, ...args),
    Any: random.pick([F32, Float64Array, BFloat16Array, U32]),
    narrow: () => random.pick([F32, BFloat16Array]),
  };
}

export const STEPS = {
  axpy({ n, Real, vector, blas, pick }) {
    const [x, y, alpha, inc] = [vector(Real, n), vector(Real, n), vector(Real, 1), pick([1, -1])];
    return {
      reads: [x, alpha],
      writes: [y],
      call: () => blas("axpy", n, alpha.gpu, x.gpu, inc, y.gpu, 1),
      results: () => [each(y.get(), (value, _, j) => value + alpha.get()[0][0] * x.get()[0].at(inc > 0 ? j : ~j))],
    };
  },
  swap({ n, Real, vector, blas }) {
    const [x, y] = [vector(Real, n), vector(Real, n)];
    return {
      reads: [],
      writes: [x, y],
      call: () => blas("swap", n, x.gpu, 1, y.gpu, 1),
      results: () => [y.get(), x.get()],
    };
  },
  dot({ n, Real, vector, blas }) {
    const [x, y, out] = [vector(Real, n), vector(Real, n), vector(Real, 1)];
    return {
      reads: [x, y],
      writes: [out],
      call: () => blas("dot", n, x.gpu, 1, y.gpu, 1, out.gpu),
      results: () => [productOf(x.get(), y.get())],
    };
  },
  gemv({ m, n, Real, vector, matrix, blas, pick }) {
    const [A, x, y, beta] = [matrix(Real, m, n), vector(Real, n), vector(Real, m), pick([0, 1, -1])];
    return {
      reads: [A, x],
      writes: [y],
      call: () => blas("gemv", N, m, n, 1, A.gpu, A.gpu.lda, x.gpu, 1, beta, y.gpu, 1),
      results: () => [each(productOf(x.get(), A.get()), (value, _, j) => value + beta * y.get()[0][j])],
    };
  },
  gemm({ m, n, k, Real, matrix, blas }) {
    const [A, B, C] = [matrix(Real, m, k), matrix(Real, n, k), matrix(Real, m, n)];
    return {
      reads: [A, B],
      writes: [C],
      call: () => blas("gemm", N, T, m, n, k, -1, A.gpu, A.gpu.lda, B.gpu, B.gpu.lda, 1, C.gpu, C.gpu.lda),
      results: () => [each(productOf(A.get(), B.get()), (value, i, j) => C.get()[i][j] - value)],
    };
  },
  copy({ m, n, matrix, run, narrow }) {
    const [x, out] = [matrix(narrow(), m, n), matrix(narrow(), m, n)];
    return { reads: [x], writes: [out], call: () => run("copy", x.gpu, out.gpu), results: () => [x.get()] };
  },
  fill({ m, n, Any, matrix, run }) {
    const x = matrix(Any, m, n);
    return { reads: [], writes: [x], call: () => run("fill", x.gpu, 3), results: () => [grid(m, n, () => 3)] };
  },
  add({ m, n, Real, matrix, run }) {
    const [a, b] = [matrix(Real, m, n), matrix(Real, m, n)];
    return {
      reads: [a],
      writes: [b],
      call: () => run("add", a.gpu, b.gpu, b.gpu),
      results: () => [each(a.get(), (value, i, j) => value + b.get()[i][j])],
    };
  },
  rowSum({ m, n, vector, matrix, run }) {
    const [x, out] = [matrix(F32, m, n), vector(F32, m)];
    return {
      reads: [x],
      writes: [out],
      call: () => run("rowSum", x.gpu, out.gpu),
      results: () => [[x.get().map(total)]],
    };
  },
  linear({ m, n, k, matrix, run, narrow }) {
    const [x, weights] = [matrix(narrow(), m, k), [n, 3].map((rows) => matrix(narrow(), rows, k))];
    const outs = [n, 3].map((cols) => matrix(narrow(), m, cols));
    return {
      reads: [x, ...weights],
      writes: outs,
      call: () => run("linear", x.gpu, ...[weights, outs].map((list) => list.map(({ gpu }) => gpu))),
      results: () => weights.map((rows) => productOf(x.get(), rows.get())),
    };
  },
  gather({ m, n, k, Any, vector, matrix, run }) {
    const [table, indices, out] = [matrix(Any, k + 4, n), vector(U32, m), matrix(Any, m, n)];
    return {
      reads: [table, indices],
      writes: [out],
      fits: () => indices.get()[0].every((index) => index < k + 4),
      call: () => run("gather", table.gpu, indices.gpu, out.gpu),
      results: () => [grid(m, n, (i, j) => table.get()[indices.get()[0][i]][j])],
    };
  },
  scatter({ m, n, k, Any, vector, matrix, run }) {
    const [x, indices, table] = [matrix(Any, m, n), vector(U32, m), matrix(Any, k + 4, n)];
    const hits = () => grid(k + 4, m, (row, i) => Number(indices.get()[0][i] === row));
    return {
      reads: [x, indices],
      writes: [table],
      fits: () => indices.get()[0].every((index) => index < k + 4),
      call: () => run("scatter", x.gpu, indices.gpu, table.gpu, { accumulate: true }),
      results: () => [each(productOf(hits(), turned(x.get())), (value, i, j) => value + table.get()[i][j])],
    };
  },
};
