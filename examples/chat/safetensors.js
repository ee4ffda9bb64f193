import { BFloat16Array, GpuMatrix, GpuVector, QuantizedMatrix, quantize } from "ferroblas";
import { parseJson } from "./files.js";

export const WEIGHTS_FILE = "model.safetensors";

/**
 * A file is the length of a JSON header, the header, and the tensors that it describes.
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
function readHeader(bytes) {
  if (new TextDecoder().decode(bytes.subarray(0, 23)) === "version https://git-lfs") {
    throw new Error(`${WEIGHTS_FILE} is only a Git LFS pointer. Run \`git lfs pull\` in its folder.`);
  }
  if (bytes.length > 8 && bytes[8] !== "{".charCodeAt(0)) throw new Error(`${WEIGHTS_FILE} is not a safetensors file.`);
  const need = (/** @type {number} */ size) => {
    if (bytes.length < size)
      throw new Error(`${WEIGHTS_FILE} is truncated: it has ${bytes.length} bytes, and needs at least ${size}.`);
  };
  need(8);
  const start = 8 + Number(new DataView(bytes.buffer, bytes.byteOffset).getBigUint64(0, true));
  need(start);
  const header = parseJson(`The header of ${WEIGHTS_FILE}`, bytes.subarray(8, start));
  need(start + Math.max(0, ...Object.values(header).map((entry) => entry?.data_offsets?.[1] ?? 0)));
  return { header, data: bytes.subarray(start) };
}

/**
 * The tensors of a safetensors file, each uploaded when it is asked for.
 * @param {GPUDevice} device
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {"Q8_0" | "Q4_0"} [format] To quantise the matrices.
 * @returns {import("./llama.js").Weights}
 */
export function readWeights(device, bytes, format) {
  const { header, data } = readHeader(bytes);
  /** @type {(name: string, shape: number[]) => BFloat16Array | Float32Array} */
  const tensor = (name, shape) => {
    const entry = header[name];
    if (String(entry?.shape) !== String(shape)) {
      throw new Error(
        `${WEIGHTS_FILE} does not match config.json: ${name} should be [${shape}], and is ${entry ? `[${entry.shape}]` : "missing"}.`,
      );
    }
    if (entry.dtype !== "BF16" && entry.dtype !== "F32")
      throw new Error(`${name} is ${entry.dtype}; this example reads BF16 and F32.`);
    const Type = entry.dtype === "BF16" ? BFloat16Array : Float32Array;
    const [begin, end] = entry.data_offsets;
    if (end - begin !== shape.reduce((a, b) => a * b, Type.BYTES_PER_ELEMENT))
      throw new Error(`${WEIGHTS_FILE} is damaged at ${name}.`);
    // A copy, since the file need not align its tensors.
    return new Type(new Uint8Array(data.subarray(begin, end)).buffer);
  };
  return {
    vector: (name, length) => /** @type {any} */ (GpuVector.from(device, tensor(name, [length]))),
    matrix(name, rows, cols) {
      const values = tensor(name, [rows, cols]);
      if (format) return QuantizedMatrix.from(device, quantize(values, format), rows, cols, format);
      return /** @type {any} */ (GpuMatrix.from(device, values, rows, cols));
    },
  };
}
