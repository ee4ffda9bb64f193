// BLAS: a matrix times a vector
import { init, sgemv } from "ferroblas";

const device = await init();
const A = Float32Array.of(1, 2, 3, 4, 5, 6); // 2 × 3
const x = Float32Array.of(1, 0, 2);
const zeros = new Float32Array(2);

// y = 1·A·x + 0·y, on plain arrays
const { y } = await sgemv(device, "no-transpose", 2, 3, 1, A, 3, x, 1, 0, zeros, 1);
console.log("y =", y); // → y = [7, 16]
