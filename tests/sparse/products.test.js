// Sparse products beside SciPy's. The numbers are small integers, so every sum is exact in any order, in f32 too.

import assert from "node:assert";
import { before, test } from "node:test";
import { Complex32Array, Complex64Array, init, prepare, record } from "ferroblas";
import { grad } from "ferroblas/grad";
import { array, astype, expr, matmul, ones, random, scope, sum, zeros } from "ferroblas/math";
import { diags, fromCoo } from "ferroblas/sparse";
import { checkGradient, complex, near, real } from "../grad/differences.js";
import { dispatchesOf, spy } from "../support/devices.js";
import { ON_PROCESSOR } from "../support/engine.js";
import { f64, holds, rejects, SINGLE, same, throws } from "../support/expect.js";
import { place } from "../support/placed.js";
import { slowTest } from "../support/slow.js";
import { denseOf, poisson, sparseOf, withScipy } from "./scipy.js";

let device;
before(async () => {
  device = await init();
});

/** Shares hold 1,024 entries or rows, and blocks 8 or 32 entries. */
const MATRICES = withScipy(`
def of_lengths(lengths, cols):
    places = [rng.choice(cols, length, replace=False) for length in lengths]
    rows = np.repeat(np.arange(len(lengths)), lengths)
    return sp.coo_matrix((rng.integers(1, 6, len(rows)) * rng.choice([-1, 1], len(rows)), (rows, np.concatenate(places))), (len(lengths), cols))
answer = {}
for name, A in {
    "uneven rows": of_lengths([0, 15, 16, 17, 33, 0, 63, 64, 65, 1023, 1, 1024, 1025, 0, 0, 2048, 2049, 500, 524, 3], 2051),
    "a power law": of_lengths(np.minimum(rng.zipf(1.7, 701), 1201), 1201),
    "empty rows": of_lengths([0] * 1500 + [2] + [0] * 1100, 3),
    "one full row": of_lengths([0, 2500, 0], 2500),
    "no entries": sp.coo_matrix((5, 7)),
}.items():
    answer[name] = {"A": A, "products": []}
    for side in [A, A.T]:
        for shape in [(side.shape[1],), (side.shape[1], 3), (side.shape[1], 8)]:
            x = rng.integers(-4, 5, shape)
            answer[name]["products"].append([side is not A, x, side @ x])
`);

for (const dtype of [Float32Array, Float64Array]) {
  test(`in ${dtype.name}, products with a vector and with columns are SciPy's, transposed or not`, async () => {
    for (const [name, { A: entries, products }] of Object.entries(MATRICES)) {
      const A = sparseOf(entries, { dtype });
      for (const [isTransposed, x, wanted] of products) {
        const out = place(device, { dtype: dtype.name, shape: wanted.shape }, "plain");
        assert.strictEqual(matmul(isTransposed ? A.T : A, denseOf(x, { dtype }), { out: out.array }), out.array);
        same(await out.read(), wanted.data, `${name}, ${isTransposed} ${x.shape}`);
      }
    }
  });
}

test("it takes any view, leading axes, many columns, and the sparse matrix on either side", async () => {
  const { A: entries } = MATRICES["uneven rows"];
  const A = sparseOf(entries, SINGLE);
  const cases = withScipy(`
e = ${JSON.stringify({ ...entries, values: entries.values.data })}
A = sp.coo_matrix((e["values"], (e["rows"], e["cols"])), e["shape"]).toarray()
answer = [[x, A @ x, True] for x in (rng.integers(-4, 5, shape) for shape in [(2051,), (2051, 1), (2051, 68), (2051, 67), (2, 3, 2051, 2)])]
answer += [[x, x @ A, False] for x in (rng.integers(-4, 5, shape) for shape in [(20,), (5, 20), (2, 1, 20)])]`);
  for (const [x, wanted, isLeft] of cases) {
    for (const placement of ["turned", "inset"]) {
      const [input, out] = [x, { shape: wanted.shape }].map((one) =>
        place(device, { ...one, dtype: "Float32Array" }, placement),
      );
      matmul(...(isLeft ? [A, input.array] : [input.array, A]), { out: out.array });
      same(await out.read(), wanted.data, `${x.shape} ${placement}`);
      same(await input.read(), x.data);
    }
  }
  const product = matmul(ones([5, 20]), A);
  assert.deepStrictEqual(
    [product.shape, product.strides],
    [
      [5, 2051],
      [2051, 1],
    ],
  );
});

