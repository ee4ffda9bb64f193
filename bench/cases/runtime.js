// What the library costs apart from its kernels.

import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";
import { GpuVector, nn, record, saxpy } from "ferroblas";
import { finish } from "../contenders/ferroblas.js";
import { measure } from "../measure.js";

const AXPY = `
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) i: u32) { y[i] += x[i]; }`;

/**
 * The µs of something that adds x to y, and y to z, `count` times in all.
 * @param {number} count
 * @param {(device: GPUDevice, pairs: GpuVector[][]) => Promise<() => unknown>} prepare
 * @returns {(device: GPUDevice, settle: number) => Promise<number>}
 */
const timeOf = (count, prepare) => async (device, settle) => {
  const [x, y, z] = [1, 0, 0].map((value) => GpuVector.from(device, new Float32Array(256).fill(value)));
  const run = await prepare(
    device,
    Array.from({ length: count }, (_, at) => (at % 2 ? [y, z] : [x, y])),
  );
  let runs = 0;
  const counted = () => {
    runs++;
    run();
  };
  const seconds = await measure(counted, () => finish(device), settle);
  assert.deepStrictEqual(await y.read(), new Float32Array(256).fill((runs * count) / 2));
  return seconds * 1e6;
};

/** @type {(name: string, alphaOf: () => number, targets: import("./case.js").Target[]) => import("./case.js").Trial} */
function smallCalls(name, alphaOf, targets) {
  const tick = timeOf(1000, async (device, pairs) => () => {
    for (const [at, [x, y]] of pairs.entries()) saxpy(device, 256, at % 2 ? alphaOf() : 1, x, 1, y, 1);
  });
  return {
    name,
    unit: "µs",
    targets,
    figures: { ferroblas: async (device, settle) => (await tick(device, settle)) / 1000 },
  };
}

/** @type {(name: string, settings: object) => import("./case.js").Trial} */
const firstCall = (name, settings) => ({
  name,
  unit: "ms",
  targets: [{ most: 100 }],
  figures: {
    async ferroblas() {
      const time = () =>
        Number(execFileSync(process.execPath, ["bench/first-call.js"], { env: { ...process.env, ...settings } }));
      return [time(), time(), time()].sort((a, b) => a - b)[1];
    },
  },
});

/**
 * The ms of something done to `count` small arrays. It must grow in step with their number.
 * @type {(name: string, count: number, action: (device: GPUDevice, arrays: GpuVector[]) => unknown) => import("./case.js").Trial}
 */
const manyArrays = (name, count, action) => ({
  name,
  unit: "ms",
  targets: [{ most: count / 20 }],
  figures: {
    async ferroblas(device) {
      const arrays = Array.from({ length: count }, () => GpuVector.zeros(device, 4));
      await Promise.all(arrays.map((array) => nn.fill(device, array, 1)));
      assert.deepStrictEqual(await arrays[count - 1].read(), new Float32Array(4).fill(1));
      const start = performance.now();
      await action(device, arrays);
      const time = performance.now() - start;
      for (const array of arrays) array.destroy();
      return time;
    },
  },
});

/** @type {import("./case.js").Trial[]} */
export const RUNTIME = [
  smallCalls("One of 1,000 small calls in a tick", () => 1, [{ most: 12 }]),
  smallCalls("The same, every other call with a new α", Math.random, [{ most: 12 }]),
  {
    name: "Replaying a program of 200 small calls",
    unit: "µs",
    targets: [{ least: 1 / 1.25, of: "plain WebGPU" }],
    figures: {
      ferroblas: timeOf(200, async (device, pairs) => {
        const program = await record(device, () => pairs.map(([x, y]) => saxpy(device, 256, 1, x, 1, y, 1)));
        return () => program.run();
      }),
      "plain WebGPU": timeOf(200, async (device, pairs) => {
        const pipeline = device.createComputePipeline({
          layout: "auto",
          compute: { module: device.createShaderModule({ code: AXPY }) },
        });
        const layout = pipeline.getBindGroupLayout(0);
        const groups = pairs.slice(0, 2).map((pair) =>
          device.createBindGroup({
            layout,
            entries: pair.map(({ buffer }, binding) => ({ binding, resource: { buffer } })),
          }),
        );
        return () => {
          const encoder = device.createCommandEncoder();
          const pass = encoder.beginComputePass();
          pass.setPipeline(pipeline);
          for (let at = 0; at < pairs.length; at++) {
            pass.setBindGroup(0, groups[at % 2]);
            pass.dispatchWorkgroups(1);
          }
          pass.end();
          device.queue.submit([encoder.finish()]);
        };
      }),
    },
  },
  manyArrays("Recording 20,000 calls on as many arrays", 20_000, async (device, arrays) => {
    (await record(device, () => arrays.map((array) => nn.relu(device, array)))).destroy();
  }),
  manyArrays("Destroying 10,000 arrays", 10_000, (_, arrays) => arrays.map((array) => array.destroy())),
  firstCall("From import to the first sgemv result", {}),
  firstCall("The same, with the driver's shader cache off", {
    __GL_SHADER_DISK_CACHE: "0",
    MESA_SHADER_CACHE_DISABLE: "true",
  }),
  {
    name: "The classic script after brotli",
    unit: "KB",
    targets: [{ most: 160 }],
    figures: { ferroblas: async () => brotliCompressSync(readFileSync("dist/ferroblas.browser.js")).length / 1000 },
  },
];
