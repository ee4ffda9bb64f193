// Hands over the GPU arrays that a call allocated for its results, or frees them if it failed.

import { dtypeOfCode } from "./arrays/dtypes.js";
import { matrixAt, Region, vectorAt } from "./arrays/region.js";
import { Storage } from "./arrays/storage.js";
import { GpuMatrix } from "./classes/GpuMatrix.js";
import { GpuVector } from "./classes/GpuVector.js";
import { Kind } from "./generated/tables.js";

/** @import { Arguments, NewArray } from "./arguments.js" */

/** @type {(device: GPUDevice, array: NewArray) => GpuVector | GpuMatrix} */
function arrayOf(device, { id, code, kind, rows, cols }) {
  const geometry = kind === Kind.vector ? vectorAt(0, rows, 1) : matrixAt(0, rows, cols, false);
  const region = new Region(new Storage(device, id), dtypeOfCode(code), geometry, { owns: true });
  return kind === Kind.vector ? new GpuVector(region) : new GpuMatrix(region);
}

/**
 * Makes a call, and adds its new arrays to what it resolves to.
 * @param {GPUDevice} device
 * @param {Arguments} args
 * @param {() => unknown} makeCall
 */
export function withNewArrays(device, args, makeCall) {
  const take = () => Object.fromEntries((args.results ?? []).map((array) => [array.key, arrayOf(device, array)]));
  /** @type {(arrays: Record<string, GpuVector | GpuMatrix>, error: unknown) => never} */
  const abandon = (arrays, error) => {
    for (const array of Object.values(arrays)) array.destroy();
    throw error;
  };
  let outcome;
  try {
    outcome = makeCall();
  } catch (error) {
    abandon(take(), error);
  }
  const arrays = take();
  return Promise.resolve(outcome).then(
    (others) => Object.assign({}, others, arrays),
    (error) => abandon(arrays, error),
  );
}
