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
 * @typedef {import("./types.js").Source} Source
 * @typedef {import("./types.js").FileLike} FileLike
 * @typedef {import("./types.js").Options} Options
 * @typedef {import("./types.js").Tensor} Tensor
 * @typedef {import("./types.js").LoadOptions} LoadOptions
 * @typedef {import("./types.js").Weights} Weights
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
 * Opens a trained model's weights, in safetensors or GGUF.
 *
 * It reads only the headers, and nothing goes to the GPU until you ask. A model that is split into several files opens
 * as one, whichever of them you name.
 * @param {GPUDevice} device What `init` resolved to.
 * @param {Source} source `"hf://owner/name"` or `"hf://owner/name@revision/file.gguf"` for the Hugging Face Hub; a URL,
 *   which for a folder ends in `/`; in Node a path; a `File` or a `Blob`, or a list of them; or a folder's handle.
 * @returns {Promise<Weights>} A promise of `Weights`.
 * @throws `BAD_FILE` for a truncated or damaged file, a Git LFS pointer, a web page or a pickle.
 * @throws `DOWNLOAD_FAILED` if a server is out of reach, refuses or breaks off. What had arrived stays in the cache.
 * @python none
 * @job load a model, checkpoint, Hugging Face, safetensors, GGUF
 * @example
 * const file = await save({ gains: ones(3) }, "safetensors"); // or "hf://sentence-transformers/all-MiniLM-L6-v2"
 * const weights = await openWeights(device, file);
 * console.log(weights.tensors.get("gains")); // → { type: F32, shape: [3] }
 * @param {Options} [options]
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
