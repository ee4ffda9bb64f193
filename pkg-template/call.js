// What every generated export does. Nothing waits before the work is queued, so calls take effect
// in order whether or not they are awaited.

import { Arguments } from "./arguments.js";
import { contextOf, ownDevice } from "./contexts.js";
import { invalid, summary } from "./errors.js";
import { isPlainObject } from "./realms.js";
import { perform } from "./recording.js";

/**
 * @param {number} id
 * @param {string} name
 * @param {GPUDevice} givenDevice
 * @param {unknown[]} values
 */
export function callRoutine(id, name, givenDevice, values) {
  const device = ownDevice(givenDevice);
  return perform(name, device, () => {
    const args = new Arguments(device, values);
    return contextOf(device).routine(id, args, args.numbers);
  });
}

/**
 * @param {{ id: number, name: string, count: number, options?: string[] }} operation
 *   `count` arguments come before the object that holds the options.
 * @param {GPUDevice} givenDevice
 * @param {unknown[]} values
 */
export function callOperation({ id, name, count, options = [] }, givenDevice, values) {
  const device = ownDevice(givenDevice);
  return perform(name, device, () => {
    const context = contextOf(device);
    // Options may take the place of an `out` that is left out.
    const last = values.findLastIndex((value) => value !== undefined);
    const hasOptions = last >= 0 && isPlainObject(values[last]);
    const given = /** @type {Record<string, unknown>} */ (hasOptions ? values[last] : {});
    if (last - Number(hasOptions) >= count) {
      const wanted = options.length > 0 ? "only an object of options" : "nothing";
      throw invalid(`${wanted} may follow its ${count} arguments after device; received ${summary(values[count])}`);
    }
    const unknown = Object.keys(given).find((key) => !options.includes(key));
    if (unknown !== undefined) {
      throw invalid(`there is no option ${summary(unknown)}; it has ${options.join(", ") || "none"}`);
    }
    const leading = Array.from({ length: count }, (_, at) => (hasOptions && at === last ? undefined : values[at]));
    const args = new Arguments(device, [...leading, ...options.map((key) => given[key])]);
    return context.operation(id, args, args.numbers);
  });
}
