// Moves tensors from their files to the GPU, a piece at a time.

import { failure } from "../errors.js";
import { BFloat16Array, deviceInfo, GpuMatrix, GpuVector, HalfArray, QuantizedMatrix, quantize } from "../index.js";
import { allocateRows, countBlocks, writeRows } from "../internals.js";
import { badFile } from "./files.js";
import { blockOf, TYPES } from "./tensors.js";

/**
 * @import { Bytes } from "./files.js"
 * @import { Tensor } from "./tensors.js"
 * @typedef {GpuVector<any> | GpuMatrix<any> | QuantizedMatrix} Loaded
 */

/**
 * An array that is yet to be filled. `write` takes whole units of `unitBytes`, from the `first` of them on.
 * @typedef {{ array: Loaded, unitBytes: number, write(first: number, bytes: Bytes): void }} Target
 */

const PIECE = 2 << 20;
/** A browser holds a copy of each upload until the GPU has taken it. After this many bytes, that is waited for. */
const MOST_IN_FLIGHT = 24 << 20;

/** @type {Record<string, any>} */
const FLOATS = { F64: Float64Array, F32: Float32Array, F16: HalfArray, BF16: BFloat16Array };

/** @type {(type: string, bytes: Bytes) => any} */
function elementsOf(type, { buffer, length }) {
  if (type in FLOATS) return new FLOATS[type](buffer, 0, length / blockOf(type).bytes);
  const words = new Uint32Array(buffer, 0, length / 4);
  const isOutside = (/** @type {number} */ word, /** @type {number} */ at) =>
    type === "I64" ? at % 2 === 1 && word > 0 : type === "I32" && word >= 2 ** 31;
  if (words.some(isOutside))
    throw failure("BAD_FILE", "an integer is negative or over 32 bits, and GPU arrays hold u32");
  return type === "I64" ? words.filter((_, at) => at % 2 === 0) : words;
}

/** @type {(device: GPUDevice, tensor: Tensor, wanted?: "Q8_0" | "Q4_0") => Target} */
function targetFor(device, { type, shape }, wanted) {
  const [block, cols, rows] = [blockOf(type), shape.at(-1) ?? 1, shape.slice(0, -1).reduce((a, b) => a * b, 1)];
  const isConverted = wanted && type in FLOATS && type !== "F64" && shape.length > 1 && cols > 0 && cols % 32 === 0;
  if (block.length === 1 && !isConverted) {
    const Type = FLOATS[type] ?? Uint32Array;
    const array = shape.length > 1 ? GpuMatrix.zeros(device, rows, cols, Type) : GpuVector.zeros(device, cols, Type);
    const flat = array instanceof GpuMatrix ? array.asVector() : array;
    return {
      array,
      unitBytes: block.bytes,
      write: (first, bytes) => flat.subarray(first, first + bytes.length / block.bytes).write(elementsOf(type, bytes)),
    };
  }
  const unitBytes = (cols / block.length) * block.bytes;
  if (unitBytes > PIECE || cols === 0) throw failure("TOO_LARGE", `a quantised row must have 1 to ${PIECE} bytes`);
  const format = /** @type {import("../index.js").QuantizedFormat} */ (isConverted ? wanted : type);
  const region = allocateRows(device, rows, cols, format);
  return {
    array: new QuantizedMatrix(region),
    unitBytes,
    write(first, bytes) {
      const blocks = isConverted ? quantize(elementsOf(type, bytes), wanted) : bytes;
      countBlocks(`from row ${first}`, blocks, format);
      writeRows(region, first, blocks);
    },
  };
}

/**
 * Names the file and the tensor in what goes wrong.
 * @type {<T>(tensor: Tensor, action: () => T) => T}
 */
function about({ file, name }, action) {
  try {
    return action();
  } catch (/** @type {any} */ cause) {
    const code = cause.code === "INVALID_ARGUMENT" ? "BAD_FILE" : cause.code;
    throw failure(code, `${file.name}: the tensor ${JSON.stringify(name)}: ${cause.message}`, cause);
  }
}

/**
 * Either all are loaded, or their memory is freed. What can be refused beforehand is, before anything is downloaded.
 * @param {GPUDevice} device
 * @param {Tensor[]} tensors In the order of their files.
 * @param {{ quantize?: "Q8_0" | "Q4_0" }} options
 * @param {(tensor: Tensor, bytes: number) => void} report Called after each piece. It may throw, to stop.
 */
export async function upload(device, tensors, options, report) {
  const unknown = tensors.find(({ bytes }) => bytes === undefined);
  if (unknown) {
    const { file, name, type } = unknown;
    throw badFile(
      file,
      `has the tensor ${JSON.stringify(name)} of type ${type.slice(0, 40)}, and only ${TYPES.join(", ")} can be loaded`,
    );
  }
  /** @type {Map<Tensor, Target>} */
  const targets = new Map();
  try {
    for (const tensor of tensors)
      targets.set(
        tensor,
        about(tensor, () => targetFor(device, tensor, options.quantize)),
      );
    const room = new Uint8Array(PIECE);
    let inFlight = 0;
    for (const [tensor, { unitBytes, write }] of targets) {
      const [size, step] = [tensor.bytes ?? 0, PIECE - (PIECE % unitBytes)];
      for (let at = 0; at < size; at += step) {
        const piece = room.subarray(0, Math.min(step, size - at));
        await tensor.file.read(tensor.start + at, piece);
        about(tensor, () => write(at / unitBytes, piece));
        report(tensor, piece.length);
        inFlight += piece.length;
        if (inFlight < MOST_IN_FLIGHT) continue;
        inFlight = 0;
        // The processor holds no copy of what it has taken.
        if (deviceInfo(device).kind === "cpu") continue;
        device.queue.submit([]);
        await device.queue.onSubmittedWorkDone();
      }
    }
    return new Map([...targets].map(([{ name }, { array }]) => [name, array]));
  } catch (error) {
    for (const { array } of targets.values()) array.destroy();
    throw error;
  }
}
