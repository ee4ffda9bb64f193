// Making sparse matrices, beside SciPy.

import assert from "node:assert";
import { before, test } from "node:test";
import { reactive } from "@vue/reactivity";
import { Complex64, Complex64Array, HalfArray, init } from "ferroblas";
import { array, matmul, zeros } from "ferroblas/math";
import { diags, fromCoo, fromCsr, fromDense, SparseMatrix } from "ferroblas/sparse";
import { near } from "../grad/differences.js";
import { f32, holds, rejects, SINGLE, same, throws } from "../support/expect.js";
import { withScipy } from "./scipy.js";

before(() => init());

async function isScipys(A, { rows, cols, values, shape }) {
  assert.deepStrictEqual([A.shape, A.nnz], [shape, rows.length]);
  same(A.indices().rows, rows);
  same(A.indices().cols, cols);
  await near(A.values, values.data, 1e-15);
}

const dense = (A) => A.toDense().toArray();

test("entries in any order are sorted, and duplicates added, from the host or the GPU", async () => {
  const cases = withScipy(`
answer = []
for A in [scattered(7, 5, 60), scattered(5000, 3, 900), scattered(2, 5_000_000, 3000), scattered(1, 1, 4), scattered(9001, 77, 70_000), scattered(33, 9001, 70_000)]:
    order = np.argsort(A.row, kind="stable")
    starts = np.searchsorted(A.row[order], np.arange(A.shape[0] + 1))
    answer.append([plain(A), A.tocsr(), starts, A.col[order], A.data[order]])`);
  for (const [{ rows, cols, values, shape }, wanted, ...compressed] of cases) {
    const given = [Uint32Array.from(rows), Uint32Array.from(cols), Float64Array.from(values.data)];
    await isScipys(fromCoo(...given, shape), wanted);
    assert.deepStrictEqual(
      given.map((list) => [...list]),
      [rows, cols, values.data],
    );
    await isScipys(fromCoo(BigInt64Array.from(rows, BigInt), cols, array(values.data), shape), wanted);
    await isScipys(fromCsr(...compressed.map(({ data }) => data), shape), wanted);
  }
});

test("toDense, diagonal, T and fromDense are SciPy's", async () => {
  const [entries, whole, diagonal, sorted] = withScipy(`
A = scattered(13, 9, 50).tocsr()
A.data *= 10.0 ** rng.integers(-200, 200, A.nnz)
answer = [A, A.toarray(), A.diagonal(), A]`);
  const A = fromCoo(entries.rows, entries.cols, entries.values.data, entries.shape);
  await holds(A.toDense(), whole.data);
  await holds(A.T.toDense().T, whole.data);
  for (const side of [A, A.T]) await holds(side.diagonal(), diagonal.data);
  assert.deepStrictEqual(
    [A.T.shape, A.T.T.shape, A.T.values, A.T.indices().rows],
    [[9, 13], [13, 9], A.values, A.indices().cols],
  );
  await isScipys(await fromDense(A.T.toDense().T), sorted);
  await isScipys(await fromDense(await dense(A)), sorted);

  const special = [
    [0, Number.NaN],
    [-Infinity, 5e-324],
  ];
  assert.deepStrictEqual(await dense(await fromDense(special)), special);
  const empty = await fromDense(zeros([2, 3]));
  assert.deepStrictEqual(
    [empty.nnz, empty.dtype, await dense(empty)],
    [
      0,
      Float32Array,
      [
        [0, 0, 0],
        [0, 0, 0],
      ],
    ],
  );
  await holds(empty.diagonal(), [0, 0]);
});

test("diags is SciPy's", async () => {
  const wanted = withScipy(`answer = [A.toarray() for A in [
    sp.diags([1., 2, 3]), sp.diags([1., 2], -2), sp.diags([[1., 2], [3, 0, 5], [6]], [1, 0, -2]),
    sp.diags([1., -2, 1], [-1, 0, 3], shape=(4, 6)), sp.diags([[7., 8], [1]], [0, -1], shape=(3, 2))]]`);
  const found = [
    diags([1, 2, 3]),
    diags(array([1, 2]), -2),
    diags([[1, 2], array([3, 0, 5]), f32(6)], [1, 0, -2]),
    diags([1, -2, 1], [-1, 0, 3], { shape: [4, 6] }),
    diags([[7, 8], 1], [0, -1], { shape: [3, 2] }),
  ];
  for (const [at, A] of found.entries()) {
    assert.deepStrictEqual(A.shape, wanted[at].shape);
    await holds(A.toDense(), wanted[at].data);
  }
  assert.strictEqual(diags([1, 0, 2]).nnz, 2);
});

