// Views of any rank: what they share, how they are read and written, and what is refused.

import assert from "node:assert";
import { test } from "node:test";
import { GpuArray, GpuBatch, GpuMatrix, GpuVector, init, nn, record, sgemm } from "ferroblas";
import { arange, array, astype, einsum, expr, linalg, matmul, scope, stack, sum, zeros } from "ferroblas/math";
import { count, holds, rejects, SINGLE, throws } from "../support/expect.js";

test("an array's class follows from its rank, and all are one type", async () => {
  await init();
  const x = arange(24).reshape([2, 3, 2, 2]);
  const classes = [x, x.at(1), x.at(1, -1), x.at(1, 2, 0), x.at(1, 2, 0, 1)].map((view) => view.constructor);
  assert.deepStrictEqual(classes, [GpuArray, GpuBatch, GpuMatrix, GpuVector, GpuVector]);
  assert.ok(x.at(0) instanceof GpuArray);
  assert.deepStrictEqual([x.ndim, x.size, x.T.strides, x.flip(1).strides], [4, 24, [12, 4, 1, 2], [12, -4, 2, 1]]);
  assert.strictEqual(await x.at(1, 2, 0, 1).item(), 21);
  x.shape[0] = 9;
  assert.deepStrictEqual(
    { ...x, shape: x.shape },
    { description: "2 × 3 × 2 × 2 of Float64Array", shape: [2, 3, 2, 2] },
  );
  const [i, n] = [1, 3];
  await holds(x.slice`-${i}, ${n} - 2 : ${n}, np.newaxis, None:1, ::-1,`, [17, 16, 21, 20]);
});

test("reshape is a view where it can be, and else a copy that frees itself", async () => {
  await init();
  const A = arange(12).reshape(3, 4);
  const [view, copy] = [A.slice`:, ::2`.reshape(-1), A.T.reshape([2, -1])];
  expr.into(A)`${A} + 100`;
  await holds(view, [100, 102, 104, 106, 108, 110]);
  await holds(copy, [0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11]);
  const part = copy.row(0);
  copy.destroy();
  await rejects(part.read(), "destroyed", "DESTROYED");
  await holds(GpuMatrix.from(count(6), 2, 3, 2, "column-major").reshape(6), [0, 2, 4, 1, 3, 5]);
});

test("write reaches any view, in every type of integer, and leaves the rest alone", async () => {
  await init();
  for (const Class of [Uint8Array, Uint8ClampedArray, Int16Array, Int32Array]) {
    const x = zeros([2, 3, 2, 3], { dtype: Class });
    const values = Class.of(1, 2, 3, 4, 5, Class.name.startsWith("Int") ? -6 : 255);
    x.slice`::-1, :, 1, 1`.T.write(values);
    x.slice`0, 0, 0, :1`.write(Class.of(9));
    const expected = new Class(36).with(0, 9);
    for (const [at, place] of [22, 4, 28, 10, 34, 16].entries()) expected[place] = values[at];
    assert.deepStrictEqual(await x.read(), expected);
  }
});

test("integers are rounded to nearest even and kept within their range, and sums of them are exact", async () => {
  await init();
  const numbers = [0.5, 1.5, 2.5, -1.5, 254.5, 255.5, 40_000, -40_000, 2 ** 31, -(2 ** 32), NaN, Infinity, -Infinity];
  const ranges = [
    [Uint8Array, 0, 255],
    [Uint8ClampedArray, 0, 255],
    [Int16Array, -32768, 32767],
    [Int32Array, -(2 ** 31), 2 ** 31 - 1],
  ];
  const rounded = [0, 2, 2, -2, 254, 256, ...numbers.slice(6)];
  for (const [Class, low, high] of ranges) {
    for (const dtype of [Float32Array, Float64Array])
      await holds(
        astype(array(numbers, { dtype }), Class),
        rounded.map((value) => Math.min(Math.max(value, low), high) || 0),
      );
  }
  await holds(expr`${array(Int32Array.of(2 ** 31 - 1, -(2 ** 31)))} * 2 + 1`, [2 ** 32 - 1, 1 - 2 ** 32]);
  await holds(expr`${array(Uint8Array.of(200))} * 2`, [400]);
  await holds(sum(array(Uint8Array.of(255)).broadcastTo(100_001)), [255 * 100_001]);
});

