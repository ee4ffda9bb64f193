// Draws calls of `ferroblas/math` and its `linalg`. Each pattern matches some functions' names.

import { wellConditioned } from "./draw.js";

/** @import { Draw, Drawer } from "./draw.js" */

const count = (/** @type {number[]} */ shape) => shape.reduce((a, b) => a * b);
const bytesOf = (/** @type {Draw} */ d) => (d.type === "f64" ? 8 : 4);

/** @type {(draw: (d: Draw, shape: number[], axis: number) => unknown[]) => Drawer} */
const shaped = (draw) => (d) => {
  d.type = d.pick("f32", "f32", "f64");
  const shape = d.sizes(d.pick(1, 2, 2, 3, 3));
  return draw(d, shape, d.pick(...shape.keys()));
};

/** Counts the bytes of a result, which is no operand. */
function result(/** @type {Draw} */ d, /** @type {number} */ elements) {
  d.elements += elements;
  d.bytes += elements * bytesOf(d);
}

/** @type {(sizes: (shape: number[]) => unknown[]) => Drawer} */
const making = (sizes) =>
  shaped((d, shape) => {
    result(d, count(shape));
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
    result(d, count(shape));
    return [["", " * ", " + 1"], d.array(shape), d.array(shape.map((size) => d.pick(size, size, 1)))];
  }),
  astype: shaped((d, shape) => [d.array(shape, { passes: 2 }), d.pick(true, false) ? Float32Array : Float64Array]),
  "sum|mean|variance|std|norm|min|max|argmin|argmax": shaped((d, shape, some) => {
    const axis = d.pick(some, some, some, undefined);
    if (axis !== undefined) result(d, count(shape) / shape[axis]);
    return [d.array(shape), { axis }];
  }),
  "cumsum|sort|argsort": shaped((d, shape, axis) => [d.array(shape, { passes: 2 }), { axis }]),
  concat: shaped((d, shape, axis) => [
    Array.from({ length: 1 + d.size(8) }, () => d.array(shape, { passes: 2 })),
    { axis },
  ]),
  take: shaped((d, shape, axis) => {
    const length = d.size();
    result(d, (count(shape) / shape[axis]) * length);
    return [d.array(shape, { passes: Math.min(1, length / shape[axis]) }), d.indices(length, shape[axis]), { axis }];
  }),
  matmul: shaped((d, shape) => {
    const [[k, m = 1, matrices = 1], n] = [shape.toReversed(), d.size()];
    result(d, matrices * m * n);
    d.flops = 2 * matrices * m * n * k;
    return [
      d.array(shape),
      d.array(shape.length === 3 ? d.pick([matrices, k, n], [k, n]) : d.pick([k, n], [k, n], [k])),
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
  "eigh|eigvalsh": factoring(5, true),
  solve: factoring(2 / 3, true, true),
  "choleskySolve|luSolve|solveTriangular": factoring(0, true, true),
  lu: factoring(1, false),
  qr: factoring(4, false),
  "svd|svdvals|pinv|matrixRank": factoring(8, false),
  lstsq: factoring(8, false, true),
};
