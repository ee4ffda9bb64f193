// `cg`, `gmres` and their preconditioners, beside SciPy. Each residual is computed again in plain JavaScript.

import assert from "node:assert";
import { before, test } from "node:test";
import { init, record } from "ferroblas";
import { array, expr, matmul, ones, pad, zeros } from "ferroblas/math";
import { cg, diags, fromCoo, gmres, multigrid } from "ferroblas/sparse";
import { near } from "../grad/differences.js";
import { holds, rejects, SINGLE, throws } from "../support/expect.js";
import { slowTest } from "../support/slow.js";
import { denseOf, poisson, residualOf, sparseOf, withScipy } from "./scipy.js";

before(() => init());

const SIDE = 21;
const N = SIDE ** 2;
const wave = (n) => Float64Array.from({ length: n }, (_, at) => 1 + Math.sin(at * at));

const PROBLEMS = withScipy(`
import inspect
n = ${SIDE}
b = 1 + np.sin(np.arange(n * n) ** 2.)
units = sp.diags(10 ** rng.uniform(-2, 2, n * n))
flow = grid(n) + sp.kron(sp.eye(n), sp.diags([-.7, .7], [-1, 0], shape=(n, n)))
def solved(A, solver, **options):
    steps = []
    # Older releases call it tol.
    tolerance = {"rtol" if "rtol" in inspect.signature(solver).parameters else "tol": 1e-10}
    solver(A, b, atol=0, callback=steps.append, **tolerance, **options)
    return {"A": A, "x": spl.spsolve(A.tocsc(), b), "steps": len(steps)}
scaled = units @ grid(n) @ units
answer = {
    "grid": solved(grid(n), spl.cg),
    "scaled": solved(scaled, spl.cg, M=sp.diags(1 / scaled.diagonal())),
    "flow": solved(flow, spl.gmres, restart=30, callback_type="pr_norm"),
}`);

/** Solves, and checks that the residual is as small as is claimed. */
async function solved(solver, A, b, options, operator = A) {
  const result = await solver(operator, b, options);
  const residual = await residualOf(A, result.x, b);
  assert.ok(residual <= 1.01 * (options?.tolerance ?? 1e-8), `the residual is ${residual}`);
  assert.ok(Math.abs(result.residual - residual) <= 0.05 * residual + 1e-15, `${result.residual} is not ${residual}`);
  return result;
}

/** The error, once it has been checked to carry an x and that x's residual. */
async function failed(promise, A, b, phrase, code) {
  await rejects(promise, phrase, code);
  const error = await promise.catch((reason) => reason);
  const residual = await residualOf(A, error.x, b);
  assert.ok(Math.abs(error.residual - residual) <= 0.3 * residual && residual <= 1, `${error.residual}, ${residual}`);
  return error;
}

for (const [name, solver, preconditioner] of [
  ["grid", cg],
  ["scaled", cg, "jacobi"],
  ["flow", gmres],
]) {
  test(`${name}: the solution is SciPy's, in as many steps`, async () => {
    const wanted = PROBLEMS[name];
    const { x, steps } = await solved(solver, sparseOf(wanted.A), wave(N), { tolerance: 1e-10, preconditioner });
    await near(x, wanted.x.data, 1e-8);
    assert.ok(Math.abs(steps - wanted.steps) <= 2, `${steps} steps, and SciPy took ${wanted.steps}`);
  });
}

test("A may be a function of any shape, or dense, and the preconditioner a function", async () => {
  const [A, b] = [poisson(N, SIDE), array(wave(N), { shape: [SIDE, SIDE] })];
  function stencil(u) {
    const around = pad(u, 1);
    return expr`4 * ${u} - ${around.slice`:-2, 1:-1`} - ${around.slice`2:, 1:-1`} - ${around.slice`1:-1, :-2`} - ${around.slice`1:-1, 2:`}`;
  }
  const { x } = await cg(stencil, b, { preconditioner: (r) => r });
  assert.deepStrictEqual(x.shape, [SIDE, SIDE]);
  await near(x, PROBLEMS.grid.x.data, 1e-7);
  await holds(b, wave(N));
  // The function always returns the same array.
  const out = zeros(N, { dtype: Float64Array });
  await solved(cg, A, wave(N), undefined, (v) => matmul(A, v, { out }));
  await solved(cg, A, wave(N), { preconditioner: "jacobi" }, A.toDense());
});

