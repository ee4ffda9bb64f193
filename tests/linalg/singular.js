// Tells singular matrices from badly scaled ones, in one precision.

import assert from "node:assert";
import { test } from "node:test";
import { init } from "ferroblas";
import { linalg, ones, zeros } from "ferroblas/math";
import { rejects } from "../support/expect.js";
import { SMALL_BLOCKS, withChoices } from "../support/factorisations.js";
import * as M from "../support/matrices.js";
import { seeded } from "../support/random.js";

const range = (n, value) => Array.from({ length: n }, (_, i) => value(i));
const hilbert = (n) => M.matrix(n, n, (i, j) => 1 / (i + j + 1));
const rescaled = (A, rows, cols) => M.mapped(A, (value, i, j) => value.map((part) => part * rows[i] * cols[j]));

export function testSingular(dtype) {
  const isSingle = dtype.includes("32");
  /** The order, and how many matrices. The last goes through the kernels for large ones. */
  const SIZES = [
    [3, 500],
    [4, 300],
    [13, 300],
    ...(dtype === "Float32Array" ? [[60, 200]] : []),
    [14, 100, SMALL_BLOCKS],
  ];

  /** Integers, with some zeros if `isSparse`, and one row that is a combination of others. */
  function dependent(random, n, isSparse) {
    const whole = (most) => (isSparse && random.word() % 2 ? 0 : (random.word() % (2 * most + 1)) - most);
    const integers = (rows, cols, most) =>
      M.matrix(rows, cols, () => [whole(most), M.isComplex(dtype) ? whole(most) : 0]);
    const [others, place] = [integers(n - 1, n, 9), random.word() % n];
    const row = M.product(integers(1, n - 1, 3), others);
    return M.matrix(n, n, (i, j) => (i === place ? M.at(row, 0, j) : M.at(others, i - Number(i > place), j)));
  }

  async function statuses(name, matrices, choices = {}) {
    const device = await init();
    const [A, info] = [M.upload(device, dtype, matrices).array, zeros(matrices.length, { dtype: Uint32Array })];
    const B = name === "solve" ? [ones(A.rows)] : [];
    const result = withChoices(device, choices, () => linalg[name](A, ...B, { info }));
    return { result, failed: [...(await info.read())].filter(Boolean).length };
  }

  test(`99 % of ${dtype} matrices with a dependent row fail, scaled or not`, async (t) => {
    const random = seeded("dependent");
    const scales = (n) => range(n, () => 10 ** random.between(-6, 6));
    for (const [n, count, choices] of SIZES) {
      const matrices = range(count, (at) => dependent(random, n, at % 3 === 0));
      const grams = matrices.map((A) => M.hermitian(M.product(A, M.adjoint(A))));
      const kinds = [
        ...["solve", "inv", "lu"].map((name) => [name, matrices]),
        ["solve", matrices.map((A) => rescaled(A, scales(n), scales(n)))],
        ["cholesky", grams],
        ["cholesky", grams.map((A) => ((units) => M.hermitian(rescaled(A, units, units)))(scales(n)))],
      ];
      const shares = [];
      for (const [name, given] of kinds) shares.push((await statuses(name, given, choices)).failed / count);
      t.diagnostic(`${n} × ${n}: ${shares.map((share) => share.toFixed(3))}`);
      assert.ok(Math.min(...shares) >= 0.99, `${n} × ${n}: ${shares}`);
    }
  });

  test(`no well-conditioned ${dtype} matrix fails, however its rows and columns are scaled`, async () => {
    const random = seeded("scaled");
    const reach = isSingle ? 15 : 140;
    for (const [n, count, choices] of SIZES) {
      const patterns = [() => true, (i, j) => Math.abs(i - j) < 2, (i, j) => i >= j, () => random.word() % n < 2];
      const cases = range(count / 5, (at) => {
        const noise = M.part(M.scaled(M.drawn(random, dtype, n, n), 1 / n), patterns[at % 4]);
        const [dominant, shift] = [M.minus(M.scaled(M.eye(n), 2), noise), at % 5];
        const B = M.matrix(n, n, (i, j) => M.at(dominant, (i + shift) % n, j));
        const [rows, cols] = [1, 2].map((bit) =>
          range(n, () => (((at % 3) + 1) & bit ? 10 ** random.between(-reach, reach) : 1)),
        );
        return { B, rows, cols };
      });
      const matrices = cases.map(({ B, rows, cols }) => rescaled(B, rows, cols));
      for (const name of ["solve", "lu"])
        assert.strictEqual((await statuses(name, matrices, choices)).failed, 0, `${name} of ${n}`);
      const { result, failed } = await statuses("inv", matrices, choices);
      assert.strictEqual(failed, 0, `inv of ${n}`);
      for (const [at, { B, rows, cols }] of cases.entries()) {
        const inverse = rescaled(await M.download(result.at(at)), cols, rows);
        M.close(M.product(B, inverse), M.eye(n), dtype, `matrix ${at} of ${n} × ${n}`, 4 * n);
      }
    }
  });

  test(`Hilbert's matrix in ${dtype} fails just when no digit is left, and info leaves its numbers readable`, async () => {
    const device = await init();
    const [solvable, hopeless] = isSingle ? [5, 9] : [10, 15];
    for (const name of ["inv", "cholesky"]) {
      assert.strictEqual((await statuses(name, [hilbert(solvable)])).failed, 0, name);
      assert.strictEqual((await statuses(name, [hilbert(hopeless)])).failed, 1, name);
    }
    assert.ok(Math.abs(M.at(await M.download((await statuses("inv", [hilbert(hopeless)])).result.at(0)), 0, 0)[0]) > 1);
    const counting = M.upload(
      device,
      dtype,
      M.matrix(3, 3, (i, j) => 3 * i + j + 1),
    ).array;
    await rejects(
      linalg.inv(counting).read(),
      "inv: the matrix is singular: the pivot in column 2 is zero, or only rounding",
      "SINGULAR",
    );
  });

  test(`rows of ${dtype} at both ends of the range keep their determinant and their solution`, async () => {
    const device = await init();
    const scale = 2 ** (isSingle ? 70 : 700);
    for (const [n, choices] of [
      [2, {}],
      [6, SMALL_BLOCKS],
    ]) {
      const B = M.matrix(n, n, (i, j) => (i < 2 && j < 2 ? 2 * i + j + 1 : Number(i === j)));
      const [rows, x] = [range(n, (i) => [scale, 1 / scale][i] ?? 1), M.matrix(n, 1, (i) => i + 1)];
      const up = (matrix) =>
        M.upload(
          device,
          dtype,
          rescaled(
            matrix,
            rows,
            range(n, () => 1),
          ),
        ).array;
      const [det, found, { LU }] = withChoices(device, choices, () => [
        linalg.det(up(B)),
        linalg.solve(up(B), up(M.product(B, x))),
        linalg.lu(up(B)),
      ]);
      M.close(
        await M.download(det),
        M.matrix(1, 1, () => -2),
        dtype,
        "det",
      );
      M.close(await M.download(found), x, dtype, "solve");
      await rejects(LU.read(), "lu: the matrix has rows so different in scale", "OUT_OF_RANGE");
      // Nearer together, L fits.
      rows.splice(0, 2, Math.sqrt(Math.sqrt(1 / scale)), 2 ** 17);
      const again = withChoices(device, choices, () => linalg.luSolve(linalg.lu(up(B)), up(M.product(B, x))));
      M.close(await M.download(again), x, dtype, "luSolve");
    }
  });
}
