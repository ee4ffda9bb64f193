// The entry `ferroblas/io`: loads and saves arrays as NumPy's .npy and .npz, and as safetensors.

import { contextOf, ownDevice } from "../contexts.js";
import { defaultDevice } from "../devices.js";
import { checkOptions, during, invalid, raisedBy, summary } from "../errors.js";
import { isPlainObject } from "../realms.js";
import { refuseIfRecording } from "../recording.js";
import { badFile, bytesOf, refuseLfsPointer } from "../weights/files.js";
import { download, toGpu } from "./elements.js";
import { NPY_MAGIC, readNpy, writeNpy } from "./npy.js";
import { isZip, readNpz, writeNpz } from "./npz.js";
import { readTensors, writeTensors } from "./safetensors.js";
import { fileOf } from "./sources.js";

/**
 * @import { HostArray } from "../arrays/dtypes.js"
 * @import { GpuArray } from "../classes/GpuArray.js"
 * @import { ModelFile } from "../weights/files.js"
 * @import { Stored } from "./elements.js"
 */

/**
 * Where `load` finds a file: bytes, a `Blob`, a URL, or in Node a path.
 * @typedef {string | { href: string } | Blob | ArrayBuffer | ArrayBufferView} Source
 */

/**
 * What `save` can write: `"npy"`, `"npz"` or `"safetensors"`.
 * @typedef {"npy" | "npz" | "safetensors"} Format
 */

/**
 * An object of arrays, by their names in a file.
 * @typedef {Record<string, GpuArray<HostArray>>} Arrays
 */

/** Enough to tell one kind of file from another. */
const HEAD_BYTES = 64;
/** What other files start with, as Latin-1, each with what it is. */
const OTHER_FILES = /** @type {const} */ ([
  [/^\x80\p{Control}/u, "is a pickle, which only Python can load. Save its arrays with np.savez or as safetensors"],
  [/^\p{Control}\x8b/u, "is compressed with gzip. Unpack it first, or save it with np.savez_compressed"],
  [/^%+MatrixMarket/i, "is a Matrix Market file. Load it with ferroblas/sparse"],
  [/^GGUF/, "is a GGUF model. Open it with ferroblas/weights"],
  [/^\x89HDF/, "is HDF5. Save its arrays with np.savez"],
  [/^(\xef\xbb\xbf)?\s*</, "is a web page, and no array. Check its address"],
  [/^$/, "is empty"],
]);

/**
 * What the file says that it holds. Nothing is read beyond that.
 * @type {(file: ModelFile, device: GPUDevice, names?: string[]) => Promise<Stored | Map<string, Stored>>}
 */
async function contentsOf(file, device, names) {
  const bytes = await bytesOf(file, 0, HEAD_BYTES);
  const head = String.fromCharCode(...bytes);
  if (head.startsWith(NPY_MAGIC)) return readNpy(file);
  if (isZip(head)) return readNpz(file, device, names);
  // The length of its header comes first, which is far under 2³².
  if (head.startsWith("\0\0\0\0{", 4)) return readTensors(file, names);
  refuseLfsPointer(file, bytes);
  if (head && NPY_MAGIC.startsWith(head)) return readNpy(file);
  throw badFile(file, OTHER_FILES.find(([pattern]) => pattern.test(head))?.[1] ?? "is not .npy, .npz or safetensors");
}

/** @type {(source: Source, options: any) => Promise<any>} */
async function loadFrom(source, options) {
  checkOptions(options, ["device", "names", "signal"]);
  const { names, signal } = options ?? {};
  if (names !== undefined && !Array.isArray(names)) throw invalid(`names must be a list; received ${summary(names)}`);
  const device = ownDevice(options?.device ?? defaultDevice());
  contextOf(device);
  const file = await fileOf(source, signal);
  const contents = await contentsOf(file, device, names);
  if (!(contents instanceof Map)) {
    if (names) throw invalid(`${file.name} is one array, so it has no names`);
    return (await toGpu(device, [contents], signal))[0];
  }
  /** @type {string[]} */
  const wanted = [...new Set(names ?? contents.keys())];
  const missing = wanted.findIndex((name) => !contents.has(name));
  if (missing >= 0) throw invalid(`${file.name} has no array ${summary(wanted[missing])}`);
  const arrays = await toGpu(
    device,
    wanted.flatMap((name) => contents.get(name) ?? []),
    signal,
  );
  return Object.fromEntries(wanted.map((name, at) => [name, arrays[at]]));
}

