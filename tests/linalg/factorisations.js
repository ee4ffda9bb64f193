// The five factorisations in one precision: across the edges of blocks, on hard spectra, and at the ends of the range.

import assert from "node:assert";
import { test } from "node:test";
import { init } from "ferroblas";
import { linalg, zeros } from "ferroblas/math";
import { check, drawFor, JUDGES, SMALL_BLOCKS } from "../support/factorisations.js";
import * as M from "../support/matrices.js";
import { seeded } from "../support/random.js";
import { slowTest } from "../support/slow.js";

const range = (n, value) => Array.from({ length: n }, (_, i) => value(i));
const square = (...orders) => orders.map((n) => [n, n]);
const OBLONG = [
  [1, 5],
  [7, 1],
  [13, 6],
  [6, 13],
  [64, 33],
  [70, 3],
  [2, 90],
  [131, 40],
  [35, 100],
  [1100, 17],
];

/** Of n magnitudes. */
const SPECTRA = {
  clustered: (n, epsilon) => range(n, (i) => 1 + (i % 3) * epsilon * i),
  "one large": (n, epsilon) => range(n, (i) => (i === 0 ? 1 : epsilon)),
  graded: (n, epsilon) => range(n, (i) => epsilon ** ((1.5 * i) / n)),
  "two values": (n) => range(n, (i) => 1 + (i % 2)),
  "rank 3": (n) => range(n, (i) => (i < 3 ? i + 1 : 0)),
};

/** Hermitian matrices that are hard as they stand. */
const PATTERNS = {
  zeros: () => 0,
  identity: (i, j) => Number(i === j),
  ones: () => 1,
  "glued Wilkinson": (i, j) =>
    i === j ? Math.abs((i % 11) - 5) : Math.abs(i - j) === 1 ? (Math.max(i, j) % 11 ? 1 : 1e-7) : 0,
  Hilbert: (i, j) => 1 / (1 + i + j),
  "graded elements": (i, j) => 0.6 ** (i + j) * Math.cos(i * j),
  exchange: (i, j) => Number((i ^ 1) === j),
};

export function testFactorisations(dtype) {
  const epsilon = M.epsilonOf(dtype);
  // `npm test` has each kernel in each precision, through the tests near the ends of the range. Complex numbers get no more
  // there, and f64 gets no large matrices, since a software adapter takes minutes over those.
  const realTest = M.isComplex(dtype) ? slowTest : test;
  const largeTest = dtype === "Float32Array" ? test : slowTest;
  for (const name of Object.keys(JUDGES)) {
    const isSquare = name === "cholesky" || name === "eigh";
    const run = async (random, shapes, more) => {
      for (const [rows, cols] of shapes.filter(([rows, cols]) => rows === cols || !isSquare))
        await check(await init(), name, dtype, drawFor(name, random, dtype, rows, cols), more);
    };

    largeTest(`${name} of ${dtype} at each edge of its kernels and panels`, () =>
      run(seeded(name), [...square(1, 2, 3, 4, 5, 17, 32, 33, 63, 64, 65, 96, 97, 129), ...OBLONG]),
    );

    realTest(`${name} of ${dtype} in small blocks`, () =>
      run(seeded(name), [...square(4, 5, 7, 8, 9, 12, 13, 25, 67), ...OBLONG.slice(2, 6)], { choices: SMALL_BLOCKS }),
    );

    if (name === "lu") {
      largeTest(`lu of ${dtype} with its panels in registers, and a column at a time`, async () => {
        for (const registers of [0, 32, 128])
          await run(
            seeded(name),
            [
              [70, 70],
              [300, 37],
              [600, 20],
            ],
            { choices: { "linalg.registers": registers } },
          );
      });
    }

    realTest(`${name} of ${dtype} in any layout, and of batches`, async () => {
      const [device, random] = [await init(), seeded(name)];
      for (const placement of ["turned", "inset"]) {
        await run(
          random,
          [
            [3, 3],
            [66, 66],
            [66, 5],
          ],
          { placement },
        );
        for (const [count, n, choices] of [
          [37, 3],
          [3, 17],
          [3, 13, SMALL_BLOCKS],
        ]) {
          const batch = range(count, (i) => M.scaled(drawFor(name, random, dtype, n, isSquare ? n : n - 1), 4 ** i));
          await check(device, name, dtype, batch, { placement, choices });
        }
      }
      await run(random, square(5), { choices: { "linalg.staged": 0 } });
    });

    test(`${name} of ${dtype} near the ends of the range`, async () => {
      for (const power of dtype.includes("32") ? [-122, 120] : [-1018, 1016])
        for (const choices of [{}, SMALL_BLOCKS])
          await run(
            seeded(name),
            [
              [13, 13],
              [13, 6],
            ],
            { scale: 2 ** power, choices },
          );
    });

    if (name === "cholesky") continue;
    largeTest(`${name} of ${dtype} that is clustered, graded or of low rank`, async () => {
      const [device, random] = [await init(), seeded(name)];
      // LU of a singular matrix is no failure if there is an `info`.
      const options = name === "lu" ? { info: zeros(1, { dtype: Uint32Array }) } : undefined;
      for (const n of [32, 64, 77]) {
        for (const [kind, spectrum] of Object.entries(SPECTRA)) {
          const values = spectrum(n, epsilon);
          const A = isSquare
            ? M.withEigenvalues(
                random,
                dtype,
                values.map((value, i) => (i % 5 === 4 ? -value : value)),
              )
            : M.withSingularValues(random, dtype, n, n, values);
          await check(device, name, dtype, A, { kind, options });
        }
        for (const [kind, element] of Object.entries(PATTERNS))
          await check(device, name, dtype, M.matrix(n, n, element), { kind, options });
      }
    });
  }

  realTest(`cholesky of ${dtype} keeps each row of a graded matrix to its own precision`, async () => {
    for (const n of [17, 70]) {
      const plain = M.rounded(drawFor("cholesky", seeded(n), dtype, n), dtype);
      const weight = (i) => 2 ** (((i * 7) % 90) - 45);
      const graded = M.mapped(plain, (value, i, j) => value.map((x) => x * weight(i) * weight(j)));
      const L = await M.download(linalg.cholesky(M.upload(await init(), dtype, graded).array));
      const level = M.mapped(L, (value, i) => value.map((x) => x / weight(i)));
      M.close(M.product(level, M.adjoint(level)), plain, dtype, `order ${n}`);
    }
  });

  realTest(`the full qr and svd of ${dtype}, and the values alone`, async () => {
    const [device, random] = [await init(), seeded("full")];
    for (const [rows, cols] of [
      [7, 3],
      [3, 7],
      [80, 66],
    ]) {
      const values = range(Math.min(rows, cols), (i) => 100 - i);
      const A = M.withSingularValues(random, dtype, rows, cols, values);
      for (const name of ["qr", "svd"]) await check(device, name, dtype, A, { options: { full: true } });
      const { array } = M.upload(device, dtype, A);
      const { U, Vh } = linalg.svd(array, { full: true });
      assert.deepStrictEqual([U.shape, Vh.shape, linalg.qr(array, { full: true }).Q.shape], square(rows, cols, rows));
      const known = M.matrix(values.length, 1, (i) => values[i]);
      M.close(await M.download(linalg.svdvals(array)), known, dtype, "svdvals");
      const H = M.upload(
        device,
        dtype,
        M.withEigenvalues(
          random,
          dtype,
          values.map((value) => -value),
        ),
      ).array;
      M.close(await M.download(linalg.eigvalsh(H)), M.scaled(known, -1), dtype, "eigvalsh");
    }
  });
}
