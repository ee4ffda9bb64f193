// Factorisations, beside cuSOLVER, NumPy, jax-js and ml-matrix. Our results are checked by their residuals. The peers'
// formats differ, so each of them must agree with us on one number, the *witness*.

import * as ferroblas from "ferroblas";
import { measureJax } from "../contenders/jax.js";
import { repeat, TABLE } from "../inputs.js";
import { measure } from "../measure.js";
import { residualOf } from "../residuals.js";
import { check, geometricMean } from "./case.js";

/** @import { Summary, Target, Trial } from "./case.js" */

const { array, astype, linalg, scope, zeros } = ferroblas.math;

/**
 * @typedef {object} Job
 * @property {string} title
 * @property {boolean} [isSymmetric]
 * @property {boolean} [isDominant] Whether n is added to the diagonal, which makes it well conditioned.
 * @property {string} [judge] The job whose residual it has, if not its own.
 * @property {number} [witness] Which of our results the witness is taken from, if not the first.
 * @property {(A: any, b: any, info: any) => any} ours Returns an array, or an object of them.
 * @property {(jax: any, A: any, b: any) => any} [jax] Returns a list of arrays, with the witness's first.
 * @property {boolean} [refusesJit] Whether jax-js throws if it is compiled with `jit`.
 * @property {(ml: any, A: any, b: any) => ArrayLike<number>} [ml]
 */

/** @type {Record<string, Job>} */
const JOBS = {
  cholesky: {
    ...{ title: "Cholesky", isSymmetric: true, isDominant: true },
    ours: (A, _, info) => linalg.cholesky(A, { info }),
    jax: (jax, A) => [jax.lax.linalg.cholesky(A)],
    ml: (ml, A) => new ml.CholeskyDecomposition(A).lowerTriangularMatrix.to1DArray(),
  },
  lu: {
    title: "LU",
    ours: (A, _, info) => linalg.lu(A, { info }),
    jax: (jax, A) => jax.lax.linalg.lu(A),
    ml: (ml, A) => new ml.LuDecomposition(A).upperTriangularMatrix.to1DArray(),
  },
  qr: {
    title: "QR (geqrf)",
    ours(A, _, info) {
      const [QR, tau] = [astype(A, A.dtype), zeros(A.rows, { dtype: A.dtype })];
      /** @type {Function} */
      const geqrf = A.dtype === Float32Array ? ferroblas.sgeqrf : ferroblas.dgeqrf;
      geqrf(A.device, A.rows, A.rows, QR, A.rows, tau, info);
      return { QR, tau };
    },
    ml: (ml, A) => new ml.QrDecomposition(A).upperTriangularMatrix.to1DArray(),
  },
  bothOfQr: { title: "Q and R", witness: 1, ours: (A) => linalg.qr(A) },
  eigh: {
    ...{ title: "eigh", isSymmetric: true },
    ours: (A, _, info) => linalg.eigh(A, { info }),
    jax: (jax, A) => jax.numpy.linalg.eigh(A),
    ml: (ml, A) => new ml.EigenvalueDecomposition(A, { assumeSymmetric: true }).realEigenvalues,
  },
  svd: {
    ...{ title: "SVD", witness: 1 },
    ours: (A, _, info) => linalg.svd(A, { info }),
    jax(jax, A) {
      const [U, S, Vh] = jax.numpy.linalg.svd(A);
      return [S, U, Vh];
    },
    ml: (ml, A) => new ml.SingularValueDecomposition(A).diagonal,
  },
  solve: {
    ...{ title: "solve", refusesJit: true, isDominant: true },
    ours: (A, b, info) => linalg.solve(A, b, { info }),
    jax: (jax, A, b) => [jax.numpy.linalg.solve(A, b)],
    ml: (ml, A, b) => ml.solve(A, b).to1DArray(),
  },
  inv: {
    ...{ title: "inv", refusesJit: true, isDominant: true },
    ours: (A, _, info) => linalg.inv(A, { info }),
    jax: (jax, A) => [jax.numpy.linalg.inv(A)],
    ml: (ml, A) => ml.inverse(A).to1DArray(),
  },
  slogdet: {
    ...{ title: "slogdet", isDominant: true, judge: "", witness: 1 },
    ours: (A) => linalg.slogdet(A),
    jax: (jax, A) => jax.numpy.linalg.slogdet(A).reverse(),
  },
  lstsq: {
    ...{ title: "lstsq", refusesJit: true, isDominant: true, judge: "solve" },
    ours: (A, b, info) => linalg.lstsq(A, b, { info }),
    jax: (jax, A, b) => [jax.numpy.linalg.lstsq(A, b.reshape([-1, 1]))],
  },
};

