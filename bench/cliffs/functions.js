// Draws calls of `ferroblas/math` and its `linalg`. Each pattern matches some functions' names.

import { count, wellConditioned } from "./draw.js";

/** @import { Draw, Drawer } from "./draw.js" */

/** @type {(draw: (d: Draw, shape: number[], axis: number) => unknown[]) => Drawer} */
const shaped = (draw) => (d) => {
  d.type = d.pick("f32", "f32", "f64");
  const shape = d.sizes(d.pick(1, 2, 2, 3, 3, 4, 5));
  return draw(d, shape, d.pick(...shape.keys()));
};

/** @type {(sizes: (shape: number[]) => unknown[]) => Drawer} */
const making = (sizes) =>
  shaped((d, shape) => {
    d.result(count(shape));
    return [...sizes(shape), { dtype: d.type === "f64" ? Float64Array : Float32Array }];
  });

/** @type {Record<string, Drawer>} */
export const MATH = {
  "zeros|ones|uniform|normal": making((shape) => [shape]),
  full: making((shape) => [shape, 0.5]),
  eye: making((shape) => [Math.ceil(Math.sqrt(count(shape)))]),
  arange: making((shape) => [0, count(shape), 1]),
  linspace: making((shape) => [0, 1, count(shape)]),
  expr: shaped((d, shape) => {
    d.result(count(shape));
    return [["", " * ", " + 1"], d.array(shape), d.array(shape.map((size) => d.pick(size, size, 1)))];
  }),
  "expr\\.(?:sum|mean|min|max|argmin|argmax)": shaped((d, shape, axis) => {
    const operands = [d.array(shape), d.array(shape.map((size) => d.pick(size, size, 1)))];
    d.result(count(shape) / shape[axis]);
    return [{ axis }, ["(", " - ", ") ** 2"], ...operands];
  }),
  astype: shaped((d, shape) => [d.array(shape, { passes: 2 }), d.pick(true, false) ? Float32Array : Float64Array]),
  "sum|mean|variance|std|norm|min|max|any|all|countNonzero": shaped((d, shape, some) => {
    const axis = d.pick([some], [some], [some, (some + 2) % shape.length], [...shape.keys()]);
    d.result(count(shape.map((size, at) => (axis.includes(at) ? 1 : size))));
    return [d.array(shape), { axis: [...new Set(axis)] }];
  }),
  "argmin|argmax|prod|median": shaped((d, shape, some) => {
    const axis = d.pick(some, some, some, undefined);
    if (axis !== undefined) d.result(count(shape) / shape[axis]);
    return [d.array(shape), { axis }];
  }),
  quantile: shaped((d, shape, axis) => [d.array(shape), [0.25, 0.75], { axis }]),
  "cumsum|cumprod|diff|sort|argsort": shaped((d, shape, axis) => [d.array(shape, { passes: 2 }), { axis }]),
  "roll|repeat": shaped((d, shape, axis) => [d.array(shape, { passes: 2 }), 2, { axis }]),
  "pad|tile": shaped((d, shape) => [d.array(shape, { passes: 2 }), 2]),
  "tril|triu": (d) => [d.array(d.sizes(d.pick(2, 3, 4)), { passes: 2 })],
  diag(d) {
    const n = d.size();
    d.result(n * n);
    return [d.vector(n)];
  },
  trace(d) {
    const [matrices, n] = d.sizes(2);
    return [d.batch(matrices, n, n, { passes: 1 / n })];
  },
  "outer|meshgrid"(d) {
    const shape = d.sizes(2);
    d.result(count(shape));
    return shape.map((length) => d.vector(length));
  },
  cov(d) {
    const [variables, samples] = d.sizes(2);
    d.result(variables ** 2);
    d.flops = variables ** 2 * samples;
    return [d.matrix(variables, samples)];
  },
  histogram: shaped((d, shape) => [d.array(shape), { bins: d.size(), range: [0, 1] }]),
  bincount(d) {
    const length = d.size();
    d.result(length);
    return [d.indices(d.size(), length), { length }];
  },
  segmentSum: shaped((d, [rows, ...rest]) => {
    const groups = d.size();
    d.result(count([groups, ...rest]));
    return [d.array([rows, ...rest]), d.indices(rows, groups), groups];
  }),
  searchsorted: shaped((d, shape) => [d.vector(d.size(), { values: "col" }), d.array(shape, { passes: 2 })]),
  topK: shaped((d, shape, axis) => [d.array(shape), d.size(Math.min(shape[axis], 256)), { axis }]),
  takeAlong: shaped((d, shape, axis) => [
    d.array(shape, { passes: 2 }),
    d.array(shape, { type: "u32", values: `floor(u * ${shape[axis]})` }),
    { axis },
  ]),
  filter: shaped((d, shape) => [d.array(shape, { passes: 1.5 }), d.array(shape, { values: "u < 0.5" })]),
  "nonzero|unique": shaped((d, shape) => [d.array(shape, { values: "floor(2 * u)" })]),
  einsum(d) {
    const [b, h, m, n, k] = d.sizes(5);
    d.result(b * h * m * n);
    d.flops = 2 * b * h * m * n * k;
    return ["bmhk,bnhk->bhmn", d.array([b, m, h, k]), d.array([b, n, h, k])];
  },
  "concat|stack": shaped((d, shape, axis) => [
    Array.from({ length: 1 + d.size(8) }, () => d.array(shape, { passes: 2 })),
    { axis },
  ]),
  take: shaped((d, shape, axis) => {
    const length = d.size();
    d.result((count(shape) / shape[axis]) * length);
    return [d.array(shape, { passes: Math.min(1, length / shape[axis]) }), d.indices(length, shape[axis]), { axis }];
  }),
  matmul: shaped((d, shape) => {
    const [k, n] = [shape[shape.length - 1], d.size()];
    d.result((count(shape) / k) * n);
    d.flops = 2 * count(shape) * n;
    return [
      d.array(shape),
      d.array(shape.length > 2 ? d.pick([...shape.slice(0, -2), k, n], [k, n]) : d.pick([k, n], [k, n], [k])),
    ];
  }),
};

/** @type {(flopsPerTerm: number, isSquare: boolean, solves?: boolean) => (d: Draw, name: string) => unknown[]} */
const factoring = (flopsPerTerm, isSquare, solves) => (d, name) => {
  d.type = d.pick("f32", "f32", "f64");
  const [batch, m, sides] = [d.pick([], [d.size()]), d.size(), solves ? d.size() : 0];
  const n = isSquare ? m : d.size();
  d.flops = count([...batch, m, n]) * (flopsPerTerm * Math.min(m, n) + 2 * sides);
  const A = d.array([...batch, m, n], { passes: 2, values: wellConditioned(Math.max(m, n)) });
  const pivots = () => d.array([...batch, n], { type: "u32", values: "col" });
  return [
    name === "luSolve" ? { LU: A, pivots: pivots() } : A,
    ...(solves ? [d.array([...batch, m, sides], { passes: 2 })] : []),
  ];
};

export const LINALG = {
  cholesky: factoring(1 / 3, true),
  "det|slogdet": factoring(2 / 3, true),
  inv: factoring(2, true),
  expm: factoring(12, true),
  "eigh|eigvalsh": factoring(5, true),
  solve: factoring(2 / 3, true, true),
  "choleskySolve|luSolve|solveTriangular": factoring(0, true, true),
  lu: factoring(1, false),
  qr: factoring(4, false),
  "svd|svdvals|pinv|matrixRank|cond": factoring(8, false),
  lstsq: factoring(8, false, true),
};
