// Makes a folder of whatever the caller names as the source.

import { invalid, summary } from "../errors.js";
import { folderOnDisk, hasDisk } from "./disk.js";
import { folderOfBlobs, folderOfHandle, isBlob } from "./files.js";
import { folderOnHub } from "./hub.js";

/**
 * @import { Downloads } from "./download.js"
 * @import { Folder } from "./files.js"
 */

/** @type {(url: URL, downloads: Downloads) => Folder} */
function folderAtUrl(url, downloads) {
  const chosen = decodeURIComponent(url.pathname.split("/").at(-1) ?? "") || undefined;
  return {
    name: new URL(".", url).href,
    chosen,
    async open(path) {
      // The URL of a chosen file is used as it is, since its query may hold a signature.
      if (path === chosen) return downloads.open(url.href, false);
      return downloads.open(new URL(path.split("/").map(encodeURIComponent).join("/"), url).href, true);
    },
  };
}

/**
 * @param {any} source
 * @param {import("./hub.js").Access} options
 * @param {import("./cache.js").Store} cache
 * @param {Downloads} downloads
 * @returns {Promise<Folder>}
 */
export async function folderOf(source, options, cache, downloads) {
  const place = source?.href ?? source;
  if (typeof place === "string" && place !== "") {
    if (place.startsWith("hf:")) return folderOnHub(place, options, cache, downloads);
    if (/^(blob|data):/.test(place)) return folderOfBlobs([await (await fetch(place)).blob()]);
    if (hasDisk && !/^https?:/i.test(place)) return folderOnDisk(place);
    // A lone % would make decoding fail, and browsers take it for itself.
    const [address, page] = [place.replace(/%(?![\da-f]{2})/gi, "%25"), globalThis.location?.href];
    if (!URL.canParse(address, page)) throw invalid(`${summary(place)} is not a URL`);
    return folderAtUrl(new URL(address, page), downloads);
  }
  if (source?.kind === "directory") return folderOfHandle(source);
  const blobs = isBlob(source) ? [source] : typeof source?.item === "function" ? Array.from(source) : source;
  if (Array.isArray(blobs) && blobs.every(isBlob)) return folderOfBlobs(blobs);
  throw invalid(
    `source must be a URL, a path, hf://owner/name, a File, a list of them or a folder's handle; received ${summary(source)}`,
  );
}
