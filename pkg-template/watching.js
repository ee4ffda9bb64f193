// While a gradient is being taken, `ferroblas/grad` must hear of everything that touches an array. This is where it listens.

/**
 * @import { Region } from "./arrays/region.js"
 * @import { PRIMITIVES } from "./generated/tables.js"
 */

/**
 * @typedef {object} Watcher Any of these may throw, before anything has been done.
 * @property {(name: keyof typeof PRIMITIVES, device: GPUDevice, values: unknown[]) => any[]} primitive Runs it in our place.
 * @property {(name: string, operands: unknown[], outputs: Iterable<number>) => void} call One of BLAS or `nn`, or a program's
 *   run. It gets the arguments or their regions, and the ids of the buffers that are written.
 * @property {(name: string, region: Region) => void} read
 * @property {(region: Region) => void} write From the host.
 */

/** @type {Watcher | undefined} */
export let watcher;

/** @param {Watcher | undefined} next */
export function setWatcher(next) {
  watcher = next;
}
