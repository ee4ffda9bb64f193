// Makes the array that a user sees from memory that has just been allocated.

import { dtypeOfCode } from "../arrays/dtypes.js";
import { batchAt, matrixAt, Region, vectorAt } from "../arrays/region.js";
import { Storage } from "../arrays/storage.js";
import { GpuBatch } from "../classes/GpuBatch.js";
import { GpuMatrix } from "../classes/GpuMatrix.js";
import { GpuVector } from "../classes/GpuVector.js";

/**
 * @import { NewArray } from "../arguments.js"
 * @import { Dtype } from "../arrays/dtypes.js"
 * @import { Geometry } from "../arrays/region.js"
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