/** @typedef {{ name: string, n: number, count?: number, isDouble?: boolean }} Problem */

/** Of the first matrix: the logarithm of a triangle's determinant, or else the largest of the first n numbers. */
const witnessOf = (/** @type {Problem} */ { name, n }, /** @type {ArrayLike<number>} */ flat) =>
  ["cholesky", "lu", "qr", "bothOfQr"].includes(name)
    ? Array.from({ length: n }, (_, i) => Math.log(Math.abs(flat[i * (n + 1)]))).reduce((a, b) => a + b)
    : Math.max(...Array.from({ length: Math.min(n, flat.length) }, (_, i) => Math.abs(flat[i])));

/** @param {Problem} problem */
function inputsOf({ name, n, count = 1, isDouble }) {
  const [{ isSymmetric, isDominant }, Type] = [JOBS[name], isDouble ? Float64Array : Float32Array];
  const A = repeat(new Type(count * n * n), TABLE, 0);
  for (let top = 0; top < A.length; top += n * n) {
    for (let i = 0; i < n; i++) {
      if (isDominant) A[top + i * n + i] += n;
      for (let j = 0; j < i && isSymmetric; j++) A[top + j * n + i] = A[top + i * n + j];
    }
  }
  return { A, b: Type.from(TABLE.subarray(0, n)) };
}

/**
 * Puts a problem on the GPU. `verify` checks the first and the last matrix, and gives the witness and the worst
 * residual.
 * @param {Problem} problem
 */
export function setUp(problem) {
  const [{ name, n, count }, host] = [problem, inputsOf(problem)];
  const { ours, judge = name, witness = 0 } = JOBS[name];
  const A = count ? array(host.A, { shape: [count, n, n] }) : array(host.A, { shape: [n, n] });
  const [b, info] = [array(host.b), zeros(count ?? 1, { dtype: Uint32Array })];
  /** @type {() => any[]} */
  const call = () => [ours(A, b, info)].flatMap((returned) => (returned.shape ? returned : Object.values(returned)));
  /** @param {any[]} arrays */
  async function verify(arrays) {
    const results = await Promise.all(arrays.map((result) => result.read()));
    /** @type {(numbers: any, at: number) => any} */
    const part = (numbers, at) =>
      numbers.subarray((at * numbers.length) / (count ?? 1), ((at + 1) * numbers.length) / (count ?? 1));
    const residuals = (judge ? [...new Set([0, (count ?? 1) - 1])] : []).map((at) =>
      residualOf(
        judge,
        part(host.A, at),
        results.map((result) => part(result, at)),
        host.b,
      ),
    );
    for (const result of arrays) result.destroy();
    return { witness: witnessOf(problem, results[witness]), residual: Math.max(0, ...residuals) };
  }
  // A read waits for all calls before it. `flush` would do too, but it does not let `lstsq` wait to learn the rank.
  const finish = () => info.read();
  return { call, finish, verify, destroy: () => [A, b, info].map((operand) => operand.destroy()) };
}

/** 2e-14, in units of f64's ε. */
const MOST_RESIDUAL = 90;

const inMilliseconds = (/** @type {number[]} */ seconds) => seconds.map((time) => 1000 * time);

