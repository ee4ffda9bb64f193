// Making arrays for ferroblas/math, looking at them, and using them with the rest of the library.

import assert from "node:assert";
import { test } from "node:test";
import * as ferroblas from "ferroblas";
import * as math from "ferroblas/math";
import { ownDevice } from "../support/devices.js";
import { count, f32, f64, holds, rejects, SINGLE, same, throws, u32 } from "../support/expect.js";

const { BFloat16Array, Complex32, Complex64, Complex64Array, GpuBatch, GpuVector, init, nn, QuantizedMatrix } =
  ferroblas;
const { arange, array, astype, concat, cumsum, expr, full, matmul, max, sort, sum, take, zeros } = math;

const is = async (found, dtype, nested) =>
  assert.deepStrictEqual([found.dtype, await found.toArray()], [dtype, nested]);

test("array takes lists, typed rows and typed arrays", async () => {
  await init();
  await is(
    array([
      [1, 0.1],
      [true, -0],
    ]),
    Float64Array,
    [
      [1, 0.1],
      [1, -0],
    ],
  );
  await is(array([[[0.1]], [[NaN]]], { dtype: Float64Array }), Float64Array, [[[0.1]], [[NaN]]]);
  await is(array([f64(0.1, 2), f64(3, 4)]), Float64Array, [
    [0.1, 2],
    [3, 4],
  ]);
  await is(array([f32(1), f64(0.1)]), Float64Array, [[1], [0.1]]);
  await is(array(u32(1, 2, 2 ** 32 - 1), { shape: [3, 1] }), Uint32Array, [[1], [2], [2 ** 32 - 1]]);
  await is(array(Uint8ClampedArray.of(0, 255)), Uint8ClampedArray, [0, 255]);
  await is(array(Uint16Array.of(65535)), Float32Array, [65535]);
  await is(array([Uint8Array.of(1), Int16Array.of(-2)]), Float32Array, [[1], [-2]]);
  await is(array([1.7e12 + 1, 1.7e12 + 2]), Float64Array, [1.7e12 + 1, 1.7e12 + 2]);
  for (const made of [full(1, 0.1), arange(0.1, 1), math.linspace(0.1, 1, 1)]) await is(made, Float64Array, [0.1]);
  for (const made of [zeros(1), math.ones(1), math.eye(1), math.random.normal(1)])
    assert.strictEqual(made.dtype, Float32Array);
  await is(array(Int32Array.of(-(2 ** 24) - 1)), Int32Array, [-(2 ** 24) - 1]);
  await is(array([1 + 2 ** -8 + 2 ** -40, 3, 5], { dtype: BFloat16Array }), BFloat16Array, [1 + 2 ** -7, 3, 5]);
  await is(array(BFloat16Array.fromFloats([1.5]), { dtype: Float64Array }), Float64Array, [1.5]);
  await is(array([2, new Complex64(0.1, 1)]), Complex64Array, [new Complex64(2, 0), new Complex64(0.1, 1)]);
  await is(array([[], []]), Float64Array, [[], []]);
  await is(array([]), Float64Array, []);
  assert.strictEqual(await array(7).item(), 7);
  const out = zeros([2, 2], { dtype: Float64Array });
  assert.strictEqual(
    array(
      [
        [0.1, 2],
        [3, 4],
      ],
      { out: out.T },
    ).layout,
    "column-major",
  );
  await holds(out, [0.1, 3, 2, 4]);
});

test("array refuses what is ragged, missing or no number, by its position", async () => {
  await init();
  const loop = [];
  loop.push(loop);
  const rows = [
    [[[1, 2], [3]], "array: data[1] must be a list of 2, as data[0] is; received one of 1"],
    [
      [
        [[1], [2]],
        [[3], 4],
      ],
      "data[1][1] must be a list of 1, as data[0][0] is; received 4",
    ],
    [[1, [2]], "data[1] must be a number; received an Array"],
    [
      [
        [1, 2],
        [3, "4"],
      ],
      "data[1][1] must be a number; received '4'",
    ],
    [Object.assign(Array(3), { 0: 1, 2: 3 }), "data[1] must be a number; received undefined"],
    [[1, null], "data[1] must be a number; received null"],
    ["12", "data must be a number; received '12'"],
    [loop, "more than 8 levels"],
    [zeros(1), "on the GPU already"],
  ];
  for (const [data, phrase] of rows) throws(() => array(data), phrase, "INVALID_ARGUMENT");
  throws(() => array([1, 1e39], SINGLE), "data[1] must be within 3.4e38");
  throws(() => array([0, 256], { dtype: Uint8Array }), "data[1] must be an integer from 0 to 255");
  throws(() => array([0.5], { dtype: Int16Array }), "data[0] must be an integer from -32768 to 32767");
  throws(() => array([1, -1], { dtype: Uint32Array }), "data[1] must be an integer from 0 to 4294967295");
  throws(() => array([new Complex32(1, 2)], { dtype: Float32Array }), "data[0] must be a number; received a Complex32");
  throws(() => array([1, 2, 3], { shape: [2, 2] }), "shape [2, 2] does not hold the 3 elements");
  throws(() => array(Array(2 ** 16).fill(Array(2 ** 16).fill(0))), "too large", "TOO_LARGE");
});

