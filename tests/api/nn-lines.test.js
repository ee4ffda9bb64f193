// The operations that work along rows or columns.

import assert from "node:assert";
import { test } from "node:test";
import { BFloat16Array, GpuVector, init, nn } from "ferroblas";
import { DEVICES } from "../support/devices.js";
import { f32, holds, u32 } from "../support/expect.js";
import { gradient, ranking, softmax } from "../support/functions.js";
import { seeded } from "../support/random.js";
import { each, grid, inner, SHAPES, tensorsOn, total, turned } from "../support/tensors.js";

const U32 = Uint32Array;
const LONG = [...SHAPES, [2, 70_001], [70_001, 2]];

/** Runs `check` at each shape, on both kinds of device in turn. */
function atShapes(name, shapes, check) {
  test(name, async () => {
    const random = seeded(name);
    for (const [index, [rows, cols]] of shapes.entries()) {
      const device = await Object.values(DEVICES)[index % 2]();
      await check(device, tensorsOn(device, random), rows, cols, random);
    }
  });
}

/** Applies a function of lines along an axis. */
const along = (axis, rows, change) => (axis === 0 ? turned(turned(rows).map(change)) : rows.map(change));
const linesOf = (axis, rows) => (axis === 0 ? turned(rows) : rows);

atShapes("biases and their gradients, rowSum and padRows", LONG, async (device, make, rows, cols) => {
  const [x, out, padded] = [cols, cols, cols + 3].map((width) => make.randomMatrix(rows, width));
  const [down, across] = [rows, cols].map((length) => make.randomVector(length));
  await nn.addBias(device, x.gpu, down.gpu, out.gpu);
  await nn.addRowBias(device, out.gpu, across.gpu);
  await out.expect(
    each(x.values, (value, i, j) => value + down.values[i] + across.values[j]),
    2 ** -22,
    4,
  );
  await nn.padRows(device, x.gpu, padded.gpu);
  await padded.expect(x.values.map((row) => [...row, 0, 0, 0]));
  // The loss is linear in a bias, so a step of 1 is an exact finite difference.
  const slopes = (lines, bias) =>
    lines.map((line, at) => bias[at] + total(line.map((grad) => grad * (bias[at] + 1) - grad * bias[at])));
  await nn.addBiasBackward(device, x.gpu, down.gpu);
  await down.expect(slopes(x.values, down.values), 2 ** -21, cols + 2);
  await nn.addRowBiasBackward(device, x.gpu, across.gpu);
  await across.expect(slopes(turned(x.values), across.values), 2 ** -21, rows + 2);
  await nn.rowSum(device, x.gpu, down.gpu);
  await down.expect(x.values.map(total), 2 ** -21, cols);
});

atShapes("softmax along each axis, with masks, also in place", LONG, async (device, make, rows, cols, random) => {
  for (const axis of [0, 1]) {
    const x = make.matrix(grid(rows, cols, () => (random.word() % 9 ? random.between(-1005, -995) : -Infinity)));
    const out = random.pick([x, make.randomMatrix(rows, cols)]);
    await (out === x ? nn.softmax(device, x.gpu, { axis }) : nn.softmax(device, x.gpu, out.gpu, { axis }));
    await out.expect(along(axis, x.values, softmax), 2e-5);
  }
});

test("softmax makes NaN of a line with NaN, +∞ or nothing unmasked, and of no other", async () => {
  const device = await init();
  const x = tensorsOn(device, seeded("softmax")).matrix([
    [NaN, 0],
    [Infinity, 0],
    [-Infinity, -Infinity],
    [3e38, -3e38],
    [-3e38, -3e38],
  ]);
  await nn.softmax(device, x.gpu);
  await x.expect(
    [
      [NaN, NaN],
      [NaN, NaN],
      [NaN, NaN],
      [1, 0],
      [0.5, 0.5],
    ],
    2 ** -22,
    1e-30,
  );
});

atShapes(
  "softmaxBackward and softmaxCrossEntropy match finite differences",
  SHAPES.slice(0, 5),
  async (device, make, rows, cols, random) => {
    for (const axis of [0, 1]) {
      const [x, y, grad, xGrad, logitsGrad] = [0, 1, 2, 3, 4].map(() => make.randomMatrix(rows, cols));
      const [lines, grads] = [x, grad].map(({ values }) => linesOf(axis, values));
      const added = (to, change) => each(along(axis, x.values, change), (value, i, j) => value + to.values[i][j]);
      nn.softmax(device, x.gpu, y.gpu, { axis });
      nn.softmaxBackward(device, y.gpu, grad.gpu, xGrad.gpu, { axis });
      await xGrad.expect(
        added(xGrad, (line, at) => gradient((moved) => inner(softmax(moved), grads[at]), line)),
        4e-6,
        1,
      );

      const labels = make.vector(
        lines.map((line) => random.word() % line.length),
        U32,
      );
      const [loss, lossOf] = [
        make.randomVector(lines.length),
        (line, at) => -Math.log(softmax(line)[labels.values[at]]),
      ];
      nn.softmaxCrossEntropy(device, x.gpu, labels.gpu, loss.gpu, { axis, logitsGrad: logitsGrad.gpu });
      await loss.expect(lines.map(lossOf), 4e-6, 1);
      await logitsGrad.expect(
        added(logitsGrad, (line, at) => gradient((moved) => lossOf(moved, at), line)),
        4e-6,
        1,
      );
    }
  },
);

