// `iterate`, `keep`, and the lifetimes of what composed functions and promises make.

import assert from "node:assert";
import { test } from "node:test";
import { init, record } from "ferroblas";
import * as math from "ferroblas/math";
import { countBuffers } from "../../bench/count-buffers.js";
import { ownDevice } from "../support/devices.js";
import { f32, holds, rejects, throws } from "../support/expect.js";

const { all, array, expr, filter, iterate, keep, linalg, scope, unique, zeros } = math;

test("iterate ends exactly where a loop that looked each time would, and leaves its state alone", async () => {
  await init();
  const start = { pair: [array(f32(0)), array(f32(1))], total: array(f32(0)) };
  const step = ({ pair: [a, b], total }, i) => ({ pair: [b, expr`${a} + ${b}`], total: expr`${total} + ${i}` });
  for (const [limit, max, steps] of [
    [0, 9, 0],
    [1, 9, 1],
    [1000, undefined, 17],
    [1000, 5, 5],
    [1000, 17, 17],
    [1000, 0, 0],
  ]) {
    const found = await iterate(start, step, { max, until: ({ pair: [a] }) => expr`${a} >= ${limit}` });
    let [a, b] = [0, 1];
    for (let done = 0; done < steps; done++) [a, b] = [b, a + b];
    const numbers = await Promise.all([...found.state.pair, found.state.total].map((x) => x.item()));
    assert.deepStrictEqual([found.steps, ...numbers], [steps, a, b, Math.abs((steps * (steps - 1)) / 2)]);
  }
  await holds(start.pair[1], [1]);
  const { state, steps } = await iterate(zeros(2), (x) => expr.into(x)`${x} + 1`, { max: 300 });
  assert.deepStrictEqual([steps, await state.toArray()], [300, [300, 300]]);
});

test("the steps after the last have no effect: not on other arrays, and not by failing", async () => {
  await init();
  const history = zeros(12);
  // A seventh step would meet a singular matrix.
  const step = (left, i) => {
    expr.into(history)`col == ${i} ? ${linalg.inv(left.reshape([1, 1])).at(0)} : ${history}`;
    return expr`${left} == 1 ? 0 : ${left} / 2`;
  };
  const { state, steps } = await iterate(array(f32(32)), step, { until: (left) => all(expr`${left} == 0`) });
  assert.deepStrictEqual([steps, await state.item()], [6, 0]);
  await holds(history, [1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 0, 0, 0, 0, 0, 0]);
  await rejects(
    iterate(array(f32(32)), step, { until: (left) => expr`${left} + ${history.at(0)} < 0`, max: 9 }),
    "singular",
    "SINGULAR",
  );
});

test("iterate reports its progress, can be stopped, and frees all but its state", async () => {
  const device = await ownDevice();
  const x = zeros(2 ** 16, { device });
  const step = (now) => expr`${expr`${now} + 1`} * 1`;
  await (await iterate(x, step, { max: 1 })).state.read();
  const [bytes, controller, seen] = [countBuffers(device), new AbortController(), []];
  const onProgress = ({ steps }) => seen.push(steps) === 3 && controller.abort(new Error("enough"));
  await assert.rejects(iterate(x, step, { max: 1e6, onProgress, signal: controller.signal }), /enough/);
  assert.ok(seen.length === 3 && seen[0] > 0 && seen[2] > seen[1]);
  const { state } = await scope(() => ({ done: iterate(x, step, { max: 3 }) })).done;
  await holds(state.slice`:1`, [3]);
  state.destroy();
  for (let waits = 0; bytes.live > 2 ** 16 && waits < 100; waits++)
    await new Promise((resolve) => setTimeout(resolve, 100));
  assert.ok(bytes.live <= 2 ** 16, `${bytes.live} bytes`);
  device.destroy();
});

