// onnxruntime-web on WebGPU, which only runs in a browser.

import schema from "../../node_modules/onnxruntime-web/lib/onnxjs/ort-schema/protobuf/onnx.js";
import { hostArray } from "../inputs.js";
import { measureBatches } from "../measure.js";
import { operandsOf } from "./contender.js";

/**
 * A model from x to y. An operator whose name starts with a dot is one of the runtime's own fused ones.
 * @typedef {object} Graph
 * @property {number[]} shape Of x and of y.
 * @property {Record<string, { dims: number[], values: Float32Array }>} constants
 * @property {[operator: string, inputs: string[], output: string, attributes?: Record<string, number | number[]>][]} nodes
 */

/** @param {Graph} graph */
function encode({ shape, constants, nodes }) {
  const [FLOAT, INTEGER, INTEGERS] = [1, 2, 7];
  const type = { tensorType: { elemType: FLOAT, shape: { dim: shape.map((dimValue) => ({ dimValue })) } } };
  const node = nodes.map(([operator, input, output, attributes = {}]) => ({
    opType: operator.replace(".", ""),
    domain: operator.startsWith(".") ? "com.microsoft" : "",
    input,
    output: [output],
    attribute: Object.entries(attributes).map(([name, value]) => {
      if (Array.isArray(value)) return { name, type: INTEGERS, ints: value };
      return Number.isInteger(value) ? { name, type: INTEGER, i: value } : { name, type: FLOAT, f: value };
    }),
  }));
  const initializer = Object.entries(constants).map(([name, { dims, values }]) => ({
    name,
    dims,
    dataType: FLOAT,
    rawData: new Uint8Array(values.buffer),
  }));
  return schema.onnx.ModelProto.encode({
    irVersion: 9,
    opsetImport: [{ version: 20 }, { domain: "com.microsoft", version: 1 }],
    graph: { name: "layer", node, initializer, input: [{ name: "x", type }], output: [{ name: "y", type }] },
  }).finish();
}

/**
 * Times a model with its input and output on the GPU. Its capture of commands fails on these graphs, so that is off.
 * @type {(ort: any, graph: Graph, input: Float32Array, settle: number) => Promise<{ seconds: number[], found: Float32Array }>}
 */
export async function timeGraph(ort, graph, input, settle) {
  const options = { executionProviders: ["webgpu"], preferredOutputLocation: "gpu-buffer" };
  const session = await ort.InferenceSession.create(encode(graph), options);
  /** @type {GPUDevice} */
  const device = await ort.env.webgpu.device;
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const buffers = [STORAGE | COPY_DST, MAP_READ | COPY_DST, STORAGE | COPY_SRC | COPY_DST].map((usage) =>
    device.createBuffer({ size: input.byteLength, usage }),
  );
  device.queue.writeBuffer(buffers[0], 0, /** @type {Float32Array<ArrayBuffer>} */ (input));
  const [x, y] = [0, 2].map((at) => ort.Tensor.fromGpuBuffer(buffers[at], { dataType: "float32", dims: graph.shape }));
  const batch = async (/** @type {number} */ count) => {
    for (let at = 0; at < count; at++) await session.run({ x }, { y });
  };
  const seconds = await measureBatches(batch, () => device.queue.onSubmittedWorkDone(), settle);
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(y.gpuBuffer, 0, buffers[1], 0, input.byteLength);
  device.queue.submit([encoder.finish()]);
  await buffers[1].mapAsync(GPUMapMode.READ);
  const found = new Float32Array(buffers[1].getMappedRange().slice(0));
  for (const buffer of buffers) buffer.destroy();
  await session.release();
  return { seconds, found };
}

/** @returns {Promise<import("./contender.js").Contender>} */
export async function open() {
  const library = await import("onnxruntime-web/webgpu");
  return {
    library,
    async run(task, places, settle) {
      const { x, ...constants } = operandsOf(task, (operand, place) => ({
        dims: operand.shape,
        values: hostArray(operand, place),
      }));
      const graph = { shape: x.dims, constants, nodes: task.ort ?? [] };
      const { seconds, found } = await timeGraph(library, graph, x.values, settle);
      return { seconds, found: places.map((place) => found[place]) };
    },
  };
}