test("the type is that of the values, and f64 for plain numbers and integers", async () => {
  const one = (values, options) => fromCoo([0], [1], values, undefined, options);
  const given = [[1], 1, f32(1), Uint8Array.of(1), HalfArray.fromFloats([1]), array(f32(1)), array(Int32Array.of(1))];
  assert.deepStrictEqual(
    given.map((values) => one(values).dtype.BYTES_PER_ELEMENT),
    [8, 8, 4, 8, 4, 4, 8],
  );
  for (const values of given) assert.deepStrictEqual(await dense(one(values, SINGLE)), [[0, 1]]);
  const A = fromCoo([0, 0], [0, 0], new Complex64(1, 2));
  assert.strictEqual(A.dtype, Complex64Array);
  await near(A.values, [2, 4], 0);
  // f32 has no room for either sum on the way.
  await holds(fromCoo([0, 0, 0], [0, 0, 0], f32(2 ** 24, 1, 1)).values, [2 ** 24 + 2]);
  throws(() => one(1e39, SINGLE), "must be within 3.4e38");
  throws(() => one(1, { dtype: Uint32Array }), "dtype must be of f32 or f64");
  throws(() => one(new Complex64(1, 2), SINGLE), "the values are complex");
});

test("it works behind a framework's proxy", async () => {
  const { A } = reactive({ A: diags([1, 2]) });
  assert.deepStrictEqual([A.shape, A.description], [[2, 2], "2 × 2 with 2 entries of Float64Array"]);
  await holds(matmul(A.T, array([3, 4])), [3, 8]);
});

test("mistakes are named", async () => {
  throws(
    () => fromCoo([0, 3], [0, 0], [1, 2], [3, 3]),
    "fromCoo: rows[1] is 3, and it must be an integer from 0 to 2. Indices count from 0",
    "OUT_OF_RANGE",
  );
  for (const index of [-1, 0.5, Number.NaN, "1", undefined, 2 ** 32])
    throws(() => fromCoo([0], [index], [1]), "cols[0] is", "OUT_OF_RANGE");
  throws(() => fromCoo([0, 1], [0, 1], [1]), "rows, cols, values must be equally long; they have 2, 2, 1");
  throws(() => fromCoo([0, 1], [0], 1), "they have 2, 1, 2");
  throws(() => fromCoo([0], [0], ["a"]), "values[0] must be a number");
  throws(() => fromCoo([0], [0], [[1]]), "values must be a vector");
  throws(() => fromCoo(array([0]), [0], [1]), "rows must be on the host");
  throws(() => fromCoo([0], [0], [1], 3), "shape must be [rows, columns]");
  throws(() => fromCoo([0], [0], [1], [2 ** 31 - 1, 1]), "the matrix is too large", "TOO_LARGE");
  throws(() => fromCoo([0], [0], [1], [70_000, 70_000]).toDense(), "toDense: 4900000000 elements", "TOO_LARGE");
  throws(() => fromCsr([0, 1], [0], [1], [2, 2]), "starts must have 3 numbers");
  throws(() => fromCsr([1, 1], [0], [1]), "starts must run from 0 to the number of entries, 1");
  throws(() => fromCsr([0, 2, 1, 2], [0, 1], [1, 1]), "starts[2] is 1, which is less than the one before it");
  throws(() => diags([1, 2, 1], [-1, 0, 1]), "To repeat single numbers, give the option shape");
  throws(
    () =>
      diags(
        [
          [1, 2],
          [1, 2],
        ],
        [0, 1],
      ),
    "the diagonal at offset 1 of shape [2, 2] has 1 elements; received 2",
  );
  throws(() => diags([1], [5], { shape: [2, 2] }), "has no diagonal at offset 5");
  throws(() => diags([1, 2], [0]), "one for each of the 1 offsets");
  throws(() => diags([1], [0], [2, 2]), "options must be an object, such as { shape");
  throws(() => new SparseMatrix(), "not with new");
  await rejects(fromDense([1, 2]), "fromDense: x must be a matrix");
});
