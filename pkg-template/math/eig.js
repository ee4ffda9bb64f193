// The eigenvalues and eigenvectors of any square matrix. Only the processor has a method for those, so the matrix goes there and
// the results come back. That takes little time beside the method.

import { ownRegion } from "../arrays/handles.js";
import { isProcessor } from "../contexts.js";
import { cpu } from "../cpu/index.js";
import { during, raisedBy } from "../errors.js";
import { copyOf, queuePrimitive } from "../primitives.js";
import { refuseIfRecording } from "../recording.js";
import { operand } from "./composing.js";
import { optionsOf } from "./compute.js";
import { scope } from "./scope.js";
import { upload } from "./upload.js";

/**
 * @import { AnyArray } from "./composing.js"
 * @import * as T from "./linalg-types.js"
 */

/**
 * Reads an array now, and resolves to a function that makes the same on a device.
 * @type {(x: AnyArray, name: string) => Promise<(device: GPUDevice) => AnyArray>}
 */
function carried(x, name) {
  const region = ownRegion(x);
  const { dtype, shape, count } = region;
  const flat = new dtype.Flat(dtype.Complex ? 2 * count : count);
  return region
    .read(flat, name)
    .then(() => (/** @type {GPUDevice} */ device) => upload({ shape, dtype, device }, flat));
}

/** @type {(name: string, args: unknown[], wantsVectors: boolean) => Promise<AnyArray[]>} */
async function decompose(name, [A, options], wantsVectors) {
  refuseIfRecording(name);
  const { device, matrix } = during(name, () =>
    scope(() => {
      optionsOf(options);
      const x = operand(A, "A");
      return { device: x.device, matrix: carried(copyOf(x), name) };
    }),
  );
  try {
    const [put, processor] = await Promise.all([matrix, isProcessor(device) ? device : cpu()]);
    const { results } = scope(() => ({
      results: Promise.all(
        queuePrimitive("eig", processor, [put(processor), wantsVectors]).map((x) => carried(x, name)),
      ),
    }));
    return (await results).map((put) => put(device));
  } catch (error) {
    throw raisedBy(name, error);
  }
}

/**
 * The eigenvalues of any square matrix, in no particular order, and its eigenvectors as columns of length 1. Both are complex.
 * It computes on the processor, whose engine the first call loads.
 * @type {T.Eig}
 */
export const eig = (...args) =>
  decompose("eig", args, true).then(([vectors, values]) => /** @type {any} */ ({ values, vectors }));

/**
 * Only the eigenvalues of `eig`.
 * @type {T.Eigvals}
 */
export const eigvals = (...args) => decompose("eigvals", args, false).then(([values]) => /** @type {any} */ (values));