test("a first guess saves steps, and b may be 0, tiny or huge", async () => {
  const A = poisson(N, SIDE);
  for (const solver of [cg, gmres]) {
    const x0 = array(PROBLEMS.grid.x.data);
    const { x, steps } = await solved(solver, A, wave(N), { x0 });
    assert.ok(steps === 0 && x !== x0);
    // One that only just misses is improved too.
    const first = await solver(A, wave(N), { tolerance: 1e-3 });
    assert.ok(
      (await solved(solver, A, wave(N), { x0: first.x, tolerance: first.residual * (1 - 2 ** -52) })).steps > 0,
    );
    const none = await solver(A, new Float64Array(N), { x0 });
    await holds(none.x, new Float64Array(N));
    assert.deepStrictEqual([none.steps, none.residual], [0, 0]);
    assert.strictEqual((await solver(fromCoo([], [], [], [0, 0]), [])).x.size, 0);
  }
  for (const scale of [1e-200, 1e200])
    await solved(
      cg,
      A,
      wave(N).map((value) => scale * value),
    );
  await holds((await gmres(diags([4]), [2])).x, [0.5]);
});

test("gmres solves what has no diagonal, in as many steps as it has unknowns", async () => {
  const shift = fromCoo([1, 2, 3, 4, 0], [0, 1, 2, 3, 4], 1);
  assert.strictEqual((await solved(gmres, shift, [1, 0, 0, 0, 0])).steps, 5);
  const b = [1, 0, 0, 0, 0];
  await failed(
    gmres(shift, b, { restart: 3 }),
    shift,
    b,
    "gmres: the residual stops falling at 1.0 of b's length",
    "NO_CONVERGENCE",
  );
  await rejects(gmres(shift, b, { preconditioner: "jacobi" }), "diagonal, which is 0 in row 0", "SINGULAR");
});

test("a multigrid's steps hardly grow with the grid, and it serves gmres and many solves", async () => {
  const options = { tolerance: 1e-10, preconditioner: "multigrid" };
  for (const side of [2, SIDE, 130]) {
    const { steps } = await solved(cg, poisson(side ** 2, side), wave(side ** 2), options);
    assert.ok(steps <= 18, `${steps} steps at ${side}`);
  }
  const flow = sparseOf(PROBLEMS.flow.A);
  for (const A of [flow, flow.T]) assert.ok((await solved(gmres, A, wave(N), options)).steps <= 20);

  const A = poisson(N, SIDE);
  const preconditioner = await multigrid(A);
  const { steps } = await solved(cg, A, wave(N), { preconditioner });
  assert.strictEqual((await solved(cg, A, wave(N), { preconditioner })).steps, steps);
  assert.ok((await residualOf(A, preconditioner(array(wave(N))), wave(N))) < 2);
  preconditioner.destroy();
  throws(() => preconditioner(array(wave(N))), "destroyed", "DESTROYED");
});

test("it also copes with jumps, a stretched grid, a singular matrix, hubs and no couplings", async () => {
  const cases = withScipy(`
n = 48
step = sp.diags([-1., 1], [0, 1], shape=(n - 1, n))
edges = sp.vstack([sp.kron(sp.eye(n), step), sp.kron(step, sp.eye(n))])
jumps = np.where(np.arange(edges.shape[0]) % (n * n - n) // (8 * n) % 2, 1e4, 1)
links = sp.coo_matrix((np.ones(20000), (rng.integers(2000, size=20000), (2000 * rng.random(20000) ** 4).astype(int))), (2000, 2000))
links = links + links.T
answer = [[A, A @ rng.normal(size=A.shape[0])] for A in [
    edges.T @ sp.diags(jumps) @ edges + 1e-3 * sp.eye(n * n), sp.kronsum(line(n), 1e-4 * line(n)), edges.T @ edges,
    sp.diags(links.sum(1).A1 + .01) - links, sp.diags(rng.uniform(1, 9, 50)), line(3000)]]`);
  for (const [at, [A, b]] of cases.entries()) {
    const { steps } = await solved(cg, sparseOf(A), b.data, { preconditioner: "multigrid" });
    assert.ok(steps <= 25, `${steps} steps for number ${at}`);
  }
});

test("it converges where a flow outweighs diffusion", async () => {
  const A = sparseOf(
    withScipy("upwind = line(60) + sp.diags([-3., 3], [-1, 0], shape=(60, 60))\nanswer = sp.kronsum(upwind, upwind)"),
  );
  assert.ok((await solved(gmres, A, wave(3600), { preconditioner: "multigrid" })).steps <= 30);
});

