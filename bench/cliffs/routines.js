// Draws calls of BLAS and LAPACK. Each pattern matches some routines' names, and captures the letter of their precision.

import { wellConditioned } from "./draw.js";

/** @import { Draw, Drawer, Type, Use } from "./draw.js" */

const N = "no-transpose";
const [UPDATED, TRIANGLE] = [{ passes: 2 }, { passes: 0.5 }];

const uplo = (/** @type {Draw} */ d) => d.pick("lower", "upper");
const trans = (/** @type {Draw} */ d) => d.pick(N, "transpose");
const adjoint = (/** @type {Draw} */ d) => d.pick(N, d.type[0] === "c" ? "conjugate-transpose" : "transpose");
const real = (/** @type {Draw} */ d) => ({ type: /** @type {Type} */ (d.type.replace("c", "f")) });
const word = (/** @type {Draw} */ d) => d.vector(1, { type: "u32" });
const beta = (/** @type {Draw} */ d) => d.pick(0, 0.5);
/** @type {(turn: string, rows: number, cols: number) => [number, number]} */
const stored = (turn, rows, cols) => (turn === N ? [rows, cols] : [cols, rows]);
/** @type {(d: Draw, n: number, passes: number) => unknown[]} */
const square = (d, n, passes) => d.leading(n, n, { passes, values: wellConditioned(n) });

/** @type {(draw: (d: Draw, n: number) => unknown[]) => Drawer} */
const ofLength = (draw) => (d) => {
  const n = d.size();
  return [n, ...draw(d, n)];
};
/** @type {(type: (d: Draw) => Use) => Drawer} */
const summary = (type) => ofLength((d, n) => [...d.strided(n, {}, false), d.vector(1, type(d))]);
/** @type {(d: Draw, n: number, x?: Use, y?: Use) => unknown[]} */
const pair = (d, n, x, y) => [...d.strided(n, x), ...d.strided(n, y)];

/** @type {(d: Draw, m: number, n: number, width: number) => unknown[]} */
function band(d, m, n, width) {
  const [layout, use] = [d.layout(), { values: `u * ${1e-3 / width}` }];
  return layout === "row-major" ? d.leading(m, width, use, layout) : d.leading(width, n, use, layout);
}

/**
 * The order and the arguments of a triangle, whose storage is the letter in a routine's name: packed, band or full.
 * @type {(d: Draw, name: string, passes: number) => { n: number, sizes: number[], A: unknown[] }}
 */
function triangle(d, name, passes) {
  const [n, storage] = [d.size(), name[2]];
  if (storage === "p")
    return { n, sizes: [n], A: [d.vector((n * (n + 1)) / 2, { passes, values: `u * ${1e-3 / n}` })] };
  if (storage !== "b") return { n, sizes: [n], A: square(d, n, passes / 2) };
  const k = d.size(n) - 1;
  return { n, sizes: [n, k], A: band(d, n, n, k + 1) };
}

/** @type {(d: Draw, name: string) => unknown[]} */
function product(d, name) {
  const [transA, transB, [m, n, k], kept] = [trans(d), trans(d), d.sizes(3), beta(d)];
  const [isTriangle, passes] = [name.endsWith("tr"), kept ? 2 : 1];
  const cols = isTriangle ? m : n;
  d.flops = m * cols * k * (isTriangle ? 1 : 2);
  return [
    ...(isTriangle ? [uplo(d)] : []),
    ...[transA, transB, m, cols, k, d.scalar(0.5), ...d.leading(...stored(transA, m, k))],
    ...[...d.leading(...stored(transB, k, cols)), d.scalar(kept)],
    ...d.leading(m, cols, { passes: isTriangle ? passes / 2 : passes }),
  ];
}

/** @type {Drawer} */
function batchedProduct(d) {
  const [transA, transB, [m, n, k, count]] = [trans(d), trans(d), d.sizes(4)];
  /** @type {(shape: number[]) => unknown[]} */
  const matrices = ([rows, cols]) => [d.vector(count * rows * cols), cols, rows * cols];
  d.flops = 2 * m * n * k * count;
  const [A, B, C] = [stored(transA, m, k), stored(transB, k, n), [m, n]].map(matrices);
  return [transA, transB, m, n, k, d.scalar(0.5), ...A, ...B, d.scalar(0), ...C, count];
}