test("a wrong slice, axis or einsum throws at once, and shows the shapes", async () => {
  const device = await init();
  const [x, A, eight] = [zeros([2, 3, 4]), zeros([2, 3]), zeros(Array(8).fill(1))];
  const rows = [
    [() => x.slice`0, 3`, "slice: index 3 is out of range for axis 1 of shape [2, 3, 4]"],
    [() => x.slice`:, :, :, :`, "4 indices are too many for shape [2, 3, 4]"],
    [() => x.slice`..., 1, ...`, "only one '...'"],
    [() => x.slice`::0`, "a step must not be 0"],
    [() => x.slice`1:n`, "'n' is not an integer, a range, None or '...'. For a variable of yours"],
    [() => x.slice`[0, 1]`, "For a list of indices, use take"],
    [() => x.slice`1.5`, "'1.5' is not an integer"],
    [() => x.slice`1:2:3:4`, "two colons at most"],
    [() => x.slice`0,,1`, "'' is not an integer"],
    [() => x.slice`${0.5}:`, "must hold an integer; received 0.5"],
    [() => x.slice`${A}`, "for a mask filter"],
    [() => x.slice(1, 2), "it is a template tag"],
    [() => x.at(0, 0, -5), "at: index -5 is out of range for axis 2 of shape [2, 3, 4]"],
    [() => x.reshape([5, -1]), "reshape: shape [5, -1] does not hold the 24 elements of shape [2, 3, 4]"],
    [() => x.reshape([-1, -1]), "only one size may be -1"],
    [() => zeros([0, 2]).reshape([0, -1]), "does not hold"],
    [() => x.transpose([0, 1]), "axes must name each of the 3 axes of shape [2, 3, 4]"],
    [() => x.transpose([0, 1, -2]), "names axis 1 twice"],
    [() => x.flip(3), "flip: axis must be an integer from -3 to 2, for shape [2, 3, 4]; received 3"],
    [() => sum(x, { axis: [0, -3] }), "sum: axis names axis 0 twice, for shape [2, 3, 4]"],
    [() => x.broadcastTo([3, 4]), "shape [2, 3, 4] does not broadcast to [3, 4]"],
    [() => x.windows(5), "for axis 2 of shape [2, 3, 4], must be an integer from 0 to 4"],
    [() => x.windows(2, { step: 0 }), "step must be a positive integer"],
    ...[
      () => eight.slice`None`,
      () => eight.windows(1),
      () => stack([eight]),
      () => eight.reshape(Array(9).fill(1)),
    ].map((call) => [call, "has 9 axes, and an array has at most 8"]),
    [() => expr.into(A.broadcastTo([2, 2, 3]))`1`, "out cannot be written, since it is a view that repeats elements"],
    [() => x.windows(2).write(count(36)), "cannot be written"],
    [
      () => einsum("ij,jk->ik", A, A),
      "einsum: 'ij,jk->ik', for shapes [2, 3] and [2, 3]: 'j' has both size 3 and size 2",
    ],
    [() => einsum("ii", A), "'i' has both size 2 and size 3"],
    [() => einsum("ij,jk", A), "it names 2 arrays, and there are 1"],
    [() => einsum("ijk", A), "'ijk' does not name the 2 axes of [2, 3]"],
    [() => einsum("ij->k", A), "the result has 'k', which no operand has"],
    [() => einsum("ij->ii", A), "the result has 'i' twice"],
    [() => einsum("...j->j", A), "the result needs a '...' too"],
    [() => einsum("i1", A), "may have only letters"],
    [() => einsum(A, A), "the first argument must be a text"],
  ];
  for (const [call, phrase] of rows) throws(call, phrase, "INVALID_ARGUMENT");
  await nn.fill(device, x.windows(2, { step: 2 }), 1);
  await holds(sum(x), [24]);
});

test("BLAS, nn and linalg take any view, and any leading axes", async () => {
  const device = await init();
  const x = arange(48, SINGLE).reshape([2, 2, 3, 4]);
  const [A, C, N] = [x.slice`1, 1, ::-2, 1::2`, zeros([2, 2]), "no-transpose"];
  await sgemm(device, N, N, 2, 2, 2, 1, A, A.lda, A, A.lda, 0, C, 2);
  await holds(C, [3764, 3948, 3108, 3260]);

  // No two of its axes can be merged.
  const turned = x.transpose([1, 3, 0, 2]);
  const [found, expected] = [zeros([3, 2, 4, 2]).transpose(), zeros([2, 4, 2, 3])];
  await nn.softmax(device, expr`${turned} / 8`, expected, { axis: 1 });
  await nn.softmax(device, expr`${x} / 8`.transpose([1, 3, 0, 2]), found, { axis: -3 });
  await holds(found, await expected.read());
  assert.ok(
    Math.abs((await expected.read())[0] - 1 / (1 + Math.exp(1 / 8) + Math.exp(2 / 8) + Math.exp(3 / 8))) < 1e-6,
  );

  // An output may overlap an input, which is then read first.
  const v = arange(5000, SINGLE);
  await nn.accumulate(device, v.slice`:-1`, v.slice`1:`);
  await holds(
    v,
    count(5000).map((n) => Math.max(2 * n - 1, 0)),
  );

  const systems = expr`row == col ? ${arange(1, 3).reshape([2, 1, 1, 1])} : ${zeros([1, 1, 2, 2])}`;
  const sides = arange(6).reshape([3, 2, 1]);
  const solved = linalg.solve(systems, sides);
  assert.deepStrictEqual(
    [solved.shape, linalg.det(systems).shape, linalg.svd(systems).U.shape],
    [
      [2, 3, 2, 1],
      [2, 1],
      [2, 1, 2, 2],
    ],
  );
  await holds(solved, [...count(6), ...count(6).map((n) => n / 2)]);
  await holds(matmul(systems, solved), [...count(6), ...count(6)]);
});

test("a view that is a copy is made anew by each run of a program, and a scope frees it", async () => {
  const device = await init();
  const A = array([
    [1, 2],
    [3, 4],
  ]);
  let flat;
  const program = await record(device, () => {
    flat = A.T.reshape(4);
  });
  expr.into(A)`${A} * 10`;
  await program.run();
  await holds(flat, [10, 30, 20, 40]);
  program.destroy();
  scope(() => {
    flat = A.T.reshape(4);
  });
  await rejects(flat.read(), "destroyed", "DESTROYED");
});
