// eig and eigvals, against NumPy's values and by their residuals.

import assert from "node:assert";
import { test } from "node:test";
import { init, record } from "ferroblas";
import { array, expr, linalg, scope, take, zeros } from "ferroblas/math";
import { rejects } from "../support/expect.js";
import * as M from "../support/matrices.js";
import { withNumpy } from "../support/numpy.js";
import { seeded } from "../support/random.js";

const range = (n, value) => Array.from({ length: n }, (_, i) => value(i));
const listed = (rows) => M.matrix(rows.length, rows.length, (i, j) => rows[i][j]);
const jordan = (n, value) => M.matrix(n, n, (i, j) => (i === j ? value : Number(j === i + 1)));
/** D⁻¹AD, which has the same eigenvalues. */
const inUnits = (A, units) => M.mapped(A, (value, i, j) => value.map((part) => (part / units[i]) * units[j]));

function companion(roots) {
  const times = (factors, root) => [...factors, 0].map((factor, at) => factor - root * (factors[at - 1] ?? 0));
  const factors = roots.reduce(times, [1]);
  return M.matrix(roots.length, roots.length, (i, j) => (i === 0 ? -factors[j + 1] : Number(i === j + 1)));
}

/** Each with how far a value may be from NumPy's, as a share of the largest. In f32 there is its rounding too. */
function casesOf(dtype) {
  const random = seeded(dtype);
  const [drawn, reach] = [(n) => M.drawn(random, dtype, n, n), dtype.includes("32") ? 15 : 140];
  const turn = listed([
    [0.6, 0.8, 0],
    [-0.48, 0.36, 0.8],
    [0.64, -0.48, 0.6],
  ]);
  return [
    ...[1, 2, 3, 17, 90].map((n) => [`a random matrix of order ${n}`, drawn(n), 1e-12]),
    ["zeros", M.matrix(3, 3, () => 0), 0],
    [
      "a rotation",
      listed([
        [0, -1],
        [1, 0],
      ]),
      1e-15,
    ],
    ["a cycle", M.matrix(12, 12, (i, j) => Number(j === (i + 1) % 12)), 1e-14],
    ["a Jordan block", jordan(6, 2), 0],
    ["a long nilpotent one", M.adjoint(jordan(40, 0)), 0],
    // A triple value moves by the cube root of a rounding error.
    ["a defective matrix", M.product(turn, jordan(3, 2), M.adjoint(turn)), 1e-4],
    [
      "another",
      listed([
        [1, 1],
        [-1, 3],
      ]),
      1e-7,
    ],
    [
      "a badly scaled matrix",
      inUnits(
        drawn(9),
        range(9, () => 10 ** random.between(-reach, reach)),
      ),
      1e-12,
    ],
    ["a huge one", M.scaled(drawn(5), 100 ** reach), 1e-13],
    ["a tiny one", M.scaled(drawn(5), 0.01 ** reach), 1e-13],
    ["the companion of roots 1 to 10", companion(range(10, (at) => at + 1)), 1e-8],
    ["that of roots far apart", companion([1e-6, 1e-3, 1, 1e3, 1e6]), 1e-14],
    ["that of a double root", companion([3, 3, -1]), 1e-7],
  ].map(([label, A, share]) => ({ label, A: M.rounded(A, dtype), share }));
}

function numpyValues(matrices) {
  const given = JSON.stringify(matrices.map(({ rows, re, im }) => [rows, [...re], [...im]]));
  const script = `
matrices = [(re + 1j * np.array(im) if any(im) else np.array(re)).reshape(int(n), -1) for n, re, im in json.load(open(0), parse_int=float)]
print(json.dumps([[[z.real, z.imag] for z in np.linalg.eigvals(A).astype(complex)] for A in matrices]))`;
  return withNumpy(script, given);
}

/** They may come in any order. */
function sameValues(found, wanted, share, label) {
  const [left, size] = [range(found.rows, (k) => M.at(found, k, 0)), Math.max(...wanted.map((z) => Math.hypot(...z)))];
  assert.strictEqual(left.length, wanted.length, label);
  for (const [re, im] of wanted) {
    const gaps = left.map((z) => Math.hypot(z[0] - re, z[1] - im));
    const gap = Math.min(...gaps);
    assert.ok(gap <= share * size, `${label}: the nearest to ${[re, im]} is ${gap} away`);
    left.splice(gaps.indexOf(gap), 1);
  }
}

