// The functions that read one triangle find it by themselves, in one precision.

import assert from "node:assert";
import { test } from "node:test";
import { init } from "ferroblas";
import { linalg, zeros } from "ferroblas/math";
import { holds, rejects } from "../support/expect.js";
import { drawFor, SMALL_BLOCKS, withChoices } from "../support/factorisations.js";
import * as M from "../support/matrices.js";
import { seeded } from "../support/random.js";

const [lowerOf, upperOf] = [(A) => M.part(A, (i, j) => i >= j), (A) => M.part(A, (i, j) => i <= j)];
const withElement = (A, row, col, change) =>
  M.mapped(A, (value, i, j) => (i === row && j === col ? change(value) : value));

export function testTriangles(dtype) {
  for (const [n, choices] of [
    [5, {}],
    [14, SMALL_BLOCKS],
  ]) {
    async function setUp() {
      const [device, random] = [await init(), seeded("triangles")];
      const call = (name, ...args) => {
        const given = args.map((one) => (one.re || one[0] ? M.upload(device, dtype, one).array : one));
        return withChoices(device, choices, () => linalg[name](...given));
      };
      return {
        call,
        S: M.rounded(drawFor("cholesky", random, dtype, n), dtype),
        b: M.rounded(M.drawn(random, dtype, n, 2), dtype),
      };
    }

    test(`cholesky and eigvalsh of ${n} × ${n} ${dtype} take a symmetric matrix or either triangle, and no other`, async () => {
      const { call, S } = await setUp();
      const rounded = withElement(S, 1, 3, (value) => value.map((part) => part * (1 + 8 * M.epsilonOf(dtype))));
      const [lopsided, withNaN] = [([re, im]) => [re + 0.1, im], () => Number.NaN].map((change) =>
        withElement(S, 1, 3, change),
      );
      const bad = [
        lopsided,
        withNaN,
        ...(M.isComplex(dtype) ? [withElement(lowerOf(S), 2, 2, ([re]) => [re, 1])] : []),
      ];
      for (const name of ["cholesky", "eigvalsh"]) {
        const wanted = [...(await call(name, S, { lower: true }).toArray())];
        const info = zeros(4 + bad.length, { dtype: Uint32Array });
        const found = await call(name, [S, lowerOf(S), upperOf(S), rounded, ...bad], { info }).toArray();
        assert.deepStrictEqual(found.slice(0, 4), Array(4).fill(wanted), name);
        await holds(info, [0, 0, 0, 0, ...bad.map(() => n + 2)]);
        await rejects(call(name, lopsided).read(), "pass { lower: true } or { lower: false }", "NOT_SYMMETRIC");
        assert.deepStrictEqual(await call(name, M.adjoint(withNaN), { lower: false }).toArray(), wanted);
      }
    });

    test(`the solvers find the triangle of ${n} × ${n} ${dtype} that has the numbers, in each matrix`, async () => {
      const { call, S, b } = await setUp();
      const L = await M.download(call("cholesky", S));
      const triangles = [L, M.adjoint(L), M.part(L, (i, j) => i === j)];
      const solves = async (A, found) => {
        const x = await M.download(found);
        M.close(M.product(A, x), b, dtype, "the residual", M.norm(A) * M.norm(x));
      };
      const [direct, twice] = [call("solveTriangular", triangles, b), call("choleskySolve", triangles.slice(0, 2), b)];
      for (const [at, A] of triangles.entries()) await solves(A, direct.at(at));
      for (const at of [0, 1]) await solves(S, twice.at(at));
      await solves(
        M.mapped(L, (value, i, j) => (i === j ? 1 : value)),
        call("solveTriangular", L, b, { unit: true }),
      );
      await solves(upperOf(S), call("solveTriangular", S, b, { lower: false }));
      for (const name of ["solveTriangular", "choleskySolve"])
        await rejects(call(name, S, b).read(), `${name}: the matrix is not triangular`, "NOT_TRIANGULAR");
      await rejects(
        call(
          "solveTriangular",
          withElement(L, 1, 1, () => 0),
          b,
        ).read(),
        "column 1 is zero",
        "SINGULAR",
      );
    });
  }
}
