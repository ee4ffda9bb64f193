// An index that is out of range spoils the result, and the message has it.

import assert from "node:assert";
import { test } from "node:test";
import { nn } from "ferroblas";
import { arange, array, astype, eye, ones, take, zeros } from "ferroblas/math";
import { DEVICES } from "../support/devices.js";
import { f32, holds, rejects, throws, u32 } from "../support/expect.js";

const NONE = 2 ** 32 - 1;
const isOut = (result, phrase) => rejects(result.read(), `${phrase} is out of range`, "OUT_OF_RANGE");

test("take has lists and arrays of any whole numbers, and counts negative ones from the end", async () => {
  const device = await DEVICES["init's device"]();
  const [x, A] = [array([10, 20, 30], { device }), arange(6).asMatrix(2, 3)];
  for (const indices of [
    [-1, 0, -3, 2],
    Int32Array.of(-1, -0, -3, 2),
    array([-1, 0, -3, 2]),
    array(Float64Array.of(2, 0, 0, -1)),
  ])
    await holds(take(x, indices), [30, 10, 10, 30]);
  assert.deepStrictEqual(await take(A, [[-1], [0]], { axis: 1 }).toArray(), [
    [[2], [0]],
    [[5], [3]],
  ]);
  assert.deepStrictEqual(take(x, []).shape, [0]);
  for (const index of [3, 5, -4, 0.5, Number.NaN, Infinity, 2 ** 32, -(2 ** 32) + 2])
    await isOut(take(x, [0, index]), `take: the index ${index}`);
  for (const index of [3, NONE]) await isOut(take(x, array(u32(index, 1))), `take: the index ${index}`);
  await rejects(
    take(A.T, [1, 2], { axis: 1 }).read(),
    "the index 2 is out of range: it must be an integer from -2 to 1",
  );
  const many = astype(arange(70_001), Uint32Array);
  await isOut(take(zeros(70_000), many), "the index 70000");
  throws(() => take(x, ["1"]), "take: indices[0] must be a number");
  await holds(x, [10, 20, 30]);
});

for (const [name, open] of Object.entries(DEVICES)) {
  test(`nn reports a bad index, label or position, and 2³² − 1 stands for none, on ${name}`, async () => {
    const device = await open();
    const [matrix, at] = [(...shape) => ones(shape, { device }), (...values) => array(u32(...values), { device })];
    const after = (out, call) => call(out).then(() => out);
    const [table, identity] = [matrix(3, 4), eye(4, { device })];
    const inRow = (row) => (value) => f32(0, 0, 0).map((_, i) => (i === row ? value : 1));

    const gather = (index) => after(matrix(2, 4), (out) => nn.gather(device, table, at(0, index), out));
    await isOut(await gather(3), "gather: the index 3");
    await holds(await gather(NONE), [1, 1, 1, 1, 0, 0, 0, 0]);

    for (const accumulate of [false, true]) {
      const scatter = (index) =>
        after(matrix(3), (out) => nn.scatter(device, array(f32(5, 5), { device }), at(index, 1), out, { accumulate }));
      await isOut(await scatter(7), "scatter: the index 7");
      await holds(await scatter(NONE), inRow(1)(accumulate ? 6 : 5));
    }

    // One token has a kernel of its own, which with three projections may have no binding left to report with.
    for (const [tokens, parts] of [
      [1, 1],
      [1, 3],
      [2, 1],
    ]) {
      const linear = (position) =>
        after(matrix(3, 4), (last) => {
          const [x, cache] = [zeros([tokens, 4], { device }), [matrix(3, 4), matrix(3, 4), last].slice(-parts)];
          const positions = at(...Array(tokens).fill(position));
          return nn.linear(device, x, Array(parts).fill(identity), [], { cache, positions });
        });
      await isOut(await linear(3), "linear: the position in the cache 3");
      await holds((await linear(NONE)).column(0), [1, 1, 1]);
      await holds((await linear(2)).column(0), inRow(2)(0));
    }

    const [loss, logitsGrad] = [matrix(2), zeros([2, 4], { device })];
    await nn.softmaxCrossEntropy(device, matrix(2, 4), at(NONE, 0), loss, { logitsGrad });
    await holds(loss.subarray(0, 1), [0]);
    await holds(logitsGrad, [0, 0, 0, 0, -0.75, 0.25, 0.25, 0.25]);
    await nn.softmaxCrossEntropy(device, matrix(2, 4), at(1, 4), loss, { logitsGrad });
    for (const result of [loss, logitsGrad]) await isOut(result, "softmaxCrossEntropy: the label 4");

    const attend = (limit, causal) =>
      after(matrix(1, 4), (out) => nn.attention(device, matrix(1, 4), table, table, at(limit), 4, out, { causal }));
    await isOut(await attend(3, true), "attention: the position 3");
    await isOut(await attend(4, false), "attention: the length 4");
    await holds(await attend(3, false), [1, 1, 1, 1]);
  });
}
