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
 * Loads a sparse matrix from a Matrix Market file, or from a .npz that SciPy wrote.
 *
 * The contents tell which it is. Time and memory go with the entries that are really there.
 * @param {import("../io/index.js").Source} source Bytes, a `Blob` or a `File`, a URL, or in Node a path.
 * @option dtype The element type: f32 or f64, real or complex. By default it is that of the file's numbers.
 * @option signal An `AbortSignal`, which stops it. By default there is none.
 * @returns {Promise<SparseMatrix<ArrayOf<Class>>>} A promise of a `SparseMatrix`.
 * @throws `BAD_FILE` for an index out of range, a count that disagrees, or a file that ends early. The message names
 *   the line or the entry.
 * @throws `TOO_LARGE` at once, if the header claims more than the device can hold.
 * @throws `DOWNLOAD_FAILED` if a server is out of reach, or refuses.
 * @python scipy.io.mmread, scipy.sparse.load_npz
 * @job mtx
 * @example
 * const A = await load(new Blob(["%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 7\n"]));
 * console.log(await A.toDense().toArray()); // → [[0, 7], [7, 0]]
 * @template {SparseDtype} [Class=Float64ArrayConstructor]
 * @param {Building<Class> & { signal?: AbortSignal }} [options]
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
