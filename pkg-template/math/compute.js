// What the functions of `ferroblas/math` that are a single primitive do: read their options, and have the core queue it.

import { Region } from "../arrays/region.js";
import { ownDevice } from "../contexts.js";
import { defaultDevice } from "../devices.js";
import { checkOptionNames, during, failure, invalid, summary } from "../errors.js";
import { ITSELF, runPrimitive } from "../primitives.js";
import { isPlainObject } from "../realms.js";
import { recordingDevice } from "../recording.js";

/** @typedef {Parameters<typeof runPrimitive>[0]} Primitive */

/**
 * @param {unknown} options
 * @param {string[]} names
 * @returns {Record<string, any>}
 */
export function optionsOf(options, ...names) {
  if (options === undefined) return {};
  if (!isPlainObject(options))
    throw invalid(
      `options must be an object${names[0] ? `, such as { ${names[0]}: … }` : ""}; received ${summary(options)}`,
    );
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
 * Runs a primitive that has one result. Its last value is `out`, which is returned if it is given.
 * @type {(name: Primitive, values: unknown[], device?: GPUDevice) => any}
 */
export function compute(name, values, device = deviceOf(values)) {
  const out = values.at(-1);
  return runPrimitive(name, device, values)[0] ?? out;
}

/**
 * A function of `count` arrays and some options. `arrange` puts those in the order of the primitive, without `out`.
 * @type {(name: string, primitive: Primitive, count: number, names: string[], arrange?: (values: any[]) => unknown[]) => any}
 */
export const declared =
  (name, primitive, count, names, arrange = (values) => values) =>
  (/** @type {unknown[]} */ ...args) =>
    during(name, () => {
      const options = optionsOf(args[count], ...names, "out");
      // From here on, it holds the arrays and then the options' values.
      args.length = count;
      for (const option of names) args.push(options[option]);
      return compute(primitive, [...arrange(args), options.out]);
    });

/**
 * Refuses what is no GPU array.
 * @type {(value: unknown, name: string) => Region}
 */
export function regionOf(value, name) {
  const region = Region.of(value);
  if (region?.bufferId === 0) throw failure("DESTROYED", `${name} has been destroyed`);
  if (region) return region;
  const advice = Array.isArray(value) || ArrayBuffer.isView(value) ? ". Use array(…)" : "";
  throw invalid(`${name} must be a GPU array; received ${summary(value)}${advice}`);
}

/**
 * The expression that is nothing but this array.
 * @param {unknown} x
 */
export function alone(x) {
  regionOf(x, "x");
  return [ITSELF, x];
}
