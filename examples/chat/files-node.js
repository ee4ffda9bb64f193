import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";

/** @type {(folder: string) => import("./files.js").Source} */
export const fromFolder = (folder) => (name) => readFile(join(folder, name));

/**
 * @param {string} [folder]
 * @returns {import("./files.js").Store}
 */
export function diskStore(
  folder = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "ferroblas", "models"),
) {
  const pathOf = (/** @type {string} */ url) => join(folder, encodeURIComponent(url));
  return {
    get: async (url) => (existsSync(pathOf(url)) ? readFile(pathOf(url)) : undefined),
    async put(url, bytes) {
      // Renamed once whole, so that an interrupted run leaves nothing to mistake for the file.
      const partial = `${pathOf(url)}.${process.pid}`;
      await mkdir(folder, { recursive: true });
      await writeFile(partial, bytes);
      await rename(partial, pathOf(url));
    },
  };
}
