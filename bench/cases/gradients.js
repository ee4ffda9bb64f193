// A Gaussian process's misfit, alone and with its gradient through the Cholesky factorisation.

import { valueAndGrad } from "ferroblas/grad";
import { array, expr, linalg, matmul, scope } from "ferroblas/math";
import { finish } from "../contenders/ferroblas.js";
import { measureJax } from "../contenders/jax.js";
import { measure } from "../measure.js";
import { check } from "./case.js";

const POINTS = 2000;
const TIMES = Array.from({ length: POINTS }, (_, at) => 100 * ((at * 0.6180339887498949) % 1));
const VALUES = TIMES.map((time, at) => Math.sin(2 * time) + 0.1 * Math.cos(at ** 2));
const [WIDTH, NOISE] = [1, 0.1];
/** The misfit and its two derivatives, from NumPy's ½ tr((K⁻¹ − ααᵀ) ∂K). */
const EXPECTED = [-1904.3561171804204, -193.91202797199463, 8784.057228751233];

/** @type {(found: number[], dtype: Function, seconds: number[]) => number[]} */
function checked(found, dtype, seconds) {
  const tolerance = dtype === Float64Array ? 1e-10 : 1e-3;
  check(
    found.every((number, at) => Math.abs(number / EXPECTED[at] - 1) < tolerance),
    `${found} is not ${EXPECTED}`,
  );
  return seconds.map((time) => time * 1e3);
}

/** @type {(dtype: any, withGradient: boolean) => (device: GPUDevice, settle: number) => Promise<number[]>} */
const ours = (dtype, withGradient) => async (device, settle) => {
  const [t, y, width, noise] = [TIMES, VALUES, [WIDTH], [NOISE]].map((data) => array(data, { dtype }));
  const misfit = (/** @type {Record<string, any>} */ { width, noise }) => {
    const K = expr`exp(-(((${t.slice`:, None`} - ${t}) / ${width}) ** 2)) + (row == col ? ${noise} : 0)`;
    const L = /** @type {any} */ (linalg.cholesky(K));
    return expr`${matmul(y, linalg.choleskySolve(L, y))} / 2 + ${expr.sum()`log(${L.diagonal()})`}`;
  };
  /** @type {() => any[]} */
  const call = () => {
    if (!withGradient) return [misfit({ width, noise })];
    const { value, grad } = valueAndGrad(misfit)({ width, noise });
    return [value, grad.width, grad.noise];
  };
  const first = scope(call);
  const found = await Promise.all(first.map((x) => x.item()));
  const seconds = await measure(
    () => scope(() => void call()),
    () => finish(device),
    settle,
  );
  for (const x of [t, y, width, noise, ...first]) x.destroy();
  return checked(found, dtype, seconds);
};

/**
 * Its `jit` refuses a triangular solve, so that is left between two parts that are compiled. One solve is enough, which spares it
 * the second. Each use of an array consumes it, unless that is of its `ref`.
 * @type {(jax: any, settle: number) => Promise<number[]>}
 */
async function inJax(jax, settle) {
  const { numpy: np, lax } = jax;
  const [t, params] = [TIMES, [WIDTH, NOISE]].map((data) => np.array(Float32Array.from(data)));
  const y = np.array(Float32Array.from(VALUES), { shape: [POINTS, 1] });
  const kernel = jax.jit((/** @type {any} */ params, /** @type {any} */ t) => {
    const gaps = t.ref.reshape([POINTS, 1]).sub(t).div(params.ref.slice(0));
    return np.exp(np.square(gaps).neg()).add(np.eye(POINTS).mul(params.slice(1)));
  });
  const total = jax.jit((/** @type {any} */ L, /** @type {any} */ whitened) =>
    np
      .square(whitened)
      .sum()
      .div(2)
      .add(np.log(L.mul(np.eye(POINTS)).sum(1)).sum()),
  );
  const both = jax.valueAndGrad((/** @type {any} */ params) => {
    const L = lax.linalg.cholesky(kernel(params, t.ref));
    return total(L.ref, lax.linalg.triangularSolve(L, y.ref, { leftSide: true, lower: true }));
  });
  const call = () => {
    const [value, grad] = both(params.ref);
    return np.concatenate([value.reshape([1]), grad]);
  };
  return checked([...(await call().data())], Float32Array, await measureJax(jax, call, 2, settle));
}

/** @type {import("./case.js").Trial[]} */
export const GRADIENTS = [Float32Array, Float64Array].flatMap((dtype) => {
  const isDouble = dtype === Float64Array;
  const name = `A Gaussian process of 2,000 points, ${isDouble ? "f64" : "f32"}`;
  /** @type {(withGradient: boolean) => (ask: any, settle: number) => Promise<number[]>} */
  const torch = (withGradient) => async (ask, settle) => {
    const problem = { times: TIMES, values: VALUES, params: [WIDTH, NOISE], double: isDouble };
    const { found, seconds } = await ask("gaussian_process", { ...problem, with_gradient: withGradient, settle });
    return checked(found, dtype, seconds);
  };
  return [
    {
      name: `${name}: value`,
      unit: "ms",
      targets: [],
      figures: { ferroblas: ours(dtype, false), torch: torch(false) },
    },
    {
      name: `${name}: value and gradient`,
      unit: "ms",
      targets: [{ least: 1 / 5, of: `${name}: value` }, ...(isDouble ? [] : [{ least: 5, of: "jax" }])],
      figures: { ferroblas: ours(dtype, true), torch: torch(true), ...(!isDouble && { jax: inJax }) },
    },
  ];
});