test("cg soon gives up on a singular problem that has no solution, but not on a badly scaled one", async () => {
  const A = sparseOf(withScipy(`answer = grid(${SIDE}) - sp.diags(grid(${SIDE}).sum(1).A1)`));
  for (const preconditioner of [undefined, "multigrid"]) {
    const { code, steps, message } = await cg(A, wave(N), { preconditioner }).catch((error) => error);
    assert.ok(
      ["SINGULAR", "NOT_POSITIVE_DEFINITE"].includes(code) && message.includes("singular") && steps < N,
      message,
    );
  }
  await solved(cg, diags([1, 1e-14]), [1e-7, 1]);
});

test("running out of steps, or of digits, rejects with the best x", async () => {
  const [A, b] = [poisson(N, SIDE), wave(N)];
  for (const solver of [cg, gmres]) {
    const error = await failed(
      solver(A, b, { max: 37 }),
      A,
      b,
      "after 37 steps the residual is still",
      "NO_CONVERGENCE",
    );
    assert.ok(error.steps === 37 && error.residual < 0.01);
    await solved(solver, A, b, { x0: error.x });
    await failed(solver(A, b, { max: 0 }), A, b, "after 0 steps", "NO_CONVERGENCE");
  }
  // The recurrence reaches any tolerance, and the true residual does not.
  const { residual } = await failed(cg(A, b, { tolerance: 1e-20 }), A, b, "Rounding in f64", "NO_CONVERGENCE");
  assert.ok(residual < 1e-13);
});

test("in f32 it says when f64 is needed, and f64 on either side is enough", async () => {
  const [A, b] = [poisson(N, SIDE, SINGLE), Float32Array.from(wave(N))];
  const { x } = await cg(A, b);
  assert.ok(x.dtype === Float32Array && (await residualOf(A, x, b)) < 1.1e-4);
  await rejects(cg(A, b, { tolerance: 1e-10 }), "use f64", "NO_CONVERGENCE");
  await solved(cg, A, wave(N), { preconditioner: "multigrid" });
  await solved(cg, poisson(N, SIDE), b);
});

test("a matrix that is not what the method needs is named", async () => {
  const [A, b] = [poisson(N, SIDE), wave(N)];
  const lopsided = poisson(N, SIDE);
  expr.into(lopsided.values.at(1))`-1.0001`;
  await failed(cg(lopsided, b), lopsided, b, "cg: A is not symmetric. Use gmres", "NOT_SYMMETRIC");
  await rejects(
    cg((v) => matmul(lopsided, v), b),
    "not symmetric",
    "NOT_SYMMETRIC",
  );
  expr.into(lopsided.values.at(1))`-1 - 1e-14`;
  await solved(cg, lopsided, b);

  for (const values of [expr`-${A.values}`, expr`${A.values} > 0 ? 3.5 : -1`]) {
    const other = A.withValues(values);
    for (const preconditioner of [undefined, "jacobi"])
      await failed(
        cg(other, b, { preconditioner }),
        other,
        b,
        "cg: A is not positive definite",
        "NOT_POSITIVE_DEFINITE",
      );
  }
  await failed(
    cg(A, b, { preconditioner: (r) => expr`-${r}` }),
    A,
    b,
    "the preconditioner is not positive definite",
    "NOT_POSITIVE_DEFINITE",
  );

  const singular = diags([1, 2, 0]);
  const { residual } = await failed(gmres(singular, [1, 1, 1]), singular, [1, 1, 1], "since A is singular", "SINGULAR");
  assert.ok(Math.abs(residual - 3 ** -0.5) < 1e-12);
  for (const solver of [cg, gmres]) {
    await rejects(solver(diags([1, Number.NaN]), [1, 1]), "A has NaN or infinity", "NOT_FINITE");
    await rejects(solver(singular, [1, Infinity, 0]), "b has NaN or infinity", "NOT_FINITE");
    await failed(
      solver(A, b, { preconditioner: (r) => expr`${r} * NaN` }),
      A,
      b,
      "the preconditioner has NaN",
      "NOT_FINITE",
    );
  }
});

test("progress is reported, far less often than a step is taken, and a signal stops it", async () => {
  const [A, b] = [poisson(N, SIDE), wave(N)];
  for (const solver of [cg, gmres]) {
    const reports = [];
    const { steps, residual } = await solver(A, b, { onProgress: (report) => reports.push(report) });
    assert.strictEqual(reports.at(-1).steps, steps);
    assert.ok(Math.abs(reports.at(-1).residual / residual - 1) < 0.01 && reports[0].residual > residual);
    assert.ok(reports.length < steps);
    const stopper = new AbortController();
    const options = { signal: stopper.signal, onProgress: () => stopper.abort("enough") };
    await assert.rejects(solver(A, b, options), (reason) => reason === "enough");
    await assert.rejects(solver(A, b, options), (reason) => reason === "enough");
  }
  await assert.rejects(multigrid(A, { signal: AbortSignal.abort("no") }), (reason) => reason === "no");
});

