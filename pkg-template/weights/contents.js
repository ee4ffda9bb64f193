// Finds a folder's weights, and reads the headers of all their shards.

import { parseGgufShardFilename } from "@huggingface/gguf";
import { badFile, bytesOf, isWithinFolder, parseJson, refuseLfsPointer, textOf } from "./files.js";
import { readGguf } from "./gguf.js";
import { readSafetensors } from "./safetensors.js";
import { badTensor, checkPlaces } from "./tensors.js";

/**
 * @import { Folder, ModelFile } from "./files.js"
 * @import { Header, Tensor } from "./tensors.js"
 */

const USUAL = ["model.safetensors", "model.safetensors.index.json"];
const MAX_SHARDS = 1000;
const CONVERT = "which only Python can read. Save the model as safetensors, as save_pretrained does";

/** @type {(folder: Folder, path: string) => Promise<ModelFile>} */
async function needed(folder, path) {
  const file = await folder.open(path);
  if (!file) throw badFile(folder, `has no ${path}`);
  return file;
}

/** @param {Folder} folder */
function onlyWeightsIn(folder) {
  const { paths } = folder;
  if (!paths) throw badFile(folder, `has no ${USUAL.join(" or ")}. Give the URL of the file itself`);
  const isLaterShard = (/** @type {string} */ path) => Number(parseGgufShardFilename(path)?.shard) > 1;
  const usable = paths.filter((path) => !/(^|\/)\./.test(path) && !path.startsWith("snapshots/"));
  const indices = usable.filter((path) => path.endsWith(".safetensors.index.json"));
  const found =
    indices.length > 0 ? indices : usable.filter((path) => /\.(safetensors|gguf)$/i.test(path) && !isLaterShard(path));
  if (found.length === 1) {
    if (/-\d+-of-0*([2-9]|[1-9]\d+)\.safetensors$/.test(found[0]))
      throw badFile(folder, `has only the shard ${found[0]}, and no index`);
    return found[0];
  }
  if (found.length > 1)
    throw badFile(folder, `has no ${USUAL[1]}, and several files of weights. Name one of ${found.join(", ")}`);
  if (paths.some((path) => /^snapshots(\/|$)/.test(path)))
    throw badFile(
      folder,
      "is a folder of the hub's cache, with several revisions. Give one of the folders in its snapshots",
    );
  const pickle = paths.find((path) => /\.(bin|pt|pth|ckpt)$/.test(path));
  throw badFile(folder, pickle ? `has only ${pickle}, a pickle, ${CONVERT}` : "has no .safetensors or .gguf file");
}

/** @type {(folder: Folder) => Promise<[path: string, file: ModelFile]>} */
async function firstFile(folder) {
  for (const path of folder.chosen ? [] : USUAL) {
    const file = await folder.open(path);
    if (file) return [path, file];
  }
  const path = folder.chosen ?? onlyWeightsIn(folder);
  const file = await needed(folder, path);
  // One shard stands for the whole model.
  const indexPath = path.replace(/-\d+-of-\d+\.safetensors$/, ".safetensors.index.json");
  const index = indexPath !== path && (await folder.open(indexPath));
  return index ? [indexPath, index] : [path, file];
}

/**
 * A file's first bytes tell its format, whatever its name says.
 * @param {ModelFile} file
 * @returns {Promise<Header & { format: "gguf" | "safetensors" }>}
 */
async function readHeader(file) {
  const start = await bytesOf(file, 0, 32);
  refuseLfsPointer(file, start);
  const text = String.fromCharCode(...start);
  const format = text.startsWith("GGUF") ? "gguf" : "safetensors";
  if (format === "safetensors" && start.length > 8 && text[8] !== "{") {
    if (text.startsWith("PK") || start[0] === 0x80) throw badFile(file, `is an archive or a pickle, ${CONVERT}`);
    throw badFile(file, `is ${/^\s*</.test(text) ? "a web page, and " : ""}not a safetensors file or a GGUF file`);
  }
  const header = await (format === "gguf" ? readGguf : readSafetensors)(file);
  checkPlaces(header.tensors);
  return { ...header, format };
}

/** @param {Folder} folder */
export async function readContents(folder) {
  const [path, file] = await firstFile(folder);
  const [numbered, directory] = [parseGgufShardFilename(path), path.replace(/[^/]*$/, "")];
  /** The paths of the shards, and the names of tensors that they must hold. */
  let [shards, promised] = [[path], /** @type {string[]} */ ([])];
  if (path.endsWith(".json")) {
    const places = { ...parseJson(file, await textOf(file))?.weight_map };
    const names = [...new Set(Object.values(places))];
    if (names.length === 0 || !names.every(isWithinFolder))
      throw badFile(file, "is no index of shards: its weight_map must name files in the same folder");
    [shards, promised] = [names.map((name) => directory + name), Object.keys(places)];
  } else if (numbered) {
    const nameOf = (/** @type {number} */ at) =>
      `${numbered.prefix}-${String(at).padStart(5, "0")}-of-${numbered.total}.gguf`;
    shards = Array.from({ length: Number(numbered.total) || 1 }, (_, at) => nameOf(at + 1));
  }
  if (shards.length > MAX_SHARDS) throw badFile(file, `claims ${shards.length} shards, and may have ${MAX_SHARDS}`);
  const headers = [];
  for (const shard of shards) headers.push(await readHeader(shard === path ? file : await needed(folder, shard)));

  /** @type {Map<string, Tensor>} */
  const tensors = new Map();
  for (const tensor of headers.flatMap((header) => header.tensors.toSorted((a, b) => a.start - b.start))) {
    if (tensors.has(tensor.name)) throw badTensor(tensor, "is there twice");
    tensors.set(tensor.name, tensor);
  }
  const [missing, { format, metadata }] = [promised.find((name) => !tensors.has(name)), headers[0]];
  if (missing !== undefined) throw badFile(file, `lists ${JSON.stringify(missing)}, which is in none of its shards`);
  if (format === "gguf" && metadata["split.count"] > shards.length)
    throw badFile(file, `is one of ${metadata["split.count"]} shards, which must keep their names: …-00001-of-….gguf`);
  return { name: file.name, directory, format, metadata, tensors };
}
