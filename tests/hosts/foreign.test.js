// Objects and globals that are not quite the usual ones: reactive state, other realms, and simulated browsers.

import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { inspect } from "node:util";
import { runInNewContext } from "node:vm";
import { reactive, ref, watch } from "@vue/reactivity";
import * as ferroblas from "ferroblas";
import { ROOT } from "../../scripts/shell.js";
import { ownDevice } from "../support/devices.js";
import { f32, holds, rejects, same } from "../support/expect.js";
import { ENV } from "./installed.js";

const { cleanup, flush, GpuMatrix, GpuVector, gpuName, init, nn, QuantizedMatrix, record, saxpy, sdot } = ferroblas;
after(() => cleanup());

const WRAPPERS = {
  "Vue's ref()": (value) => ref(value).value,
  "Vue's reactive()": (value) => reactive({ value }).value,
  "two proxies": (value) => new Proxy(new Proxy(value, {}), {}),
};

for (const [name, wrap] of Object.entries(WRAPPERS)) {
  test(`devices, arrays and programs work behind ${name}`, async () => {
    const device = wrap(await init());
    const [x, y] = [f32(1, 2), f32(0, 0)].map((data) => wrap(GpuVector.from(device, data)));
    await saxpy(device, 2, 1, x, 1, y, 1);
    const program = wrap(await record(device, () => nn.accumulate(device, x.subarray(0), y)));
    await program.run();
    flush(device);
    await holds(GpuVector.wrap(device, wrap(y.buffer), y.length), [2, 4]);

    const bytes = ferroblas.quantize(new Float32Array(32).fill(0.5), "Q4_0");
    const [weights, ones] = [
      QuantizedMatrix.from(device, bytes, 1, 32, "Q4_0"),
      GpuVector.from(new Float32Array(32).fill(1)),
    ];
    await nn.linear(device, ones, wrap([wrap(weights)]), wrap([y.subarray(1)]), wrap({ accumulate: true }));
    await holds(wrap(y.asMatrix(1, 2)).transposed(), [2, 20]);

    for (const owned of [program, y]) owned.destroy();
    await rejects(program.run(), "destroyed", "DESTROYED");
    await rejects(y.read(), "destroyed", "DESTROYED");
    assert.deepStrictEqual(gpuName(device), gpuName());
    cleanup(device);
    await rejects(sdot(device, 2, x, 1, x, 1), "cleanup()", "DEVICE_LOST");
  });
}

test("an array can be logged and watched, though it is no number and no list", async () => {
  const state = reactive({ x: GpuVector.from(await init(), f32(1, 2)), count: 0 });
  assert.match(inspect(state), /2 of Float32Array/);
  const seen = [];
  watch(state, () => seen.push(state.count), { deep: true });
  state.count++;
  assert.deepStrictEqual(seen, [1]);
});

test("a device first seen behind a Proxy is refused by name, and works there once it has been seen", async () => {
  const device = await ownDevice();
  const dot = (given) => sdot(given, 1, f32(2), 1, f32(3), 1);
  await rejects(dot(new Proxy(device, {})), "pass the device itself in the first call", "INVALID_ARGUMENT");
  for (const given of [device, new Proxy(device, {})]) assert.deepStrictEqual(await dot(given), { dot: 6 });
  device.destroy();
});

test("arrays, classes and options of another realm are taken", async () => {
  const device = await init();
  const far = runInNewContext(`({
    x: Float32Array.of(1, 2), doubles: Float64Array.of(3, 4), into: new Float32Array(2), bytes: new Uint8Array(34),
    weights: new Float32Array(32), options: { axis: 0 }, Float64Array,
  })`);
  assert.deepStrictEqual(await sdot(device, 2, far.x, 1, far.x, 1), { dot: 5 });
  same((await ferroblas.daxpy(device, 2, 1, far.doubles, 1, far.doubles, 1)).y, [6, 8]);
  const A = GpuMatrix.from(far.x, 1, 2);
  A.write(far.x);
  await nn.softmax(device, A, far.options);
  same(await A.read(far.into), [1, 1]);
  assert.strictEqual(GpuVector.zeros(1, far.Float64Array).dtype, Float64Array);
  same(ferroblas.quantize(far.weights, "Q8_0"), far.bytes);
  assert.strictEqual(QuantizedMatrix.from(far.bytes, 1, 32, "Q8_0").cols, 32);
  await rejects(sdot(device, 2, far.doubles, 1, far.x, 1), "received a Float64Array");
});

test("a device is known by what it can do, since Deno tags one as an EventTarget", async () => {
  const device = Object.defineProperty(await ownDevice(), Symbol.toStringTag, { value: "EventTarget" });
  await holds(GpuVector.from(device, f32(7)), [7]);
  device.destroy();
});

/** What a program prints that runs `before`, then imports the library and runs `body`. */
function printed(before, body) {
  const code = `${before}; const { cleanup, init, sdot } = await import("ferroblas"); ${body}; cleanup();`;
  return execFileSync("node", ["--input-type=module", "--eval", code], {
    cwd: ROOT,
    env: ENV,
    encoding: "utf8",
    stdio: "pipe",
  }).trim();
}
const DOT = "console.log(String((await sdot(await init(), 1, Float32Array.of(2), 1, Float32Array.of(3), 1)).dot))";

test("Node works with someone's window among its globals", () => {
  const jsdom = 'const { window } = new (await import("jsdom")).JSDOM()';
  for (const before of [
    "globalThis.window = {}",
    "globalThis.self = {}",
    `${jsdom}; globalThis.window = window`,
    `${jsdom}; for (const name of ["window", "self", "Window", "navigator", "document"]) Object.defineProperty(globalThis, name, { value: window[name], configurable: true })`,
  ])
    assert.strictEqual(printed(before, DOT), "6", before);
});

test("wgblas's phrases for a browser without WebGPU, and for dumpShaders in one that has it", () => {
  const noGpu = 'Object.defineProperty(globalThis, "process", { value: undefined })';
  assert.match(
    printed("", `${noGpu}; await init().catch(({ message }) => console.log(message))`),
    /^WebGPU not supported in this environment/,
  );
  const browser =
    'Object.defineProperty(globalThis, "navigator", { value: { gpu: (await import("webgpu")).create([]) } })';
  assert.match(
    printed(`${browser}; console.warn = console.log`, "await init({ dumpShaders: true })"),
    /dumpShaders has no effect in the browser/,
  );
});
