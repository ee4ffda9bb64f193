// `ferroblas/math`: numerical code as in NumPy. Each function checks its arguments, queues its work and returns an array.
//
// A bundler drops the functions that a program does not import. It would keep any that is made by a call at the top of a
// file, so those calls are marked as pure.

export { GpuBatch } from "../classes/GpuBatch.js";
export { GpuMatrix } from "../classes/GpuMatrix.js";
export { GpuVector } from "../classes/GpuVector.js";
export { expr } from "./expr.js";
export * from "./functions.js";
export * as linalg from "./linalg.js";
export { arange, array, eye, full, linspace, ones, random, zeros } from "./making.js";
export { scope } from "./scope.js";
export { take } from "./take.js";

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
