// What the library costs apart from its kernels.

import { GpuVector, nn, record, saxpy } from "ferroblas";
import { finish } from "../contenders/ferroblas.js";
import { measure, measureBatches } from "../measure.js";
import { check } from "./case.js";

/** @type {(vector: GpuVector, value: number) => Promise<void>} */
async function checkAll(vector, value) {
  const found = await vector.read();
  check(
    found.every((element) => element === value),
    `${found[0]} in place of ${value}`,
  );
}

const AXPY = `
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) i: u32) { y[i] += x[i]; }`;

/**
 * The µs of something that adds x to y, and y to z, `count` times in all.
 * @param {number} count
 * @param {(device: GPUDevice, pairs: GpuVector[][]) => Promise<() => unknown>} prepare
 * @returns {(device: GPUDevice, settle: number) => Promise<number[]>}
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
  await checkAll(y, (runs * count) / 2);
  return seconds.map((time) => time * 1e6);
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
    figures: { ferroblas: async (device, settle) => (await tick(device, settle)).map((time) => time / 1000) },
  };
}

/** @type {(device: GPUDevice, settle: number) => Promise<number[]>} */
async function awaitedCalls(device, settle) {
  const [x, y] = [1, 0].map((value) => GpuVector.from(device, new Float32Array(256).fill(value)));
  let calls = 0;
  const batch = async (/** @type {number} */ count) => {
    for (let at = 0; at < count; at++, calls++) await saxpy(device, 256, 1, x, 1, y, 1);
  };
  const seconds = await measureBatches(batch, () => finish(device), settle);
  await checkAll(y, calls);
  return seconds.map((time) => time * 1e6);
}

/**
 * Each sum is an operand of the next, as in a chain of results.
 * @type {(device: GPUDevice, settle: number) => Promise<number[]>}
 */
async function temporaries(device, settle) {
  const one = GpuVector.from(device, new Float32Array(1000).fill(1));
  let [sum, calls] = [GpuVector.zeros(device, 1000), 0];
  const batch = async (/** @type {number} */ count) => {
    for (let at = 0; at < count; at++, calls++) {
      const next = GpuVector.zeros(device, 1000);
      await nn.add(device, sum, one, next);
      sum.destroy();
      sum = next;
    }
  };
  const seconds = await measureBatches(batch, () => finish(device), settle);
  await checkAll(sum, calls);
  return seconds.map((time) => time * 1e6);
}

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
      await checkAll(arrays[count - 1], 1);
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
  { name: "An awaited small call", unit: "µs", targets: [{ most: 15 }], figures: { ferroblas: awaitedCalls } },
  {
    name: "Allocate 1,000 floats, add into them, destroy",
    unit: "µs",
    targets: [{ most: 20 }],
    figures: { ferroblas: temporaries },
  },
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
];