test("a row of a million entries is added up in two passes, and even rows in one", async () => {
  const n = 1_000_003;
  const cols = Uint32Array.from({ length: n }, (_, at) => at);
  const A = fromCoo(new Uint32Array(n).fill(1), cols, 1, [3, n], SINGLE);
  const x = array(Float32Array.from(cols, (at) => at % 7));
  await holds(matmul(A, x), [0, cols.reduce((total, at) => total + (at % 7), 0), 0]);
  const [even, y] = [poisson(5000, 0, SINGLE), ones(5000)];
  await matmul(even, y).read();
  if (!ON_PROCESSOR) assert.strictEqual((await dispatchesOf(device, () => matmul(even, y).destroy())).length, 1);
});

test("f64 keeps its digits, types widen, and only stored entries meet a NaN", async () => {
  const [A, x, wanted] = withScipy(
    "A = scattered(40, 90, 2000).tocsr(); x = rng.normal(size=90); answer = [A, x, A @ x]",
  );
  await near(matmul(sparseOf(A), denseOf(x)), wanted.data, 1e-15);
  const small = fromCoo([0, 1, 1], [0, 1, 2], [0.5, 0, 2], [3, 3], SINGLE);
  await holds(matmul(small, array([1 + 2 ** -40, 1, 3])), [0.5 + 2 ** -41, 6, 0]);
  await holds(matmul(small, array([Infinity, Number.NaN, 1], SINGLE)), [Infinity, Number.NaN, 0]);
  await holds(matmul(small, array([-Infinity, 1, 1])), [-Infinity, 2, 0]);
});

slowTest("complex numbers", async () => {
  const cases = withScipy(`
A = (scattered(9, 1500, 9000) * (1 + 2j)).tocsr()
answer = [A, [[x, A @ x] for x in (rng.normal(size=shape) + 1j * rng.normal(size=shape) for shape in [1500, (1500, 19)])]]`);
  for (const [dtype, tolerance] of [
    [Complex32Array, 1e-5],
    [Complex64Array, 1e-14],
  ]) {
    for (const [x, wanted] of cases[1])
      await near(matmul(sparseOf(cases[0], { dtype }), astype(denseOf(x), dtype)), wanted.data, tolerance);
  }
  const A = fromCoo([0, 0, 2], [0, 1, 1], 1);
  await checkGradient((values, x) => matmul(A.withValues(values), x), [complex(3), complex([2, 2])]);
});

test("every run gives the same bits, recorded or not, and sees new values", async () => {
  const A = sparseOf(MATRICES["a power law"].A, SINGLE);
  random.normal(A.nnz, { seed: 1, out: A.values });
  const [x, out] = [random.normal(701, { seed: 2 }), zeros(1201)];
  // The program is the first to need the transpose, which must outlive it.
  const program = await record(device, () => matmul(A.T, x, { out }));
  await program.run();
  const first = await out.read();
  expr.into(A.values)`2 * ${A.values}`;
  await program.run();
  await holds(
    out,
    first.map((value) => 2 * value),
  );
  program.destroy();
  for (let run = 0; run < 3; run++)
    await holds(
      matmul(A.T, x),
      first.map((value) => 2 * value),
    );
  assert.ok(first.filter(Boolean).length > 1000);
});

test("a matrix is whole after its first use in a call that never runs", async () => {
  const [A, x] = [fromCoo([0, 1, 0], [0, 1, 1], [1, 2, 3]), array([1, 2])];
  await prepare(device, () => void matmul(A, x));
  await assert.rejects(record(device, () => assert.fail(String(matmul(A.T, x)))));
  await holds(matmul(A, x), [7, 4]);
  await holds(matmul(A.T, x), [1, 7]);
});

test("the result may be the operand, and shapes may be empty", async () => {
  const x = array([1, 2, 3]);
  await holds(matmul(poisson(3), x, { out: x }), [0, 0, 4]);
  await holds(matmul(fromCoo([], [], [], [2, 0]), array([])), [0, 0]);
  assert.deepStrictEqual(matmul(fromCoo([], [], [], [0, 3]), x).shape, [0]);
  assert.deepStrictEqual(matmul(poisson(3), zeros([3, 0])).shape, [3, 0]);
});

