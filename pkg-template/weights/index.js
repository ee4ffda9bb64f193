// The entry `ferroblas/weights`: opens safetensors and GGUF files, and loads their tensors onto the GPU.

import { checkCount, checkOptionNames, during, invalid, raisedBy, summary } from "../errors.js";
import { openDevice } from "../internals.js";
import { checkProgressOptions } from "../progress-options.js";
import { openCache } from "./cache.js";
import { readContents } from "./contents.js";
import { Downloads } from "./download.js";
import { badFile, isWithinFolder, parseJson, textOf } from "./files.js";
import { folderOf } from "./sources.js";
import { upload } from "./upload.js";

/**
 * A URL, a path in Node, `hf://owner/name[@revision][/file]`, a `File`, a list of them, or a folder's handle.
 * @typedef {string | { href: string } | FileLike | ArrayLike<FileLike> | { kind: "directory" }} Source
 * @typedef {{ size: number, arrayBuffer(): Promise<ArrayBuffer> }} FileLike
 */

/**
 * @typedef {object} Options
 * @property {string} [file] Which file of a folder holds the weights, if it has several.
 * @property {(progress: { file: string, loaded: number, total: number }) => void} [onProgress]
 *   Gets the bytes of the tensors that have been loaded, and of all that have been asked for.
 * @property {AbortSignal} [signal] Stops the opening, and any loading after it.
 * @property {boolean | string} [cache] False keeps no downloads. A string names the folder in Node, or the cache in a browser.
 * @property {number} [cacheLimit] The most bytes to keep there: 8 GiB by default. The oldest make room.
 * @property {string} [accessToken] For a private or gated model on the hub.
 * @property {string} [hubUrl] For a mirror of the hub.
 */

/**
 * @typedef {import("../index.js").GpuVector<any> | import("../index.js").GpuMatrix<any> | import("../index.js").QuantizedMatrix} Tensor
 * @typedef {{ quantize?: "Q8_0" | "Q4_0" }} LoadOptions `quantize` converts matrices of floats whose rows are a multiple of 32 long.
 */

/**
 * @typedef {object} Weights
 * @property {string} name The path or URL of the file, or of the index of its shards.
 * @property {"safetensors" | "gguf"} format
 * @property {string | undefined} revision For a model on the hub, the commit that all its files come from.
 * @property {Record<string, any>} metadata
 * @property {ReadonlyMap<string, { type: string, shape: number[] }>} tensors In the order of the files.
 * @property {(names?: Iterable<string>, options?: LoadOptions) => Promise<Map<string, Tensor>>} load
 *   Loads these tensors, or all, in one pass through the files. The arrays are the caller's to destroy.
 * @property {(name: string, options?: LoadOptions) => Promise<Tensor>} get Loads one.
 * @property {(path: string) => Promise<boolean>} has Whether there is such a file beside the weights.
 * @property {(path: string) => Promise<string>} text Reads one.
 * @property {(path: string) => Promise<any>} json Reads and parses one, such as config.json.
 */

/** @param {Options} options */
function checkOptions(options) {
  checkProgressOptions(options, ["file", "cache", "cacheLimit", "accessToken", "hubUrl"]);
  if (options.cacheLimit !== undefined) checkCount("cacheLimit", options.cacheLimit);
  for (const name of /** @type {const} */ (["file", "accessToken", "hubUrl", "cache"])) {
    const value = options[name];
    if (value === undefined || (name === "cache" && typeof value === "boolean") || (typeof value === "string" && value))
      continue;
    throw invalid(`${name} must be a string${name === "cache" ? ", true or false" : ""}; received ${summary(value)}`);
  }
}

/** @param {string} path */
function checkedPath(path) {
  const plain = typeof path === "string" ? path.replace(/(?<=^|\/)(\.\/)+/g, "") : path;
  if (isWithinFolder(plain)) return plain;
  throw invalid(`a file must be named by its path within the model's folder; received ${summary(path)}`);
}

/**
 * Reads the headers of a model's weights. Nothing goes to the GPU until `load` or `get` asks for it.
 * @param {GPUDevice} device
 * @param {Source} source
 * @param {Options} [options]
 * @returns {Promise<Weights>}
 */
export async function openWeights(device, source, options) {
  const [own, settings] = [during("openWeights", () => openDevice(device)), options ?? {}];
  during("openWeights", () => checkOptions(settings));
  const { signal, onProgress, file } = settings;
  const cache = openCache(settings.cache ?? true, settings.cacheLimit);
  const downloads = new Downloads(cache, signal);

  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  /**
   * Calls take turns, so that memory stays small however many are made at once.
   * @type {<T>(call: string, action: () => Promise<T>) => Promise<T>}
   */
  const inTurn = async (call, action) => {
    const result = last.then(() => {
      signal?.throwIfAborted();
      return action();
    });
    // A response stays open for the next call, if one is waiting.
    /** @type {Promise<unknown>} */
    const turn = result.then(
      () => last === turn && downloads.pause(),
      () => downloads.pause(),
    );
    last = turn;
    return result.catch((error) => Promise.reject(error === signal?.reason ? error : raisedBy(call, error)));
  };

  const [folder, { tensors, directory, ...contents }] = await inTurn("openWeights", async () => {
    const folder = await folderOf(source, settings, cache, downloads);
    return /** @type {const} */ ([
      folder,
      await readContents(file ? { ...folder, chosen: checkedPath(file) } : folder),
    ]);
  });

  const progress = { loaded: 0, total: 0 };
  /** @type {Weights["load"]} */
  async function load(names = tensors.keys(), options = {}) {
    const wanted = during("load", () => {
      if (typeof names !== "object" || !names?.[Symbol.iterator])
        throw invalid(`names must be a list; received ${summary(names)}`);
      checkOptionNames(options ?? {}, ["quantize"]);
      if (![undefined, "Q8_0", "Q4_0"].includes(options?.quantize))
        throw invalid(`the format to quantize to must be 'Q8_0' or 'Q4_0'; received ${summary(options.quantize)}`);
      const all = new Set(names);
      for (const name of all) {
        if (!tensors.has(name))
          throw invalid(`${contents.name} has no tensor ${typeof name === "string" ? `'${name}'` : summary(name)}`);
      }
      return [...tensors.values()].filter(({ name }) => all.has(name));
    });
    let left = wanted.reduce((total, { bytes = 0 }) => total + bytes, 0);
    progress.total += left;
    const loading = () =>
      upload(own, wanted, options ?? {}, (tensor, bytes) => {
        [left, progress.loaded] = [left - bytes, progress.loaded + bytes];
        onProgress?.({ file: tensor.file.name, ...progress });
        signal?.throwIfAborted();
      });
    return inTurn("load", loading).finally(() => (progress.total -= left));
  }

  /** Where the weights are in a folder of their own, files that all its models share are left at the top. */
  const find = async (/** @type {string} */ path) =>
    (directory && (await folder.open(directory + checkedPath(path)))) || folder.open(checkedPath(path));
  const beside = async (/** @type {string} */ path) =>
    (await find(path)) ?? Promise.reject(badFile(folder, `has no ${path}`));
  return {
    ...contents,
    revision: folder.revision,
    tensors: new Map([...tensors].map(([name, { type, shape }]) => [name, { type, shape: [...shape] }])),
    load,
    get: async (name, options) => /** @type {Tensor} */ ((await load([name], options)).get(name)),
    has: (path) => inTurn("has", async () => Boolean(await find(path))),
    text: (path) => inTurn("text", async () => textOf(await beside(path))),
    json: (path) => inTurn("json", () => beside(path).then(async (file) => parseJson(file, await textOf(file)))),
  };
}
