/**
 * @param {Iterable<File>} files From an `<input type="file" webkitdirectory>`.
 * @returns {import("./files.js").Source}
 */
export const fromPickedFolder = (files) => async (name) => {
  // The folder's own file, rather than one of that name in a subfolder.
  const file = [...files].find(({ webkitRelativePath }) => webkitRelativePath.replace(/^[^/]*\//, "") === name);
  if (!file) throw new Error(`The folder has no ${name}.`);
  return new Uint8Array(await file.arrayBuffer());
};

/** @returns {Promise<import("./files.js").Store>} */
export async function cacheStore() {
  const cache = await caches.open("ferroblas-models");
  return {
    async get(url) {
      const response = await cache.match(url);
      return response && new Uint8Array(await response.arrayBuffer());
    },
    put: (url, bytes) => cache.put(url, new Response(bytes)),
  };
}
