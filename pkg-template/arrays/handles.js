// Leads from the object that a user holds to its region, and back.

import { isDevice, ownDevice } from "../contexts.js";
import { defaultDevice } from "../devices.js";
import { Region } from "./region.js";
import { dense } from "./views.js";

/**
 * @import { Dtype } from "./dtypes.js"
 * @import { Storage } from "./storage.js"
 * @import { Geometry } from "./views.js"
 */

/**
 * The class of the arrays of each rank, and at place 0 that of all others. Each class enters itself, since they all make
 * each other's objects, and so cannot import each other.
 * @type {(new (region: unknown) => any)[]}
 */
export const CLASS_OF_RANK = [];

/** @param {object} array */
export const ownRegion = (array) => /** @type {Region} */ (Region.of(array));

/** @param {Region} region */
export const arrayOver = (region) => new (CLASS_OF_RANK[region.shape.length] ?? CLASS_OF_RANK[0])(region);

/**
 * The array that owns new memory.
 * @type {(storage: Storage, dtype: Dtype, geometry: Geometry) => any}
 */
export const arrayOwning = (storage, dtype, geometry) =>
  arrayOver(new Region(storage, dtype, geometry, { owns: true }));

/**
 * A view of an array, by a function of where its own elements are.
 * @type {(array: object, arrange: (region: Region) => Geometry) => any}
 */
export const viewOf = (array, arrange) => arrayOver(ownRegion(array).view(arrange(ownRegion(array))));

/**
 * A new array in another shape. Destroying that frees the memory, as the user never sees the first.
 * @type {(array: object, shape: number[]) => any}
 */
export function inNewShape(array, shape) {
  const view = viewOf(array, ({ origin }) => dense(shape, origin));
  ownRegion(view).owns = true;
  return view;
}

/**
 * Splits off a leading device, or supplies the default one.
 * @param {any[]} args
 * @returns {[GPUDevice, ...any[]]}
 */
export const withDevice = (args) =>
  isDevice(args[0]) ? [ownDevice(args[0]), ...args.slice(1)] : [defaultDevice(), ...args];