/**
 * Loads arrays from a .npy, .npz or safetensors file.
 *
 * The contents tell which it is, whatever its name. All sizes are checked before any memory is taken on the GPU.
 * @param {Source} source Bytes, a `Blob` or a `File`, a URL, or in Node a path.
 * @option device By default the first that `init` gave.
 * @option names Which arrays to load, by default all.
 * @option signal An `AbortSignal`, which stops it. By default there is none.
 * @returns {Promise<Loaded>} A promise of the array of a .npy file, or else of an object of arrays. Each has the file's
 *   shape, and its type or one that holds it exactly.
 * @throws `BAD_FILE` for a pickle, text, dates, named fields, a ninth axis, or a file that is cut short or damaged.
 * @throws `TOO_LARGE` if the device cannot hold an array.
 * @throws `DOWNLOAD_FAILED` if a server is out of reach, or refuses.
 * @python np.load
 * @job read a file, open npy, open npz
 * @see openWeights
 * @example
 * const { times } = await load(await save({ times: arange(3) }));
 * console.log(await times.toArray()); // → [0, 1, 2]
 * @template {GpuArray<HostArray> | Arrays} [Loaded=GpuArray<HostArray> & Arrays]
 * @param {{ device?: GPUDevice, names?: string[], signal?: AbortSignal }} [options]
 */
export async function load(source, options) {
  refuseIfRecording("load");
  return loadFrom(source, options).catch((error) => Promise.reject(raisedBy("load", error)));
}

/** @type {(arrays: unknown, format: unknown, options: any) => Promise<Blob>} */
function saveAs(arrays, given, options) {
  checkOptions(options, ["compress"]);
  const isRecord = isPlainObject(arrays);
  const [format, compress] = [given ?? (isRecord ? "npz" : "npy"), options?.compress ?? false];
  if (format !== "npy" && format !== "npz" && format !== "safetensors")
    throw invalid(`format must be 'npy', 'npz' or 'safetensors'; received ${summary(format)}`);
  if (typeof compress !== "boolean") throw invalid(`compress must be true or false; received ${summary(compress)}`);
  if (compress && format !== "npz") throw invalid("only the format 'npz' can compress");
  if (isRecord && format === "npy")
    throw invalid("a .npy file holds one array. For an object of them, use 'npz' or 'safetensors'");
  // NumPy gives this name to an array that has none.
  const entries = isRecord ? Object.entries(/** @type {object} */ (arrays)) : [["arr_0", arrays]];
  // All reads start at once, so that the file has the arrays as they are at the call.
  const reading = Promise.all(entries.map(([name, array]) => download(String(name), array, isRecord)));
  return reading.then((all) =>
    format === "npy" ? writeNpy(all[0]) : format === "npz" ? writeNpz(all, compress) : writeTensors(all),
  );
}

/**
 * Saves arrays as a .npy, .npz or safetensors file.
 *
 * To offer it for download, give a link `URL.createObjectURL(blob)`. In Node, call `writeFile(path, blob.stream())`.
 * @param {GpuArray<HostArray> | Arrays} arrays One array, or an object of them. They are taken as they are at the call.
 * @param {Format} [format] `"npy"`, the default for one array; `"npz"`, the default for an object; or `"safetensors"`.
 * @option compress Compresses a .npz file. By default false.
 * @returns {Promise<Blob>} A promise of a `Blob`.
 * @throws `INVALID_ARGUMENT` for an object as .npy, or `compress` with any format but .npz.
 * @python np.save, np.savez, np.savez_compressed
 * @job write a file, export, download
 * @example
 * const blob = await save(arange(3));
 * console.log(blob.size); // → 152
 * @param {{ compress?: boolean }} [options]
 */
export async function save(arrays, format, options) {
  refuseIfRecording("save");
  return during("save", () => saveAs(arrays, format, options)).catch((error) =>
    Promise.reject(raisedBy("save", error)),
  );
}
