// Getting the processor, what it refuses, and how it shares the page's thread and its memory.

import assert from "node:assert";
import { afterEach, test } from "node:test";
import { cleanup, deviceInfo, GpuVector, init, sdot, tune } from "ferroblas";
import { cpu } from "ferroblas/cpu";
import { array, expr, full, kernel, linalg, matmul, ones, scope, sum, zeros } from "ferroblas/math";
import { f32, holds, rejects, throws } from "../support/expect.js";

const useGpu = (gpu) => Object.defineProperty(globalThis, "navigator", { value: { gpu }, configurable: true });
const NO_ADAPTER = { requestAdapter: async () => null };

afterEach(() => cleanup());

test("with no adapter, init says how to ask for the processor, and with the fallback says why it has that", async () => {
  useGpu(NO_ADAPTER);
  await rejects(init(), 'import { cpu } from "ferroblas/cpu" and call init({ fallback: cpu })', "UNSUPPORTED");
  const device = await init({ fallback: cpu });
  assert.strictEqual(deviceInfo().kind, "cpu");
  assert.match(deviceInfo().reason, /No WebGPU adapter found/);
  assert.ok(device === (await init()) && device === (await cpu()) && device === (await init({ fallback: cpu })));
  assert.deepStrictEqual(await sdot(device, 2, f32(1, 2), 1, f32(3, 4), 1), { dot: 11 });
  const x = array([1, 2]);
  cleanup();
  await assert.rejects(async () => x.read(), /destroyed/);
  assert.notStrictEqual(await init({ fallback: cpu }), device);
  assert.strictEqual(await sum(array([1, 2])).item(), 3);
});

test("it serves too if the adapter gives no device, but it hides no mistake", async () => {
  const requestDevice = () => Promise.reject(new Error("the driver crashed"));
  useGpu({ requestAdapter: async () => ({ features: new Set(), limits: {}, requestDevice }) });
  await rejects(init({ fallback: cpu, powerPreference: "any" }), "powerPreference must be", "INVALID_ARGUMENT");
  await rejects(init({ fallback: cpu() }), "fallback must be a function");
  await rejects(init({ device: cpu() }), "init({ device: await cpu() })");
  await init({ fallback: cpu });
  assert.deepStrictEqual(deviceInfo(), { kind: "cpu", reason: "the driver crashed" });
});

test("what only a GPU can do is refused by name", async () => {
  const device = await init({ device: await cpu() });
  assert.deepStrictEqual(deviceInfo(), { kind: "cpu", reason: undefined });
  const x = ones(4);
  const own = () => kernel({ inputs: ["x"], outputs: ["y"], code: "fn main(i: i32) { set_y(i, get_x(i)); }" })(x);
  const refused = {
    buffer: () => x.buffer,
    wrap: () => GpuVector.wrap(device, {}, { length: 4 }),
    kernel: own,
    tune: () => tune(device),
    "device.queue": () => device.queue,
    "device.createBuffer": () => device.createBuffer({}),
  };
  for (const [name, action] of Object.entries(refused))
    await assert.rejects(
      async () => action(),
      ({ code, message }) => code === "UNSUPPORTED" && message.includes(name) && /GPU/.test(message),
      name,
    );
  await holds(x, [1, 1, 1, 1]);
});

test("a long job lets timers run between its calls, which keep their order and their operands", async () => {
  await init({ device: await cpu() });
  const [order, steps] = [256, 200];
  const [mean, data] = [full([order, order], 1 / order, { dtype: Float32Array }), new Float32Array(order * order)];
  let [turns, x] = [0, zeros([order, order])];
  const timer = setInterval(() => turns++, 1);
  for (let step = 0; step < steps; step++) {
    const last = x;
    x = scope(() => expr`${matmul(mean, last)} + ${array(data.fill(step), { shape: last.shape })}`);
    last.destroy();
  }
  const found = await x.read().finally(() => clearInterval(timer));
  assert.ok(found.every((value) => value === (steps * (steps - 1)) / 2));
  assert.ok(turns >= 3, `the timer ran ${turns} times`);
});

test("so does a loop that awaits each small result", async () => {
  await init({ device: await cpu() });
  let [hasTurned, rounds] = [false, 0];
  setTimeout(() => (hasTurned = true));
  const x = ones(100);
  while (!hasTurned && rounds++ < 1e5) assert.strictEqual(await sum(x).item(), 100);
  assert.ok(hasTurned);
});

test("running out of memory is an error with the size, and the device goes on working", async () => {
  await init({ device: await cpu() });
  const [GIB, kept] = [2 ** 30, array([1, 2, 3])];
  throws(() => zeros(GIB / 2), `${2 * GIB} bytes`, "TOO_LARGE");
  const large = [1, 2, 3, 4].map((value) => full(GIB / 4, value, { dtype: Float32Array }));
  await rejects(sum(large[3]).item(), `could not allocate ${GIB} bytes`, "OUT_OF_MEMORY");
  // Its copy in f64 has no room.
  await rejects(linalg.det(large[0].reshape([2 ** 14, 2 ** 14])).item(), `${2 * GIB} bytes`, "OUT_OF_MEMORY");
  await holds(large[2].slice`-2:`, [3, 3]);
  await holds(kept, [1, 2, 3]);
  large[0].destroy();
  await holds(full(GIB / 4, 5, { dtype: Float32Array }).slice`-2:`, [5, 5]);
});
