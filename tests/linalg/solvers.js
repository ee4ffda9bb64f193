// What is solved with the factorisations, in one precision.

import assert from "node:assert";
import { test } from "node:test";
import { init } from "ferroblas";
import { linalg } from "ferroblas/math";
import { drawFor, resultsOf, SMALL_BLOCKS, withChoices } from "../support/factorisations.js";
import * as M from "../support/matrices.js";
import { place } from "../support/placed.js";
import { seeded } from "../support/random.js";
import { slowTest } from "../support/slow.js";

const { adjoint, close, download, norm, product, scaled } = M;
const range = (n, value) => Array.from({ length: n }, (_, i) => value(i));

/** A triangle that is not nearly singular, with NaN where it must not be read. */
const triangular = (lower, unit) => ({
  draw: (random, dtype, n) =>
    M.mapped(scaled(M.drawn(random, dtype, n, n), 2 / n), (value, i, j) =>
      i === j ? (unit ? 1 : [2 + value[0], value[1]]) : i > j === lower ? value : 0,
    ),
  hide: (i, j) => (i === j ? unit : i > j !== lower),
  solve: (A, B, options) => linalg.solveTriangular(A, B, { lower, unit, ...options }),
  isScalable: !unit,
});

const general = { draw: (random, dtype, n) => M.drawn(random, dtype, n, n), isScalable: true };
const SOLVERS = {
  solve: { ...general, solve: linalg.solve },
  luSolve: { ...general, solve: (A, B, options) => linalg.luSolve(linalg.lu(A), B, options) },
  choleskySolve: {
    draw: (...args) => drawFor("cholesky", ...args),
    hide: (i, j) => i < j,
    solve: (A, B, options) => linalg.choleskySolve(linalg.cholesky(A, { lower: true }), B, options),
    isScalable: true,
  },
  "solveTriangular, lower": triangular(true, false),
  "solveTriangular, upper and unit": triangular(false, true),
};

