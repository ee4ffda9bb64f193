// What the sources of weights have in common, and the files that a page is handed.

import { failure, invalid } from "../errors.js";

/**
 * @typedef {Uint8Array<ArrayBuffer>} Bytes
 * @typedef {{ name: string, size: number, read(start: number, into: Bytes): Promise<void> }} ModelFile
 */

/**
 * @typedef {object} Folder
 * @property {string} name For messages.
 * @property {string[]} [paths] What it holds. A web server cannot be asked.
 * @property {string} [chosen] The file of weights, if the source named one.
 * @property {string} [revision]
 * @property {(path: string) => Promise<ModelFile | undefined>} open
 */

/** Text is read whole, so this bounds its memory. The largest tokenizers have 33 MB. */
export const MAX_TEXT = 48 << 20;

/** @type {(file: { name: string }, fault: string, cause?: unknown) => Error} */
export const badFile = (file, fault, cause) => failure("BAD_FILE", `${file.name} ${fault}`, cause);

/** @type {(file: { name: string }) => (cause: any) => never} For what a library throws as it unpacks a file. */
export const damaged = (file) => (cause) => {
  throw cause.code === "BAD_FILE" ? cause : badFile(file, `is truncated or damaged: ${cause.message}`, cause);
};

/** @type {(file: { name: string, size: number }, needed: number | bigint) => void} */
export function checkLength(file, needed) {
  if (needed > file.size) throw badFile(file, `is truncated: it has ${file.size} bytes, and needs at least ${needed}`);
}

/**
 * Up to `length` bytes: fewer at the end of the file.
 * @type {(file: ModelFile, start: number, length: number) => Promise<Bytes>}
 */
export async function bytesOf(file, start, length) {
  const bytes = new Uint8Array(Math.max(0, Math.min(length, file.size - start)));
  if (bytes.length > 0) await file.read(start, bytes);
  return bytes;
}

/** @type {(file: ModelFile, start: Bytes) => void} */
export function refuseLfsPointer(file, start) {
  if (new TextDecoder().decode(start.subarray(0, 32)).startsWith("version https://git-lfs"))
    throw badFile(file, "is only a Git LFS pointer. Run `git lfs pull` in its folder");
}

/** @type {(file: { name: string }, bytes: Bytes) => string} */
export function decode(file, bytes) {
  // Windows PowerShell saves text as UTF-16, with a mark that says so.
  const encoding = { 65534: "utf-16le", 65279: "utf-16be" }[(bytes[0] << 8) | bytes[1]] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    throw badFile(file, `is damaged, or is not text in ${encoding.toUpperCase()}`, cause);
  }
}

/** @param {ModelFile} file */
export async function textOf(file) {
  if (file.size > MAX_TEXT)
    throw failure("TOO_LARGE", `${file.name} has ${file.size} bytes, and text may have ${MAX_TEXT}`);
  const bytes = await bytesOf(file, 0, file.size);
  refuseLfsPointer(file, bytes);
  return decode(file, bytes);
}

/** Python writes these three, which JSON lacks. Strings are matched too, so that the words are left alone in those. */
const STRING_OR_SPECIAL = /"[^"\\]*(?:\\.[^"\\]*)*"|Infinity|NaN/g;
/** Stands for NaN until the text has been parsed. No file has this string. */
const NOT_A_NUMBER = "\0NaN";
const SPELLINGS = new Map(Object.entries({ Infinity: "1e999", NaN: JSON.stringify(NOT_A_NUMBER) }));

/**
 * Plain JSON is tried first, since looking for those words in a large tokenizer takes half as long again as parsing it.
 * @param {string} text
 */
function parseAsPythonWrites(text) {
  try {
    return JSON.parse(text);
  } catch {
    const plain = text.replace(STRING_OR_SPECIAL, (found) => SPELLINGS.get(found) ?? found);
    return JSON.parse(plain, (_, value) => (value === NOT_A_NUMBER ? Number.NaN : value));
  }
}

/** @type {(file: { name: string }, text: string) => any} */
export function parseJson(file, text) {
  try {
    return parseAsPythonWrites(text);
  } catch (cause) {
    throw badFile(file, `is truncated, or is not JSON: ${/** @type {Error} */ (cause).message}`, cause);
  }
}

/**
 * A path from a file's contents must not lead out of its folder.
 * @param {unknown} path
 */
export const isWithinFolder = (path) =>
  typeof path === "string" && !/[\\:\0]/.test(path) && path.split("/").every((part) => !/^\.{0,2}$/.test(part));

export const isBlob = (/** @type {any} */ value) =>
  typeof value?.arrayBuffer === "function" && typeof value.size === "number";

/** @type {(name: string, blob: Blob) => ModelFile} */
export const fileOfBlob = (name, blob) => ({
  name,
  size: blob.size,
  async read(start, into) {
    const reading = blob.slice(start, start + into.length).arrayBuffer();
    const bytes = await reading.catch((cause) =>
      Promise.reject(badFile(this, `could not be read: ${cause.message}`, cause)),
    );
    into.set(new Uint8Array(bytes));
  },
});

/**
 * @param {Blob[]} blobs From an `<input type="file">`, a drop, or anywhere else.
 * @returns {Folder}
 */
export function folderOfBlobs(blobs) {
  if (blobs.length === 0) throw invalid("there are no files in the source");
  const byPath = new Map(
    /** @type {Partial<File>[]} */ (blobs).map((blob, at) => [
      blob.webkitRelativePath?.replace(/^[^/]*\//, "") || blob.name || "the Blob",
      blobs[at],
    ]),
  );
  const paths = [...byPath.keys()];
  const folder = /** @type {Partial<File>} */ (blobs[0]).webkitRelativePath?.split("/")[0];
  return {
    name: folder || "the chosen files",
    paths,
    chosen: !folder && paths.length === 1 ? paths[0] : undefined,
    async open(path) {
      const blob = byPath.get(path);
      return blob && fileOfBlob(path, blob);
    },
  };
}

/**
 * @param {any} handle From `showDirectoryPicker`, or of the origin's private file system.
 * @returns {Promise<Folder>}
 */
export async function folderOfHandle(handle) {
  const paths = [];
  for await (const path of handle.keys()) paths.push(path);
  return {
    name: handle.name || "the folder",
    paths,
    async open(path) {
      try {
        let [entry, parts] = [handle, path.split("/")];
        for (const part of parts.slice(0, -1)) entry = await entry.getDirectoryHandle(part);
        return fileOfBlob(path, await (await entry.getFileHandle(parts.at(-1))).getFile());
      } catch (error) {
        if (/** @type {Error} */ (error).name !== "NotFoundError") throw error;
      }
    },
  };
}
