// How `linalg` fails, and how it fits with programs and scopes. tests/linalg has its accuracy.

import assert from "node:assert";
import { test } from "node:test";
import { init, record, sgemv } from "ferroblas";
import { array, expr, linalg, scope, sum, zeros } from "ferroblas/math";
import { f32, holds, rejects, SINGLE, same, throws } from "../support/expect.js";

const words = (length) => zeros(length, { dtype: Uint32Array });
const [GOOD, SINGULAR, INDEFINITE] = [
  [
    [4, 2],
    [2, 5],
  ],
  [
    [1, 2],
    [2, 4],
  ],
  [
    [1, 2],
    [2, 1],
  ],
];

test("small exact problems have exact answers", async () => {
  await init();
  const [A, b] = [array(GOOD), array([8, 12])];
  assert.deepStrictEqual(await linalg.cholesky(A).toArray(), [
    [2, 0],
    [1, 2],
  ]);
  await holds(linalg.solve(A, b), [1, 2]);
  assert.strictEqual(await linalg.det(A).item(), 16);
  const { LU, pivots } = linalg.lu(
    array([
      [1, 2],
      [4, 4],
    ]),
  );
  assert.deepStrictEqual(
    [await LU.toArray(), await pivots.toArray()],
    [
      [
        [4, 4],
        [0.25, 1],
      ],
      [1, 1],
    ],
  );
  await holds(
    linalg.eigvalsh(
      array([
        [2, 0],
        [0, -1e-20],
      ]),
    ),
    [-1e-20, 2],
  );
  // Types widen, and integers compute in f64.
  assert.strictEqual(linalg.solve(array(GOOD, SINGLE), array(Uint32Array.of(8, 12))).dtype, Float64Array);
});

test("a failure spoils the result and what is computed from it, and nothing else", async () => {
  const device = await init();
  const [A, b] = [array(SINGULAR, SINGLE), array(f32(1, 1))];
  const [x, bystander] = [linalg.solve(A, b), sum(A)];
  const y = zeros(2);
  sgemv(device, "no-transpose", 2, 2, 1, A, 2, x, 1, 0, y, 1).catch(() => {});
  for (const spoiled of [x, expr`${x} * 0`, y])
    await rejects(spoiled.read(), "solve: the matrix is singular: the pivot in column 1 is zero", "SINGULAR");
  assert.strictEqual(await bystander.item(), 9);
  await holds(linalg.solve(array(GOOD, SINGLE), array(f32(8, 12)), { out: x }), [1, 2]);
});

test("each failure names its function, its matrix and its column, in small and large matrices", async () => {
  await init();
  for (const [n, column] of [
    [3, 1],
    [70, 37],
  ]) {
    const batch = (value) => {
      const data = Float32Array.from({ length: 3 * n * n }, (_, at) => Number((at % (n * n)) % (n + 1) === 0));
      data[2 * n * n + column * (n + 1)] = value;
      return array(data, { shape: [3, n, n] });
    };
    const b = expr`${zeros(n)} + 1`;
    const cases = [
      ["cholesky", -1, "NOT_POSITIVE_DEFINITE"],
      ["cholesky", Number.NaN, "NOT_POSITIVE_DEFINITE"],
      ["cholesky", Infinity, "NOT_POSITIVE_DEFINITE"],
      ...["lu", "inv"].map((name) => [name, 0, "SINGULAR"]),
      ...["solve", "solveTriangular", "choleskySolve"].map((name) => [name, 0, "SINGULAR", b]),
      ...["eigh", "svdvals", "matrixRank"].map((name) => [name, Number.NaN, "NOT_FINITE"]),
      ["eigvalsh", -Infinity, "NOT_FINITE"],
    ];
    for (const [name, value, code, ...rest] of cases) {
      const first = (returned) => (returned.shape ? returned : Object.values(returned)[0]);
      const message = new RegExp(`${name}: matrix 2 of the batch .* column ${column}\\b`);
      await assert.rejects(first(linalg[name](batch(value), ...rest)).read(), { code, message });
      const info = words(3);
      const found = await first(linalg[name](batch(value), ...rest, { info })).read();
      await holds(info, [0, 0, column + 1]);
      // The others are identities.
      const good = found.subarray(0, found.length / 3);
      assert.ok(good.every((one) => [0, 1, n].includes(one)) && good.some((one) => one > 0), name);
    }
  }
});

test("NaN passes through LU and QR, and an oblong SVD names where it is", async () => {
  await init();
  const A = array([
    [1, 2, 3],
    [4, Number.NaN, 6],
  ]);
  assert.ok(
    Number.isNaN(await sum(linalg.qr(A).R).item()) && Number.isNaN(await linalg.det(A.block(0, 0, 2, 2)).item()),
  );
  await rejects(linalg.svd(A).U.read(), "NaN or infinity in row 1", "NOT_FINITE");
  await rejects(linalg.lstsq(A.T, zeros(3)).read(), "NaN or infinity in column 1", "NOT_FINITE");
  const pivots = array(Uint32Array.of(1, 2));
  await rejects(
    linalg.luSolve({ LU: array(GOOD), pivots }, array([1, 1])).read(),
    "the pivot 2 is out",
    "OUT_OF_RANGE",
  );
});

