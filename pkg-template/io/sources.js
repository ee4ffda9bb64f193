// Makes a file of whatever the caller names as the source.

import { failure, invalid, summary } from "../errors.js";
import { folderOnDisk, hasDisk } from "../weights/disk.js";
import { badFile, fileOfBlob, isBlob } from "../weights/files.js";

/** @type {(address: string, signal?: AbortSignal) => Promise<import("../weights/files.js").ModelFile>} */
async function fetched(address, signal) {
  // A query may hold a signature, and a data URL the whole file.
  const name = address.startsWith("data:") ? "the data URL" : address.replace(/[?#].*/s, "");
  /** @type {(cause: any) => never} */
  const failed = (cause) => {
    signal?.throwIfAborted();
    throw failure("DOWNLOAD_FAILED", `${name} could not be fetched: ${cause.message}`, cause);
  };
  const response = await fetch(address, { signal }).catch(failed);
  if (!response.ok)
    throw failure("DOWNLOAD_FAILED", `${name} could not be fetched: the server answered ${response.status}`);
  return fileOfBlob(name, await response.blob().catch(failed));
}

/** @type {(source: any, signal?: AbortSignal) => Promise<import("../weights/files.js").ModelFile>} */
export async function fileOf(source, signal) {
  if (isBlob(source)) return fileOfBlob(source.name || "the Blob", source);
  // A Blob takes a copy, so the caller may change the bytes at once.
  if (ArrayBuffer.isView(source) || source?.[Symbol.toStringTag] === "ArrayBuffer")
    return fileOfBlob("the file", new Blob([/** @type {any} */ (source)]));
  const place = source?.href ?? source;
  if (typeof place !== "string" || place === "")
    throw invalid(`source must be bytes, a Blob, a URL or a path; received ${summary(source)}`);
  if (!hasDisk || /^(https?|blob|data):/i.test(place)) return fetched(place, signal);
  const folder = await folderOnDisk(place);
  const file = folder.chosen && (await folder.open(folder.chosen));
  if (!file) throw badFile({ name: place }, "is not a file");
  return file;
}
