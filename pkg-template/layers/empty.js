// Makes an array for a call to fill.

import { dtypeOfClass } from "../arrays/dtypes.js";
import { countOf } from "../arrays/shapes.js";
import { Storage } from "../arrays/storage.js";
import { newResult } from "../primitives.js";
import { checkRecordingDevice, takeSpare } from "../recording.js";

/**
 * It may hold anything, as it may be memory that a program has finished with. So the next call must write all of it.
 * @type {(device: GPUDevice, Class: unknown, shape: number[]) => import("../math/composing.js").AnyArray}
 */
export function emptyArray(device, Class, shape) {
  checkRecordingDevice(device);
  const [dtype, count] = [dtypeOfClass(Class), countOf(shape)];
  const spare = takeSpare(count * dtype.bytes);
  return newResult(spare ? new Storage(device, spare) : Storage.allocate(device, count, dtype.bytes), dtype, shape);
}