test("a batch is a view, and shapes and nested lists are the same in either layout", async () => {
  await init();
  const vector = GpuVector.from(count(14));
  const batch = vector.subarray(2).asBatch(2, 2, 3, "column-major");
  const nested = [
    [
      [2, 4, 6],
      [3, 5, 7],
    ],
    [
      [8, 10, 12],
      [9, 11, 13],
    ],
  ];
  assert.ok(batch instanceof GpuBatch);
  assert.deepStrictEqual(
    [batch.shape, batch.T.shape, batch.at(0).T.shape, vector.T.shape],
    [[2, 2, 3], [2, 3, 2], [3, 2], [14]],
  );
  assert.deepStrictEqual([await batch.toArray(), await batch.at(-1).toArray()], [nested, nested[1]]);
  assert.deepStrictEqual(await batch.at(1).row(1).toArray(), [9, 11, 13]);
  assert.deepStrictEqual({ ...batch }, { description: "2 × 2 × 3 of Float32Array" });
  batch.write(count(12));
  await holds(vector, [0, 1, ...count(12)]);
  await holds(batch.asVector(), count(12));
  throws(() => batch.at(2), "at: index 2 is out of range for axis 0 of shape [2, 2, 3]");
  throws(() => vector.asBatch(2, 2, 3), "asBatch: 2 × 2 × 3 is not the vector's length, 14");
  await rejects(batch.item(), "item: the array must have one element; it is a 2 × 2 × 3 GpuBatch");
  await rejects(zeros([2 ** 30, 0]).toArray(), "use read()", "TOO_LARGE");
  vector.destroy();
  await rejects(batch.toArray(), "toArray: the array has been destroyed", "DESTROYED");
});

test("a batch works in BLAS and nn, and their arrays work here", async () => {
  const device = await init();
  const [A, C] = [array(count(8), { shape: [2, 2, 2] }), zeros([2, 2, 2])];
  const N = "no-transpose";
  await ferroblas.sgemmStridedBatched(device, N, N, 2, 2, 2, 1, A.T, 2, 4, A, 2, 4, 0, C, 2, 4, 2);
  await holds(C, [4, 6, 6, 10, 52, 62, 62, 74]);
  await ferroblas.saxpy(device, 8, -1, A, 1, C, 1);
  await nn.addRowBias(device, C, array(f32(0, 100)));
  await holds(C, [4, 105, 4, 107, 48, 157, 56, 167]);
  await nn.addRowBias(device, C.T, array(f32(0, -100)));
  await holds(C, [4, 105, -96, 7, 48, 157, -44, 67]);
  await rejects(ferroblas.saxpy(device, 4, 1, A.slice`..., ::2`, 1, C, 1), "x must have no gaps");
  await rejects(nn.relu(device, array([1])), "Make it with { dtype: Float32Array }");

  const weights = QuantizedMatrix.from(ferroblas.quantize(new Float32Array(64).fill(127), "Q8_0"), 2, 32, "Q8_0");
  await is(matmul(weights, arange(32, SINGLE)), Float32Array, [127 * 496, 127 * 496]);
  await is(astype(weights, Float64Array).row(1).subarray(30), Float64Array, [127, 127]);
  const narrow = array([[3, 1.5, -2]], { dtype: BFloat16Array });
  await is(concat([sort(narrow), cumsum(narrow, { axis: 1 }), expr`${narrow} / 2`]), Float32Array, [
    [-2, 1.5, 3],
    [3, 4.5, 2.5],
    [1.5, 0.75, -1],
  ]);
  await is(
    concat([sum(narrow), max(narrow), take(narrow, array(u32(2))), matmul(narrow, narrow.row(0))]),
    Float32Array,
    [2.5, 3, -2, 15.25],
  );
});

