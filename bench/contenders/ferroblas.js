import { BFloat16Array, Complex32Array, flush, GpuVector, init } from "ferroblas";
import { periodOf } from "../inputs.js";
import { measure } from "../measure.js";
import { operandsOf } from "./contender.js";

const CLASSES = { f32: Float32Array, f64: Float64Array, c32: Complex32Array, bf16: BFloat16Array };

/**
 * Repeats the operand's numbers on the GPU, since a large upload slows what follows it.
 * @param {GPUDevice} device
 * @param {import("../cases/case.js").Operand} operand
 * @param {number} place
 * @returns {any}
 */
function create(device, operand, place) {
  const { shape, dtype, diagonal } = operand;
  const values = periodOf(operand, place);
  const period = GpuVector.from(device, dtype === "bf16" ? BFloat16Array.fromFloats(values) : values);
  const vector = GpuVector.zeros(device, shape[0] * (shape[1] ?? 1), CLASSES[dtype]);
  const encoder = device.createCommandEncoder();
  const step = values.length * (dtype === "bf16" ? 2 : values.BYTES_PER_ELEMENT);
  for (let at = 0; at < vector.buffer.size; at += step) {
    encoder.copyBufferToBuffer(period.buffer, 0, vector.buffer, at, Math.min(step, vector.buffer.size - at));
  }
  device.queue.submit([encoder.finish()]);
  period.destroy();
  const array = shape.length === 1 ? vector : vector.asMatrix(shape[0], shape[1]);
  if (diagonal && "diagonal" in array) array.diagonal().write(new Float32Array(shape[0]).fill(diagonal));
  return Object.assign(array, { whole: vector });
}

/**
 * @param {any} vector
 * @param {number} place Counting a complex element as two.
 */
async function numberAt(vector, place) {
  const at = vector.dtype === Complex32Array ? place >> 1 : place;
  const data = await vector.subarray(at, at + 1).read();
  const [value] = data.toFloat32Array?.() ?? data;
  return typeof value === "number" ? value : place % 2 ? value.im : value.re;
}

/** @param {GPUDevice} device */
export function finish(device) {
  flush(device);
  return device.queue.onSubmittedWorkDone();
}

/** @returns {Promise<import("./contender.js").Contender>} */
export async function open() {
  const device = await init();
  return {
    library: device,
    async run(task, places, settle) {
      const operands = operandsOf(task, (operand, place) => create(device, operand, place));
      await task.ferroblas(device, operands);
      const found = await Promise.all(places.map((place) => numberAt(operands[task.output].whole, place)));
      const seconds = await measure(
        () => task.ferroblas(device, operands),
        () => finish(device),
        settle,
      );
      // Had a timed call failed, this would reject.
      await numberAt(operands[task.output].whole, 0);
      for (const { whole } of Object.values(operands)) whole.destroy();
      return { seconds, found };
    },
  };
}
