// What every generated export does. Nothing waits before the work is queued, so calls take effect
// in order whether or not they are awaited.

import { Arguments } from "./arguments.js";
import { Region } from "./arrays/region.js";
import { contextOf, ownDevice } from "./contexts.js";
import { checkOptionNames, invalid, summary } from "./errors.js";
import { isPlainObject } from "./realms.js";
import { perform } from "./recording.js";
import { watcher } from "./watching.js";

/**
 * What JavaScript needs of an export's declaration.
 * @typedef {object} Declaration
 * @property {number} id
 * @property {string} name
 * @property {number} [count] How many arguments come before the options. A BLAS routine has no options, and
 *   ignores extra arguments as wgblas does, so it has no count.
 * @property {string[]} [options]
 * @property {number[]} [written] The places of the arguments that it writes. Its options follow its other arguments.
 * @property {boolean} [inPlace] Whether the first argument takes the place of one of those that is left out.
 */

/**
 * Lists the options' values after the other arguments, in the order of the declaration.
 * @param {unknown[]} values
 * @param {number} count
 * @param {string[]} options
 */
export function withOptionsInLine(values, count, options = []) {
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
 * The ids of the buffers that a call was meant to write, as far as its arguments tell. They may be anything.
 * @type {(declaration: Declaration, device: GPUDevice, values: any[]) => number[]}
 */
function outputsOf({ count = Number.POSITIVE_INFINITY, options = [], written = [], inPlace }, device, values) {
  const [leading, given] = [values.filter((value) => !isPlainObject(value)), values.findLast(isPlainObject)];
  const arrays = written.flatMap(
    (at) => (at < count ? leading[at] : given?.[options[at - count]]) ?? (inPlace && values[0]),
  );
  return arrays.flatMap((array) => (Region.of(array)?.device === device && Region.of(array)?.bufferId) || []);
}

/**
 * @param {Declaration} declaration
 * @param {GPUDevice} givenDevice
 * @param {unknown[]} values
 */
export function call(declaration, givenDevice, values) {
  const { id, name, count, options } = declaration;
  const device = ownDevice(givenDevice);
  const action = () => {
    const context = contextOf(device);
    const args = new Arguments(device, count === undefined ? values : withOptionsInLine(values, count, options));
    return context.call(id, args, args.numbers);
  };
  const outputs = () => outputsOf(declaration, device, values);
  watcher?.call(name, values, outputs());
  return perform(name, device, action, outputs);
}

/** @type {(id: number, name: string, written: number[], device: GPUDevice, values: unknown[]) => Promise<any>} */
export const routine = (id, name, written, device, values) => call({ id, name, written }, device, values);
