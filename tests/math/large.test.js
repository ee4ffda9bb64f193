// What only large arrays reach: wide accesses through folded axes, reductions in pieces, atomics, and many workgroups. The
// numbers are small integers, so a plain loop gives the exact answers.

import { test } from "node:test";
import { BFloat16Array, HalfArray, init } from "ferroblas";
import * as math from "ferroblas/math";
import { force } from "../../dist/internals.js";
import { holds, rejects, same } from "../support/expect.js";
import { seeded } from "../support/random.js";

const { arange, array, bincount, cumprod, expr, filter, histogram, nonzero, prod, quantile, segmentSum, sum } = math;
const random = seeded("large");
const countOf = (shape) => shape.reduce((count, size) => count * size, 1);
const integers = (Class, count, limit) => Class.from({ length: count }, () => random.word() % limit);

/** Calls `visit` with the indices of each element, in row-major order. */
function eachIndex(shape, visit) {
  const index = shape.map(() => 0);
  for (let at = 0; at < countOf(shape); at++) {
    visit(index, at);
    for (let axis = shape.length - 1; axis >= 0 && ++index[axis] === shape[axis]; axis--) index[axis] = 0;
  }
}

for (const [shape, order, reduced] of [
  [
    [6, 10, 12, 64],
    [2, 0, 1, 3],
    [0, 2],
  ],
  [
    [6, 10, 12, 64],
    [3, 1, 0, 2],
    [0, 1, 3],
  ],
  [
    [5, 7, 9, 11, 20],
    [1, 4, 3, 0, 2],
    [1, 3],
  ],
  [
    [3, 40, 2, 1000],
    [0, 1, 2, 3],
    [0, 1, 3],
  ],
  [
    [3, 4, 3, 4, 3, 4, 3, 8],
    [6, 4, 2, 0, 5, 3, 1, 7],
    [1, 2, 5, 7],
  ],
]) {
  test(`expressions and reductions over [${shape}], in the order ${order}`, async () => {
    await init();
    for (const Class of [Float32Array, Float64Array]) {
      const data = integers(Class, countOf(shape), 50);
      const x = array(data, { shape }).transpose(order).flip(0);
      const along = x.shape.map((size, axis) => (axis % 2 === 0 ? size : 1));
      const y = array(integers(Class, countOf(along), 9), { shape: along });
      const [strides, others, kept] = [
        x.strides,
        await y.broadcastTo(x.shape).read(),
        [...shape.keys()].filter((axis) => !reduced.includes(axis)),
      ];
      const [terms, lines] = [[], Array.from({ length: countOf(kept.map((axis) => x.shape[axis])) }, () => [])];
      const sizes = x.shape;
      eachIndex(sizes, (index, at) => {
        const own = data[index.reduce((place, i, axis) => place + i * strides[axis], -strides[0] * (sizes[0] - 1))];
        terms.push(own * 2 - others[at] + index[1]);
        lines[kept.reduce((line, axis) => line * sizes[axis] + index[axis], 0)].push([own, terms[at]]);
      });
      const total = (part) => lines.map((line) => line.reduce((sum, both) => sum + both[part], 0));
      const text = ["", " * 2 - ", " + index(1)"];
      await holds(expr(text, x, y), terms);
      await holds(sum(x, { axis: reduced }), total(0));
      await holds(expr.sum({ axis: reduced })(text, x, y), total(1));
      const best = (line) => line.reduce((first, [, term], at) => (term > line[first][1] ? at : first), 0);
      await holds(expr.argmax({ axis: reduced })(text, x, y), lines.map(best));
    }
  });
}

test("a fused sum stores no terms, however many views and arrays it has", async () => {
  await init();
  // Its 10⁸ terms would not fit a binding of this device, and it has more operands than a kernel has bindings.
  const [n, width] = [10_000, 10];
  const table = expr`(row * (col + 1)) % 4 + ${math.zeros([n, width])}`;
  const rows = await table.toArray();
  const totals = rows[0].map((_, k) => rows.reduce((sum, row) => sum + row[k], 0));
  const expected = rows.map((row) => row.reduce((sum, value, k) => sum + value * totals[k], 0));
  const views = totals.map((_, k) => table.slice`:, ${k}`);
  const text = [
    "",
    ...Array(width - 1)
      .fill([" * ", " + "])
      .flat(),
    " * ",
    "",
  ];
  for (const columns of [views, views.map((view) => expr`${view}`)])
    same(
      await expr
        .sum({ axis: 1 })(text, ...columns.flatMap((x) => [x.slice`:, None`, x]))
        .read(),
      expected,
    );
});

test("filter and nonzero keep the order, at every density and across workgroups", async () => {
  await init();
  for (const [length, limit] of [
    [70_001, 2],
    [70_001, 5000],
    [2048, 1],
    [9_000_001, 3],
  ]) {
    const picks = integers(Float32Array, length, limit).map((value) => Number(value === 0));
    const places = Uint32Array.from(picks.keys()).filter((at) => picks[at]);
    await holds((await nonzero(array(picks)))[0], places);
    if (length < 1e6) await holds(await filter(arange(length), array(picks)), places);
  }
});

