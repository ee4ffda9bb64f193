// Loads a sparse matrix from a file. Its contents tell which kind that is.

import { contextOf } from "../contexts.js";
import { isZip } from "../io/npz.js";
import { fileOf } from "../io/sources.js";
import { deviceOf, optionsOf } from "../math/compute.js";
import { checkProgressOptions } from "../progress-options.js";
import { bytesOf, refuseLfsPointer } from "../weights/files.js";
import { assemble } from "./assembly.js";
import { runJob } from "./job.js";
import { readMatrixMarket } from "./matrix-market.js";
import { readScipyNpz } from "./scipy-npz.js";

/**
 * @import { ArrayOf } from "../arrays/dtypes.js"
 * @import { SparseMatrix } from "./matrix.js"
 * @import { Building, SparseDtype } from "./types.js"
 */

/** Enough to tell one kind of file from another. */
const HEAD_BYTES = 64;

/**
 * The matrix in a Matrix Market file, which may be compressed with gzip, or in a .npz that SciPy's `save_npz` wrote.
 * @template {SparseDtype} [Class=Float64ArrayConstructor]
 * @param {import("../io/index.js").Source} source
 * @param {Building<Class> & { signal?: AbortSignal }} [options] Without `dtype`, it has the type of the file's numbers.
 * @returns {Promise<SparseMatrix<ArrayOf<Class>>>}
 */
export const load = (source, options) =>
  runJob("load", async () => {
    const { dtype, device: given, signal } = optionsOf(options, "dtype", "device", "signal");
    checkProgressOptions({ signal });
    const device = deviceOf([], given);
    contextOf(device);
    const file = await fileOf(source, signal);
    const bytes = await bytesOf(file, 0, HEAD_BYTES);
    refuseLfsPointer(file, bytes);
    const head = String.fromCharCode(...bytes);
    const entries = await (isZip(head) ? readScipyNpz(file, device) : readMatrixMarket(file, head, device, signal));
    signal?.throwIfAborted();
    return { result: assemble(entries, device, dtype) };
  });