test("gradients reach the dense operand and the values", async () => {
  const [rows, cols] = [
    [3, 0, 0, 2, 3, 0],
    [1, 4, 0, 2, 0, 4],
  ];
  const A = fromCoo(rows, cols, 1, [4, 5]);
  await checkGradient((v, x) => matmul(A.withValues(v), x), [real(5), real(5)], { second: true, single: true });
  await checkGradient((v, x) => matmul(A.withValues(v).T, x), [real(5), real([2, 4, 3])]);
  await checkGradient((v, x) => matmul(x, A.withValues(v)), [real(5), real([3, 4])]);
  // The matrix is made and freed within the function, and one of its entries is given twice.
  const made = (v, x) => scope(() => matmul(fromCoo(rows, cols, v, [4, 5]), x));
  await checkGradient(made, [real(6), real(5)], { second: true });
  await checkGradient((v) => [A.withValues(v).toDense(), diags(v).diagonal()], [real(5)]);
  await holds(grad((x) => sum(matmul(fromCoo([], [], [], [2, 3]), x)))(array([1, 2, 3])), [0, 0, 0]);

  const [values, x] = [array([1, 2, 3, 4, 5, 6]), array([1, 10, 100, 1000, 10_000])];
  let found;
  const program = await record(device, () => {
    found = grad(([v, y]) => sum(made(v, y)))([values, x]);
  });
  for (let run = 0; run < 2; run++) await program.run();
  await near(found, [10, 10_000, 1, 100, 1, 10_000, 8, 1, 4, 0, 8], 0);
});

slowTest("a large product takes wide strips, and its gradient by the values several pieces", async () => {
  const [n, width] = [70_001, 128];
  const A = diags(1, 0, { shape: [n, n], ...SINGLE });
  const x = expr`row + col + ${zeros([n, width])}`;
  await holds(matmul(A, x), await x.read());
  const found = grad((values) => sum(matmul(A.withValues(values), x)))(A.values);
  await holds(
    found,
    Array.from({ length: n }, (_, at) => (at + (width - 1) / 2) * width),
  );
});

test("a scope frees all that a matrix has on the GPU, unless it returns that", async () => {
  const x = array(f64(1, 2, 3));
  const round = () => scope(() => [matmul(poisson(3), x), matmul(poisson(3).T, x)].length);
  const rounds = async () => {
    for (let at = 0; at < 30; at++) await (round() && x.read());
  };
  await rounds();
  assert.ok((await spy(device, ["createBuffer"], rounds)).createBuffer.length < 10);

  const A = scope(() => poisson(3).withValues(array([1, 1, 1, 1, 1, 1, 1])).T);
  await holds(
    scope(() => matmul(A, x)),
    [3, 6, 5],
  );
  await holds(matmul(A, x), [3, 6, 5]);
  A.destroy();
  await holds(matmul(A, x), [3, 6, 5]);
  const program = await record(device, () => matmul(A, x));
  A.base.destroy();
  throws(() => matmul(A, x), "matmul: the sparse matrix has been destroyed", "DESTROYED");
  await rejects(program.run(), "destroyed", "DESTROYED");
});

test("mistakes are named", () => {
  const A = fromCoo([0], [2], [1], [2, 3]);
  throws(() => matmul(A, ones(2)), "matmul: shapes [2, 3] and [2] do not match: a has rows of 3, and b columns of 2");
  throws(() => matmul(ones([4, 3]), A), "shapes [4, 3] and [2, 3] do not match: a has rows of 3, and b columns of 2");
  throws(() => matmul(A, A.T), "only one of a and b may be sparse");
  throws(() => matmul(A, [1, 2, 3]), "b must be a GPU array; received an Array. Use array");
  throws(() => matmul(A, ones(3), { out: zeros(2) }), "out must have the result's shape [2] and type Float64Array");
  throws(() => A.withValues(ones(2)), "withValues: values must have shape [1]");
  throws(() => expr`2 * ${A}`, "received a SparseMatrix");
});
