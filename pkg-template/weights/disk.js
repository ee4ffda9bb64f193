// Folders on disk, in Node: those that hold a model, and the one that keeps downloads.

import { badFile, checkLength } from "./files.js";

/** @import { Bytes, Folder } from "./files.js" */

/** @type {any} */
const host = Reflect.get(globalThis, "process");
export const hasDisk = Boolean(host?.versions?.node);

// The names are in a variable so that bundlers cannot see them, and do not look for them in a browser.
/** @type {() => Promise<any[]>} */
const builtIns = () =>
  Promise.all(
    ["fs/promises", "path", "url", "os", "crypto"]
      .map((name) => `node:${name}`)
      .map((name) => import(/* webpackIgnore: true */ /* @vite-ignore */ name)),
  );

/**
 * Reads straight into `into`, which leaves no garbage. Returns how many bytes there were, and the file's state after that.
 * @type {(fs: any, path: string, start: number, into: Bytes) => Promise<{ count: number, state: any }>}
 */
async function readInto(fs, path, start, into) {
  const handle = await fs.open(path);
  try {
    for (let count = 0; ; ) {
      const { bytesRead } = await handle.read(into, count, into.length - count, start + count);
      count += bytesRead;
      if (bytesRead === 0 || count === into.length) return { count, state: await handle.stat() };
    }
  } finally {
    await handle.close();
  }
}

/** @type {(before: any, after: any) => boolean} */
const isSameFile = (before, after) => ["ino", "size", "mtimeMs", "ctimeMs"].every((key) => before[key] === after[key]);

/**
 * @param {string} place A path or a `file:` URL, of a folder or of a file in one.
 * @returns {Promise<Folder>}
 */
export async function folderOnDisk(place) {
  const [fs, { basename, dirname, join }, { fileURLToPath }] = await builtIns();
  const given = place.startsWith("file:") ? fileURLToPath(place) : place;
  /** @type {(name: string) => (cause: any) => never} */
  const unreadable = (name) => (cause) => {
    throw badFile({ name }, cause.code === "ENOENT" ? "does not exist" : `could not be read: ${cause.message}`, cause);
  };
  const isFolder = (await fs.stat(given).catch(unreadable(given))).isDirectory();
  const name = isFolder ? given : dirname(given);
  return {
    name,
    paths: await fs.readdir(name).catch(unreadable(name)),
    chosen: isFolder ? undefined : basename(given),
    async open(path) {
      const whole = join(name, path);
      const found = await fs
        .stat(whole)
        .catch((/** @type {any} */ error) => (error.code === "ENOENT" ? undefined : unreadable(whole)(error)));
      if (!found?.isFile()) return undefined;
      return {
        name: whole,
        size: found.size,
        async read(start, into) {
          const { count, state } = await readInto(fs, whole, start, into).catch(unreadable(whole));
          checkLength({ name: whole, size: start + count }, start + into.length);
          if (!isSameFile(found, state))
            throw badFile({ name: whole }, "has changed since it was opened. Open it again");
        },
      };
    },
  };
}

/**
 * @param {string} [given] The folder.
 * @returns {Promise<import("./cache.js").Shelf>}
 */
export async function storeOnDisk(given) {
  const [fs, { join }, , { homedir }, { createHash, randomUUID }] = await builtIns();
  const folder = given ?? join(host.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "ferroblas", "weights");
  const pathOf = (/** @type {string} */ key) => join(folder, createHash("sha256").update(key).digest("hex"));
  return {
    async get(key, room) {
      const found = await fs.stat(pathOf(key)).catch(() => undefined);
      if (!found || found.size > room.length) return undefined;
      // The time says when it was last used. A folder that cannot be written can still be read.
      await fs.utimes(pathOf(key), new Date(), new Date()).catch(() => {});
      return room.subarray(0, (await readInto(fs, pathOf(key), 0, room)).count);
    },
    async list() {
      // The folder may be the caller's, so only what is named as ours counts.
      const names = await fs.readdir(folder).catch(() => []);
      const paths = names.filter((/** @type {string} */ name) => /^[\da-f]{64}$/.test(name));
      const entryOf = async (/** @type {string} */ name) => {
        const { size = 0, mtimeMs = 0 } = await fs.stat(join(folder, name)).catch(() => ({}));
        return { size, mtimeMs, remove: () => fs.rm(join(folder, name), { force: true }) };
      };
      return (await Promise.all(paths.map(entryOf))).sort((a, b) => a.mtimeMs - b.mtimeMs);
    },
    async put(key, bytes) {
      // Renamed once whole, so that an interrupted run leaves nothing to mistake for it.
      const partial = `${pathOf(key)}.${randomUUID()}`;
      await fs.mkdir(folder, { recursive: true });
      try {
        await fs.writeFile(partial, bytes);
        await fs.rename(partial, pathOf(key));
      } finally {
        await fs.rm(partial, { force: true });
      }
    },
  };
}
