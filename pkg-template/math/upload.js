// Makes an array without a kernel.

import { Region } from "../arrays/region.js";
import { countOf } from "../arrays/shapes.js";
import { Storage } from "../arrays/storage.js";
import { newArray } from "../primitives.js";
import { checkRecordingDevice } from "../recording.js";

/**
 * @import { Dtype, HostArray } from "../arrays/dtypes.js"
 * @typedef {{ shape: number[], dtype: Dtype, device: GPUDevice }} Form
 */

/**
 * Zeros.
 * @param {Form} form
 */
export function allocate({ shape, dtype, device }) {
  checkRecordingDevice(device);
  return newArray(Storage.allocate(device, countOf(shape), dtype.bytes), dtype, shape);
}

/**
 * A new array that holds `flat` at once, even while a program is being recorded.
 * @type {(form: Form, flat: HostArray) => any}
 */
export function upload(form, flat) {
  const array = allocate(form);
  Region.of(array)?.initialise(flat);
  return array;
}
