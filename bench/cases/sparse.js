// Sparse products and solvers. contenders/sparse_jobs.py makes the same matrices for cuSPARSE and SciPy.

import { array, matmul } from "ferroblas/math";
import { cg, eigsh, fromCoo, gmres, multigrid } from "ferroblas/sparse";
import { laplacian } from "../../examples/poisson/grid.js";
import { finish, numberAt } from "../contenders/ferroblas.js";
import { measure } from "../measure.js";
import { check, sum } from "./case.js";

/**
 * @import { SparseMatrix } from "ferroblas/sparse"
 * @import { Target, Trial } from "./case.js"
 */

const [SIDE, PAGES, ENTRIES] = [2000, 3_000_000, 10_000_000];

/** @param {number} number */
function scrambled(number) {
  const mixed = Math.imul(number ^ (number >>> 15), 0x2c1b3c6d);
  return Math.imul(mixed ^ (mixed >>> 12), 0x297a2d39) >>> 1;
}

/** @type {(count: number, limit: number, first?: number) => Uint32Array} */
const indices = (count, limit, first = 0) => new Uint32Array(count).map((_, at) => scrambled(first + at) % limit);

/** @type {(count: number) => Float64Array} Small integers, so that every product is exact. */
const digits = (count) => new Float64Array(count).map((_, at) => scrambled(at) % 10);

/** The page of rank r has 1.5 (n / r)^0.8 links, which is from 1 to 228,000. Ranks and targets are in no order. */
function graph() {
  const lengths = new Uint32Array(PAGES).map((_, row) => 1.5 * (PAGES / (1 + ((row * 7919) % PAGES))) ** 0.8);
  const rows = new Uint32Array(lengths.reduce((a, b) => a + b));
  lengths.reduce((first, length, row) => rows.fill(row, first, first + length) && first + length, 0);
  return fromCoo(rows, indices(rows.length, PAGES), 1, [PAGES, PAGES]);
}

const MAKERS = { grid: () => laplacian(SIDE), graph };
/** @type {{ name: string, A: SparseMatrix } | undefined} */
let latest;

/** @param {keyof typeof MAKERS} name Making one takes seconds, so the cases that follow each other share it. */
function matrixOf(name) {
  if (latest?.name !== name) {
    latest?.A.destroy();
    latest = { name, A: MAKERS[name]() };
  }
  return latest.A;
}

/** @type {(A: SparseMatrix<any>, x: ArrayLike<number>, width?: number) => Promise<Float64Array>} With x's first column. */
async function productOnHost(A, x, width = 1) {
  const [{ rows, cols }, values, y] = [A.indices(), await A.values.read(), new Float64Array(A.shape[0])];
  for (let at = 0; at < rows.length; at++) y[rows[at]] += values[at] * x[cols[at] * width];
  return y;
}

/** @type {(job: string, args: object, unit: number) => (ask: any, settle: number) => Promise<number[]>} */
const peer = (job, args, unit) => async (ask, settle) =>
  (await ask(job, { ...args, settle })).map((/** @type {number} */ seconds) => seconds / unit);

/** @type {(matrix: keyof typeof MAKERS, dtype: any, least?: number, form?: { width?: number, transposed?: boolean }) => Trial} */
function product(matrix, dtype, least, { width = 1, transposed = false } = {}) {
  const [type, title] = [
    dtype === Float64Array ? "f64" : "f32",
    matrix === "grid" ? "Poisson on 2000²" : "a power law",
  ];
  return {
    name: `sparse product ${type}: ${title}${transposed ? ", transposed" : ""}${width > 1 ? `, ${width} columns` : ""}`,
    unit: "µs",
    targets: least ? [{ least, of: "torch" }] : [],
    figures: {
      async ferroblas(device, settle) {
        const stored = transposed ? matrixOf(matrix).T : matrixOf(matrix);
        const [n, values] = [stored.shape[0], array(await stored.values.read(), { dtype })];
        const [A, numbers] = [stored.withValues(values), digits(n * width)];
        const x = array(dtype.from(numbers), { shape: width > 1 ? [n, width] : [n] });
        const [out, wanted] = [matmul(A, x), await productOnHost(A, numbers, width)];
        const found = await out.reshape([n, width]).slice`:, 0`.read();
        check(
          wanted.every((value, row) => value === Number(found[row])),
          "the product differs from the host's",
        );
        const seconds = await measure(
          () => matmul(A, x, { out }),
          () => finish(device),
          settle,
        );
        for (const one of [values, x, out]) one.destroy();
        return seconds.map((time) => time * 1e6);
      },
      torch: peer("cusparse", { matrix, dtype: type, width, transposed }, 1e-6),
    },
  };
}

/** @type {(A: SparseMatrix, x: any, b: Float64Array) => Promise<number>} */
async function residualOf(A, x, b) {
  // On a fine grid, plain sums would add as much as is to be measured. Those of the whole parts and of the rest are exact.
  const numbers = /** @type {Float64Array} */ (await x.read());
  const [whole, rest] = [
    await productOnHost(A, numbers.map(Math.trunc)),
    await productOnHost(
      A,
      numbers.map((one) => one % 1),
    ),
  ];
  return Math.sqrt(sum(b.length, (at) => (b[at] - whole[at] - rest[at]) ** 2) / sum(b.length, (at) => b[at] ** 2));
}

/** @type {<T>(call: () => T) => Promise<[Awaited<T>, number]>} With the ms that it took. */
async function timed(call) {
  const start = performance.now();
  return [await call(), performance.now() - start];
}

