// `eigsh` beside SciPy's dense eigenvalues, which unlike ARPACK's have every copy of a repeated one.

import assert from "node:assert";
import { before, test } from "node:test";
import { init } from "ferroblas";
import { expr, matmul } from "ferroblas/math";
import { diags, eigsh, fromCoo } from "ferroblas/sparse";
import { near } from "../grad/differences.js";
import { rejects, SINGLE } from "../support/expect.js";
import { slowTest } from "../support/slow.js";
import { poisson, sparseOf, withScipy } from "./scipy.js";

before(() => init());

const MATRICES = withScipy(`
noise = scattered(150, 150, 500)
ring = sp.diags([-1., -1, 2, -1, -1], [-39, -1, 0, 1, 39], shape=(40, 40))
twist = sp.diags([.3j], [1], shape=(144, 144))
answer = {name: {"A": A, "values": scipy.linalg.eigvalsh(A.toarray())} for name, A in {
    "drum": grid(13), "indefinite": noise + noise.T + sp.diags(rng.normal(size=150)), "small": grid(3) - 3.3 * sp.eye(9),
    "four rings": sp.block_diag([ring] * 4), "hermitian": grid(12) + twist + twist.conj().T,
    "pairs": sp.kron(sp.diags(np.linspace(1, 3, 70)), [[0, 1], [1, 0]]),
}.items()}`);

const MERITS = { LM: Math.abs, SM: (value) => -Math.abs(value), LA: (value) => value, SA: (value) => -value };

/** Checks the values, and in plain JavaScript that the vectors are orthonormal and have the residual that is claimed. */
async function check(A, all, k, options = {}, operator = A) {
  const found = await eigsh(operator, k, options);
  const merit = MERITS[options.which ?? "LM"];
  const wanted = all
    .toSorted((a, b) => merit(b) - merit(a))
    .slice(0, k)
    .sort((a, b) => a - b);
  const [values, vectors, entries] = await Promise.all([
    found.values.read(),
    found.vectors.T.toArray(),
    A.values.read(),
  ]);
  const [{ rows, cols }, scale] = [A.indices(), Math.max(...all.map(Math.abs))];
  assert.strictEqual(values.length, k);
  const lengths = vectors.map((vector, i) => {
    assert.ok(Math.abs(values[i] - wanted[i]) <= 1e-12 * scale, `${options.which}: ${values} are not ${wanted}`);
    for (const [j, other] of vectors.entries())
      assert.ok(Math.abs(vector.reduce((sum, one, at) => sum + one * other[at], 0) - Number(i === j)) < 1e-13);
    const left = vector.map((one) => -values[i] * one);
    for (const [at, value] of entries.entries()) left[rows[at]] += value * vector[cols[at]];
    assert.ok(Math.hypot(...left) <= 1e-8 * Math.abs(values[i]) + 1e-13 * scale);
    return Math.hypot(...left);
  });
  assert.ok(Math.abs(found.residual - Math.max(...lengths)) <= 1e-14 * scale);
  return found;
}

const checkNamed = (name, k, options) => check(sparseOf(MATRICES[name].A), MATRICES[name].values.data, k, options);

test("a drum's lowest tones have their doubles, and come sooner with a multigrid", async () => {
  const plain = await checkNamed("drum", 3, { which: "SM" });
  const helped = await checkNamed("drum", 3, { which: "SA", preconditioner: "multigrid" });
  assert.ok(helped.steps < plain.steps / 2, `${helped.steps} and ${plain.steps} steps`);
});

test("either end of an indefinite matrix, or both", async () => {
  for (const which of ["LA", "SA", undefined]) await checkNamed("indefinite", 3, { which });
});

test("a small matrix, with every choice", async () => {
  for (const which of Object.keys(MERITS)) await checkNamed("small", 3, { which });
  await checkNamed("small", 9);
  await near((await eigsh(diags([5]))).values, [5], 0);
});

