export { BFloat16Array } from "./classes/BFloat16Array.js";
export { Complex32, Complex32Array } from "./classes/Complex32.js";
export { Complex64, Complex64Array } from "./classes/Complex64.js";
export { GpuMatrix } from "./classes/GpuMatrix.js";
export { GpuVector } from "./classes/GpuVector.js";
export { flush } from "./contexts.js";
export { cleanup, gpuName, init } from "./devices.js";
export * from "./generated/blas.js";
export * from "./random.js";