test("expm is right up to its limit, names the matrix that is past it, and passes NaN on", async () => {
  await init();
  // Its square is 0, so its exponential is the identity plus itself.
  const shear = (size) => [
    [0, size],
    [0, 0],
  ];
  for (const dtype of [Float32Array, Float64Array]) {
    const expm = (data) => linalg.expm(array(data, { dtype }));
    await holds(expm(shear(2 ** 33)), [1, 2 ** 33, 0, 1]);
    for (const size of [1e10, -Infinity]) {
      await rejects(expm(shear(size)).read(), "expm: the matrix is too large", "OUT_OF_RANGE");
      await rejects(sum(expm([[0, 1, size].map(shear)])).read(), "expm: matrix 2 of the batch", "OUT_OF_RANGE");
    }
    await holds(expm([Number.NaN, 1].map(shear)), [...Array(4).fill(Number.NaN), 1, 1, 0, 1]);
  }
});

test("empty matrices and batches have NumPy's results", async () => {
  await init();
  const [none, flat] = [zeros([0, 0]), zeros([2, 0])];
  for (const name of ["cholesky", "inv", "pinv"]) assert.deepStrictEqual(linalg[name](none).shape, [0, 0]);
  assert.deepStrictEqual(linalg.solve(array(GOOD), flat).shape, [2, 0]);
  assert.deepStrictEqual(linalg.eigh(zeros([0, 3, 3])).values.shape, [0, 3]);
  await holds(linalg.det(zeros([2, 0, 0])), [1, 1]);
  await holds(linalg.slogdet(none).logAbs, [0]);
  await holds(linalg.matrixRank(flat), [0]);
  await holds(linalg.lstsq(flat.T, zeros(0)), [0, 0]);
  await holds(linalg.qr(flat, { full: true }).Q, [1, 0, 0, 1]);
  await holds(linalg.svd(flat.T, { full: true }).Vh, [1, 0, 0, 1]);
});

test("a program fails and recovers run by run, and spoils only what depends on the failure", async () => {
  const [device, A] = [await init(), array(INDEFINITE, SINGLE)];
  let trace, total, inverse;
  const program = await record(device, () => {
    trace = scope(() => sum(linalg.cholesky(A).diagonal()));
    [total, inverse] = [sum(A), linalg.inv(A)];
  });
  for (let round = 0; round < 2; round++) {
    A.write(f32(...INDEFINITE.flat()));
    await program.run();
    await rejects(trace.item(), "cholesky: the matrix is not positive definite", "NOT_POSITIVE_DEFINITE");
    assert.strictEqual(await total.item(), 6);
    assert.ok(Math.abs((await inverse.read())[1] - 2 / 3) < 1e-6);
    A.write(f32(...GOOD.flat()));
    program.run();
    assert.strictEqual(await trace.item(), 4);
  }
  program.destroy();
});

test("calls that are not awaited each keep their own failure", async () => {
  await init();
  const matrices = [GOOD, SINGULAR].map((rows) => array(rows));
  const results = Array.from({ length: 300 }, (_, at) => linalg.inv(matrices[Number(at % 7 === 3)]));
  const outcomes = await Promise.allSettled(results.map((result) => result.read()));
  same(
    outcomes.map(({ status }) => status === "rejected"),
    outcomes.map((_, at) => at % 7 === 3),
  );
});

test("bad arguments throw at once, and name the cause", async () => {
  await init();
  const [A, wide, batch] = [array(GOOD), zeros([2, 3]), zeros([3, 2, 2])];
  const shared = words(3);
  const cases = [
    [() => linalg.inv(GOOD), "inv: A must be a GPU array; received an Array. Use array(…)"],
    [() => linalg.det(zeros(4)), "det: A must be a matrix or a batch of them; received shape [4]"],
    [() => linalg.cholesky(wide), "A must be square; received shape [2, 3]"],
    [() => linalg.solve(A, zeros(3)), "shapes [2, 2] and [3] do not match: B needs 2 rows"],
    [() => linalg.solve(batch, zeros([3, 2])), "pass B.slice`..., None`"],
    [() => linalg.solve(batch, zeros([2, 2, 1])), "different numbers of matrices"],
    [() => linalg.inv(batch, { info: words(2) }), "an element for each matrix, which makes 3"],
    [() => linalg.inv(A, { info: zeros(1) }), "info must be of Uint32Array"],
    [() => linalg.matrixRank(batch, { info: shared, out: shared }), "info and out must not reference the same"],
    [() => linalg.inv(A, { out: wide }), "out must have the result's shape [2, 2]"],
    [() => linalg.svd(A, { out: A }), "there is no option 'out'; it has info, full"],
    [() => linalg.qr(A, { full: 1 }), "full must be true or false"],
    [() => linalg.pinv(A, { rcond: -1 }), "rcond must be a number from 0 to 1; received -1"],
    [() => linalg.luSolve(A, zeros(2)), "factors must be the { LU, pivots } that lu returns"],
    [() => linalg.luSolve({ LU: A, pivots: words(3) }, zeros(2)), "pivots must be of Uint32Array and have shape [2]"],
  ];
  for (const [call, phrase] of cases) throws(call, phrase, "INVALID_ARGUMENT");
});
