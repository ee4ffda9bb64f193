// Hands over the GPU arrays that a call allocated for its results, or frees them if it failed.

import { dtypeOfCode } from "./arrays/dtypes.js";
import { batchAt, matrixAt, Region, vectorAt } from "./arrays/region.js";
import { Storage } from "./arrays/storage.js";
import { GpuBatch } from "./classes/GpuBatch.js";
import { GpuMatrix } from "./classes/GpuMatrix.js";
import { GpuVector } from "./classes/GpuVector.js";

/**
 * @import { Arguments, NewArray } from "./arguments.js"
 * @import { Dtype } from "./arrays/dtypes.js"
 * @import { Geometry } from "./arrays/region.js"
 */

/**
 * The row-major array of one to three sizes that owns this memory.
 * @type {(storage: Storage, dtype: Dtype, shape: number[]) => GpuVector | GpuMatrix | GpuBatch}
 */
export function arrayAround(storage, dtype, [first, second, third]) {
  const owning = (/** @type {Geometry} */ geometry) => new Region(storage, dtype, geometry, { owns: true });
  if (second === undefined) return new GpuVector(owning(vectorAt(0, first, 1)));
  if (third === undefined) return new GpuMatrix(owning(matrixAt(0, first, second, false)));
  return new GpuBatch(owning(batchAt(0, first, second, third, false)));
}

/** @type {(device: GPUDevice, array: NewArray) => GpuVector | GpuMatrix | GpuBatch} */
export const arrayOf = (device, { id, code, shape }) => arrayAround(new Storage(device, id), dtypeOfCode(code), shape);

/**
 * Makes a call, and adds its new arrays to what it resolves to.
 * @param {GPUDevice} device
 * @param {Arguments} args
 * @param {() => unknown} makeCall
 */
export function withNewArrays(device, args, makeCall) {
  const take = () => Object.fromEntries((args.results ?? []).map((array) => [array.key, arrayOf(device, array)]));
  /** @type {(arrays: Record<string, { destroy(): void }>, error: unknown) => never} */
  const abandon = (arrays, error) => {
    for (const array of Object.values(arrays)) array.destroy();
    throw error;
  };
  let outcome;
  try {
    outcome = makeCall();
  } catch (error) {
    abandon(take(), error);
  }
  const arrays = take();
  return Promise.resolve(outcome).then(
    (others) => Object.assign({}, others, arrays),
    (error) => abandon(arrays, error),
  );
}
