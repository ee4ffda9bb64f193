// The package's main entry.

export { BFloat16Array } from "./classes/BFloat16Array.js";
export { Complex32, Complex32Array } from "./classes/Complex32.js";
export { Complex64, Complex64Array } from "./classes/Complex64.js";
export { GpuArray } from "./classes/GpuArray.js";
export { GpuBatch } from "./classes/GpuBatch.js";
export { GpuMatrix } from "./classes/GpuMatrix.js";
export { GpuVector } from "./classes/GpuVector.js";
export { HalfArray } from "./classes/HalfArray.js";
export { QuantizedMatrix } from "./classes/QuantizedMatrix.js";
export { cleanup, deviceInfo, gpuName, init } from "./devices.js";
export { flush } from "./flush.js";
export * from "./generated/blas.js";
export * as nn from "./generated/nn.js";
export * as math from "./math/index.js";
export { Program, prepare, record } from "./program.js";
export { dequantize } from "./quantised/dequantize.js";
export { quantize } from "./quantised/quantize.js";
export * from "./random.js";
export * from "./rotations.js";
export { tune } from "./tune/index.js";

/**
 * @typedef {import("./profiles.js").Profile} Profile
 * @typedef {import("./devices.js").InitOptions} InitOptions
 * @typedef {import("./errors.js").ErrorCode} ErrorCode
 * @typedef {import("./errors.js").Layout} Layout
 * @typedef {import("./quantised/formats.js").QuantizedFormat} QuantizedFormat
 * @typedef {import("./arrays/dtypes.js").HostArray} HostArray
 */
