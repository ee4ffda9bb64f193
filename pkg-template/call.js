import { describe } from "./arguments.js";
import { contextOf } from "./contexts.js";

/**
 * What every generated export does. All that precedes the `await` happens at the call, so calls
 * take effect in order whether or not they are awaited.
 * @param {number} routine
 * @param {number} precision
 * @param {GPUDevice} device
 * @param {unknown[]} args
 * @returns {Promise<any>}
 */
export async function call(routine, precision, device, args) {
  return (await contextOf(device).call(routine, precision, args.map(describe))) ?? {};
}