test("conversions to integers and to bf16 round once, to nearest even", async () => {
  await init();
  const numbers = [0.5, 1.5, 2.5, 2.75, -0.25, -3, NaN, 2 ** 32 - 256, 2 ** 32, Infinity, 1e-40];
  for (const dtype of [Float32Array, Float64Array])
    await holds(astype(array(numbers, { dtype }), Uint32Array), [
      0,
      2,
      2,
      3,
      0,
      0,
      0,
      2 ** 32 - 256,
      2 ** 32 - 1,
      2 ** 32 - 1,
      0,
    ]);
  await holds(astype(array(f64(2 ** 32 - 1.5, 2 ** 32 - 0.5, 0.5 + 2 ** -53)), Uint32Array), [
    2 ** 32 - 2,
    2 ** 32 - 1,
    1,
  ]);
  const tie = 1 + 2 ** -8;
  const wide = f64(tie, tie + 2 ** -40, -tie - 2 ** -40, tie + 2 ** -7 - 2 ** -40, 1e39, 1e-300, NaN);
  await is(astype(array(wide), BFloat16Array), BFloat16Array, [
    1,
    1 + 2 ** -7,
    -1 - 2 ** -7,
    1 + 2 ** -7,
    Infinity,
    0,
    NaN,
  ]);
  await is(astype(array(u32(2 ** 31 + 2 ** 23 + 1)), BFloat16Array), BFloat16Array, [2 ** 31 + 2 ** 24]);
  await holds(expr.into(zeros(2, { dtype: Uint32Array }))`2 ** 31 + col`, [2 ** 31, 2 ** 31 + 1]);
  await is(expr`${array(u32(1, 2 ** 32 - 1))} - 2`, Float64Array, [-1, 2 ** 32 - 3]);
});

test("out may overlap the inputs, and row and col count within each matrix", async () => {
  await init();
  const A = array([
    [1, 2],
    [3, 4],
  ]);
  await holds(expr.into(A)`${A} + ${A.T} * 10 - ${A.row(0)}`, [10, 30, 22, 42]);
  await holds(matmul(A, A, { out: A }), [760, 1560, 1144, 2424]);
  const x = arange(5000);
  cumsum(x.subarray(0, -1), { out: x.subarray(1) });
  await holds(
    x,
    count(5000)
      .map((n) => (n * (n - 1)) / 2 + 0)
      .map(Math.abs),
  );
  await holds(expr.into(zeros([3, 2, 2]).T)`10 * row + col`, [0, 1, 10, 11, 0, 1, 10, 11, 0, 1, 10, 11]);
  await holds(full([2, 2], array([5, 6])), [5, 6, 5, 6]);
  await is(expr`${array(f32(1))} * ${new Complex64(0, 2)}`, ferroblas.Complex32Array, [new Complex32(0, 2)]);
});

