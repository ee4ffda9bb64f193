// What every function of `ferroblas/math` does: reads its options, has the core queue the work, and returns the result.

import { Arguments } from "../arguments.js";
import { ownRegion } from "../arrays/GpuArray.js";
import { Region } from "../arrays/region.js";
import { contextOf, ownDevice } from "../contexts.js";
import { defaultDevice } from "../devices.js";
import { checkOptionNames, during, invalid, summary } from "../errors.js";
import { FUNCTIONS } from "../generated/tables.js";
import { isPlainObject } from "../realms.js";
import { checkRecordingDevice, giveToProgram, recordingDevice } from "../recording.js";
import { arrayOf } from "./results.js";

/**
 * @param {unknown} options
 * @param {string[]} names Those besides `out`.
 * @returns {Record<string, any>}
 */
export function optionsOf(options, ...names) {
  if (options === undefined) return {};
  names.push("out");
  if (!isPlainObject(options))
    throw invalid(`options must be an object, such as { ${names[0]}: … }; received ${summary(options)}`);
  checkOptionNames(/** @type {object} */ (options), names);
  return /** @type {object} */ (options);
}

/**
 * The device that is asked for, or else that of the first GPU array among the values, or else the default.
 * @param {unknown[]} values
 * @param {GPUDevice} [device]
 */
export function deviceOf(values, device) {
  if (device !== undefined) return ownDevice(device);
  for (const value of values) {
    const region = Region.of(value);
    if (region) return region.device;
  }
  return recordingDevice() ?? defaultDevice();
}

/**
 * Inside `record`, a new array belongs to the program.
 * @type {(array: object) => any}
 */
export function asResult(array) {
  giveToProgram(ownRegion(array));
  return array;
}

/** @type {any} */
const NO_STEPS = [];

/**
 * @param {keyof typeof FUNCTIONS} name Its name in src/numpy.
 * @param {unknown[]} values `out`, and then what that function reads.
 * @param {{ device?: GPUDevice, steps?: number[], keys?: string[] }} [more] `keys` name several results.
 * @returns {any}
 */
export function compute(name, values, more) {
  const device = deviceOf(values, more?.device);
  const context = contextOf(device);
  checkRecordingDevice(device);
  const args = new Arguments(device, values);
  try {
    context.compute(FUNCTIONS[name], args, args.numbers, more?.steps ?? NO_STEPS);
  } catch (error) {
    for (const unused of args.results ?? []) context.release(unused.id, true);
    throw error;
  }
  if (!args.results) return values[0];
  if (!more?.keys) return asResult(arrayOf(device, args.results[0]));
  return Object.fromEntries(args.results.map((result, at) => [more.keys?.[at], asResult(arrayOf(device, result))]));
}

/**
 * A function of `count` arrays, followed by options.
 * @type {(name: keyof typeof FUNCTIONS, count: number, ...names: string[]) => any}
 */
export const declared =
  (name, count, ...names) =>
  (/** @type {unknown[]} */ ...args) =>
    during(name, () => {
      const options = optionsOf(args[count], ...names);
      const arrays = Array.from({ length: count }, (_, at) => args[at]);
      return compute(name, [options.out, ...arrays, ...names.map((option) => options[option])]);
    });
