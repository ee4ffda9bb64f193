// The types of `ferroblas/weights`.

import type { GpuMatrix } from "../classes/GpuMatrix.js";
import type { GpuVector } from "../classes/GpuVector.js";
import type { QuantizedMatrix } from "../classes/QuantizedMatrix.js";

/** Where `openWeights` finds a model: `hf://owner/name`, a URL, a path, a `File`, a list of them, or a folder's handle. */
export type Source = string | { href: string } | FileLike | ArrayLike<FileLike> | { kind: "directory" };

/** A `File` or a `Blob`, described by its members so that it compiles without the types of the DOM. */
export type FileLike = {
  /** Its bytes. */
  size: number;
  /** Reads them all. */
  arrayBuffer(): Promise<ArrayBuffer>;
};

/** The options of `openWeights`. */
export type Options = {
  /**
   * Which file of a folder to take. By default it is `model.safetensors`, or else an index of shards, or else the only file
   * of weights. A server's folder cannot be listed, so there the index must be `model.safetensors.index.json`.
   */
  file?: string;
  /** Gets `{ file, loaded, total }`: the bytes loaded, and those of all the tensors asked for. By default there is none. */
  onProgress?: (progress: { file: string; loaded: number; total: number }) => void;
  /** Stops the opening and any later loading, which then reject with its reason. By default there is none. */
  signal?: AbortSignal;
  /** By default downloads are kept. False keeps none, and a string names another folder, or in a browser another cache. */
  cache?: boolean | string;
  /** The most bytes to keep, by default 8 GiB. The oldest make room. */
  cacheLimit?: number;
  /** For a private or a gated model on the hub. A token in a page is not secret. By default there is none. */
  accessToken?: string;
  /** The address of a mirror of the hub. By default it is Hugging Face's own. */
  hubUrl?: string;
};

/** One of a model's arrays: a `GpuVector`, a `GpuMatrix` or a `QuantizedMatrix`. */
// biome-ignore lint/suspicious/noExplicitAny: only the file tells its element type.
export type Tensor = GpuVector<any> | GpuMatrix<any> | QuantizedMatrix;

/** The options of `Weights.load` and `Weights.get`. */
export type LoadOptions = {
  /**
   * `"Q8_0"` or `"Q4_0"` converts matrices of f32, f16 or bf16 as they load, if their rows are a multiple of 32 long. By
   * default they stay as they are.
   */
  quantize?: "Q8_0" | "Q4_0";
};

/** A model's files, as `openWeights` has opened them. */
export interface Weights {
  /** The path or the URL of the file, or of the index of its shards. */
  name: string;
  /** `"safetensors"` or `"gguf"`. */
  format: "safetensors" | "gguf";
  /** For a model on the hub, the commit. All files come from that one, even if the branch moves meanwhile. */
  revision: string | undefined;
  /** The metadata in the file's header. */
  // biome-ignore lint/suspicious/noExplicitAny: it is whatever the file has.
  metadata: Record<string, any>;
  /** A `Map` from each tensor's name to `{ type, shape }`. Shapes are in NumPy's order, for GGUF too. */
  tensors: ReadonlyMap<string, { type: string; shape: number[] }>;
  /**
   * Loads some of a model's tensors onto the GPU, or all.
   *
   * It passes through the files once, so prefer it to many calls of `Weights.get`. If it fails or is stopped, it frees all
   * that it made.
   * @param [names] Which ones, by default all.
   * @returns A promise of a `Map` from each name to its `Tensor`, which is yours to destroy. With more than two axes, all but
   *   the last become the rows.
   * @throws `BAD_FILE` if a tensor has a type that cannot be loaded, or the file is damaged or has changed.
   * @throws `DOWNLOAD_FAILED` if a server is out of reach, refuses or breaks off.
   * @python none
   * @example
   * const weights = await openWeights(device, await save({ a: ones(2), b: eye(3) }, "safetensors"));
   * console.log((await weights.load()).get("b").description); // → 3 × 3 of Float32Array
   */
  load(names?: Iterable<string>, options?: LoadOptions): Promise<Map<string, Tensor>>;
  /**
   * Loads one of a model's tensors onto the GPU.
   * @param name One of those in `tensors`.
   * @returns A promise of a `Tensor`, which is yours to destroy.
   * @throws `BAD_FILE` if it has a type that cannot be loaded, or the file is damaged or has changed.
   * @throws `DOWNLOAD_FAILED` if a server is out of reach, refuses or breaks off.
   * @python none
   * @example
   * const weights = await openWeights(device, await save({ gains: ones(2) }, "safetensors"));
   * console.log(await (await weights.get("gains")).toArray()); // → [1, 1]
   */
  get(name: string, options?: LoadOptions): Promise<Tensor>;
  /**
   * Tells whether a model has some file, beside its weights or else at the top of its folder.
   * @param path Its path within that folder.
   * @returns A promise of true or false.
   * @python none
   * @example
   * const weights = await openWeights(device, await save({ gains: ones(2) }, "safetensors"));
   * console.log(await weights.has("config.json")); // → false
   */
  has(path: string): Promise<boolean>;
  /**
   * Reads a text file of a model, beside its weights or else at the top of its folder.
   * @param path Its path within that folder.
   * @returns A promise of a string.
   * @throws `BAD_FILE` if there is no such file.
   * @python none
   * @example
   * const model = new File([await save({ gains: ones(2) }, "safetensors")], "model.safetensors");
   * const weights = await openWeights(device, [model, new File(["Free to use"], "LICENSE")]);
   * console.log(await weights.text("LICENSE")); // → Free to use
   */
  text(path: string): Promise<string>;
  /**
   * Reads and parses a JSON file of a model, such as its `config.json`.
   *
   * Python's `Infinity` and `NaN` are read too.
   * @param path Its path within the model's folder.
   * @returns A promise of what it holds.
   * @throws `BAD_FILE` if there is no such file, or it is not JSON.
   * @python none
   * @example
   * const model = new File([await save({ gains: ones(2) }, "safetensors")], "model.safetensors");
   * const weights = await openWeights(device, [model, new File(['{ "layers": 6 }'], "config.json")]);
   * console.log((await weights.json("config.json")).layers); // → 6
   */
  // biome-ignore lint/suspicious/noExplicitAny: as from JSON.parse.
  json(path: string): Promise<any>;
}