export function testSolvers(dtype) {
  const isSingle = dtype.includes("32");
  const realTest = M.isComplex(dtype) ? slowTest : test;
  const ends = isSingle ? [2 ** -120, 2 ** 118] : [2 ** -1016, 2 ** 1014];
  const exact = (A, scale = 1) => scaled(M.rounded(scaled(A, scale), dtype), 1 / scale);
  const solves = (A, X, B, label) => close(product(A, X), B, dtype, label, norm(A) * norm(X), A.cols);

  for (const [name, { draw, hide, solve, isScalable }] of Object.entries(SOLVERS)) {
    const hidden = (A) => M.mapped(A, (value, i, j) => (hide?.(i, j) ? Number.NaN : value));

    realTest(`${name} of ${dtype} has a small residual, into an array among canaries`, async () => {
      const [device, random] = [await init(), seeded(name)];
      const cases = [
        [1, 1],
        [5, 3],
        [64, 2],
        [5, 70],
        [17, 70],
        [67, 1],
        [150, 9, "turned"],
        [13, 5, "inset"],
      ];
      for (const scale of isScalable ? ends : [])
        cases.push([13, 2, "plain", scale], [13, 2, "plain", scale, SMALL_BLOCKS]);
      for (const [n, columns, placement = "plain", scale = 1, choices = {}] of cases) {
        const [A, B] = [draw(random, dtype, n), M.drawn(random, dtype, n, columns)].map((one) => exact(one, scale));
        const [a, b] = [hidden(A), B].map((one) => M.upload(device, dtype, scaled(one, scale), placement).array);
        const out = place(device, { dtype, shape: [n, columns] }, placement);
        assert.strictEqual(
          withChoices(device, choices, () => solve(a, b, { out: out.array })),
          out.array,
        );
        solves(A, await download(out.array), B, `${name} ${n} × ${columns} times ${scale}`);
        await out.read();
      }
    });

    test(`${name} of ${dtype} broadcasts batches, matrices and vectors`, async () => {
      const [device, random] = [await init(), seeded(name)];
      const [As, Bs] = [
        range(3, () => exact(draw(random, dtype, 5))),
        range(3, () => exact(M.drawn(random, dtype, 5, 2))),
      ];
      const [a, b] = [As.map(hidden), Bs].map((batch) => M.upload(device, dtype, batch).array);
      for (const choices of [{}, SMALL_BLOCKS]) {
        for (const [left, right, shape, system] of [
          [a, b, [3, 5, 2], (i) => [As[i], Bs[i]]],
          [a.at(1), b, [3, 5, 2], (i) => [As[1], Bs[i]]],
          [a, b.at(2), [3, 5, 2], (i) => [As[i], Bs[2]]],
          [a, b.at(2).column(0), [3, 5], (i) => [As[i], M.block(Bs[2], 5, 1)]],
        ]) {
          const X = withChoices(device, choices, () => solve(left, right));
          assert.deepStrictEqual(X.shape, shape);
          for (let i = 0; i < 3; i++)
            solves(system(i)[0], (await resultsOf(X, i)).result, system(i)[1], `${name} ${shape}`);
        }
      }
    });
  }

  test(`inv of ${dtype}, in place too`, async () => {
    for (const n of [1, 4, 33, 70]) {
      const A = exact(M.drawn(seeded(n), dtype, n, n));
      const { array } = M.upload(await init(), dtype, A);
      solves(A, await download(linalg.inv(array)), M.eye(n), `inv ${n}`);
      solves(A, await download(linalg.inv(array, { out: array })), M.eye(n), `inv ${n} in place`);
    }
  });

  test(`det and slogdet of ${dtype}, where the determinant is beyond the range too`, async () => {
    const device = await init();
    for (const [n, scale] of [
      [1, 1],
      [4, 1],
      [70, 1],
      [5, ends[0]],
      [70, ends[1]],
    ]) {
      // Reflections have a determinant of −1, and there are six of them.
      const values = range(n, (i) => (i % 2 ? 0.75 : 1.5));
      const turn = M.isComplex(dtype) ? [0.6, -0.8] : [-1, 0];
      const A = product(
        M.withSingularValues(seeded(n), dtype, n, n, values),
        M.diagonal([turn, ...range(n - 1, () => 1)]),
      );
      const { array } = M.upload(device, dtype, scaled(A, scale));
      const logarithm = values.reduce((sum, value) => sum + Math.log(value), n * Math.log(scale));
      const { sign, logAbs } = await resultsOf(linalg.slogdet(array));
      close(sign, M.diagonal([turn]), dtype, `sign ${n}`, 1, n);
      close(logAbs, M.diagonal([logarithm]), dtype, `logAbs ${n}`, 1 + Math.abs(logarithm), n);
      const wanted = scaled(M.diagonal([turn]), Math.exp(logarithm));
      if (scale === 1) close(await download(linalg.det(array)), wanted, dtype, `det ${n}`, norm(wanted), n);
    }
    const batch = [
      M.matrix(
        2,
        2,
        (i, j) =>
          [
            [1, 2],
            [3, 4],
          ][i][j],
      ),
      M.matrix(2, 2, () => 49),
      M.eye(2),
    ];
    const { array } = M.upload(device, dtype, batch);
    close(
      await download(linalg.det(array)),
      M.matrix(3, 1, (i) => [-2, 0, 1][i]),
      dtype,
      "a batch",
    );
    const { sign, logAbs } = await resultsOf(linalg.slogdet(array));
    assert.deepStrictEqual([...sign.re, ...logAbs.re.slice(1)], [-1, 0, 1, -Infinity, 0]);
  });

  realTest(`lstsq, pinv and matrixRank of ${dtype}, of any shape and rank`, async () => {
    const [device, random] = [await init(), seeded("least")];
    const cases = [
      [9, 4, 4],
      [4, 9, 4],
      [9, 5, 2],
      [5, 5, 3],
      [300, 7, 6],
      [70, 80, 50],
      [9, 4, 3, ends[0]],
      [9, 4, 3, ends[1]],
    ];
    for (const [rows, cols, rank, scale = 1] of cases) {
      // With the same reflections, the reciprocal values give the adjoint of the pseudo-inverse.
      const built = (value) =>
        M.withSingularValues(
          seeded(rows),
          dtype,
          rows,
          cols,
          range(Math.min(rows, cols), (i) => (i < rank ? value(i) : 0)),
        );
      const [A, inverse] = [built((i) => 1 + i / rank), adjoint(built((i) => 1 / (1 + i / rank)))];
      const B = exact(M.drawn(random, dtype, rows, 3), scale);
      const [a, b] = [A, B].map((one) => M.upload(device, dtype, scaled(one, scale)).array);
      const label = `${rows} × ${cols} of rank ${rank}`;
      assert.strictEqual(await linalg.matrixRank(a).item(), rank, label);
      close(scaled(await download(linalg.pinv(a)), scale), inverse, dtype, `pinv ${label}`);
      close(
        await download(linalg.lstsq(a, b)),
        product(inverse, B),
        dtype,
        `lstsq ${label}`,
        norm(B),
        Math.max(rows, cols),
      );
      close(
        await download(linalg.lstsq(a, b.column(0))),
        M.block(product(inverse, B), cols, 1),
        dtype,
        label,
        norm(B),
        rows + cols,
      );
    }
    const { array } = M.upload(device, dtype, [M.diagonal([4, 1, 0.01]), M.diagonal([0, 0, 0]), M.eye(3)]);
    assert.deepStrictEqual(await linalg.matrixRank(array, { rcond: 0.1 }).toArray(), [2, 0, 3]);
    const cut = linalg.pinv(array, { rcond: 0.1 });
    for (const [i, values] of [
      [0.25, 1, 0],
      [0, 0, 0],
      [1, 1, 1],
    ].entries())
      close(await download(cut.at(i)), M.diagonal(values), dtype, "rcond");
  });
}