test("iterate refuses what it cannot run, and names the cause", async () => {
  const device = await init();
  const [x, same, max] = [zeros(2), (state) => state, 3];
  const program = await record(device, () => void expr.into(x)`1`);
  const rows = [
    [[x, same, {}], "iterate: it needs the option max, until or both"],
    [[x, same, { max: 2 ** 25 }], "max must be an integer from 0 to 16777216"],
    [[{ x, n: 3 }, same, { max }], "state.n must be a GPU array"],
    [[{ x }, () => ({ y: x }), { max }], "state.x is missing"],
    [[x, () => {}, { max }], "state must be a GPU array, or a list or an object of them; received undefined"],
    [[x, async (state) => state, { max }], "step must not be async"],
    [
      [[x], ([now]) => [expr`${now} * ${array([2])}`], { max }],
      "state[0] was 2 of Float32Array, and becomes 2 of Float64Array",
    ],
    [[x, same, { until: same }], "until must return one element; received shape [2]"],
    [[x, same, { until: () => true }], "what until returns must be a GPU array"],
    [[x, (state) => state.read(), { max }], "read needs the host"],
    [[x, () => program.run(), { max, until: math.sum }], "a program cannot be run"],
  ];
  for (const [args, phrase] of rows) await rejects(iterate(...args), phrase, "INVALID_ARGUMENT");
  program.destroy();
});

test("keep lets an array outlive every scope, and a program", async () => {
  const device = await init();
  let kept, lost, recorded;
  scope(() =>
    scope(() => {
      [kept, lost] = [keep({ part: array([1, 2]).slice`1:` }), array([3])];
    }),
  );
  await holds(kept.part, [2]);
  await rejects(lost.read(), "destroyed", "DESTROYED");
  const program = await record(device, () => {
    recorded = keep(expr`${kept.part} + 1`);
  });
  await program.run();
  program.destroy();
  await holds(recorded, [3]);
  throws(() => keep(3), "keep: expected a GPU array");
});

test("a promise has its inputs as they were at the call, even in a scope", async () => {
  const device = await init();
  const promises = scope(() => {
    const [A, mask] = [
      array([
        [3, 1],
        [3, 4],
      ]),
      array([0, 1]),
    ];
    const made = [filter(A, mask), filter(A.row(0), mask), unique(A), math.bincount(A), math.nonzero(mask)];
    for (const x of [A, mask]) expr.into(x)`9`;
    return made;
  });
  const found = await Promise.all((await Promise.all(promises)).flat().map((x) => x.toArray()));
  assert.deepStrictEqual(found, [[[3, 4]], [1], [1, 3, 4], [0, 1, 0, 2, 1], [1]]);
  await rejects(
    record(device, () => void unique(zeros(2)).catch(() => {})),
    "unique needs the host",
  );
  await rejects(unique(math.take(zeros(2), [5])), "take: the index 5 is out of range", "OUT_OF_RANGE");
});

test("a composed function's result is its own, goes into out, and can be recorded", async () => {
  const device = await init();
  const x = array([1, 2, 3]);
  const copies = [
    math.tile(x, 1),
    math.roll(x, 0),
    math.diff(x, { n: 0 }),
    math.pad(x, 0),
    math.einsum("i", x),
    math.repeat(x, 1),
  ];
  let results;
  const program = await record(device, () => {
    results = [math.median(x), math.histogram(x, { bins: 2 }).counts, math.cumprod(x), math.take(x, [2])];
  });
  assert.strictEqual(math.roll(x, 1, { out: x }), x);
  await holds(x, [3, 1, 2]);
  for (const copy of copies) {
    await holds(copy, [1, 2, 3]);
    const part = copy.at(0);
    copy.destroy();
    await rejects(part.read(), "destroyed", "DESTROYED");
  }
  throws(() => math.outer(x, x, { out: x }), "outer: ", "INVALID_ARGUMENT");
  throws(() => math.median(x, { out: zeros(1) }), "out must have the result's shape [1] and type Float64Array");
  for (const scale of [1, 2]) {
    expr.into(x)`${x} * ${scale}`;
    await program.run();
    const expected = [[2 * scale], [1, 2], [3 * scale, 3 * scale ** 2, 6 * scale ** 3], [2 * scale]];
    assert.deepStrictEqual(await Promise.all(results.map((result) => result.toArray())), expected);
  }
  program.destroy();
});