function checkVectors(A, values, V, dtype, label) {
  const unit = 1 / (Math.max(...A.re.map(Math.abs), ...A.im.map(Math.abs)) || 1);
  const [own, D] = [M.scaled(A, unit), M.matrix(A.rows, A.rows, (i, j) => (i === j ? M.at(values, i, 0) : 0))];
  M.close(M.product(own, V), M.product(V, M.scaled(D, unit)), dtype, label, 4 * M.norm(own));
  for (let col = 0; col < V.cols; col++) {
    const length = M.norm(M.part(V, (_, j) => j === col));
    assert.ok(Math.abs(length - 1) < 8 * M.epsilonOf(dtype), `${label}: column ${col} has the length ${length}`);
  }
}

for (const dtype of M.TYPES) {
  const [complex, rounding] = dtype.includes("32") ? ["Complex32Array", M.epsilonOf(dtype)] : ["Complex64Array", 0];

  test(`eig and eigvals of ${dtype} give NumPy's values, and vectors that fit them`, async () => {
    const [device, cases] = [await init(), casesOf(dtype)];
    const wanted = numpyValues(cases.map(({ A }) => A));
    for (const [at, { label, A, share }] of cases.entries()) {
      const given = M.upload(device, dtype, A);
      const [{ values, vectors }, alone] = await Promise.all([linalg.eig(given.array), linalg.eigvals(given.array)]);
      for (const result of [values, vectors, alone])
        assert.ok(result.dtype.name === complex && result.device === device);
      for (const found of [values, alone]) sameValues(await M.download(found), wanted[at], share + rounding, label);
      checkVectors(A, await M.download(values), await M.download(vectors), dtype, label);
      await given.read();
    }
  });

  test(`a batch of ${dtype}, as a view with two leading axes`, async () => {
    const [device, random] = [await init(), seeded("batch")];
    const matrices = range(6, () => M.rounded(M.drawn(random, dtype, 5, 5), dtype));
    const { values, vectors } = await linalg.eig(M.upload(device, dtype, matrices).array.reshape([2, 3, 5, 5]).T);
    assert.deepStrictEqual(
      [values.shape, vectors.shape],
      [
        [2, 3, 5],
        [2, 3, 5, 5],
      ],
    );
    for (const [at, wanted] of numpyValues(matrices).entries()) {
      const [own, V] = await Promise.all([values, vectors].map((x) => M.download(x.at(Math.floor(at / 3), at % 3))));
      sameValues(own, wanted, 1e-13 + rounding, `matrix ${at}`);
      checkVectors(
        M.matrix(5, 5, (i, j) => M.at(matrices[at], j, i)),
        own,
        V,
        dtype,
        `matrix ${at}`,
      );
    }
  });
}

test("the small roots of a companion matrix keep their digits", async () => {
  const [device, roots] = [await init(), [1e-6, 1e-3, 1, 1e3, 1e6]];
  const values = await linalg.eigvals(M.upload(device, "Float64Array", companion(roots)).array);
  const found = (await M.download(values)).re.sort();
  assert.ok(
    roots.every((root, at) => Math.abs(found[at] / root - 1) < 1e-10),
    String(found),
  );
});

test("they take the matrix as it is at the call, and a scope frees neither it too soon nor the result", async () => {
  await init();
  const A = array([
    [2, 1],
    [0, 3],
  ]);
  const { promised } = scope(() => ({ promised: linalg.eigvals(expr`2 * ${A}`) }));
  const later = linalg.eigvals(A);
  A.write(new Float64Array(4));
  assert.deepStrictEqual([...(await M.download(await promised)).re.sort()], [4, 6]);
  assert.deepStrictEqual([...(await M.download(await later)).re.sort()], [2, 3]);
  assert.deepStrictEqual((await linalg.eig(zeros([0, 0]))).vectors.shape, [0, 0]);
  assert.deepStrictEqual((await linalg.eigvals(zeros([0, 3, 3]))).shape, [0, 3]);
});

test("each failure and mistake is named", async () => {
  const device = await init();
  for (const name of ["eig", "eigvals"]) {
    for (const bad of [NaN, Infinity])
      await rejects(
        linalg[name](
          array([
            [
              [1, 2],
              [3, 4],
            ],
            [
              [1, bad],
              [3, 4],
            ],
          ]),
        ),
        "NaN or infinity",
        "NOT_FINITE",
      );
    await rejects(linalg[name](zeros([2, 3])), `${name}: A must be square`);
    await rejects(linalg[name](zeros([2, 2]), { info: zeros(1) }), `${name}: there is no option 'info'`);
    await rejects(linalg[name]("A"), `${name}: A must be`);
    await rejects(linalg[name](take(zeros([2, 2]), array([0, 7]), { axis: 0 })), "out of range");
  }
  let refused;
  const A = zeros([2, 2]);
  await record(device, () => {
    refused = linalg.eig(A).catch((error) => error);
  }).catch(() => {});
  assert.match((await refused).message, /eig.*record/s);
});
