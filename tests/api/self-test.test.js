import assert from "node:assert";
import { test } from "node:test";
import "../support/optimised.js";
import { cleanup, GpuVector, init, sdot } from "ferroblas";
import { selfTest } from "ferroblas/check";
import { ownDevice, spy } from "../support/devices.js";
import { f32, rejects } from "../support/expect.js";

test("selfTest passes, shows progress, compiles without blocking, and gives plain data", async () => {
  const [device, progress] = [await init(), []];
  let report;
  const calls = await spy(device, ["createComputePipeline"], async () => {
    report = await selfTest(device, { onProgress: (step) => progress.push(step) });
  });
  assert.deepStrictEqual([report.failures, report.passed, calls.createComputePipeline], [[], true, []]);
  assert.deepStrictEqual(JSON.parse(JSON.stringify(report)), report);
  assert.match(report.version, /^\d+\.\d+\.\d+/);
  assert.strictEqual(report.adapter.vendor, device.adapterInfo.vendor);
  assert.deepStrictEqual(
    progress.map(({ done, total }) => [done, total]),
    Array.from({ length: report.checks }, (_, at) => [at + 1, report.checks]),
  );
  assert.strictEqual(new Set(progress.map(({ name }) => name)).size, report.checks);
});

test("selfTest stops on its signal or a callback's error, and the device goes on working", async () => {
  const [device, controller] = [await init(), new AbortController()];
  let steps = 0;
  const onProgress = () => ++steps === 2 && controller.abort(new Error("enough"));
  await assert.rejects(selfTest(device, { onProgress, signal: controller.signal }), /enough/);
  await assert.rejects(selfTest(device, { onProgress, signal: controller.signal }), /enough/);
  assert.strictEqual(steps, 2);
  await assert.rejects(selfTest(device, { onProgress: () => JSON.parse("") }), SyntaxError);
  assert.deepStrictEqual(await sdot(device, 1, f32(2), 1, f32(3), 1), { dot: 6 });
});

test("selfTest refuses bad arguments by name", async () => {
  const device = await init();
  await rejects(selfTest(GpuVector.zeros(1)), "selfTest: device must be a GPUDevice; received a GpuVector");
  await rejects(
    selfTest(device, () => {}),
    "options must be an object",
  );
  await rejects(selfTest(device, { onprogress() {} }), "there is no option 'onprogress'");
  await rejects(selfTest(device, { onProgress: 1 }), "onProgress must be a function");
  await rejects(selfTest(device, { signal: new AbortController() }), "signal must be an AbortSignal");
  cleanup();
  await rejects(selfTest(device), "selfTest: the device was destroyed", "DEVICE_LOST");
});

test("a device that is lost during selfTest is a failure in the report", async () => {
  const device = await ownDevice();
  const report = await selfTest(device, { onProgress: () => device.destroy() });
  assert.ok(!report.passed && report.failures.some(({ message }) => message.includes("lost")));
});