test("a solve leaves only its x behind, however it ends", async () => {
  const [A, b] = [poisson(49, 7), array(wave(49))];
  const stop = () => assert.fail("stop");
  async function rounds() {
    for (let round = 0; round < 4; round++) {
      for (const options of [
        { preconditioner: "multigrid" },
        { max: 2 },
        { preconditioner: "jacobi", onProgress: stop },
      ]) {
        for (const solver of [cg, gmres]) (await solver(A, b, options).catch((error) => error)).x?.destroy();
      }
    }
  }
  const live = new Set();
  const { Storage } = await import("../../dist/library.js");
  const { watch, handOver } = Storage.prototype;
  await cg(A, b);
  Object.assign(Storage.prototype, {
    watch() {
      if (!this.isDestroyed) live.add(this);
      return watch.call(this);
    },
    handOver() {
      live.delete(this);
      return handOver.call(this);
    },
  });
  await rounds().finally(() => Object.assign(Storage.prototype, { watch, handOver }));
  assert.strictEqual(live.size, 0);
});

slowTest("complex systems, and gmres and a multigrid in f32", async () => {
  const cases = withScipy(`
n = 12
twist = sp.diags([.3j], [1], shape=(n * n, n * n))
b = rng.normal(size=n * n) + 1j * rng.normal(size=n * n)
answer = [[A, b, spl.spsolve(A.tocsc().astype(complex), b)] for A in [grid(n) + sp.eye(n * n) + twist + twist.conj().T, grid(n) + twist, grid(n)]]`);
  for (const [at, [solver, preconditioner]] of [[cg, "jacobi"], [gmres], [cg, "multigrid"]].entries()) {
    const [A, b, x] = cases[at];
    await near((await solver(sparseOf(A), denseOf(b), { tolerance: 1e-12, preconditioner })).x, x.data, 1e-10);
  }
  const [A, b] = [sparseOf(PROBLEMS.flow.A, SINGLE), Float32Array.from(wave(N))];
  for (const preconditioner of [undefined, "multigrid"])
    assert.ok((await residualOf(A, (await gmres(A, b, { preconditioner })).x, b)) < 1.1e-4);
});

test("mistakes are named", async () => {
  const [A, b] = [poisson(3), [1, 2, 3]];
  await rejects(cg(fromCoo([0], [1], [1]), [1]), "cg: A must be square; received shape [1, 2]", "INVALID_ARGUMENT");
  await rejects(cg([[1]], [1]), "A must be a sparse matrix, a GPU matrix or a function");
  await rejects(cg(A, [1, 2]), "b must have 3 elements");
  await rejects(cg(A, ones([3, 2])), "Solve for each column in turn");
  await rejects(cg(A, b, { x0: [1] }), "x0 must have the shape of b");
  await rejects(cg(A, b, { rtol: 1e-3 }), "there is no option 'rtol'");
  await rejects(cg(A, b, { tolerance: 0 }), "tolerance must be a number between 0 and 1");
  await rejects(cg(A, b, { max: 1.5 }), "max must be an integer");
  await rejects(cg(A, b, { preconditioner: "ilu" }), "preconditioner must be 'jacobi', 'multigrid' or a function");
  await rejects(
    cg((v) => v, b, { preconditioner: "jacobi" }),
    "needs A's elements",
  );
  await rejects(cg(A.toDense(), b, { preconditioner: "multigrid" }), "a multigrid needs a sparse matrix");
  await rejects(
    cg(async (v) => v, b),
    "A must not be async",
  );
  await rejects(
    cg(() => ones(2), b),
    "A must return the shape that it is given, [3]; received [2]",
  );
  await rejects(gmres(A, b, { restart: 0 }), "gmres: restart must not be 0");
  await rejects(multigrid(diags([1, 0, 1])), "diagonal, which is 0 in row 1", "SINGULAR");
  await rejects(multigrid(diags([1, Number.NaN, 1])), "NaN or infinity", "NOT_FINITE");
  await rejects(
    record(A.device, () => void cg(A, b).catch(() => {})),
    "cg needs the host",
  );
});
