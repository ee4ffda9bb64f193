import { GpuVector } from "ferroblas";
import { BYTES, check } from "./cases/case.js";
import { measure } from "./measure.js";

const COPY = `
@group(0) @binding(0) var<storage, read> source: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> copied: array<vec4u>;
@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let at = id.y * 65536u + id.x;
  copied[at] = source[at];
}`;

/**
 * The GB/s of a copy in plain WebGPU calls: the limit for any streaming kernel.
 * @param {GPUDevice} device
 * @param {number} settle
 */
export async function copyLimit(device, settle) {
  const bytes = Math.min(BYTES, device.limits.maxStorageBufferBindingSize);
  const arrays = [GpuVector.zeros(device, bytes / 4), GpuVector.zeros(device, bytes / 4)];
  arrays[0].subarray(-1).write(Float32Array.of(7));
  const pipeline = device.createComputePipeline({
    layout: "auto",
    compute: { module: device.createShaderModule({ code: COPY }) },
  });
  const entries = arrays.map(({ buffer }, binding) => ({ binding, resource: { buffer } }));
  const bindGroup = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  const copies = 16;
  const submit = () => {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroup);
    for (let i = 0; i < copies; i++) pass.dispatchWorkgroups(256, bytes / 16 / 65_536);
    pass.end();
    device.queue.submit([encoder.finish()]);
  };
  const seconds = await measure(submit, () => device.queue.onSubmittedWorkDone(), settle);
  check((await arrays[1].subarray(-1).read())[0] === 7, "the copy did not reach the end");
  for (const array of arrays) array.destroy();
  return seconds.map((time) => (copies * 2 * bytes) / time / 1e9);
}
