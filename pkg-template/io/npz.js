// NumPy's .npz: a zip archive of .npy files.

/*! Includes zip.js, © Gildas Lormeau, under the BSD licence in LICENSE-zipjs. */
import { BlobReader, BlobWriter, Reader, ZipReader, ZipWriter } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { failure } from "../errors.js";
import { badFile, bytesOf, damaged, fileOfBlob } from "../weights/files.js";
import { MAX_HEADER, readNpy, writeNpy } from "./npy.js";

/**
 * @import { ModelFile } from "../weights/files.js"
 * @import { Downloaded, Stored } from "./elements.js"
 */

/** The host's own streams compress and unpack, on this thread. */
const SETTINGS = { useWebWorkers: false, useCompressionStream: true };
/** macOS adds this folder to what it zips. */
const NOT_MEMBERS = /^__MACOSX\/|(^|\/)\.DS_Store$/;

/** @extends {Reader<ModelFile>} */
class FileReader extends Reader {
  /** @param {ModelFile} file */
  constructor(file) {
    super(file);
    this.file = file;
    this.size = file.size;
  }

  /** @type {(start: number, length: number) => Promise<Uint8Array<ArrayBuffer>>} */
  readUint8Array(start, length) {
    return bytesOf(this.file, start, length);
  }
}

/** @param {string} head The start of a file, as Latin-1. */
export const isZip = (head) => head.startsWith("PK\x03\x04") || head.startsWith("PK\x05\x06");

/**
 * Unpacks the members that have these names, or all.
 * @type {(file: ModelFile, device: GPUDevice, names?: string[]) => Promise<Map<string, ModelFile>>}
 */
export async function membersOf(file, device, names) {
  const entries = await new ZipReader(new FileReader(file), { ...SETTINGS, checkCrc32: true })
    .getEntries()
    .catch(damaged(file));
  if (entries.some(({ filename }) => filename.endsWith(".pkl")))
    throw badFile(file, "is a pickle, as torch.save writes, which only Python can load. Save it as safetensors");
  const members = entries
    .flatMap((entry) =>
      entry.directory || NOT_MEMBERS.test(entry.filename) ? [] : { entry, key: entry.filename.replace(/\.npy$/, "") },
    )
    .filter(({ key }) => names?.includes(key) ?? true)
    .map((member) => ({ ...member, name: `${JSON.stringify(member.key.slice(0, 200))} in ${file.name}` }));
  const limit = device.limits.maxBufferSize;
  for (const { entry, name } of members) {
    if (entry.uncompressedSize > limit + MAX_HEADER)
      throw failure(
        "TOO_LARGE",
        `${name} is too large for this device: it has ${entry.uncompressedSize} bytes, and maxBufferSize is ${limit}`,
      );
  }
  const contents = new Map();
  for (const { entry, key, name } of members) {
    if (contents.has(key)) throw badFile({ name }, "is there twice");
    contents.set(key, fileOfBlob(name, await entry.getData(new BlobWriter()).catch(damaged({ name }))));
  }
  return contents;
}

/** @type {(file: ModelFile, device: GPUDevice, names?: string[]) => Promise<Map<string, Stored>>} */
export async function readNpz(file, device, names) {
  const contents = new Map();
  for (const [key, member] of await membersOf(file, device, names)) contents.set(key, await readNpy(member));
  return contents;
}

/** @type {(arrays: Downloaded[], compress: boolean) => Promise<Blob>} */
export async function writeNpz(arrays, compress) {
  const writer = new ZipWriter(new BlobWriter(), { ...SETTINGS, ...(compress ? {} : { level: 0 }) });
  for (const array of arrays) await writer.add(`${array.name}.npy`, new BlobReader(writeNpy(array)));
  return writer.close();
}