test("sums by id are exact for integers, the same by either method, and in few cells or many", async () => {
  const device = await init();
  for (const [n, count, cols] of [
    [50_001, 7, 1],
    [50_001, 9000, 1],
    [9001, 30, 3],
  ]) {
    const [ids, values] = [
      integers(Uint32Array, n, count),
      integers(Int16Array, n * cols, 200).map((value) => value - 100),
    ];
    const [sums, counts] = [new Float64Array(count * cols), new Uint32Array(count)];
    for (const [at, value] of values.entries()) sums[ids[Math.floor(at / cols)] * cols + (at % cols)] += value;
    for (const id of ids) counts[id]++;
    for (const method of [0, 1]) {
      force(device, "scatter.tally", method);
      for (const dtype of [Float32Array, Float64Array])
        await holds(segmentSum(array(values, { dtype, shape: [n, cols] }), array(ids), count), sums);
      await holds(bincount(array(ids), { length: count }), counts);
    }
    force(device, "scatter.tally");
  }
});

test("each sum by id has a scale of its own, and its own infinities", async () => {
  await init();
  for (const [dtype, huge, tiny] of [
    [Float32Array, 2 ** 126, 2 ** -120],
    [Float64Array, 2 ** 1022, 2 ** -1070],
  ]) {
    const groups = [
      [huge, huge, huge, huge, -huge, -huge, -huge],
      [tiny, tiny, -3 * tiny],
      [1, Infinity],
      [-Infinity, huge],
      [Infinity, -Infinity],
      [2, NaN],
      [],
      [huge, huge, huge, huge],
      [1, 2 ** -23, -1],
    ];
    const ids = groups.flatMap((group, id) => group.map(() => id));
    await holds(segmentSum(array(groups.flat(), { dtype }), ids, groups.length), [
      huge,
      -tiny,
      Infinity,
      -Infinity,
      NaN,
      NaN,
      0,
      Infinity,
      2 ** -23,
    ]);
  }
  for (const id of [3, -1, 0.5])
    await rejects(
      segmentSum(array([1, 2]), [0, id], 3).read(),
      `segmentSum: the id ${id} is out of range`,
      "OUT_OF_RANGE",
    );
  await rejects(
    bincount(array(Uint32Array.of(0, 2 ** 32 - 1)), { length: 2 }).read(),
    "bincount: the value 4294967295",
    "OUT_OF_RANGE",
  );
  await rejects(
    math.searchsorted(array([1, 3, 2]), 1).read(),
    "must be sorted, but its element 2 is less",
    "INVALID_ARGUMENT",
  );
});

test("a histogram agrees with its own edges, and quantiles with a sort", async () => {
  await init();
  const data = Float32Array.from({ length: 100_001 }, () => Math.round(random.between(-70, 30)) / 10);
  const { counts, edges } = histogram(array(Float32Array.of(...data.subarray(0, 50_000), NaN, Infinity)), {
    bins: 100,
  });
  const limits = await edges.read();
  const within = (bin) => (value) => value >= limits[bin] && (value < limits[bin + 1] || bin === 99);
  same([limits[0], limits[100]], [-7, 3]);
  await holds(
    counts,
    Array.from({ length: 100 }, (_, bin) => data.subarray(0, 50_000).filter(within(bin)).length),
  );
  const sorted = data.toSorted();
  await holds(
    quantile(array(data), [0, 0.25, 0.5, 1]),
    [0, 25_000, 50_000, 100_000].map((at) => sorted[at]),
  );
});

test("running products stay in range wherever a plain loop's do", async () => {
  await init();
  for (const [Class, big] of [
    [Float32Array, 2 ** 100],
    [Float64Array, 2 ** 1000],
  ]) {
    const factors = Class.from({ length: 40_000 }, (_, at) => [1 / big, big, -big, 1 / big][at % 4]);
    let running = 1;
    await holds(
      cumprod(array(factors)),
      factors.map((factor) => (running *= factor)),
    );
    await holds(prod(array(Class.of(big, big, 3, 1 / big, 1 / big))), [3]);
  }
  await holds(
    cumprod(arange(1, 19)),
    Array.from({ length: 18 }, (_, n) => Array.from({ length: n + 1 }, (_, k) => k + 1).reduce((a, b) => a * b)),
  );
});

test("filter takes every format of storage", async () => {
  await init();
  for (const dtype of [BFloat16Array, HalfArray, Int16Array, Uint8Array, Int32Array, Uint32Array]) {
    const x = math.astype(array([3, 0, 5, 7, 0]), dtype);
    same(await (await filter(x, x)).toArray(), [3, 5, 7], dtype.name);
  }
});

test("searchsorted is right where even spacing misleads it, and sort keeps the order of zeros across tiles", async () => {
  await init();
  for (const Class of [Float32Array, Float64Array]) {
    const values = Class.of(-Infinity, -3e38, -1, -0, 1e-40, 0.5, 1, 2, 7, 3e38, Infinity);
    for (const table of [
      [1],
      [1, 1],
      [0, 1, 1, 1, 2, 1e30],
      [-Infinity, 0, 2, Infinity],
      [-3e38, 1, 3e38],
      [0, 1, 2, NaN],
    ]) {
      const sorted = Class.from(table);
      for (const side of ["left", "right"]) {
        const before = (value) => sorted.filter((one) => (side === "left" ? one < value : one <= value)).length;
        await holds(math.searchsorted(array(sorted), array(values), { side }), Uint32Array.from(values, before));
      }
    }
    const x = integers(Class, 20_001, 5).map((pick) => [-1, -0, 0, Number.MIN_VALUE, -0][pick]);
    await holds(math.sort(array(x)), Class.from([...x].sort((a, b) => a - b)));
  }
});