test("mistakes throw at once, and name the function, the shapes and the fix", async () => {
  const device = await init();
  const [A, v, z] = [zeros([2, 3]), zeros(2), zeros(2, { dtype: Complex64Array })];
  const gone = zeros(2);
  gone.destroy();
  const foreign = zeros(2, { device: await ownDevice() });
  const rows = [
    [() => expr`${A} + ${v}`, "expr: shapes [2, 3] and [2] do not broadcast"],
    [() => expr`${v} + ${A}`, "use slice`:, None`"],
    [() => expr.into(v)`${A}`, "shape [2, 3], which does not broadcast to that of the result, [2]"],
    [() => expr.into(v)`${z}`, "a Float32Array cannot hold complex numbers"],
    [() => expr.into([0, 0]), "expr.into: out must be a GPU array"],
    [() => expr`${v} * ${1e39}`, "1e+39 is past the end of Float32Array"],
    [() => expr`${v} + ${foreign}`, "cannot be shared across devices"],
    [
      () => matmul(A, A),
      "matmul: shapes [2, 3] and [2, 3] do not match: a has rows of 3, and b columns of 2. For the transpose, use b.T",
    ],
    [() => matmul(zeros([2, 1, 1]), zeros([3, 1, 1])), "different numbers of matrices"],
    [() => sum([1, 2]), "sum: x must be a GPU array; received an Array. Use array(…)"],
    [() => sum(f32(1)), "received a Float32Array. Use array(…)"],
    [() => sum(A, 0), "options must be an object, such as { axis: … }; received 0"],
    [() => sum(A, { axis: 2 }), "axis must be an integer from -2 to 1, for shape [2, 3]; received 2"],
    [() => sum(A, { keepdims: true }), "there is no option 'keepdims'; it has axis, keepDims, skipNaN, out"],
    [
      () => sum(A, { axis: 0, out: v }),
      "out must have the result's shape [3] and type Float32Array; received [2] and Float32Array",
    ],
    [() => math.std(A, { ddof: -1 }), "std: ddof must be"],
    [() => max(zeros([0, 3]), { axis: 0 }), "max: there are no elements to choose from, in shape [0, 3]"],
    [() => sort(z), "sort: complex numbers have no order"],
    [() => astype(z, Float64Array), "use re(), im() or abs()"],
    [() => astype(v, "float64"), "dtype must be one of the classes"],
    [() => concat([A, v]), "concat: shapes may differ only along axis 0, but list[0] has [2, 3] and list[1] has [2]"],
    [() => concat(A, A), "such as [a, b]"],
    [() => take(A, z), "indices must be whole numbers"],
    [() => take(zeros(Array(8).fill(1)), zeros([1, 1]), { axis: 0 }), "at most 8 axes"],
    [() => zeros(2, 3), "zeros: options must be an object"],
    [() => zeros([2, -1]), "each size of shape must be an integer"],
    [() => zeros(Array(9).fill(1)), "has 9 axes, and an array has at most 8"],
    [() => full(2, 0.5, { dtype: Uint32Array }), "full: value must be an integer"],
    [() => arange(0, 1, 0), "step must not be 0"],
    [() => arange(-2, 2, { dtype: Uint32Array }), "element 0 must be an integer"],
    [() => math.linspace(0, NaN, 3), "stop must be a finite number"],
    [() => sum(gone), "sum: x has been destroyed", "DESTROYED"],
    [() => math.ones([2 ** 30, 2 ** 30, 2 ** 30]), "too large", "TOO_LARGE"],
    [() => expr`${zeros([2 ** 20, 1])} * ${zeros(2 ** 20)}`, "shape [1048576, 1048576] is too large", "TOO_LARGE"],
  ];
  for (const [call, phrase, code = "INVALID_ARGUMENT"] of rows) throws(call, phrase, code);
  assert.throws(
    function theCallersOwn() {
      matmul(A, A);
    },
    ({ stack }) => stack.includes("theCallersOwn"),
  );
  same(await sum(A).read(), [0]);
  assert.strictEqual(A.device, device);
});

test("any function refuses wild arguments, or accepts them, without harm", async () => {
  const device = await init();
  const wild = [
    undefined,
    null,
    NaN,
    -1,
    2,
    2 ** 53,
    "x",
    true,
    [],
    [2],
    [null],
    {},
    { axis: {} },
    { out: 1 },
    { dtype: 1 },
    { device: 1 },
    Symbol("s"),
    1n,
    () => {},
    zeros(2),
    zeros([0, 0, 0]),
  ];
  const givesPromise = [
    math.bincount,
    math.filter,
    math.nonzero,
    math.unique,
    math.iterate,
    math.draw,
    math.toImageData,
    math.linalg.eig,
    math.linalg.eigvals,
  ];
  const views = ["reshape", "transpose", "flip", "broadcastTo", "windows", "slice", "at"];
  const functions = Object.values({ ...math, ...math.random, ...math.linalg, ...expr })
    .filter((one) => typeof one === "function" && !one.name.startsWith("Gpu") && !givesPromise.includes(one))
    .concat(views.map((name) => ferroblas.GpuArray.prototype[name].bind(zeros([2, 1, 2]))));
  assert.ok(functions.length >= 81);
  const square = zeros([2, 2]);
  const outcome = ferroblas.prepare(device, () => {
    for (const call of functions) {
      for (const args of wild.flatMap((a) =>
        wild.flatMap((b) => [
          [a, b],
          [wild.at(-2), a, b],
          [1, 2, a, b],
          Object.values(math.linalg).includes(call) ? [square, a, b] : [a],
        ]),
      )) {
        try {
          call(...args);
        } catch (error) {
          assert.ok(["INVALID_ARGUMENT", "TOO_LARGE"].includes(error.code), `${args.map(String)}: ${error.stack}`);
        }
      }
    }
  });
  await outcome;
  for (const call of givesPromise) {
    for (const args of wild.flatMap((a) => [[a], [square, a], [square, square, a]]))
      await call(...args).catch((error) => assert.strictEqual(error.code, "INVALID_ARGUMENT", error.stack));
  }
  await holds(cumsum(array([1, 2])), [1, 3]);
});
