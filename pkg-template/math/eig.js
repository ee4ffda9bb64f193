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
 * The eigenvalues and eigenvectors of any square matrix.
 *
 * It always computes on the processor, whose engine the first call downloads. So it has no gradient, and cannot be
 * recorded. Rows and columns are balanced first, so a badly scaled or a companion matrix keeps its digits.
 *
 * A defective matrix has too few eigenvectors, so some come out nearly equal. A value that it has k times keeps only
 * about a k-th of its digits, as in NumPy.
 * @param A Of shape [..., n, n]. It is taken as it is at the call.
 * @returns A promise of `{ values, vectors }`, on the device of A and in its precision. Both are complex, even where
 *   NumPy's would be real. The values are [..., n], in no particular order. The vectors are the columns of [..., n, n],
 *   each of length 1.
 * @throws `NOT_FINITE` if A has NaN or infinity.
 * @throws `NO_CONVERGENCE` if the iteration does not settle.
 * @throws `DOWNLOAD_FAILED` if the engine does not arrive.
 * @python np.linalg.eig
 * @job eigenvalues, eigenvectors
 * @see linalg.eigh
 * @example
 * const { values, vectors } = await linalg.eig(array([[1, 5], [0, 2]]));
 * console.log(await sort(expr`re(${values})`).toArray(), vectors.shape); // ≈ [1, 2] [2, 2]
 * @type {T.Eig}
 */
export const eig = (...args) =>
  decompose("eig", args, true).then(([vectors, values]) => /** @type {any} */ ({ values, vectors }));

/**
 * Only the eigenvalues of any square matrix.
 *
 * It computes on the processor, as `linalg.eig` does.
 * @param A Of shape [..., n, n]. It is taken as it is at the call.
 * @returns A promise of shape [..., n]: complex numbers in no particular order, in the precision of A.
 * @throws `NOT_FINITE` if A has NaN or infinity.
 * @throws `NO_CONVERGENCE` if the iteration does not settle.
 * @throws `DOWNLOAD_FAILED` if the engine does not arrive.
 * @python np.linalg.eigvals
 * @example
 * const values = await linalg.eigvals(array([[0, -2], [2, 0]])); // a quarter turn, which doubles
 * console.log(await sort(expr`im(${values})`).toArray()); // ≈ [-2, 2]
 * @type {T.Eigvals}
 */
export const eigvals = (...args) => decompose("eigvals", args, false).then(([values]) => /** @type {any} */ (values));