/** @type {(problem: Problem, label: string, peers: string[], targets: Target[]) => Trial[]} */
function trial(problem, label, peers, targets) {
  const [{ name, n, count }, job] = [problem, JOBS[problem.name]];
  let found = { witness: Number.NaN, residual: Number.NaN };
  const agrees = (/** @type {number} */ witness) =>
    check(Math.abs(witness / found.witness - 1) < 0.01, `its witness is ${witness}, and ours ${found.witness}`);
  /** @type {(onHost: boolean) => Trial["figures"][string]} */
  const inPython = (onHost) => async (ask, settle) => {
    const traits = { symmetric: job.isSymmetric, dominant: job.isDominant, double: problem.isDouble };
    const { seconds, witness } = await ask("factorise", { job: name, n, count, on_host: onHost, settle, ...traits });
    agrees(witness);
    return inMilliseconds(seconds);
  };
  /** @type {Trial["figures"]} */
  const figures = {
    async ferroblas(device, settle) {
      const { call, finish, verify, destroy } = setUp(problem);
      await ferroblas.prepare(device, () => void call());
      const seconds = await measure(() => scope(() => void call()), finish, settle);
      found = await verify(call()).finally(destroy);
      return inMilliseconds(seconds);
    },
    torch: inPython(false),
    numpy: inPython(true),
    async jax(jax, settle) {
      const host = inputsOf(problem);
      const [A, b] = [jax.numpy.array(host.A, { shape: [n, n] }), jax.numpy.array(host.b)];
      const plain = (/** @type {any} */ A, /** @type {any} */ b) => job.jax?.(jax, A, b);
      const compiled = job.refusesJit ? plain : jax.jit(plain);
      const call = () => {
        const [first, ...others] = compiled(A.ref, b.ref);
        for (const other of others) other.gpuBufferSync();
        return first;
      };
      // At 1024, one such call had not ended after a minute, and nothing can stop it.
      check(n <= 256 || !["eigh", "svd"].includes(name), "it takes too long");
      agrees(witnessOf(problem, await call().data()));
      return inMilliseconds(await measureJax(jax, call, 16, settle));
    },
    async ml(ml, settle) {
      const host = inputsOf(problem);
      const [A, b] = [ml.Matrix.from1DArray(n, n, host.A), ml.Matrix.columnVector([...host.b])];
      agrees(witnessOf(problem, job.ml?.(ml, A, b) ?? []));
      return inMilliseconds(
        await measure(
          () => job.ml?.(ml, A, b),
          async () => {},
          settle,
        ),
      );
    },
  };
  const entered = Object.entries(figures).filter(
    ([who]) => who === "ferroblas" || (peers.includes(who) && (!["jax", "ml"].includes(who) || who in job)),
  );
  const timed = { name: `${job.title} ${label}`, unit: "ms", targets, figures: Object.fromEntries(entered) };
  const residual = {
    name: `${timed.name}, its residual`,
    unit: "ε",
    // The elements of LU grow on the way, in any library.
    targets: problem.isDouble && name !== "lu" ? [{ most: MOST_RESIDUAL }] : [],
    figures: { ferroblas: async () => found.residual },
  };
  return n >= 2048 ? [timed, residual] : [timed];
}

const SHARES_OF_CUSOLVER = { cholesky: 0.35, lu: 0.4, qr: 0.5, eigh: 0.5, svd: 2 };
export const FIVE = Object.keys(SHARES_OF_CUSOLVER);

const BATCHES = [
  [10_000, 32],
  [100_000, 4],
].flatMap(([count, n]) =>
  ["cholesky", "lu", "eigh", "svd"].flatMap((name) =>
    trial(
      { name, n, count },
      `f32, ${count.toLocaleString("en")} of ${n} × ${n}`,
      ["torch"],
      [{ least: 0.5, of: "torch" }],
    ),
  ),
);

export const LINALG = [
  ...Object.entries(SHARES_OF_CUSOLVER).flatMap(([name, least]) =>
    trial({ name, n: 4096 }, "f32 4096", ["torch"], [{ least, of: "torch" }]),
  ),
  ...[256, 1024].flatMap((n) =>
    Object.entries(JOBS).flatMap(([name, { jax }]) =>
      trial(
        { name, n },
        `f32 ${n}`,
        ["torch", "numpy", "jax", ...(n === 256 ? ["ml"] : [])],
        [...(jax ? [{ least: 10, of: "jax" }] : []), ...(name === "lstsq" && n === 1024 ? [{ most: 12 }] : [])],
      ),
    ),
  ),
  ...FIVE.flatMap((name) =>
    trial({ name, n: 2048, isDouble: true }, "f64 2048", ["torch", "numpy"], [{ least: 4, of: "numpy" }]),
  ),
  ...Object.entries({ bothOfQr: 120, eigh: 370, svd: 950 }).flatMap(([name, most]) =>
    trial({ name, n: 3000, isDouble: true }, "f64 3000", ["torch"], [{ most }]),
  ),
  ...BATCHES,
  ...["solve", "inv"].flatMap((name) => trial({ name, n: 4, count: 100_000 }, "f32, 100,000 of 4 × 4", [], [])),
];

/** @type {Summary} */
export const MEAN_OF_BATCHES = {
  name: "Batches of f32, the geometric mean",
  unit: "% of cuSOLVER",
  targets: [{ least: 100 }],
  summarise: (rows) =>
    geometricMean(
      BATCHES.map(({ name }) => rows.find((row) => row.name === name)?.figures).map(
        (figures) => (100 * Number(figures?.torch)) / Number(figures?.ferroblas),
      ),
    ),
};
