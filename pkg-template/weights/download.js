// Reads files on the web in blocks, each of which is cached by itself. So memory stays small, and a download that broke off
// goes on where it was. Blocks that follow one another come from a single response.

import { failure } from "../errors.js";
import { fileOfBlob, MAX_TEXT } from "./files.js";

/** @import { Bytes, ModelFile } from "./files.js" */

/**
 * @typedef {object} Remote
 * @property {string} url
 * @property {number} size
 * @property {string} [version] What tells this content from any other at the URL. Without it, nothing is cached.
 * @property {boolean} [isPinned] Whether the URL itself names that version.
 * @property {Record<string, string>} [headers]
 */

const BLOCK = 4 << 20;

/** @type {(url: string, fault: string, cause?: unknown) => Error} */
export const downloadFailure = (url, fault, cause) =>
  failure("DOWNLOAD_FAILED", `could not download ${url}: ${fault}`, cause);

/** @param {Response} response */
const versionOf = ({ headers }) => headers.get("etag") ?? headers.get("last-modified") ?? undefined;

/**
 * The size of the whole file, if the response tells. A server that ignores ranges starts at 0.
 * @type {(response: Response, start: number) => number | undefined}
 */
function sizeOf({ status, headers }, start) {
  const [total, length] = [headers.get("content-range")?.match(/\/(\d+)$/)?.[1], headers.get("content-length")];
  if (total !== undefined) return Number(total);
  if (length === null || (headers.get("content-encoding") ?? "identity") !== "identity") return undefined;
  return Number(length) + (status === 206 ? start : 0);
}

export class Downloads {
  /** @type {{ remote: Remote, reader: ReadableStreamDefaultReader<Bytes>, position: number, rest: Bytes } | undefined} */
  #stream;
  /** @type {{ remote: Remote, start: number, bytes: Bytes } | undefined} */
  #held;
  /** @type {Bytes | undefined} */
  #room;
  #cache;
  #signal;

  /**
   * @param {import("./cache.js").Store} cache
   * @param {AbortSignal} [signal]
   */
  constructor(cache, signal) {
    this.#cache = cache;
    this.#signal = signal;
  }

  /** @type {(url: string) => (cause: any) => never} */
  #broken = (url) => (cause) => {
    this.#signal?.throwIfAborted();
    const reason =
      cause.cause?.message ?? `${cause.message}. Is the network down, or does the server not allow this origin?`;
    throw downloadFailure(url, reason, cause);
  };

  /** @type {(url: string, start: number, headers?: Record<string, string>) => Promise<Response>} */
  #request(url, start, headers) {
    this.pause();
    // A browser's own cache would keep a second copy.
    /** @type {RequestInit} */
    const settings = { headers: { ...headers, range: `bytes=${start}-` }, signal: this.#signal, cache: "no-store" };
    return fetch(url, settings).catch(this.#broken(url));
  }

  /** @type {(remote: Remote, response: Response, start: number) => void} */
  #follow(remote, { body, status }, start) {
    const reader = (body ?? new Blob().stream()).getReader();
    this.#stream = { remote, reader, position: status === 206 ? start : 0, rest: new Uint8Array() };
  }

  /** @type {(remote: Remote, start: number) => Promise<void>} */
  async #reconnect(remote, start) {
    const response = await this.#request(remote.url, start, remote.headers);
    this.#follow(remote, response, start);
    if (!response.ok) throw downloadFailure(remote.url, `the server answered ${response.status}`);
    const isSame = remote.isPinned || versionOf(response) === remote.version;
    if (!isSame || (sizeOf(response, start) ?? remote.size) !== remote.size)
      throw downloadFailure(remote.url, "the file has changed since it was opened, or the server sent another");
  }

  /** @type {(remote: Remote, start: number, into: Bytes) => Promise<void>} */
  async #receive(remote, start, into) {
    if (this.#stream?.remote !== remote || this.#stream.position !== start) await this.#reconnect(remote, start);
    for (const stream = this.#stream; stream && stream.position < start + into.length; ) {
      if (stream.rest.length === 0) {
        const { value } = await stream.reader.read().catch(this.#broken(remote.url));
        if (!value) throw downloadFailure(remote.url, `it broke off after ${stream.position} of ${remote.size} bytes`);
        stream.rest = value;
      }
      const isEarly = stream.position < start;
      const part = stream.rest.subarray(0, start + (isEarly ? 0 : into.length) - stream.position);
      if (!isEarly) into.set(part, stream.position - start);
      [stream.position, stream.rest] = [stream.position + part.length, stream.rest.subarray(part.length)];
    }
  }

  /** @type {(remote: Remote, start: number) => Promise<Bytes>} */
  async #block(remote, start) {
    if (this.#held?.remote === remote && this.#held.start === start) return this.#held.bytes;
    this.#held = undefined;
    this.#room ??= new Uint8Array(BLOCK);
    const room = this.#room.subarray(0, Math.min(BLOCK, remote.size - start));
    const key = new URL(remote.url);
    key.searchParams.set("ferroblas", `${remote.version} ${remote.size} ${BLOCK} ${start}`);
    const isCached = remote.version !== undefined;
    let bytes = isCached ? await this.#cache.get(key.href, room) : undefined;
    if (bytes?.length !== room.length) {
      bytes = room;
      await this.#receive(remote, start, bytes);
      if (isCached) await this.#cache.put(key.href, bytes);
    }
    this.#held = { remote, start, bytes };
    return bytes;
  }

  /** @type {(remote: Remote) => ModelFile} */
  file(remote) {
    return {
      name: remote.url,
      size: remote.size,
      read: async (start, into) => {
        for (let done = 0; done < into.length; ) {
          const within = (start + done) % BLOCK;
          const block = await this.#block(remote, start + done - within);
          const part = block.subarray(within, within + into.length - done);
          into.set(part, done);
          done += part.length;
        }
      },
    };
  }

  /**
   * Asks a server for a file. Gives nothing if it is not there.
   * @param {string} url
   * @param {boolean} isOptional
   * @returns {Promise<ModelFile | undefined>}
   */
  async open(url, isOptional) {
    const response = await this.#request(url, 0);
    const size = response.status === 416 ? 0 : sizeOf(response, 0);
    const remote = { url, size: size ?? 0, version: versionOf(response) };
    this.#follow(remote, response, 0);
    // Buckets answer 403 for a missing file, and development servers send their front page.
    const isPage = response.ok && response.headers.get("content-type")?.startsWith("text/html");
    if (isOptional && (isPage || [403, 404].includes(response.status))) return undefined;
    if (!response.ok && response.status !== 416) throw downloadFailure(url, `the server answered ${response.status}`);
    return size === undefined ? this.#whole(url) : this.file(remote);
  }

  /** A file of unknown size has to be held in memory. */
  async #whole(/** @type {string} */ url) {
    const parts = [];
    for (let size = 0; size <= MAX_TEXT; ) {
      const part = (await this.#stream?.reader.read().catch(this.#broken(url)))?.value;
      if (!part) return fileOfBlob(url, new Blob(parts));
      size += part.length;
      parts.push(part);
    }
    throw downloadFailure(url, "the server must send it uncompressed and with a Content-Length, since it is large");
  }

  /** Ends the open response, which would otherwise keep Node running. */
  pause() {
    this.#stream?.reader.cancel().catch(() => {});
    this.#stream = undefined;
  }
}
