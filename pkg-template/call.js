// What every generated export does. Nothing waits before the work is queued, so calls take effect
// in order whether or not they are awaited.

import { Arguments } from "./arguments.js";
import { contextOf, ownDevice } from "./contexts.js";
import { checkOptionNames, invalid, summary } from "./errors.js";
import { isPlainObject } from "./realms.js";
import { perform } from "./recording.js";

/**
 * What JavaScript needs of an export's declaration.
 * @typedef {object} Declaration
 * @property {number} id
 * @property {string} name
 * @property {number} [count] How many arguments come before the options. A BLAS routine has no options, and
 *   ignores extra arguments as wgblas does, so it has no count.
 * @property {string[]} [options]
 */

/**
 * Lists the options' values after the other arguments, in the order of the declaration.
 * @param {unknown[]} values
 * @param {number} count
 * @param {string[]} options
 */
function withOptionsInLine(values, count, options = []) {
  // Options may take the place of an `out` that is left out.
  const last = values.findLastIndex((value) => value !== undefined);
  const hasOptions = last >= 0 && isPlainObject(values[last]);
  const given = /** @type {Record<string, unknown>} */ (hasOptions ? values[last] : {});
  if (last - Number(hasOptions) >= count) {
    const wanted = options.length > 0 ? "only an object of options" : "nothing";
    throw invalid(`${wanted} may follow its ${count} arguments after device; received ${summary(values[count])}`);
  }
  checkOptionNames(given, options);
  const all = [];
  for (let at = 0; at < count; at++) all.push(hasOptions && at === last ? undefined : values[at]);
  for (const key of options) all.push(given[key]);
  return all;
}

/**
 * @param {Declaration} declaration
 * @param {GPUDevice} givenDevice
 * @param {unknown[]} values
 */
export function call({ id, name, count, options }, givenDevice, values) {
  const device = ownDevice(givenDevice);
  return perform(name, device, () => {
    const context = contextOf(device);
    const args = new Arguments(device, count === undefined ? values : withOptionsInLine(values, count, options));
    return context.call(id, args, args.numbers);
  });
}

/** @type {(id: number, name: string, device: GPUDevice, values: unknown[]) => Promise<any>} */
export const routine = (id, name, device, values) => call({ id, name }, device, values);
