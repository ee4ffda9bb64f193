// Who frees the arrays of ferroblas/math, and what becomes of them when the GPU fails.

import assert from "node:assert";
import { test } from "node:test";
import { GpuVector, init, nn, prepare, record, sscal } from "ferroblas";
import { array, concat, expr, mean, scope, sum, zeros } from "ferroblas/math";
import { wasmMemoryBytes } from "../../dist/internals.js";
import { ownDevice, spy, withFailingSubmits } from "../support/devices.js";
import { gpuTest } from "../support/engine.js";
import { f32, holds, rejects, throws } from "../support/expect.js";

const isFreed = (one) => rejects(one.read(), "destroyed", "DESTROYED");

test("scope frees what was made in it, except what it returns", async () => {
  await init();
  const [outside, temporaries] = [array([1, 2]), []];
  const kept = scope(() => {
    const inner = scope(() => [expr`${outside} + 1`, expr`${outside} + 2`]);
    temporaries.push(inner[0], GpuVector.zeros(2), array([3]));
    const result = {
      list: [[inner[1]]],
      view: array([[5, 6]]).T,
      map: new Map([[1, sum(inner[0])]]),
      outside,
      data: f32(1),
    };
    return Object.assign(result, { result });
  });
  for (const temporary of temporaries) await isFreed(temporary);
  await holds(concat([kept.list[0][0], kept.view.column(0), kept.map.get(1), outside]), [3, 4, 5, 6, 5, 1, 2]);
  assert.strictEqual(
    scope(() => 7),
    7,
  );
});

test("scope frees everything after an error, and refuses what is not synchronous", async () => {
  await init();
  const made = [];
  assert.throws(() => scope(() => made.push(zeros(1)) && JSON.parse("")), SyntaxError);
  throws(() => scope(async () => made.push(null)), "scope: the function must not be async");
  throws(() => scope(() => Promise.resolve(made.push(zeros(1)))), "or return a promise");
  throws(() => scope(7), "scope: expected a function");
  assert.strictEqual(made.length, 2);
  for (const one of made) await isFreed(one);
  await holds(zeros(1), [0]);
});

test("a program owns its new arrays, and each run refills them", async () => {
  const device = await init();
  const x = array(f32(1, 2, 3));
  let results;
  const program = await scope(() => ({
    compiled: record(device, () => {
      const [total, constants] = [zeros(3), array(f32(10, 20, 30))];
      nn.accumulate(device, x, total);
      nn.accumulate(device, x, constants);
      const centred = scope(() => expr`${total} - ${mean(expr`${x} + ${GpuVector.zeros(1)}`)}`);
      sscal(device, 3, sum(x), constants, 1);
      results = concat([centred, constants]);
      total.destroy();
    }),
  })).compiled;
  await program.run();
  await holds(results, [-1, 0, 1, 66, 132, 198]);
  x.write(f32(0, 0, 3));
  await program.run();
  await holds(results, [-1, -1, 2, 30, 60, 99]);
  program.destroy();
  await isFreed(results);
  await holds(x, [0, 0, 3]);
});

test("prepare and a failed record free their arrays, and a program needs those that it gave out", async () => {
  const [device, other] = [await init(), await ownDevice()];
  const [x, made] = [array([1, 2]), []];
  await prepare(device, () => made.push(expr`${x} * 5 - 1`));
  const calls = await spy(device, ["createShaderModule"], () => holds(expr`${x} * 5 - 1`, [4, 9]));
  assert.deepStrictEqual(calls.createShaderModule, []);
  await rejects(
    record(device, () => made.push(sum(x)) && sum(x, { axis: 3 })),
    "sum: axis must be",
  );
  await rejects(
    record(device, () => zeros(1, { device: other })),
    "must be on the device that is recording",
  );
  await rejects(
    record(device, () => void x.toArray().catch(() => {})),
    "toArray needs the host",
  );
  for (const one of made) await isFreed(one);
  const program = await record(device, () => made.push(sum(x)));
  made.at(-1).destroy();
  await rejects(program.run(), "an operand has been destroyed", "DESTROYED");
});

test("30,000 calls in scopes, with no wait, take no more memory than a few thousand", async () => {
  const device = await init();
  let x = zeros(100);
  const steps = (count) => {
    for (let at = 0; at < count; at++) {
      const next = scope(() => expr`${expr`${x} + ${at + 1}`} + ${-at}`);
      x.destroy();
      x = next;
    }
    return x.read();
  };
  await steps(1);
  await steps(3000);
  const before = wasmMemoryBytes();
  const calls = await spy(device, ["createBuffer"], () => steps(15_000));
  assert.ok(calls.createBuffer.length < 40, `${calls.createBuffer.length} buffers`);
  assert.ok(wasmMemoryBytes() - before < 2 ** 21, `${wasmMemoryBytes() - before} bytes`);
  await holds(x, Array(100).fill(18_001));
});

gpuTest("a failure spoils the result and all that follows from it, through any length of loop", async () => {
  const device = await init();
  const good = array([1, 2]);
  const twice = (x) => expr`${x} + ${x}`;
  await twice(good).read();
  let x = await withFailingSubmits(device, () => twice(good));
  await rejects(sum(x).item(), "item: ", "GPU_FAILURE");
  for (let at = 0; at < 6000; at++) {
    const next = twice(x);
    x.destroy();
    x = next;
  }
  await rejects(x.toArray(), "toArray: ", "GPU_FAILURE");
  x.destroy();
  // Its memory is good again for the next array.
  for (let at = 0; at < 40; at++) await holds(twice(good), [2, 4]);
});

test("a repeated call uses its own arrays and numbers, and is still checked", async () => {
  await init();
  for (const Class of [Float32Array, Float64Array]) {
    const [a, b, c] = [1, 10, 100].map((unit) => array(Class.of(unit, 2 * unit)));
    const call = (x, y, rate, flips) => expr`(${flips} ? -1 : 1) * (${x} * ${rate} - ${y})`;
    const total = (x, rate) => expr.sum`${x} * ${rate}`;
    const found = [call(a, b, 2, false), call(c, a, 3, true), call(b, b, 0.5, false), call(b, c, -1, false)];
    for (const [at, first] of [-8, -299, -5, -110].entries()) await holds(found[at], [first, 2 * first]);
    await Promise.all([holds(total(a, 2), [6]), holds(total(b, 3), [90])]);
    // The same shapes, but now the output is in the way of the input.
    const shift = (from, to) => expr.into(to.subarray(1))`${from.subarray(0, 4999)}`;
    const [long, other] = [0, 1].map(() => array(Class.from({ length: 5000 }, (_, at) => at)));
    shift(long, other);
    shift(long, long);
    await holds(long, await other.read());

    if (Class === Float32Array) throws(() => call(a, b, 1e39, false), "1e+39 is past the end of Float32Array");
    b.destroy();
    throws(() => call(a, b, 2, false), "has been destroyed", "DESTROYED");
  }
});
