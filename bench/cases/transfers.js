// Uploads and reads of 256 MiB, beside the best of several ways to make them in plain WebGPU calls.

import { GpuVector } from "ferroblas";
import { finish } from "../contenders/ferroblas.js";
import { median } from "../measure.js";
import { BYTES, check, MIB } from "./case.js";

/** @typedef {(vector: GpuVector, data: Float32Array<ArrayBuffer>, staging: (usage: number) => GPUBuffer) => void | Promise<void>} Way */

/** @type {(device: GPUDevice, from: GPUBuffer, to: GPUBuffer) => void} */
function copy(device, from, to) {
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(from, 0, to, 0, BYTES);
  device.queue.submit([encoder.finish()]);
}

/** @type {(bytes: number) => Way} */
const inPieces =
  (bytes) =>
  ({ device, buffer }, data) => {
    for (let at = 0; at < BYTES; at += bytes) {
      device.queue.writeBuffer(buffer, at, data.buffer, at, bytes);
      device.queue.submit([]);
    }
  };

/** @type {Way} */
async function throughMapped({ device, buffer }, data, staging) {
  const mapped = staging(GPUBufferUsage.MAP_WRITE | GPUBufferUsage.COPY_SRC);
  await mapped.mapAsync(GPUMapMode.WRITE);
  new Float32Array(mapped.getMappedRange()).set(data);
  mapped.unmap();
  copy(device, mapped, buffer);
}

/** @type {Way} */
async function readPlainly({ device, buffer }, data, staging) {
  const mapped = staging(GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
  copy(device, buffer, mapped);
  await mapped.mapAsync(GPUMapMode.READ);
  data.set(new Float32Array(mapped.getMappedRange()));
  mapped.unmap();
}

/** @type {(isRead: boolean, ...ways: Way[]) => (device: GPUDevice) => Promise<number[]>} */
const bestRate =
  (isRead, ...ways) =>
  async (device) => {
    const [vector, data] = [GpuVector.zeros(device, BYTES / 4), new Float32Array(BYTES / 4).fill(1)];
    /** @type {GPUBuffer | undefined} */
    let kept;
    const staging = (/** @type {number} */ usage) => {
      kept ??= device.createBuffer({ size: BYTES, usage });
      return kept;
    };
    let mark = 1;
    const rates = ways.map(() => /** @type {number[]} */ ([]));
    for (const [at, way] of ways.entries()) {
      while (rates[at].length < 5) {
        if (isRead) vector.subarray(-1).write(Float32Array.of(++mark));
        else data[data.length - 1] = ++mark;
        const start = performance.now();
        await way(vector, data, staging);
        await finish(device);
        rates[at].push(BYTES / (performance.now() - start) / 1e6);
        check(data.at(-1) === mark && (await vector.subarray(-1).read())[0] === mark, "the last number did not arrive");
      }
    }
    for (const buffer of [vector, kept]) buffer?.destroy();
    return rates.sort((a, b) => median(b) - median(a))[0];
  };

const targets = [{ least: 0.9, of: "plain WebGPU" }];

/** @type {import("./case.js").Trial[]} */
export const TRANSFERS = [
  {
    name: "Upload of 256 MiB",
    unit: "GB/s",
    targets,
    figures: {
      ferroblas: bestRate(false, (vector, data) => vector.write(data)),
      "plain WebGPU": bestRate(false, inPieces(BYTES), inPieces(4 * MIB), inPieces(MIB), throughMapped),
    },
  },
  {
    name: "Read of 256 MiB",
    unit: "GB/s",
    targets,
    figures: {
      ferroblas: bestRate(true, (vector, data) => vector.read(data).then(() => {})),
      "plain WebGPU": bestRate(true, readPlainly),
    },
  },
];