test("softmaxCrossEntropy on long lines, a masked label and one for none", async () => {
  const device = await init();
  const make = tensorsOn(device, seeded("loss"));
  const logits = make.matrix(grid(3, 50_001, (i, j) => (i === 1 && j === 5 ? -Infinity : Math.sin(j))));
  const loss = make.randomVector(3);
  await nn.softmaxCrossEntropy(device, logits.gpu, make.vector([50_000, 5, 2 ** 32 - 1], U32).gpu, loss.gpu);
  await loss.expect([-Math.log(softmax(logits.values[0])[50_000]), Infinity, 0], 4e-6);
});

const crowded = (random) => random.pick([NaN, -Infinity, Infinity, 0, 1, random.between(-1, 1), random.between(-9, 9)]);

atShapes("argmax and topK order ties by position, and NaN first", LONG, async (device, make, rows, cols, random) => {
  const x = make.matrix(grid(rows, cols, () => crowded(random)));
  for (const axis of [0, 1]) {
    const best = linesOf(axis, x.values).map((line) => ranking(line)[0]);
    const out = make.randomVector(best.length, U32, [0, 9]);
    await nn.argmax(device, x.gpu, out.gpu, { axis });
    await out.expect(best);
  }
  const order = x.values.map(ranking);
  for (const k of new Set([1, Math.min(10, cols), Math.min(cols, 5000)])) {
    const [values, indices] = [Float32Array, U32].map((Type) => make.randomMatrix(rows, k, Type, [0, 9]));
    await nn.topK(device, x.gpu, values.gpu, indices.gpu);
    await indices.expect(order);
    await values.expect(each(order, (j, i) => x.values[i][j]));
  }
});

test("topK of a long row, whose largest lie together, a power of two apart, or at its end", async () => {
  const [device, random] = [await init(), seeded("long rows")];
  const [cols, k] = [150_001, 12];
  const places = [(at) => 70_000 + at, (at) => 5 + 8192 * at, (at) => cols - 1 - at];
  const rows = grid(places.length, cols, () => random.between(-9, 1));
  for (const [i, place] of places.entries()) for (let at = 0; at < k + 2; at++) rows[i][place(at)] = 2 + (at % 5);
  const make = tensorsOn(device, random);
  const [x, values, indices] = [make.matrix(rows), make.randomMatrix(3, k), make.randomMatrix(3, k, U32, [0, 9])];
  await nn.topK(device, x.gpu, values.gpu, indices.gpu);
  const order = x.values.map((row) => ranking(row).slice(0, k));
  await indices.expect(order);
  await values.expect(each(order, (j, i) => x.values[i][j]));
});

test("sample draws from the tempered softmax, repeatably, and moves its seed on", async () => {
  const device = await init();
  const [line, draws] = [[1, -Infinity, 0, 2, -3], 40_000];
  const logits = tensorsOn(device, seeded("sample")).matrix(grid(draws, 5, (_, j) => line[j])).gpu;
  const [seed, out] = [GpuVector.from(device, u32(7)), GpuVector.zeros(device, draws, U32)];
  const draw = (temperature) => nn.sample(device, logits, seed, out, { temperature }).then(() => out.read());
  const first = await draw(1);
  assert.notDeepStrictEqual(await draw(1), first);
  seed.write(u32(7));
  assert.deepStrictEqual(await draw(GpuVector.from(device, f32(1))), first);
  for (const temperature of [0.5, 2]) {
    const picks = await draw(temperature);
    for (const [at, p] of softmax(line.map((x) => x / temperature)).entries()) {
      const count = picks.filter((pick) => pick === at).length;
      assert.ok(Math.abs(count - p * draws) <= 4.5 * Math.sqrt(draws * p * (1 - p)), `${at} came ${count} times`);
    }
  }
  await draw(0);
  await holds(out, new U32(draws).fill(3));
});

atShapes("gather and scatter, with repeats and indices for none", SHAPES, async (device, make, rows, cols, random) => {
  const Type = random.pick([Float32Array, Float32Array, Float64Array, BFloat16Array]);
  const whole = (height) =>
    make.matrix(
      grid(height, cols, () => random.word() % 4),
      Type,
    );
  const indices = make.vector(
    Array.from({ length: random.pick([1, 2, 37]) }, () =>
      random.pick([0, rows - 1, 2 ** 32 - 1, random.word() % rows, random.word() % rows]),
    ),
    U32,
  );
  const [table, x] = [whole(rows), whole(indices.values.length)];
  const out = make.randomMatrix(indices.values.length, cols, Type === BFloat16Array ? Float32Array : Type);
  await nn.gather(device, table.gpu, indices.gpu, out.gpu);
  await out.expect(indices.values.map((index) => table.values[index] ?? new Array(cols).fill(0)));
  const mirror = [...table.values];
  for (const accumulate of [true, false]) {
    await nn.scatter(device, x.gpu, indices.gpu, table.gpu, { accumulate });
    for (const [at, index] of indices.values.entries()) {
      if (index < rows) mirror[index] = x.values[at].map((value, j) => value + (accumulate ? mirror[index][j] : 0));
    }
    assert.deepStrictEqual(await table.read(), mirror);
  }
});

test("gather and scatter also move the elements of a vector", async () => {
  const device = await init();
  const [table, indices, out] = [u32(10, 11, 12), u32(2, 2 ** 32 - 1, 2, 0), u32(1, 1, 1, 1)].map((data) =>
    GpuVector.from(device, data),
  );
  nn.gather(device, table, indices, out);
  nn.scatter(device, out, indices, table, { accumulate: true });
  await Promise.all([holds(out, [12, 0, 12, 10]), holds(table, [20, 11, 36])]);
});
