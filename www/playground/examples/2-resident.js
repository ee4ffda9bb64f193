// Matrices that stay on the GPU
import { GpuMatrix, init, sgemm } from "ferroblas";

const device = await init();
const n = 256;
const A = GpuMatrix.from(new Float32Array(n * n).fill(0.5), n, n);
const C = GpuMatrix.zeros(n, n);

await sgemm(device, "no-transpose", "transpose", n, n, n, 1, A, n, A, n, 0, C, n);

// Views share memory, so only these three numbers come back.
console.log("diagonal =", await C.diagonal().subarray(0, 3).read());
