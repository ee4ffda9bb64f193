// `ferroblas/math`: numerical code as in NumPy. Each function checks its arguments, queues its work and returns an array.
//
// A bundler drops the functions that a program does not import. It would keep any that is made by a call at the top of a
// file, so those calls are marked as pure.

export { GpuArray } from "../classes/GpuArray.js";
export { GpuBatch } from "../classes/GpuBatch.js";
export { GpuMatrix } from "../classes/GpuMatrix.js";
export { GpuVector } from "../classes/GpuVector.js";
export { diag, meshgrid, pad, repeat, roll, stack, tile, tril, triu } from "./arranging.js";
export { einsum } from "./einsum.js";
export { expr } from "./expr.js";
export * as fft from "./fft.js";
export { argsort, astype, concat, matmul, sort } from "./functions.js";
export { bincount, histogram } from "./histograms.js";
export { searchsorted, segmentSum, take, takeAlong, topK } from "./indices.js";
export { iterate } from "./iterate.js";
export { kernel } from "./kernel.js";
export * as linalg from "./linalg.js";
export { arange, array, eye, full, linspace, ones, random, zeros } from "./making.js";
export { norm } from "./norms.js";
export { draw, fromImage, toImageData } from "./pictures.js";
export { outer, trace } from "./products.js";
export { all, any, argmax, argmin, countNonzero, max, mean, min, std, sum, variance } from "./reductions.js";
export { cumprod, cumsum, diff, prod } from "./running.js";
export { keep, scope } from "./scope.js";
export { filter, nonzero, unique } from "./selecting.js";
export * as signal from "./signal.js";
export { cov, median, quantile } from "./statistics.js";

/**
 * @typedef {import("./types.js").Dtype} Dtype
 * @typedef {import("./types.js").Shape} Shape
 * @typedef {import("./types.js").Data} Data
 * @typedef {import("./types.js").Hole} Hole
 * @typedef {import("./types.js").RealArray} RealArray
 * @typedef {import("./types.js").ComplexArray} ComplexArray
 * @typedef {import("../arrays/dtypes.js").HostArray} HostArray
 */

/**
 * @template {HostArray} [T=HostArray]
 * @typedef {import("./types.js").NdArray<T>} NdArray
 */

/**
 * @template {HostArray} [T=HostArray]
 * @typedef {import("./types.js").Operand<T>} Operand
 */

/**
 * @template A
 * @typedef {import("./types.js").ElementOf<A>} ElementOf
 */
