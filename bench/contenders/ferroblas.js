import { Complex32Array, Complex64Array, flush, GpuVector, init, math, nn, prepare, QuantizedMatrix } from "ferroblas";
import { BLOCKS } from "../../pkg-template/check/blocks.js";
import { blocksOf, countOf, isQuantised, NARROW, PERIOD, repeat, startOf, tableOf } from "../inputs.js";
import { measure, measureBatches } from "../measure.js";
import { operandsOf } from "./contender.js";

/** @import { Operand } from "../cases/case.js" */

const CLASSES = {
  f32: Float32Array,
  f64: Float64Array,
  c32: Complex32Array,
  c64: Complex64Array,
  u32: Uint32Array,
  ...NARROW,
};

/** @type {WeakMap<GPUDevice, Map<object, GpuVector<any>>>} */
const uploaded = new WeakMap();

/** @type {(device: GPUDevice, operand: Operand) => GPUBuffer} */
function tableOnGpu(device, operand) {
  const [values, known] = [tableOf(operand), uploaded.get(device) ?? new Map()];
  uploaded.set(device, known);
  if (!known.has(values))
    known.set(values, GpuVector.from(device, Reflect.get(NARROW, operand.dtype)?.fromFloats(values) ?? values));
  return known.get(values).buffer;
}

/** The array that frees each operand's memory. */
const owners = new WeakMap();

/**
 * Repeats the operand's numbers on the GPU, since a large upload slows what follows it.
 * @param {GPUDevice} device
 * @param {Operand} operand
 * @param {number} place
 * @returns {any}
 */
export function create(device, operand, place) {
  const { shape, dtype, diagonal, pad = 0, offset = 0 } = operand;
  const [rows, cols] = shape;
  if (isQuantised(dtype)) {
    const [length, size] = BLOCKS[dtype];
    const bytes = repeat(new Uint8Array((countOf(operand) / length) * size), blocksOf(dtype), 0);
    return QuantizedMatrix.from(device, bytes, rows, cols, dtype);
  }
  /** @type {any} */
  const array = math.zeros(shape, { dtype: CLASSES[dtype], device });
  const [table, encoder, { buffer }] = [tableOnGpu(device, operand), device.createCommandEncoder(), array];
  for (let at = 0, from = (table.size / PERIOD) * startOf(place); at < buffer.size; at += table.size - from, from = 0) {
    encoder.copyBufferToBuffer(table, from, buffer, at, Math.min(table.size - from, buffer.size - at));
  }
  device.queue.submit([encoder.finish()]);
  if (diagonal) array.diagonal().write(new (dtype === "f64" ? Float64Array : Float32Array)(rows).fill(diagonal));
  if (operand.counts) array.write(Uint32Array.from({ length: rows }, (_, at) => at));
  if (pad + offset === 0) return array;

  const whole = GpuVector.zeros(device, offset + rows * (cols ? cols + pad : 1));
  const view = cols
    ? whole
        .subarray(offset)
        .asMatrix(rows, cols + pad)
        .block(0, 0, rows, cols)
    : whole.subarray(offset);
  nn.copy(device, array, view);
  array.destroy();
  owners.set(view, whole);
  return view;
}

/** Moves an array to a buffer that nobody has taken. Only a call on those may wait, for the GPU or for a shader. */
export function untouched(/** @type {any} */ array) {
  const copy = math.astype(array, array.dtype);
  array.destroy();
  return copy;
}

/**
 * @param {any} array
 * @param {number} place Counting a complex element as two.
 * @returns {Promise<number>}
 */
export async function numberAt(array, place) {
  if (array.ndim > 2) return numberAt(array.reshape(-1), place);
  const at = array.dtype.name.startsWith("Complex") ? place >> 1 : place;
  const element = array.cols
    ? array.block(Math.floor(at / array.cols), at % array.cols, 1, 1)
    : array.subarray(at, at + 1);
  const data = await element.read();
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
      const operands = operandsOf(task, (operand, place) => {
        const made = create(device, operand, place);
        return task.waits ? untouched(made) : made;
      });
      // Or an interim kernel might be timed in place of a kernel that is still compiling.
      if (!task.waits) await prepare(device, () => task.ferroblas(device, operands));
      /** @type {() => any} */
      const call = () => task.ferroblas(device, operands);
      const allocates = task.output === "result";
      const sample = async () => {
        const returned = await call();
        const found = await Promise.all(places.map((place) => numberAt(operands[task.output] ?? returned, place)));
        if (allocates) returned.destroy();
        return found;
      };
      const found = await sample();
      const inTurn = async (/** @type {number} */ count) => {
        for (let i = 0; i < count; i++) (await call()).destroy();
      };
      const seconds = await (task.waits
        ? measureBatches(inTurn, () => finish(device), settle)
        : measure(allocates ? () => call().destroy() : call, () => finish(device), settle));
      // Had a timed call failed, this would reject.
      await sample();
      for (const array of Object.values(operands)) (owners.get(array) ?? array).destroy();
      return { seconds, found };
    },
  };
}
