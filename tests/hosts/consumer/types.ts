import { Complex32, Complex32Array, cscal, daxpy, GpuMatrix, GpuVector, init, sgemv } from "ferroblas";
import { sdot } from "ferroblas/sdot";

const device: GPUDevice = await init({ benchmark: true });
const host = new Float32Array(4);
const [x, A] = [GpuVector.from(host), GpuMatrix.from(device, host, 2, 2)];

export const y: Float32Array = (await sgemv(device, "transpose", 2, 2, 1, host, 2, host, 1, 0, host, 1)).y;
export const dot: number = (await sdot(device, 4, x, 1, A.asVector(), 1)).dot;
export const doubles: Float64Array = await GpuVector.zeros(4, Float64Array).subarray(1).read();
export const scaled: Complex32Array = (await cscal(device, 1, new Complex32(0, 1), new Complex32Array(1), 1)).x;

// @ts-expect-error: GPU operands are updated in place
(await sgemv(device, "transpose", 2, 2, 1, A, 2, x, 1, 0, x, 1)).y;
// @ts-expect-error: the wrong precision
await daxpy(device, 4, 1, x, 1, x, 1);
// @ts-expect-error: host and GPU operands mixed
await sdot(device, 4, x, 1, host, 1);
