// Keeps the pieces of downloads: on disk in Node, and in the origin's Cache Storage in a browser.

import { hasDisk, storeOnDisk } from "./disk.js";

/** @import { Bytes } from "./files.js" */

/**
 * Keys are URLs. `get` may read into `room`.
 * @typedef {{ get(key: string, room: Bytes): Promise<Bytes | undefined>, put(key: string, bytes: Bytes): Promise<void> }} Store
 */

/** @type {(name?: string) => Promise<Store>} */
async function storeInBrowser(name = "ferroblas-weights") {
  const cache = await caches.open(name);
  return {
    async get(key) {
      const response = await cache.match(key);
      return response && new Uint8Array(await response.arrayBuffer());
    },
    put: (key, bytes) => cache.put(key, new Response(bytes)),
  };
}

/**
 * A full disk or a private window must not stop a model from loading, so a store that fails only warns, once.
 * @param {boolean | string} wanted The option `cache`.
 * @returns {Store}
 */
export function openCache(wanted) {
  /** @type {Promise<Store> | undefined} */
  let opened;
  let hasWarned = false;
  /** @type {<T>(action: (store: Store) => Promise<T>) => Promise<T | undefined>} */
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
    put: (key, bytes) => attempt((store) => store.put(key, bytes)),
  };
}