test("every copy of the eigenvalue 0, and a matrix that has little else", async () => {
  await checkNamed("four rings", 3, { which: "SM", preconditioner: "multigrid" });
  await check(fromCoo([7], [7], [2], [150, 150]), [2, 0, 0], 3, { which: "LA" });
  await check(fromCoo([], [], [], [150, 150]), [0, 0, 0], 3, { which: "SM" });
});

test("the largest magnitude is not lost to a lone eigenvalue at the other end, which converges first", async () => {
  const all = [1, ...Array.from({ length: 199 }, (_, at) => -1.0001 + at / 400)];
  await check(diags(all), all, 1);
});

test("a loose tolerance does not hide a lone eigenvalue", async () => {
  const A = diags(Array.from({ length: 169 }, (_, at) => (at === 100 ? 1.3 : 1 + at / 1e5)));
  await near((await eigsh(A, 3, { which: "LA", tolerance: 0.5 })).values.at(-1), [1.3], 1e-6);
});

slowTest("those nearest 0 of a negative or indefinite matrix, a function, f32 and complex numbers", async () => {
  const { values } = MATRICES.drum;
  const A = poisson(169, 13);
  await check(
    A.withValues(expr`-${A.values}`),
    values.data.map((value) => -value),
    3,
    { which: "SM" },
  );
  await checkNamed("pairs", 4, { which: "SM" });
  await checkNamed("indefinite", 2, { which: "SM" });
  await check(A, values.data, 3, { which: "SA", size: 169, preconditioner: (r) => r }, (x) => matmul(A, x));
  await check(poisson(169, 13, SINGLE), values.data, 20, { which: "LA", preconditioner: "jacobi" });
  const hermitian = MATRICES.hermitian;
  await near((await eigsh(sparseOf(hermitian.A), 3, { which: "SA" })).values, hermitian.values.data.slice(0, 3), 1e-11);
});

test("it rejects with what it has, reports progress, and can be stopped", async () => {
  const [A, reports] = [poisson(169, 13), []];
  const options = { which: "SA", max: 4, onProgress: (report) => reports.push(report) };
  const error = await eigsh(A, 3, options).catch((reason) => reason);
  assert.match(`${error.code} ${error.message}`, /^NO_CONVERGENCE eigsh: after 4 steps/);
  assert.deepStrictEqual([error.steps, error.vectors.shape, reports.at(-1).steps], [4, [169, 3], 4]);
  assert.ok(Math.abs(reports.at(-1).residual / error.residual - 1) < 1e-9 && error.residual > 1e-3);
  assert.ok((await error.values.read()).every((value, at) => value > MATRICES.drum.values.data[at] && value < 2));
  const stopper = new AbortController();
  const stopped = eigsh(A, 3, { which: "SA", signal: stopper.signal, onProgress: () => stopper.abort("enough") });
  await assert.rejects(stopped, (reason) => reason === "enough");
});

test("a few huge rows do not excuse the residuals of small eigenvalues", async () => {
  const diagonal = Array.from({ length: 169 }, (_, at) => (at % 168 === 0 ? 1e30 : 2));
  const A = diags([-1, diagonal, -1], [-1, 0, 1], { shape: [169, 169] });
  await rejects(eigsh(A, 3, { which: "SM" }), "If a few huge elements fix some unknowns", "NO_CONVERGENCE");
});

test("mistakes are named", async () => {
  const A = poisson(3);
  await rejects(eigsh(fromCoo([0, 1], [1, 1], 1), 1), "eigsh: A is not symmetric", "NOT_SYMMETRIC");
  await rejects(eigsh(diags([1, Number.NaN]), 1), "NaN or infinity", "NOT_FINITE");
  for (const k of [0, 4, 1.5, {}]) await rejects(eigsh(A, k), "k must be an integer from 1 to A's size, 3");
  await rejects(eigsh(A, 1, { which: "smallest" }), "which must be 'LM' or 'SM' or 'LA' or 'SA'");
  await rejects(
    eigsh((x) => x, 1),
    "it needs the option size",
  );
  await rejects(eigsh(A, 1, { preconditioner: "jacobi" }), "Use 'SM'");
});