/** @type {(name: "cg" | "gmres", steps: number, targets: Target[]) => Trial} A whole call, over its steps. */
const step = (name, steps, targets) => ({
  name: `sparse ${name} f64: a step on 2000²`,
  unit: "µs",
  targets,
  figures: {
    async ferroblas() {
      const [A, numbers, times] = [
        matrixOf("grid"),
        digits(SIDE ** 2).map((digit) => digit - 4.5),
        /** @type {number[]} */ ([]),
      ];
      const b = array(numbers);
      for (let take = 0; take < 4; take++) {
        const [stopped, ms] = await timed(() => ({ cg, gmres })[name](A, b, { max: steps }).catch((error) => error));
        const residual = await residualOf(A, stopped.x, numbers);
        check(stopped.steps === steps && residual < 0.5, `the residual is ${residual} after ${stopped.steps} steps`);
        times.push((1000 * ms) / steps);
        stopped.x.destroy();
      }
      b.destroy();
      return times.slice(1);
    },
    numpy: peer("scipy_step", { name }, 1e-6),
  },
});

/** @type {(side: number) => Trial[]} The plate of examples/poisson. */
function withMultigrid(side) {
  async function run() {
    const [A, numbers] = [laplacian(side), new Float64Array(side ** 2).fill(1)];
    const [[preconditioner, setUp], b] = [await timed(() => multigrid(A)), array(numbers)];
    const solve = () => cg(A, b, { tolerance: 1e-10, preconditioner });
    const [first, firstTime] = await timed(solve);
    const [{ x, steps }, solving] = await timed(solve);
    const residual = await residualOf(A, x, numbers);
    check(residual <= 1e-10, `the residual is ${residual}`);
    for (const one of [A, preconditioner, b, x, first.x]) one.destroy();
    return { steps, "set-up": setUp, "the first solve": firstTime, "a later solve": solving };
  }
  /** @type {ReturnType<typeof run> | undefined} */
  let running;
  return /** @type {const} */ (["steps", "set-up", "the first solve", "a later solve"]).map((figure) => ({
    name: `sparse multigrid cg to 1e-10 on ${side}²: ${figure}`,
    ...(figure === "steps" ? { unit: "steps", targets: [{ most: 40 }] } : { unit: "ms", targets: [] }),
    figures: {
      async ferroblas() {
        running ??= run();
        return (await running)[figure];
      },
      ...(figure === "a later solve" &&
        side <= 500 && { numpy: peer("scipy_job", { name: "direct_solve", size: side }, 1e-3) }),
    },
  }));
}

/** @type {Trial} */
const BUILDING = {
  name: "sparse fromCoo: 10 million entries in no order, and a first product",
  unit: "ms",
  targets: [{ most: 1000 }],
  figures: {
    async ferroblas() {
      const n = ENTRIES / 10;
      const [rows, cols, values] = [indices(ENTRIES, n), indices(ENTRIES, n, ENTRIES), digits(ENTRIES)];
      const [x, times] = [array(digits(n)), /** @type {number[]} */ ([])];
      const wanted = sum(ENTRIES, (at) => (rows[at] === rows[0] ? values[at] * (scrambled(cols[at]) % 10) : 0));
      for (let take = 0; take < 3; take++) {
        const [made, ms] = await timed(async () => {
          const A = fromCoo(rows, cols, values, [n, n]);
          const y = matmul(A, x);
          check((await numberAt(y, rows[0])) === wanted, "the product differs from the host's");
          return [A, y];
        });
        for (const one of made) one.destroy();
        times.push(ms);
      }
      x.destroy();
      return times;
    },
    numpy: peer("scipy_job", { name: "build", size: ENTRIES }, 1e-3),
  },
};

/** @type {(side: number) => Trial} */
const tones = (side) => ({
  name: `sparse eigsh: the lowest 6 on ${side}², with a multigrid and its set-up`,
  unit: "ms",
  targets: [],
  figures: {
    async ferroblas() {
      const [A, times] = [laplacian(side), /** @type {number[]} */ ([])];
      const along = (/** @type {number} */ waves) => 4 * Math.sin((Math.PI * waves) / (2 * side + 2)) ** 2;
      const wanted = [11, 12, 21, 22, 13, 31].map((waves) => along(Math.floor(waves / 10)) + along(waves % 10));
      for (let take = 0; take < 3; take++) {
        const [{ values, vectors }, ms] = await timed(() => eigsh(A, 6, { which: "SM", preconditioner: "multigrid" }));
        check(
          (await values.read()).every((value, at) => Math.abs(value / wanted[at] - 1) < 1e-9),
          "a tone is off",
        );
        for (const one of [values, vectors]) one.destroy();
        times.push(ms);
      }
      A.destroy();
      return times.slice(1);
    },
    numpy: peer("scipy_job", { name: "tones", size: side }, 1e-3),
  },
});

/** @type {Trial[]} */
export const SPARSE = [
  product("graph", Float32Array, 0.45),
  product("graph", Float64Array, 0.35),
  product("graph", Float32Array, undefined, { transposed: true }),
  product("graph", Float32Array, undefined, { width: 16 }),
  product("grid", Float32Array, 0.9),
  product("grid", Float64Array, 0.7),
  product("grid", Float32Array, undefined, { transposed: true }),
  product("grid", Float64Array, undefined, { width: 8 }),
  step("cg", 500, [{ least: 50, of: "numpy" }]),
  step("gmres", 120, []),
  ...[250, 500, 1000, SIDE].flatMap(withMultigrid),
  tones(500),
  BUILDING,
];