/** @type {(d: Draw, flopsPerTerm: number) => { side: string, m: number, n: number, order: number }} */
function sided(d, flopsPerTerm) {
  const [side, [m, n]] = [d.pick("left", "right"), d.sizes(2)];
  const order = side === "left" ? m : n;
  d.flops = flopsPerTerm * m * n * order;
  return { side, m, n, order };
}

/** @type {(d: Draw, name: string) => unknown[]} */
function rankUpdate(d, name) {
  const [isHermitian, isDouble, [n, k]] = [name.includes("her"), name.includes("2"), d.sizes(2)];
  const turn = isHermitian ? adjoint(d) : trans(d);
  const factor = () => d.leading(...stored(turn, n, k));
  d.flops = n * n * k * (isDouble ? 2 : 1);
  return [
    ...[
      uplo(d),
      turn,
      n,
      k,
      isHermitian && !isDouble ? 0.5 : d.scalar(0.5),
      ...factor(),
      ...(isDouble ? factor() : []),
    ],
    ...[isHermitian ? 0 : d.scalar(0), ...d.leading(n, n, TRIANGLE)],
  ];
}

/** @type {Record<string, (d: Draw, name: string) => unknown[]>} */
export const BLAS = {
  "(.)scal": ofLength((d, n) => [d.scalar(-1), ...d.strided(n, UPDATED, false)]),
  "([cz])[sd]scal": ofLength((d, n) => [-1, ...d.strided(n, UPDATED, false)]),
  "(.)swap": ofLength((d, n) => pair(d, n, UPDATED, UPDATED)),
  "(.)copy": ofLength(pair),
  "(.)axpy": ofLength((d, n) => [d.scalar(0.5), ...pair(d, n, {}, UPDATED)]),
  "(.)[sd]?rot": ofLength((d, n) => [...pair(d, n, UPDATED, UPDATED), 0.6, 0.8]),
  "(.)rotm": ofLength((d, n) => [
    ...pair(d, n, UPDATED, UPDATED),
    (d.type === "f32" ? Float32Array : Float64Array).of(-1, 0.6, -0.8, 0.8, 0.6),
  ]),
  "(.)dot[uc]?": ofLength((d, n) => [...pair(d, n), d.vector(1)]),
  "d(s)dot": ofLength((d, n) => [...pair(d, n), d.vector(1, { type: "f64" })]),
  "(s)dsdot": ofLength((d, n) => [0.5, ...pair(d, n), d.vector(1)]),
  "[sd]?(.)(?:asum|nrm2)": summary(real),
  "i(.)amax": summary(() => ({ type: "u32" })),
  "(.)g[eb]mv"(d, name) {
    const [turn, [m, n]] = [trans(d), d.sizes(2)];
    const [[outputs, inputs], isBand] = [stored(turn, m, n), name[2] === "b"];
    // A band crosses only a square's worth of an oblong matrix, so it gets a square.
    const [kl, ku] = [d.size(m) - 1, d.size(m) - 1];
    const sizes = isBand ? [m, m, kl, ku] : [m, n];
    const A = isBand ? band(d, m, m, kl + ku + 1) : d.leading(m, n);
    const [x, y] = [inputs, outputs].map((length) => d.strided(isBand ? m : length));
    return [turn, ...sizes, d.scalar(0.5), ...A, ...x, d.scalar(0), ...y];
  },
  "(.)[sh][yebp]mv"(d, name) {
    const { n, sizes, A } = triangle(d, name, 1);
    return [uplo(d), ...sizes, d.scalar(0.5), ...A, ...d.strided(n), d.scalar(0), ...d.strided(n)];
  },
  "(.)t[rbp][ms]v"(d, name) {
    const { n, sizes, A } = triangle(d, name, 1);
    const vectors = name.endsWith("sv") ? d.strided(n, UPDATED) : pair(d, n);
    return [uplo(d), trans(d), name[2] === "r" ? "non-unit" : "unit", ...sizes, ...A, ...vectors];
  },
  "(.)ger[uc]?"(d) {
    const [m, n] = d.sizes(2);
    return [m, n, d.scalar(0.5), ...d.strided(m), ...d.strided(n), ...d.leading(m, n, UPDATED)];
  },
  "(.)[sh][yep]r2?"(d, name) {
    const { n, A } = triangle(d, name, 2);
    return [uplo(d), n, ...(name.endsWith("2") ? [d.scalar(0.5), ...pair(d, n)] : [0.5, ...d.strided(n)]), ...A];
  },
  "(.)gemm(?:tr)?": product,
  "(.)gemmStridedBatched": batchedProduct,
  "(.)(?:sy|he)mm"(d) {
    const { side, m, n, order } = sided(d, 2);
    return [
      side,
      uplo(d),
      m,
      n,
      d.scalar(0.5),
      ...square(d, order, 0.5),
      ...d.leading(m, n),
      d.scalar(0),
      ...d.leading(m, n),
    ];
  },
  "(.)(?:sy|he)r2?k": rankUpdate,
  "(.)tr[ms]m"(d) {
    const { side, m, n, order } = sided(d, 1);
    return [
      side,
      uplo(d),
      trans(d),
      "non-unit",
      m,
      n,
      d.scalar(-1),
      ...square(d, order, 0.5),
      ...d.leading(m, n, UPDATED),
    ];
  },
};

