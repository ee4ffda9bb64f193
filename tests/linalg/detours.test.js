// `lstsq` waits to learn from the GPU whether it needs an SVD, while later calls queue up behind it. Nobody must be able to tell.

import assert from "node:assert";
import { test } from "node:test";
import { flush, init, record } from "ferroblas";
import { array, expr, linalg, scope, zeros } from "ferroblas/math";
import { ownDevice, spy, withFailingSubmits } from "../support/devices.js";
import { f32, SINGLE, same } from "../support/expect.js";

/** Each has the shortest solution beside it, for `SIDES`. The second has one column twice. */
const FULL = { numbers: f32(1, 0, 1, 1, 1, 2), wanted: [2, 2] };
const LOW = { numbers: f32(1, 1, 2, 2, 3, 3), wanted: [1, 1] };
const SIDES = f32(2, 4, 6);

const matrixOf = ({ numbers }, device) => array(numbers, { shape: [3, 2], device });
const fit = (kind, device) => linalg.lstsq(matrixOf(kind, device), array(SIDES, { device }));

function solves(found, { wanted }) {
  assert.ok(
    wanted.every((value, at) => Math.abs(found[at] - value) < 1e-5),
    `${found}, not ${wanted}`,
  );
}

test("only a doubtful rank compiles an SVD", async () => {
  const device = await ownDevice();
  for (const kind of [FULL, LOW]) {
    const calls = await spy(device, ["createShaderModule"], async () => solves(await fit(kind, device).read(), kind));
    assert.strictEqual(
      calls.createShaderModule.some(([{ label }]) => label.includes("svd")),
      kind === LOW,
    );
  }
  device.destroy();
});

test("the bits are the same if it is awaited, flushed, recorded, or in a batch with other ranks", async () => {
  const device = await init();
  const [A, b, out] = [matrixOf(FULL), array(SIDES), zeros(2)];
  const program = await record(device, () => void linalg.lstsq(A, b, { out }));
  const batch = await linalg.lstsq(array(f32(...FULL.numbers, ...LOW.numbers), { shape: [2, 3, 2] }), b).read();
  for (const [at, kind] of [FULL, LOW].entries()) {
    const awaited = await fit(kind).read();
    solves(awaited, kind);
    const flushed = fit(kind);
    flush(device);
    same(await flushed.read(), awaited, "flushed");
    A.write(kind.numbers);
    await program.run();
    same(await out.read(), awaited, "recorded");
    same(batch.subarray(2 * at, 2 * at + 2), awaited, "in a batch");
  }
  program.destroy();
});

test("the calls behind it may overwrite and free its operands, reuse its memory, and take its result", async () => {
  await init();
  const [A, kinds] = [matrixOf(FULL), [LOW, FULL, LOW, LOW, FULL]];
  const results = kinds.map((kind) => {
    A.write(kind.numbers);
    return scope(() => expr`${linalg.lstsq(A, array(SIDES))} * 1`);
  });
  A.destroy();
  for (const [at, kind] of kinds.entries()) solves(await results[at].read(), kind);
});

test("a failure on the way spoils its result, and no other", async () => {
  const device = await init();
  const notFinite = fit({ numbers: LOW.numbers.with(3, Number.NaN) });
  const [bystander, next] = [expr`${array([1, 2], SINGLE)} * 1`, fit(LOW)];
  await assert.rejects(notFinite.read(), { code: "NOT_FINITE" });
  assert.deepStrictEqual(await bystander.toArray(), [1, 2]);
  solves(await next.read(), LOW);

  const [A, b] = [matrixOf(LOW), array(SIDES)];
  const [dropped] = await withFailingSubmits(device, () => [linalg.lstsq(A, b)]);
  await assert.rejects(dropped.read(), /CopyDst/);
  solves(await linalg.lstsq(A, b).read(), LOW);
});

test("a device that is lost meanwhile rejects the read", async () => {
  const device = await ownDevice();
  const reading = fit(LOW, device).read();
  device.destroy();
  await assert.rejects(reading, { code: "DEVICE_LOST" });
});
