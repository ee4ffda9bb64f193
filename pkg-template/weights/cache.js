// Keeps the pieces of downloads: on disk in Node, and in the origin's Cache Storage in a browser.

import { hasDisk, storeOnDisk } from "./disk.js";

/** @import { Bytes } from "./files.js" */

/**
 * Keys are URLs. `get` may read into `room`.
 * @typedef {{ get(key: string, room: Bytes): Promise<Bytes | undefined>, put(key: string, bytes: Bytes): Promise<void> }} Store
 */

/**
 * A store that can list what it has, beginning with what to remove first.
 * @typedef {Store & { list(): Promise<{ size: number, remove(): Promise<unknown> }[]> }} Shelf
 */

/** The most bytes in one entry. */
export const BLOCK = 4 << 20;
const DEFAULT_LIMIT = 8 * 2 ** 30;
/** Listing is slow, so a full cache is emptied down to this share of its limit. */
const KEPT_SHARE = 0.9;

/** @type {(name?: string) => Promise<Shelf>} */
async function storeInBrowser(name = "ferroblas-weights") {
  const cache = await caches.open(name);
  return {
    async get(key) {
      const response = await cache.match(key);
      return response && new Uint8Array(await response.arrayBuffer());
    },
    put: (key, bytes) => cache.put(key, new Response(bytes, { headers: { "content-length": `${bytes.length}` } })),
    async list() {
      // They come in the order in which they were stored. The cache may be the caller's, so only our own keys count.
      const keys = (await cache.keys()).filter(({ url }) => new URL(url).searchParams.has("ferroblas"));
      const entryOf = async (/** @type {Request} */ key) => ({
        size: Number((await cache.match(key))?.headers.get("content-length") ?? BLOCK),
        remove: () => cache.delete(key),
      });
      return Promise.all(keys.map(entryOf));
    },
  };
}

/**
 * Removes the oldest entries if the shelf could not take this many bytes more. Returns the bytes that it then holds.
 * @type {(shelf: Shelf, bytes: number, limit: number) => Promise<number>}
 */
async function makeRoom(shelf, bytes, limit) {
  const entries = await shelf.list();
  let held = entries.reduce((sum, { size }) => sum + size, 0);
  if (held + bytes <= limit) return held;
  for (const { size, remove } of entries) {
    if (held + bytes <= KEPT_SHARE * limit) break;
    await remove();
    held -= size;
  }
  return held;
}

/**
 * A full disk or a private window must not stop a model from loading, so a store that fails only warns, once.
 * @param {boolean | string} wanted The option `cache`.
 * @param {number} [limit] The most bytes to keep.
 * @returns {Store}
 */
export function openCache(wanted, limit = DEFAULT_LIMIT) {
  /** @type {Promise<Shelf> | undefined} */
  let opened;
  let hasWarned = false;
  /** The bytes in the store, as far as is known. */
  let held = Number.POSITIVE_INFINITY;
  /** @type {<T>(action: (store: Shelf) => Promise<T>) => Promise<T | undefined>} */
  const attempt = async (action) => {
    if (wanted === false) return undefined;
    opened ??= (hasDisk ? storeOnDisk : storeInBrowser)(wanted === true ? undefined : wanted);
    return opened.then(action).catch((error) => {
      if (!hasWarned) console.warn(`ferroblas: downloads cannot be cached: ${error.message}`);
      hasWarned = true;
      return undefined;
    });
  };
  return {
    get: (key, room) => attempt((store) => store.get(key, room)),
    put: (key, bytes) =>
      attempt(async (store) => {
        if (bytes.length > limit) return;
        if (held + bytes.length > limit) held = await makeRoom(store, bytes.length, limit);
        held += bytes.length;
        await store.put(key, bytes);
      }),
  };
}