/** @type {(d: Draw, name: string) => unknown[]} */
function ofSquare(d, name) {
  const [n, isLu, solves] = [d.size(), name.includes("ge"), /s[v]?$/.test(name)];
  const [sides, isMixed] = [solves ? d.size() : 0, name.length === 6 && name.endsWith("sv")];
  const perCube = (name.endsWith("trs") ? 0 : name.endsWith("tri") ? 2 : 1) * (isLu ? 2 : 1);
  d.flops = (perCube * n ** 3) / 3 + 2 * n * n * sides;
  return [
    ...(isLu ? (name.endsWith("trs") ? [trans(d)] : []) : [uplo(d)]),
    ...[n, ...(solves ? [sides] : []), ...square(d, n, isLu ? 2 : 1), ...(isLu ? [d.counting(n)] : [])],
    ...(isMixed
      ? [...d.leading(n, sides), ...d.leading(n, sides), d.vector(1)]
      : solves
        ? d.leading(n, sides, UPDATED)
        : []),
    word(d),
  ];
}

/** @type {(draw: (d: Draw, m: number, n: number, A: unknown[]) => unknown[], flopsPerTerm: number, isTall?: boolean) => Drawer} */
const ofOblong = (draw, flopsPerTerm, isTall) => (d) => {
  const [m, n] = isTall ? d.sizes(2).sort((a, b) => b - a) : d.sizes(2);
  d.flops = flopsPerTerm * m * n * Math.min(m, n);
  return [...draw(d, m, n, d.leading(m, n, { passes: 2, values: wellConditioned(Math.max(m, n)) })), word(d)];
};

/** @type {typeof BLAS} */
export const LAPACK = {
  "(.)(?:potr[fsi]|posv|getr[si]|gesv)": ofSquare,
  "(d)s(?:ge|po)sv": ofSquare,
  "(.)getrf": ofOblong((d, m, n, A) => [m, n, ...A, d.counting(Math.min(m, n))], 1),
  "(.)geqrf": ofOblong((d, m, n, A) => [m, n, ...A, d.vector(Math.min(m, n))], 2),
  "(.)(?:or|un)gqr": ofOblong((d, m, n, A) => [m, n, n, ...A, d.vector(n)], 2, true),
  "(.)(?:or|un)mqr": ofOblong(
    (d, m, n, A) => ["left", adjoint(d), m, n, n, ...A, d.vector(n), ...d.leading(m, n, UPDATED)],
    4,
    true,
  ),
  "(.)gels": ofOblong((d, m, n, A) => [N, m, n, 1, ...A, ...d.leading(Math.max(m, n), 1, UPDATED)], 2),
  "(.)(?:sy|he)evd"(d) {
    const n = d.size();
    d.flops = 5 * n ** 3;
    return ["vectors", uplo(d), n, ...d.leading(n, n, UPDATED), d.vector(n, real(d)), word(d)];
  },
  "(.)gesvd": ofOblong((d, m, n, A) => {
    const k = Math.min(m, n);
    return ["thin", "thin", m, n, ...A, d.vector(k, real(d)), ...d.leading(m, k), ...d.leading(k, n)];
  }, 8),
};
